package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Snapshot is the state of some files before a call. Until Changes is called, nothing is pruned.
type Snapshot struct {
	// Uncovered says what undo will not be able to restore, or is empty.
	Uncovered string

	store   *Store
	release func()
	taken   time.Time
	// One of these is set: the states of named paths, or the whole tree.
	paths map[string]State
	tree  records
	// listing is the tree's paths by folder.
	listing []batch
}

// Snapshot saves the given paths, which are absolute with symlinks resolved, or with nil paths the whole project.
func (s *Store) Snapshot(ctx context.Context, paths []string) (*Snapshot, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	release, err := s.hold(ctx)
	if err != nil {
		return nil, s.saveError(err)
	}
	snapshot := &Snapshot{store: s, release: release, taken: time.Now()}
	if paths == nil {
		err = snapshot.saveTree(ctx)
	} else {
		err = snapshot.savePaths(paths)
	}
	if err != nil {
		release()
		return nil, s.saveError(err)
	}
	return snapshot, nil
}

func (s *Store) saveError(err error) error {
	return fmt.Errorf("cannot save a checkpoint in %s: %w", s.dir, err)
}

func (s *Snapshot) savePaths(paths []string) error {
	s.paths = map[string]State{}
	var unsaved []string
	for _, path := range paths {
		// Folders that the call will create are part of its change.
		for {
			state, err := s.store.look(path)
			if err != nil {
				return err
			}
			s.paths[path] = state
			if state.unsaved() {
				unsaved = append(unsaved, s.store.name(path))
			}
			path = filepath.Dir(path)
			if _, err := os.Lstat(path); err == nil || path == filepath.Dir(path) {
				break
			}
		}
	}
	s.Uncovered = describeUnsaved(unsaved)
	return nil
}

func (s *Snapshot) saveTree(ctx context.Context) error {
	store := s.store
	if holdsHome(store.project) {
		s.Uncovered = "Undo does not cover commands in a home folder, only the file tools. Start Heddle in a project's folder for that."
		return nil
	}
	if err := store.loadCache(); err != nil {
		return err
	}
	scan := store.newScan(store.cache.records)
	listing, err := store.listAll(ctx)
	if errors.Is(err, errCrowded) {
		s.Uncovered = fmt.Sprintf("Undo does not cover commands here: the folder has over %d files that git does not ignore. "+
			"Add what is generated to .gitignore.", store.limits.entries)
		return nil
	}
	if err != nil {
		return err
	}
	s.listing = listing
	if err := cmp.Or(scan.note(ctx, s.listing), scan.fill(ctx)); err != nil {
		return err
	}
	store.remember(scan.found, len(scan.stale))
	var unsaved []string
	for relative, r := range scan.found {
		if r.State.unsaved() {
			unsaved = append(unsaved, relative)
		}
	}
	s.tree, s.Uncovered = scan.found, describeUnsaved(unsaved)
	return nil
}

// holdsHome reports whether a folder is the user's home or above it.
func holdsHome(folder string) bool {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	relative, err := filepath.Rel(folder, home)
	return err == nil && filepath.IsLocal(relative) || folder == filepath.Dir(folder)
}

func describeUnsaved(names []string) string {
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	return "Undo does not cover " + some(names, ", ", 3) + ": too large or unreadable."
}
