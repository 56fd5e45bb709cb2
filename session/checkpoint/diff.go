package checkpoint

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// maxDiffBytes is the size past which a file, or a whole diff, is summed up and not shown.
const maxDiffBytes = 2 << 20

// Diff returns a unified diff of changes, given oldest first. Successive changes to a path are joined,
// unless something else changed it in between.
func (s *Store) Diff(changes []Change) (string, error) {
	var joined []Change
	latest := map[string]int{}
	for _, change := range changes {
		if i, seen := latest[change.Path]; seen && joined[i].After == change.Before {
			joined[i].After = change.After
			continue
		}
		latest[change.Path] = len(joined)
		joined = append(joined, change)
	}
	slices.SortStableFunc(joined, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return s.render(joined), nil
}

func (s *Store) render(changes []Change) string {
	var diff strings.Builder
	origins, moved := renames(changes)
	for i, change := range changes {
		if diff.Len() > maxDiffBytes {
			fmt.Fprintf(&diff, "%d more changes are not shown\n", len(changes)-i)
			break
		}
		// A folder has no content to show.
		for _, state := range []*State{&change.Before, &change.After} {
			if state.Mode.IsDir() {
				*state = State{}
			}
		}
		if origin, renamed := origins[i]; renamed {
			diff.WriteString(header(s.label("a/", origin, change.After), s.label("b/", change.Path, change.After)))
		} else if change.Before != change.After && !moved[i] {
			diff.WriteString(s.renderFile(change))
		}
	}
	return diff.String()
}

// renames pairs each new file with a deleted one of the same content and mode. By index in changes, it returns
// the paths that the new ones came from, and the deletions that this explains.
func renames(changes []Change) (origins map[int]string, moved map[int]bool) {
	deleted := map[State][]int{}
	for i, change := range changes {
		if change.Before.exists() && change.Before.Mode.IsRegular() && !change.Before.unsaved() && !change.After.exists() {
			deleted[change.Before] = append(deleted[change.Before], i)
		}
	}
	origins, moved = map[int]string{}, map[int]bool{}
	for i, change := range changes {
		if same := deleted[change.After]; len(same) > 0 && !change.Before.exists() {
			origins[i] = changes[same[0]].Path
			moved[same[0]] = true
			deleted[change.After] = same[1:]
		}
	}
	return origins, moved
}

func header(from, to string) string { return "--- " + from + "\n+++ " + to + "\n" }

func (s *Store) renderFile(change Change) string {
	from, to := s.label("a/", change.Path, change.Before), s.label("b/", change.Path, change.After)
	header := header(from, to)
	note := ""
	if change.Before.exists() && change.After.exists() && change.Before.Mode != change.After.Mode {
		note = fmt.Sprintf("Mode %v becomes %v\n", change.Before.Mode, change.After.Mode)
	}
	before, beforeErr := s.get(change.Before)
	after, afterErr := s.get(change.After)
	switch {
	case change.Before.Digest == change.After.Digest:
		return header + note
	case beforeErr != nil || afterErr != nil:
		return header + note + "No copy is saved to compare\n"
	case max(len(before), len(after)) > maxDiffBytes || bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0:
		return header + note + fmt.Sprintf("Binary or large file: %d bytes become %d\n", len(before), len(after))
	}
	return cmp.Or(udiff.Unified(from, to, string(before), string(after)), header) + note
}

func (s *Store) label(side, path string, state State) string {
	if !state.exists() {
		return "/dev/null"
	}
	name := s.name(path)
	if name != path {
		name = side + name
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
