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
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// scan is one pass over the project.
type scan struct {
	*Store
	started time.Time
	// known is an earlier scan, whose records are reused for paths that have not changed.
	known, found records
	// stale are the records in found whose content is still to be read.
	stale []*record
}

func (s *Store) newScan(known records) *scan {
	return &scan{Store: s, started: s.now(), known: known, found: make(records, len(known))}
}

func (s *Store) absolute(relative string) string {
	if relative == "." {
		return s.project
	}
	return s.project + string(filepath.Separator) + filepath.FromSlash(relative)
}

// note adds the listed paths that exist to the scan.
func (s *scan) note(ctx context.Context, batches []batch) error {
	noted := make([][]*record, len(batches))
	err := inParallel(ctx, len(batches), func(i int, _ *bytes.Buffer) error {
		noted[i] = s.stampAll(batches[i])
		return nil
	})
	for i, b := range batches {
		// What lies behind a folder that became a link is another path.
		if parent := s.found[b.folder]; b.folder != "." && (parent == nil || !parent.Stamp.Mode.IsDir()) {
			continue
		}
		for _, r := range noted[i] {
			s.found[r.Path] = r
			if !r.State.exists() {
				s.stale = append(s.stale, r)
			}
		}
	}
	return err
}

// stampAll returns the cached record of each unchanged path, and one without a state for each other.
func (s *scan) stampAll(b batch) []*record {
	stamper := newStamper(s.absolute(b.folder))
	defer stamper.close()
	noted := make([]*record, 0, len(b.paths))
	for _, relative := range b.paths {
		at, err := stamper.stamp(path.Base(relative))
		// In a folder that has been closed, a file is as it was for all that anyone can tell.
		closed := errors.Is(err, fs.ErrPermission)
		r := s.known[relative]
		if r != nil && (closed || (err == nil && r.Settled && r.Stamp == at)) {
			noted = append(noted, r)
		} else if err == nil {
			noted = append(noted, &record{Path: relative, Stamp: at, Settled: at.settled(s.started)})
		}
	}
	return noted
}

// noteNew adds what has been created since the known scan, whose paths are noted already. Only a folder whose
// stamp has changed can hold something new, and a path that was there and ignored is not new.
func (s *scan) noteNew(ctx context.Context) error {
	wanted := map[string]bool{}
	for _, r := range s.stale {
		for folder := r.Path; r.Stamp.Mode.IsDir() && !wanted[folder]; folder = path.Dir(folder) {
			wanted[folder] = true
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	batches, err := s.listTree(ctx, s.limits.entries-len(s.found), func(relative string) (take, enter bool) {
		if s.known[relative] != nil {
			return false, wanted[relative]
		}
		isNew := !s.known.passedOver(relative)
		return isNew, isNew
	})
	if err != nil {
		// The tree has outgrown the limit, or is gone. What was saved can still be compared.
		return ctx.Err()
	}
	return s.note(ctx, batches)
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
	return inParallel(ctx, len(s.stale), func(i int, buffer *bytes.Buffer) error { return s.complete(s.stale[i], buffer) })
}

// inParallel does count jobs on a few goroutines, each with a buffer of its own.
func inParallel(ctx context.Context, count int, job func(i int, buffer *bytes.Buffer) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0), 4) {
		group.Go(func() error {
			var buffer bytes.Buffer
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := job(i, &buffer); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// wasSaved keeps a file covered, however much else a command adds to the tree.
func (s *scan) wasSaved(relative string) bool {
	r := s.known[relative]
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
