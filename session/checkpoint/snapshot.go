package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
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
			if s.paths[path] = state; state.unsaved() {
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
	scan, err := store.newScan(store.cache.records), errCrowded
	if scan.started.After(store.crowdedUntil) {
		if s.listing, err = store.listAll(ctx); errors.Is(err, errCrowded) {
			store.crowdedUntil = scan.started.Add(5 * time.Minute)
		}
	}
	if errors.Is(err, errCrowded) {
		s.Uncovered = fmt.Sprintf("Undo does not cover commands here: the folder has over %d files that git does not ignore. Add what is generated to .gitignore.", store.limits.entries)
		return nil
	}
	if err != nil {
		return err
	}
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

// Changes returns what differs now from the snapshot, sorted by path.
func (s *Snapshot) Changes(ctx context.Context) ([]Change, error) {
	store := s.store
	store.mutex.Lock()
	defer store.mutex.Unlock()
	compare := s.comparePaths
	if s.tree != nil {
		compare = s.compareTree
	}
	changes, err := compare(ctx)
	for _, change := range changes {
		store.refresh(change.Before.Digest)
	}
	s.release()
	if err != nil {
		return nil, store.saveError(err)
	}
	if store.written.Load() > store.limits.store/4 {
		// The changes are safe, and the next pruning will report what is wrong.
		_ = store.prune()
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, nil
}

func (s *Snapshot) comparePaths(context.Context) (changes []Change, err error) {
	for path, before := range s.paths {
		after, err := s.store.look(path)
		if err != nil {
			return nil, err
		}
		if after != before {
			changes = append(changes, Change{path, before, after})
		}
	}
	return changes, nil
}

func (s *Snapshot) compareTree(ctx context.Context) (changes []Change, err error) {
	scan := s.store.newScan(s.tree)
	// The snapshot's own paths are looked at whatever the command did to the ignore rules.
	if err := cmp.Or(scan.note(ctx, s.listing), scan.noteNew(ctx), scan.fill(ctx)); err != nil {
		return nil, err
	}
	s.store.remember(scan.found, len(scan.stale))
	kept, movedIn := len(scan.found), s.movedIn()
	for _, after := range scan.stale {
		var before State
		if r := s.tree[after.Path]; r != nil {
			before = r.State
		} else {
			kept--
		}
		if before == after.State {
			continue
		}
		if movedIn(after) {
			before = State{Digest: elsewhere}
		}
		changes = append(changes, Change{s.store.absolute(after.Path), before, after.State})
	}
	if kept < len(s.tree) {
		for relative, before := range s.tree {
			if scan.found[relative] == nil {
				changes = append(changes, Change{Path: s.store.absolute(relative), Before: before.State})
			}
		}
	}
	return changes, nil
}

// movedIn returns a test for files that are older than the snapshot and not in it. They came from outside the
// project or from an ignored path, where undo cannot return them, so it must not remove what may be the only copy.
func (s *Snapshot) movedIn() func(*record) bool {
	inodes := sync.OnceValue(func() map[uint64]bool {
		known := make(map[uint64]bool, len(s.tree))
		for _, r := range s.tree {
			known[r.Stamp.Inode] = true
		}
		return known
	})
	return func(r *record) bool {
		if before := s.tree[r.Path]; !r.Stamp.Mode.IsRegular() || before != nil && before.Stamp.Inode == r.Stamp.Inode {
			return false
		}
		born, ok := birthOf(s.store.absolute(r.Path))
		return ok && safelyBefore(born, s.taken) && !inodes()[r.Stamp.Inode]
	}
}
