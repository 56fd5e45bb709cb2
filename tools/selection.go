package tools

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"heddle/internal/tree"
)

// maxEntries bounds a walk that was started in a home folder or above.
const maxEntries = 500_000

const globSigns = "*?[{"

// selection is the part of a tree that a listing or search is about.
type selection struct {
	at   place
	glob string
	// prefix turns a path beneath the place into a name for the model.
	prefix string
}

// selectTree also accepts a glob in the path, where models often put it.
func (w *workspace) selectTree(ctx context.Context, argument, glob string) (selection, error) {
	if at, err := w.locate(argument); (err != nil || at.info == nil) && strings.ContainsAny(argument, globSigns) {
		var inPath string
		argument, inPath = doublestar.SplitPattern(filepath.ToSlash(argument))
		glob = path.Join(inPath, glob)
	}
	at, err := w.existing(ctx, argument)
	if err != nil {
		return selection{}, err
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, filepath.ToSlash(w.project)+"/"), "./")
	if !doublestar.ValidatePattern(glob) {
		return selection{}, fmt.Errorf("%q is not a glob. Use one like *.go or src/**/*.js", glob)
	}
	s := selection{at: at, glob: strings.TrimSuffix(glob, "/")}
	if at.name != "." {
		s.prefix = strings.TrimSuffix(filepath.ToSlash(at.name), "/") + "/"
	}
	return s, nil
}

// matches tries a glob without a slash on the last name alone, and a plain word as part of it.
func (s selection) matches(relative string) bool {
	switch {
	case s.glob == "":
		return true
	case strings.Contains(s.glob, "/"):
		return doublestar.MatchUnvalidated(s.glob, relative) || doublestar.MatchUnvalidated(s.glob, s.prefix+relative)
	case strings.ContainsAny(s.glob, globSigns):
		return doublestar.MatchUnvalidated(s.glob, path.Base(relative))
	}
	return strings.Contains(strings.ToLower(path.Base(relative)), strings.ToLower(s.glob))
}

// paths returns the sorted paths beneath the place that are wanted and match. Those of folders end in a slash.
func (s selection) paths(ctx context.Context, wanted func(fs.DirEntry) bool) (paths []string, partial bool, err error) {
	root, within := s.at.path, ""
	// Without a repository, only a walk from the project's top meets all the rules.
	if s.at.inside && !tree.Ignored(s.at.base, s.at.name) {
		root, within = s.at.base, s.prefix
	}
	var mutex sync.Mutex
	visited := 0
	err = tree.Walk(ctx, root, func(entry tree.Entry) error {
		relative, beneath := strings.CutPrefix(entry.Path, within)
		if !beneath {
			if strings.HasPrefix(within, entry.Path+"/") {
				return nil
			}
			return fs.SkipDir
		}
		keep := wanted(entry) && s.matches(relative)
		if entry.IsDir() {
			relative += "/"
		}
		mutex.Lock()
		defer mutex.Unlock()
		if visited++; visited > maxEntries {
			return fs.SkipAll
		}
		if keep {
			paths = append(paths, relative)
		}
		return nil
	})
	slices.Sort(paths)
	return paths, visited > maxEntries, s.at.explain(err)
}

func partialNote() string {
	return fmt.Sprintf("[Stopped after %d entries. Give a narrower path.]", maxEntries)
}

// fitting returns how many of the lines fit in size bytes.
func fitting(lines []string, size int) int {
	for i, line := range lines {
		if size -= len(line) + 1; size < 0 {
			return i
		}
	}
	return len(lines)
}
