package checkpoint

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"heddle/internal/atomicfile"
)

// Prune removes what has not been used for 30 days, and then the least used until the store fits its limit.
// It does nothing if it ran within a day, or while any process is between a snapshot and its changes.
func (s *Store) Prune() error {
	if info, err := os.Stat(s.prunedPath()); err == nil && s.now().Sub(info.ModTime()).Abs() < 24*time.Hour {
		return nil
	}
	return s.prune()
}

func (s *Store) prunedPath() string { return filepath.Join(s.dir, "pruned") }

func (s *Store) prune() error {
	lock := s.newLock()
	defer lock.Close()
	if locked, err := lock.TryLock(); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if !locked {
		return err
	}
	doomed, err := s.expired()
	if err != nil {
		return err
	}
	if len(doomed) > 0 {
		if _, err := s.newEpoch(); err != nil {
			return err
		}
		err = os.RemoveAll(filepath.Dir(s.cachePath()))
	}
	for _, path := range doomed {
		err = errors.Join(err, os.Remove(path))
	}
	s.written.Store(0)
	return errors.Join(err, os.WriteFile(s.prunedPath(), nil, 0o600))
}

func (s *Store) newEpoch() ([]byte, error) {
	epoch := []byte(rand.Text())
	return epoch, atomicfile.Write(s.epochPath(), epoch, 0o600)
}

// expired lists the objects that are too old or do not fit.
func (s *Store) expired() ([]string, error) {
	type object struct {
		path string
		size int64
		used time.Time
	}
	var objects []object
	err := filepath.WalkDir(filepath.Join(s.dir, "objects"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			objects = append(objects, object{path, diskSize(info.Size()), info.ModTime()})
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	slices.SortFunc(objects, func(a, b object) int { return b.used.Compare(a.used) })
	var doomed []string
	room, oldest := s.limits.store, s.now().Add(-s.limits.age)
	for _, o := range objects {
		if room -= o.size; room < 0 || o.used.Before(oldest) {
			doomed = append(doomed, o.path)
		}
	}
	return doomed, nil
}

// diskSize rounds up to whole blocks, since most objects are smaller than one.
func diskSize(size int64) int64 {
	const block = 4096
	return (size/block + 1) * block
}
