//go:build unix

package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestUndoAndRedo(t *testing.T) {
	for name, c := range map[string]struct{ setup, command string }{
		"create, change, delete": {"echo a > a; echo b > b", "echo x >> a; rm b; mkdir -p n/m; echo c > n/m/c"},
		"rename a folder":        {"mkdir -p d/e; echo a > d/e/a", "mv d moved"},
		"modes":                  {"echo a > a; mkdir d; chmod 2750 d; echo r > r; chmod 444 r", "chmod 755 a; chmod 700 d; rm -f r; echo s > r"},
		"empty things":           {"mkdir gone; : > void", "rmdir gone; rm void; mkdir new; : > blank"},
		"links":                  {"echo a > a; ln -s a old; ln -s nowhere dangling", "rm old dangling; ln -s b old; rm a; ln -s old a"},
		"file and folder swap":   {"echo a > a; mkdir d; echo b > d/b", "rm -r a d; mkdir a; echo c > a/c; echo d > d"},
		"folder becomes a link":  {"mkdir d e; echo 1 > d/f; echo 2 > e/f", "rm -r d; ln -s e d"},
		"link becomes a folder":  {"mkdir e; echo 2 > e/f; ln -s e d", "rm d; mkdir d; echo 1 > d/f"},
		"hard link":              {"echo a > a; echo b > b", "ln -f a b"},
		"read-only folder":       {"mkdir d; echo a > d/a; chmod 555 d", "chmod 755 d; rm d/a; echo b > d/b; chmod 555 d"},
		"odd names":              {`echo a > "$(printf 'a\nb')"; echo b > -x`, `rm ./*; echo c > ' [*] '`},
		"binary":                 {`printf '\0\377\r\n' > a`, `printf '\0\376' > a`},
		"same size and time":     {"echo a > a; touch -t 202001010000 a", "echo b > a; touch -t 202001010000 a"},
		"everything":             {"mkdir d; echo a > d/a", "cd ..; rm -r app; mkdir app; echo b > app/b"},
		"newly ignored":          {"mkdir d; echo a > d/a; echo b > d/b", "echo d > .gitignore; echo x > d/a"},
		"no longer ignored":      {"printf '.env\nout\n' > .gitignore; echo k > .env; mkdir -p out/x; echo o > out/x/o", "rm .gitignore; echo n > new"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.setup)
			before := f.picture()
			f.command(c.command)
			after := f.picture()
			if plan := f.undo(); plan.Empty() || plan.Skipped != nil {
				t.Error(plan.Summary)
			}
			f.looksLike(before)
			f.redo()
			f.looksLike(after)
		})
	}
}

func TestNamesThatAreNotUTF8(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse such names")
	}
	f := newFixture(t, `echo a > "$(printf 'caf\351')"`)
	before := f.picture()
	f.command(`rm caf*; echo b > "$(printf '\377')"`)
	f.undo()
	f.looksLike(before)
}

func TestAnySequenceIsUndone(t *testing.T) {
	root := tempRoot(t)
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(root, "") //nolint:usetesting // rapid.T has no TempDir.
		must(t, err)
		f := fixtureIn(t, dir, ":")
		path := rapid.Custom(func(t *rapid.T) string {
			return filepath.Join(f.project, filepath.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 1, 3).Draw(t, "names")...))
		})
		write := func(path string) {
			_ = os.MkdirAll(filepath.Dir(path), 0o755)
			_ = os.WriteFile(path, rapid.SliceOfN(rapid.Byte(), 0, 2).Draw(t, "content"), 0o644)
		}
		// A step may fail, as a command may.
		actions := []func(string){
			write, write,
			func(p string) { _ = os.RemoveAll(p) },
			func(p string) { _ = os.MkdirAll(p, 0o755) },
			func(p string) { _ = os.Rename(p, path.Draw(t, "to")) },
			func(p string) { _ = os.Symlink(path.Draw(t, "target"), p) },
			func(p string) { _ = os.Chmod(p, rapid.SampledFrom([]fs.FileMode{0o700, 0o755}).Draw(t, "mode")) },
		}
		command := func() {
			for range rapid.IntRange(1, 6).Draw(t, "steps") {
				actions[rapid.IntRange(0, len(actions)-1).Draw(t, "action")](path.Draw(t, "path"))
			}
		}
		command()
		before := f.picture()
		for range rapid.IntRange(1, 5).Draw(t, "calls") {
			if file := filepath.Join(f.project, "d", "e", "edited"); rapid.Bool().Draw(t, "edit") {
				f.record([]string{file}, func() { write(file) })
			} else {
				f.record(nil, command)
			}
		}
		after := f.picture()
		f.undo()
		f.looksLike(before)
		f.redo()
		f.looksLike(after)
	})
}

func TestTheUsersChangesAreKept(t *testing.T) {
	f := newFixture(t, "echo 0 > a; echo 0 > b; echo 0 > between; echo 0 > gone; mkdir d e; echo 0 > d/f")
	f.command("echo 1 | tee a b between; mkdir new; echo 1 > new/ours; rm gone d/f")
	f.user("echo user > between")
	f.command("echo 2 > between")
	f.user("echo user | tee a new/theirs gone untouched; rmdir d; ln -s e d")
	plan := f.undo()
	f.user(`test "$(cat a between gone new/theirs untouched b | xargs)" = "user user user user user 0"; test ! -e new/ours; test ! -e e/f`)
	want := "Restore: b, between\nRemove: new/ours\nLeave alone: a: it has changed since; between: it has changed since; " +
		"d/f: its folder has been replaced; gone: it has changed since; new: it holds other files"
	if plan.Summary != want {
		t.Error(plan.Summary)
	}
}

