package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"time"

	"heddle/internal/tree"
)

const (
	// batchSize lets several goroutines share one large folder.
	batchSize = 512
	// recountAfter is how long a tree that was found too large is taken to stay so.
	recountAfter = 5 * time.Minute
)

var errCrowded = errors.New("too many files")

// batch is some of a folder's entries. All paths are relative to the project, with slashes.
type batch struct {
	folder string
	paths  []string
}

// listAll lists the project and all in it that is not ignored.
func (s *Store) listAll(ctx context.Context) ([]batch, error) {
	if s.now().Before(s.crowdedUntil) {
		return nil, errCrowded
	}
	batches, err := s.listTree(ctx, s.limits.entries, func(string) (take, enter bool) { return true, true })
	if errors.Is(err, errCrowded) {
		s.crowdedUntil = s.now().Add(recountAfter)
	}
	return append([]batch{{".", []string{"."}}}, batches...), err
}

// listTree lists at most limit paths that are not ignored and that choose takes, each folder before its entries.
func (s *Store) listTree(ctx context.Context, limit int, choose func(relative string) (take, enter bool)) ([]batch, error) {
	var mutex sync.Mutex
	var batches []batch
	open := map[string]int{}
	add := func(relative string) error {
		folder := "."
		if slash := strings.LastIndexByte(relative, '/'); slash >= 0 {
			folder = relative[:slash]
		}
		mutex.Lock()
		defer mutex.Unlock()
		if limit--; limit < 0 {
			return errCrowded
		}
		i, ok := open[folder]
		if !ok || len(batches[i].paths) == batchSize {
			i, open[folder] = len(batches), len(batches)
			batches = append(batches, batch{folder: folder})
		}
		batches[i].paths = append(batches[i].paths, relative)
		return nil
	}
	err := tree.Walk(ctx, s.project, func(entry tree.Entry) error {
		take, enter := choose(entry.Path)
		if entry.IsDir() && s.absolute(entry.Path) == s.dir {
			return fs.SkipDir
		}
		if take {
			return add(entry.Path)
		}
		if entry.IsDir() && !enter {
			return fs.SkipDir
		}
		return nil
	})
	return batches, err
}
