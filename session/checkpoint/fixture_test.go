//go:build unix

package checkpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

type fixture struct {
	*Store
	t       failer
	changes []Change
}

func tempRoot(t testing.TB) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("HOME", root)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwX", root).Run() })
	return root
}

func newFixture(t testing.TB, setup string) *fixture { return fixtureIn(t, tempRoot(t), setup) }

func fixtureIn(t failer, root, setup string) *fixture {
	f := &fixture{Store: Open(root+"/store", root+"/app"), t: t}
	must(t, os.MkdirAll(f.project, 0o755))
	f.user(setup)
	return f
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// user runs a script outside any snapshot.
func (f *fixture) user(script string) {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.project
	if output, err := cmd.CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// record runs act between snapshots, and keeps its changes as the log would.
func (f *fixture) record(paths []string, act func()) (uncovered string) {
	f.t.Helper()
	snapshot, err := f.Snapshot(context.Background(), paths)
	must(f.t, err)
	act()
	changes, err := snapshot.Changes(context.Background())
	must(f.t, err)
	line, err := json.Marshal(changes)
	must(f.t, err)
	var stored []Change
	must(f.t, json.Unmarshal(line, &stored))
	f.changes = append(f.changes, stored...)
	return snapshot.Uncovered
}

func (f *fixture) command(script string) (uncovered string) {
	f.t.Helper()
	return f.record(nil, func() { f.user(script) })
}

// travel undoes or redoes everything recorded, as after a restart.
func (f *fixture) travel(plan func(*Store, []Change) (Plan, error)) Plan {
	f.t.Helper()
	restarted := Open(f.dir, f.project)
	restarted.limits = f.limits
	planned, err := plan(restarted, f.changes)
	must(f.t, err)
	must(f.t, planned.Apply())
	return planned
}

func (f *fixture) undo() Plan { f.t.Helper(); return f.travel((*Store).Undo) }
func (f *fixture) redo() Plan { f.t.Helper(); return f.travel((*Store).Redo) }

// picture is every path in the project with its mode and content.
func (f *fixture) picture() map[string]string {
	picture := map[string]string{}
	must(f.t, filepath.WalkDir(f.project, func(path string, entry fs.DirEntry, err error) error {
		must(f.t, err)
		info, err := entry.Info()
		must(f.t, err)
		content, _ := os.Readlink(path)
		if entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		picture[f.name(path)] = fmt.Sprintf("%v %q", info.Mode(), content)
		return nil
	}))
	return picture
}

func (f *fixture) looksLike(want map[string]string) {
	f.t.Helper()
	if got := f.picture(); !maps.Equal(got, want) {
		f.t.Fatalf("the project is\n%v\nwant\n%v", got, want)
	}
}
