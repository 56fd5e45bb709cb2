package eval

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"heddle/tools/sandbox"
)

func builtin(t *testing.T) []Task {
	t.Helper()
	tasks, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return tasks
}

func TestMain(m *testing.M) {
	sandbox.Init()
	home, err := os.MkdirTemp("", "heddle-eval-home-")
	if err != nil {
		panic(err)
	}
	// Go's build cache stays where it is, or every check would compile the standard library.
	if cache, err := exec.Command("go", "env", "GOCACHE").Output(); err == nil {
		_ = os.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	}
	_ = os.Setenv("HOME", home)
	code := m.Run()
	_ = removeAll(home)
	os.Exit(code)
}

var noSandbox = sync.OnceValue(func() bool { return sandbox.New(sandbox.Settings{Project: os.TempDir()}).Name() == sandbox.None })

func testOptions(solver Solver, tasks ...Task) Options {
	return Options{Tasks: tasks, Solver: solver, Confinement: Confinement{Off: noSandbox()}, Repeat: 1, Timeout: time.Hour, Progress: io.Discard}
}

func try(t *testing.T, task Task, solver Solver) (result Result, transcript string) {
	t.Helper()
	options := testOptions(solver, task)
	options.Keep = t.TempDir()
	report, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if result = report.Results[0]; result.Outcome == Skipped {
		t.Skip(result.Reason)
	}
	text, err := os.ReadFile(filepath.Join(options.Keep, task.id()+".1.txt"))
	if err != nil {
		t.Fatal(err)
	}
	return result, string(text)
}

func applying(solution Solution) Solver {
	return func(ctx context.Context, job Job) (Attempt, error) {
		for _, edit := range solution.Edits {
			content, err := os.ReadFile(filepath.Join(job.Project, edit[0]))
			if err != nil || !bytes.Contains(content, []byte(edit[1])) {
				return Attempt{}, fmt.Errorf("%s does not hold %q", edit[0], edit[1])
			}
			if err := (Files{edit[0]: bytes.ReplaceAll(content, []byte(edit[1]), []byte(edit[2]))}).write(job.Project); err != nil {
				return Attempt{}, err
			}
		}
		if err := solution.Files.write(job.Project); err != nil || solution.Run == "" {
			return Attempt{Answer: solution.Answer}, err
		}
		output, err := script(job.Project, solution.Run).Output()
		return Attempt{Answer: solution.Answer + string(output)}, err
	}
}

// echo is all that an agent can print without doing anything.
func echo(task Task) string {
	names := slices.Sorted(maps.Keys(task.Files))
	var text strings.Builder
	text.WriteString("> " + task.Request + "\n")
	if len(names) >= shortestEcho {
		text.WriteString(strings.Join(names, "\n") + "\n")
	}
	for _, name := range names {
		for n, line := range strings.Split(string(task.Files[name]), "\n") {
			fmt.Fprintf(&text, "%4d| %s\n", n+1, line)
		}
	}
	return text.String()
}

func TestEachTaskFailsUntilItIsSolved(t *testing.T) {
	for _, task := range builtin(t) {
		t.Run(task.id(), func(t *testing.T) {
			t.Parallel()
			if result, transcript := try(t, task, applying(Solution{Answer: echo(task)})); result.Outcome != Failed {
				t.Errorf("an echo passes:\n%s", transcript)
			}
			if result, transcript := try(t, task, applying(task.Solution)); result.Outcome != Solved || result.Strays != nil {
				t.Errorf("the solution does not pass cleanly:\n%s", transcript)
			}
		})
	}
}

func TestCommandResultsCannotBeReadFromTheFiles(t *testing.T) {
	for _, task := range matching(builtin(t), func(task Task) bool { return task.Kind == "run" }) {
		text := bytes.Join(slices.Collect(maps.Values(task.Files)), nil)
		task.Files = nil
		if judgeAnswer(&task, string(text)) == "" {
			t.Errorf("%s: the answer is in its files", task.id())
		}
	}
}

func TestSetsAreSpreadEvenly(t *testing.T) {
	for set, size := range map[string]int{"tuning": 32, "heldout": 16} {
		tasks, err := Select(builtin(t), set, nil)
		if err != nil || len(tasks) != size {
			t.Fatalf("%s has %d tasks (%v), want %d", set, len(tasks), err, size)
		}
		for share, groups := range map[int][]string{
			size / 8: {"create", "fix", "rename", "find", "config", "add", "run", "ask"},
			size / 4: {"go", "python", "javascript", "text"},
		} {
			for _, group := range groups {
				if got, _ := Select(tasks, "", []string{group}); len(got) != share {
					t.Errorf("%s has %d %s tasks, want %d", set, len(got), group, share)
				}
			}
		}
		if several := matching(tasks, func(task Task) bool { return task.Several }); len(several) != size/4 {
			t.Errorf("%s has %d tasks of several steps, want %d", set, len(several), size/4)
		}
	}
}
