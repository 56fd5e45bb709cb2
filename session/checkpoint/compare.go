package checkpoint

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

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
	// kept counts the snapshot's paths that still exist, which spares most commands the search for deletions.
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

// movedIn returns a test for files that are older than the snapshot and not saved in it. They came from outside the
// project, or from a path that was ignored or left out. Undo cannot return them there, so it must not remove them.
func (s *Snapshot) movedIn() func(*record) bool {
	inodes := sync.OnceValue(func() map[uint64]bool {
		known := make(map[uint64]bool, len(s.tree))
		for _, r := range s.tree {
			if !r.State.unsaved() {
				known[r.Stamp.Inode] = true
			}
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