func TestAChangeAfterThePreviewStopsEverything(t *testing.T) {
	f := newFixture(t, "echo 0 | tee a b")
	f.command("echo 1 | tee a b")
	plan, err := f.Undo(f.changes)
	must(t, err)
	f.user("echo user > b")
	before := f.picture()
	if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), "b changed after the preview") {
		t.Error(err)
	}
	f.looksLike(before)
}

func TestFileToolsAreCoveredAnywhere(t *testing.T) {
	f := newFixture(t, "echo .env > .gitignore; echo 0 > .env")
	f.record([]string{f.project + "/.env", filepath.Dir(f.project) + "/x/y/z"}, func() { f.user("echo 1 > .env; mkdir -p ../x/y; echo 1 > ../x/y/z") })
	f.undo()
	f.user(`test "$(cat .env)" = 0; test ! -e ../x`)
}

// awaitAge waits until a file is measurably older than a snapshot taken now.
func awaitAge(t *testing.T, path string) {
	born, ok := birthOf(path)
	if !ok {
		t.Skip("this file system keeps no creation times")
	}
	for !safelyBefore(born, time.Now()) {
		time.Sleep(20 * time.Millisecond)
	}
}

func TestAMovedFileThatWasLeftOutOfTheSnapshotIsKept(t *testing.T) {
	f := newFixture(t, "echo 01234 > small; echo 0123456789 > large")
	f.limits.tree = 12
	awaitAge(t, f.project+"/large")
	if uncovered := f.command("rm small; mv large moved"); !strings.Contains(uncovered, "large:") {
		t.Fatalf("uncovered: %q", uncovered)
	}
	f.undo()
	f.user(`test "$(cat small moved | xargs)" = "01234 0123456789"`)
}

func TestAFileMovedInFromAnUncoveredPlaceIsKept(t *testing.T) {
	f := newFixture(t, "echo data/live > .gitignore; mkdir data; echo 1 > data/live; echo 2 > data/seed; echo 3 > ../download")
	awaitAge(t, filepath.Dir(f.project)+"/download")
	f.command("mv data archive; mv ../download .; echo 4 > new")
	if plan := f.undo(); !strings.Contains(plan.Summary, "download: it was moved here") {
		t.Error(plan.Summary)
	}
	f.user(`test "$(cat archive/live data/seed download | xargs)" = "1 2 3"; test ! -e new; test ! -e archive/seed`)
}

func TestGitAndIgnoredFilesAreLeftOut(t *testing.T) {
	f := newFixture(t, "mkdir .git; echo 0 > .git/index; echo '*.db' > .gitignore; mkfifo pipe")
	if f.command("echo 1 | tee .git/index a.db"); f.changes != nil {
		t.Errorf("%+v", f.changes)
	}
}

func TestLargeFilesAreSaidToBeUncovered(t *testing.T) {
	f := newFixture(t, "echo 0123456789 > big; echo 0 > small; echo 0 > grows")
	f.limits.file = 5
	if uncovered := f.command("echo 1 | tee big small; echo 0123456789 | tee grows new"); !strings.Contains(uncovered, "big") {
		t.Errorf("uncovered: %q", uncovered)
	}
	if plan := f.undo(); len(plan.Skipped) != 3 {
		t.Error(plan.Summary)
	}
	f.user(`test "$(cat big small grows new | xargs)" = "1 0 0123456789 0123456789"`)
}

func TestALostOrDamagedCopyIsNeverWritten(t *testing.T) {
	f := newFixture(t, "echo a > a; echo b > b; echo c > c")
	f.command("echo new | tee a b c")
	must(t, os.Remove(f.objectPath(f.changes[0].Before.Digest)))
	must(t, os.WriteFile(f.objectPath(f.changes[1].Before.Digest), []byte("x\n"), 0o600))
	if plan := f.undo(); len(plan.Skipped) != 2 {
		t.Error(plan.Summary)
	}
	f.user(`test "$(cat a b c | xargs)" = "new new c"`)
}

func TestADamagedCopyIsReplacedByTheFileItself(t *testing.T) {
	f := newFixture(t, "echo a > a")
	f.command("mv a b")
	must(t, os.WriteFile(f.objectPath(f.changes[0].Before.Digest), []byte{0, 0}, 0o600))
	f.undo()
	f.user(`test "$(cat a)" = a; test ! -e b`)
}

func TestDiff(t *testing.T) {
	f := newFixture(t, `echo 0 | tee a back run; printf '\0' > bin`)
	f.command("echo 1 | tee a back; mkdir d; echo n > d/new")
	f.command(`echo 2 > a; echo 0 > back; chmod 700 run; printf '\0\0' > bin`)
	diff, err := f.Diff(f.changes)
	must(t, err)
	want := "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-0\n+2\n--- a/bin\n+++ b/bin\nBinary or large file: 1 bytes become 2\n" +
		"--- /dev/null\n+++ b/d/new\n@@ -0,0 +1 @@\n+n\n--- a/run\n+++ b/run\nMode "
	if !strings.HasPrefix(diff, want) {
		t.Error(diff)
	}
	if preview := f.undo().Diff; !strings.Contains(preview, "-2\n+0\n") {
		t.Error(preview)
	}
}

func TestADiffShowsAMoveAsOne(t *testing.T) {
	f := newFixture(t, "echo same | tee one two; echo old > edited")
	f.command("mv one z; rm two; mv edited moved; echo more >> moved")
	diff, err := f.Diff(f.changes)
	must(t, err)
	want := "--- a/edited\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n--- /dev/null\n+++ b/moved\n@@ -0,0 +1,2 @@\n+old\n+more\n" +
		"--- a/two\n+++ /dev/null\n@@ -1 +0,0 @@\n-same\n--- a/one\n+++ b/z\n"
	if diff != want {
		t.Error(diff)
	}
}
