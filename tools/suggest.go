package tools

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"heddle/internal/tree"
)

const (
	maxSuggestions = 3
	maxCandidates  = 100_000
	sampleFiles    = 10
)

// existing is locate for something that must be there. Its error names the nearest real paths.
func (w *workspace) existing(ctx context.Context, argument string) (place, error) {
	at, err := w.locate(argument)
	if err != nil || at.info != nil {
		return at, err
	}
	problem := oneLine(at.name) + " does not exist"
	if near := w.nearest(ctx, at.name); len(near) > 0 {
		return at, fmt.Errorf("%s. Did you mean: %s", problem, strings.Join(near, ", "))
	}
	files, more, _ := tree.Files(ctx, w.project, sampleFiles)
	if more {
		files = append(files, "...")
	}
	return at, fmt.Errorf("%s. Paths are relative to the project (.), which has: %s", problem, cmp.Or(oneLine(strings.Join(files, ", ")), "no files"))
}

// nearest returns the project's files and folders whose names are most like wanted.
func (w *workspace) nearest(ctx context.Context, wanted string) (near []string) {
	wanted = strings.ToLower(strings.Trim(strings.ReplaceAll(wanted, `\`, "/"), " \"'`@"))
	files, _, _ := tree.Files(ctx, w.project, maxCandidates)
	costs := map[string]int{}
	seen := map[string]bool{".": true}
	for _, name := range files {
		for ; !seen[name]; name = path.Dir(name) {
			seen[name] = true
			if cost, ok := distance(wanted, strings.ToLower(name)); ok {
				costs[name], near = cost, append(near, name)
			}
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Or(costs[a]-costs[b], len(a)-len(b)) })
	near = near[:min(len(near), maxSuggestions)]
	for i, name := range near {
		near[i] = oneLine(name)
	}
	return near
}

// distance ranks by the last name's spelling first, and then by the folders that agree.
func distance(wanted, candidate string) (cost int, near bool) {
	const perSlip = 100
	a, b := path.Base(wanted), path.Base(candidate)
	allowed := min(3, len(a)/4)
	slips := allowed + 1
	if max(len(a)-len(b), len(b)-len(a)) <= allowed {
		slips = levenshtein.ComputeDistance(a, b)
	}
	if slips > allowed {
		if stem := strings.TrimSuffix(a, path.Ext(a)); stem == "" || stem != strings.TrimSuffix(b, path.Ext(b)) {
			return 0, false
		}
		slips = 1
	}
	cost = slips * perSlip
	for folder := range strings.SplitSeq(path.Dir(candidate), "/") {
		if folder != "." && strings.Contains("/"+wanted, "/"+folder+"/") {
			cost--
		}
	}
	return cost, true
}

// refuseInvented catches a new file at a made-up absolute path, such as /home/user/project/x.go or /x.go.
func (w *workspace) refuseInvented(ctx context.Context, at place) error {
	if at.inside || at.info != nil {
		return nil
	}
	home, _ := os.UserHomeDir()
	for _, roomy := range []string{home, os.TempDir(), "/tmp"} {
		if resolved, _ := filepath.EvalSymlinks(roomy); resolved == at.base {
			return nil
		}
	}
	above := filepath.Dir(at.base)
	if above != at.base && (at.base == filepath.Dir(at.path) || above != filepath.Dir(above)) {
		return nil
	}
	return fmt.Errorf("%s is not in the project. Use a relative path, such as %s", oneLine(at.name), w.relativeGuess(ctx, at.path))
}

// relativeGuess keeps the longest end of an invented path that lies in one of the project's folders.
func (w *workspace) relativeGuess(ctx context.Context, invented string) string {
	names := strings.Split(filepath.ToSlash(invented), "/")
	for i := 1; i < len(names)-1; i++ {
		if names[i-1] == filepath.Base(w.project) || isFolder(filepath.Join(w.project, names[i])) {
			return oneLine(path.Join(names[i:]...))
		}
	}
	guesses := []string{oneLine(filepath.Base(invented))}
	if near := w.nearest(ctx, invented); len(near) > 0 && near[0] != guesses[0] {
		guesses = append(guesses, near[0])
	}
	return strings.Join(guesses, " or ")
}
