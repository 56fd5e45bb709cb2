// Package checkpoint records what calls do to files, so that it can be shown and undone. It keeps contents by
// digest in a folder of its own, and never uses or changes a git repository.
package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// LargestFile is the size of the largest file that is saved.
const LargestFile = 32 << 20

type limits struct {
	// file and tree are the most bytes saved of one file and of one project, and store the most kept in all.
	file, tree, store int64
	entries           int
	age               time.Duration
}

// Store holds the checkpoints of a project. Any number of stores and processes may share its folder.
type Store struct {
	dir, project string
	limits       limits
	now          func() time.Time
	// written counts the bytes saved since the last pruning.
	written atomic.Int64

	mutex sync.Mutex
	cache cache
	// crowdedUntil spares a tree that was found too large from being counted before every command.
	crowdedUntil time.Time
}

// Open returns the store in dir for a project, whose path is absolute with symlinks resolved. It does no I/O.
func Open(dir, project string) *Store {
	return &Store{
		dir: filepath.Clean(dir), project: filepath.Clean(project), now: time.Now,
		limits: limits{file: LargestFile, tree: 512 << 20, store: 2 << 30, entries: 200_000, age: 30 * 24 * time.Hour},
	}
}

func (s *Store) newLock() *flock.Flock { return flock.New(filepath.Join(s.dir, "lock")) }

// hold keeps every process from pruning until release is called.
func (s *Store) hold(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	lock := s.newLock()
	if _, err := lock.TryRLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// name is a path as the user would write it.
func (s *Store) name(path string) string {
	if relative, err := filepath.Rel(s.project, path); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path
}
