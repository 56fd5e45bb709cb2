package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"heddle/internal/tree"
)

var errCrowded = errors.New("too many files")

// scan is one pass over the project.
type scan struct {
	*Store
	started time.Time

	guard sync.Mutex
	found records
	// stale are the records in found whose content is still to be read.
	stale []*record
}

func (s *Store) newScan() *scan {
	return &scan{Store: s, started: s.now(), found: make(records, len(s.cache.records))}
}

func (s *Store) absolute(relative string) string {
	if relative == "." {
		return s.project
	}
	return s.project + string(filepath.Separator) + filepath.FromSlash(relative)
}

// walk notes every path that is not ignored.
func (s *scan) walk(ctx context.Context) error {
	s.note(".")
	return tree.Walk(ctx, s.project, func(entry tree.Entry) error {
		if entry.IsDir() && s.absolute(entry.Path) == s.dir {
			return fs.SkipDir
		}
		if s.note(entry.Path) > s.limits.entries {
			return errCrowded
		}
		return nil
	})
}

// note records a path if it exists, and returns how many are recorded.
func (s *scan) note(relative string) int {
	at, err := stampOf(s.absolute(relative))
	r := s.cache.records[relative]
	s.guard.Lock()
	defer s.guard.Unlock()
	switch {
	case errors.Is(err, fs.ErrPermission) && r != nil:
		// A folder above it was closed. As far as anyone can tell, the file is as it was.
		s.found[relative] = r
	case err != nil:
	case r != nil && r.Settled && r.Stamp == at:
		s.found[relative] = r
	default:
		r = &record{Path: relative, Stamp: at, Settled: at.settled(s.started)}
		s.found[relative], s.stale = r, append(s.stale, r)
	}
	return len(s.found)
}

// revisit notes the paths of an earlier scan that the walk missed: they may be ignored now, and not gone.
func (s *scan) revisit(earlier records) {
	var missed []string
	for relative := range earlier {
		if s.found[relative] == nil {
			missed = append(missed, relative)
		}
	}
	slices.Sort(missed)
	for _, relative := range missed {
		if parent := s.found[path.Dir(relative)]; parent != nil && parent.Stamp.Mode.IsDir() {
			s.note(relative)
		}
	}
}

// fill reads and saves what is stale. Small files come first, and those past the tree's share are left out.
func (s *scan) fill(ctx context.Context) error {
	room := s.limits.tree
	for _, r := range s.found {
		if r.State.Digest != "" && !r.State.unsaved() {
			room -= r.Stamp.Size
		}
	}
	slices.SortFunc(s.stale, func(a, b *record) int { return cmp.Compare(a.Stamp.Size, b.Stamp.Size) })
	for _, r := range s.stale {
		if r.Stamp.Mode.IsRegular() {
			if room -= r.Stamp.Size; room < 0 && !s.wasSaved(r.Path) {
				r.State = unsavedState(r.Stamp)
			}
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(len(s.stale), runtime.GOMAXPROCS(0), 4) {
		group.Go(func() error {
			var buffer bytes.Buffer
			for i := next.Add(1) - 1; i < int64(len(s.stale)); i = next.Add(1) - 1 {
				if err := cmp.Or(ctx.Err(), s.complete(s.stale[i], &buffer)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// wasSaved keeps a file covered, however much else a command adds to the tree.
func (s *scan) wasSaved(relative string) bool {
	r := s.cache.records[relative]
	return r != nil && !r.State.unsaved()
}

func (s *scan) complete(r *record, buffer *bytes.Buffer) (err error) {
	if r.Stamp.Mode.IsDir() {
		r.Names, r.Listed = list(s.absolute(r.Path))
	}
	if !r.State.exists() {
		r.State, err = s.capture(s.absolute(r.Path), r.Stamp, buffer)
	}
	return err
}

func list(folder string) (names []string, ok bool) {
	file, err := os.Open(folder)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	names, err = file.Readdirnames(0)
	slices.Sort(names)
	return names, err == nil
}

// passedOver reports whether a path that a scan lacks may have been there all the same, ignored or out of reach.
func (r records) passedOver(relative string) bool {
	for ; relative != "."; relative = path.Dir(relative) {
		if parent := r[path.Dir(relative)]; parent != nil {
			_, listed := slices.BinarySearch(parent.Names, path.Base(relative))
			return parent.State.Mode.IsDir() && (listed || !parent.Listed)
		}
	}
	return true
}
