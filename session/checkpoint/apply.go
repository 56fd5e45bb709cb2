package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"heddle/internal/atomicfile"
)

// Apply makes the plan's changes. If a file has changed since the plan was made, it makes none.
// After any other failure, a new plan for the same changes finishes the job.
func (p Plan) Apply() error {
	if p.Empty() {
		return nil
	}
	release, err := p.store.hold(context.Background())
	if err != nil {
		return err
	}
	defer release()
	if err := p.recheck(); err != nil {
		return err
	}
	a := applier{Store: p.store, modes: map[string]fs.FileMode{}}
	var failures []string
	attempt := func(err error) {
		if err != nil {
			failures = append(failures, err.Error())
		}
	}
	for _, step := range slices.Backward(p.steps) {
		attempt(a.clear(step))
	}
	for _, step := range p.steps {
		attempt(a.place(step))
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(a.modes))) {
		attempt(os.Chmod(folder, a.modes[folder]))
	}
	if len(failures) > 0 {
		return fmt.Errorf("some files were not restored; fix the cause and try again: %s", some(failures, "; ", 3))
	}
	return nil
}

func (p Plan) recheck() error {
	present := planner{Store: p.store, steps: map[string]Change{}}
	for _, step := range p.steps {
		present.steps[step.Path] = step
		now, err := p.store.look(step.Path)
		if err != nil {
			return p.store.saveError(err)
		}
		if now != step.Before || step.After.exists() && !present.housed(step.Path) {
			return fmt.Errorf("%s changed after the preview, so nothing was touched; try again", p.store.name(step.Path))
		}
	}
	return nil
}

type applier struct {
	*Store
	// modes are those that folders get at the end. Until then the folders are writable.
	modes map[string]fs.FileMode
}

func (a applier) unlock(folder string) {
	at, err := stampOf(folder)
	locked := err == nil && at.Mode.IsDir() && at.Mode&0o700 != 0o700
	if locked && os.Chmod(folder, at.Mode|0o700) == nil {
		a.modes[folder] = at.Mode
	}
}

// clear removes what cannot be changed in place into the planned state.
func (a applier) clear(step Change) error {
	sameKind := step.After.exists() && step.Before.Mode.Type() == step.After.Mode.Type() && !step.Before.isLink()
	// A hard-linked file goes too, or its other names would change with it.
	if at, _ := stampOf(step.Path); !step.Before.exists() || (sameKind && !at.Shared) {
		return nil
	}
	if _, err := a.get(step.After); err != nil {
		return fmt.Errorf("%s: %w", a.name(step.Path), err)
	}
	a.unlock(filepath.Dir(step.Path))
	delete(a.modes, step.Path)
	return os.Remove(step.Path)
}

func (a applier) place(step Change) error {
	if !step.After.exists() {
		return nil
	}
	content, err := a.get(step.After)
	if err != nil {
		return fmt.Errorf("%s: %w", a.name(step.Path), err)
	}
	folder := filepath.Dir(step.Path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if at, _ := stampOf(step.Path); !realFolder(folder) || at.Mode.Type() == fs.ModeSymlink {
		return errors.New(a.name(step.Path) + ": a symlink is in the way")
	}
	a.unlock(folder)
	switch {
	case step.After.Mode.IsDir():
		a.unlock(step.Path)
		if err := os.MkdirAll(step.Path, 0o700); err != nil {
			return err
		}
		a.modes[step.Path] = step.After.Mode
		return nil
	case step.After.isLink():
		return os.Symlink(string(content), step.Path)
	}
	if err := atomicfile.Write(step.Path, content, step.After.Mode.Perm()); err != nil {
		return err
	}
	if at, _ := stampOf(step.Path); at.Mode == step.After.Mode {
		return nil
	}
	return os.Chmod(step.Path, step.After.Mode)
}
