package eval

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"heddle/internal/atomicfile"
	"heddle/internal/termtext"
)

// keep saves all that is known of an attempt as DIR/SET/NAME.ROUND.txt.
func keep(dir string, task *Task, result Result, attempt Attempt, changes, check string) error {
	var text strings.Builder
	for _, section := range [][2]string{
		{"outcome", fmt.Sprintf("%s, %.1f s\n%s", result.verdict(), result.Seconds, attempt.Problem)},
		{"request", task.Request},
		{"work", attempt.Transcript},
		{"answer", attempt.Answer},
		{"changes", changes},
		{"stray files", strings.Join(result.Strays, "\n")},
		{"check", check},
	} {
		fmt.Fprintf(&text, "======== %s\n%s\n\n", section[0], strings.TrimRight(section[1], "\n"))
	}
	name := filepath.Join(dir, fmt.Sprintf("%s.%d.txt", task.id(), result.Round))
	if err := atomicfile.Write(name, []byte(termtext.Clean(text.String())), 0o644); err != nil {
		return fmt.Errorf("cannot keep the transcript: %w", err)
	}
	return nil
}

// diff shows what became of a task's text files, and the new ones.
func diff(task *Task, dir string) string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err.Error()
	}
	defer root.Close()
	names := slices.Collect(maps.Keys(task.Files))
	_ = additions(task, root.FS(), func(name string, isCache bool) { // Judging reports a folder that cannot be read.
		if !isCache {
			names = append(names, name)
		}
	})
	slices.Sort(names)
	var text strings.Builder
	for _, name := range names {
		if after := readRegular(root, name); utf8.Valid(after) && text.Len()+len(after) < largestOutput {
			text.WriteString(udiff.Unified("a/"+name, "b/"+name, string(task.Files[name]), string(after)))
		}
	}
	return text.String()
}
