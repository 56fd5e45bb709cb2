package checkpoint

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Plan is an undo or a redo that has been worked out and not yet made.
type Plan struct {
	// Summary says in a few lines what happens to which files, and which are left alone.
	Summary string
	// Outcome says the same of a plan that has been applied.
	Outcome string
	// Diff goes from the files as they are to the files as they will be.
	Diff string
	// Skipped has a line for each path that is left alone, with the reason.
	Skipped []string

	store *Store
	// steps go from each path's present state to its planned one, sorted by path.
	steps []Change
}

// Empty reports whether the plan changes no file.
func (p Plan) Empty() bool { return len(p.steps) == 0 }

// Undo plans to take back changes, given oldest first. A path that has changed since is left alone.
func (s *Store) Undo(changes []Change) (Plan, error) {
	reversed := make([]Change, 0, len(changes))
	for _, c := range slices.Backward(changes) {
		reversed = append(reversed, Change{c.Path, c.After, c.Before})
	}
	return s.Redo(reversed)
}

// Redo plans to make changes again, given oldest first. A path that has changed since is left alone.
func (s *Store) Redo(changes []Change) (Plan, error) {
	if len(changes) == 0 {
		return planner{Store: s}.plan(), nil
	}
	release, err := s.hold(context.Background())
	if err != nil {
		return Plan{}, fmt.Errorf("cannot open the checkpoints in %s: %w", s.dir, err)
	}
	defer release()
	p := planner{Store: s, steps: map[string]Change{}, skipped: map[string]string{}}
	if err := p.replay(changes); err != nil {
		return Plan{}, s.saveError(err)
	}
	p.dropUnrestorable()
	p.dropObstructed()
	return p.plan(), nil
}

type planner struct {
	*Store
	steps   map[string]Change
	skipped map[string]string
}

// replay follows each path from its present state through the changes that start where it then is.
func (p planner) replay(changes []Change) error {
	for _, change := range changes {
		step, seen := p.steps[change.Path]
		if !seen {
			now, err := p.look(change.Path)
			if err != nil {
				return err
			}
			step = Change{change.Path, now, now}
		}
		// A folder's mode says nothing about whose it is.
		bothFolders := step.After.Mode.IsDir() && change.Before.Mode.IsDir() && !change.After.Mode.IsDir()
		if step.After == change.Before || step.After == change.After || bothFolders {
			step.After = change.After
			delete(p.skipped, change.Path)
		} else {
			p.skipped[change.Path] = "it has changed since"
		}
		p.steps[change.Path] = step
	}
	maps.DeleteFunc(p.steps, func(_ string, step Change) bool { return step.Before == step.After })
	return nil
}

func (p planner) skip(path, reason string) {
	delete(p.steps, path)
	p.skipped[path] = reason
}

func (p planner) dropUnrestorable() {
	for path, step := range p.steps {
		if step.After.Digest == elsewhere {
			p.skip(path, "it was moved here from a place that undo does not cover")
		} else if step.Before.unsaved() || step.After.unsaved() {
			p.skip(path, "it was too large or unreadable to save")
		} else if _, err := p.get(step.After); err != nil {
			p.skip(path, err.Error())
		}
	}
}

// dropObstructed keeps folders that would not be empty, and gives up on paths that would have no folder.
func (p planner) dropObstructed() {
	paths := slices.Sorted(maps.Keys(p.steps))
	for _, path := range slices.Backward(paths) {
		if step := p.steps[path]; step.Before.Mode.IsDir() && !step.After.Mode.IsDir() && !p.emptied(path) {
			p.skip(path, "it holds other files")
		}
	}
	for _, path := range paths {
		if p.steps[path].After.exists() && !p.housed(path) {
			p.skip(path, "its folder has been replaced")
		}
	}
}

func (p planner) emptied(folder string) bool {
	names, ok := list(folder)
	return ok && !slices.ContainsFunc(names, func(name string) bool {
		step, planned := p.steps[filepath.Join(folder, name)]
		return !planned || step.After.exists()
	})
}

// housed reports whether a path's parents will be real folders, or absent and free to be made.
func (p planner) housed(path string) bool {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if step, planned := p.steps[parent]; planned {
			return step.After.Mode.IsDir()
		}
		if at, err := stampOf(parent); err == nil {
			return at.Mode.IsDir() && realFolder(parent)
		}
	}
	return false
}

func (p planner) plan() Plan {
	plan := Plan{store: p.Store}
	for _, path := range slices.Sorted(maps.Keys(p.steps)) {
		plan.steps = append(plan.steps, p.steps[path])
	}
	for _, path := range slices.Sorted(maps.Keys(p.skipped)) {
		plan.Skipped = append(plan.Skipped, p.name(path)+": "+p.skipped[path])
	}
	plan.Summary = plan.summarize(wording{"Restore: ", "Remove: ", "Leave alone: ", "No files change."})
	plan.Outcome = plan.summarize(wording{"Restored: ", "Removed: ", "Left alone: ", "No files changed."})
	plan.Diff = p.render(plan.steps)
	return plan
}

type wording struct{ restore, remove, skip, nothing string }

func (p Plan) summarize(words wording) string {
	var restored, removed, lines []string
	for _, step := range p.steps {
		name := p.store.name(step.Path)
		if step.After.Mode.IsDir() || step.Before.Mode.IsDir() && !step.After.exists() {
			name += "/"
		}
		if step.After.exists() {
			restored = append(restored, name)
		} else {
			removed = append(removed, name)
		}
	}
	add := func(label string, items []string, separator string) {
		if len(items) > 0 {
			lines = append(lines, label+some(items, separator, 8))
		}
	}
	add(words.restore, restored, ", ")
	add(words.remove, removed, ", ")
	add(words.skip, p.Skipped, "; ")
	if len(lines) == 0 {
		return words.nothing
	}
	return strings.Join(lines, "\n")
}

// some lists the first few items and counts the rest.
func some(items []string, separator string, most int) string {
	if len(items) <= most {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], separator), len(items)-most)
}
