// Package tree walks a folder as git sees it. It reads git's files itself and never runs git, so it works
// without git, and a repository's config cannot make it run a program.
package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Entry is a file, link or folder that is not ignored.
type Entry struct {
	// Path is relative to the root, with slashes.
	Path string
	fs.DirEntry
}

// Walk visits everything beneath root that is not ignored, shallowest first and from several goroutines.
// It skips .git, special files and unreadable folders, and does not follow links. Returning fs.SkipDir
// for a folder skips its content, and fs.SkipAll ends the walk. A root that is itself ignored is walked.
func Walk(ctx context.Context, root string, visit func(Entry) error) error {
	return walk(ctx, root, visit, func() bool { return false })
}

// Files returns the sorted paths of the files and links beneath root. Past a positive limit it keeps the shallowest.
func Files(ctx context.Context, root string, limit int) (paths []string, truncated bool, err error) {
	var mutex sync.Mutex
	kept := 0
	err = walk(ctx, root, func(entry Entry) error {
		if !entry.IsDir() {
			mutex.Lock()
			defer mutex.Unlock()
			paths = append(paths, entry.Path)
		}
		return nil
	}, func() bool {
		if truncated = limit > 0 && len(paths) > limit; truncated {
			slices.Sort(paths[kept:])
			paths = paths[:limit]
		}
		kept = len(paths)
		return truncated
	})
	slices.Sort(paths)
	return paths, truncated, err
}

// Ignored reports whether Walk would leave out the path, which need not exist.
func Ignored(root, relative string) bool {
	relative = path.Clean(filepath.ToSlash(relative))
	if relative == "." {
		return false
	}
	_, ignored := rootScope(root).descend(root, relative)
	return ignored
}

// folder is a folder waiting to be read. Its prefix is empty or ends in a slash.
type folder struct {
	prefix string
	scope  scope
}

// walk goes one depth at a time, and after each asks whether it has seen enough.
func walk(ctx context.Context, root string, visit func(Entry) error, enough func() bool) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	for level := []folder{{scope: rootScope(root)}}; len(level) > 0 && ctx.Err() == nil; {
		below := make([][]folder, len(level))
		var next atomic.Int64
		var workers sync.WaitGroup
		for range min(len(level), runtime.GOMAXPROCS(0)) {
			workers.Go(func() {
				for i := next.Add(1) - 1; i < int64(len(level)) && ctx.Err() == nil; i = next.Add(1) - 1 {
					var err error
					if below[i], err = level[i].read(root, visit); err != nil {
						stop(err)
					}
				}
			})
		}
		workers.Wait()
		if enough() {
			break
		}
		level = slices.Concat(below...)
	}
	if err := context.Cause(ctx); !errors.Is(err, fs.SkipAll) {
		return err
	}
	return nil
}

func (f folder) read(root string, visit func(Entry) error) (below []folder, err error) {
	dir := filepath.Join(root, f.prefix)
	entries, err := os.ReadDir(dir)
	if err != nil && f.prefix == "" {
		return nil, err
	}
	here := f.scope
	if f.prefix != "" {
		here = here.load(dir, holds(entries, gitName), holds(entries, ignoreName))
	}
	for _, entry := range entries {
		name, isDir := entry.Name(), entry.IsDir()
		if entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		inner, ignored := here.judge(name, isDir)
		if ignored {
			continue
		}
		switch err := visit(Entry{f.prefix + name, entry}); {
		case errors.Is(err, fs.SkipDir):
		case err != nil:
			return nil, err
		case isDir:
			below = append(below, folder{f.prefix + name + "/", inner})
		}
	}
	return below, nil
}

func holds(sorted []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	return found
}
