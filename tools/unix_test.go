//go:build unix

package tools

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"heddle/internal/chat"
)

func TestLinksAndSpecialFiles(t *testing.T) {
	d := newDesk(t, "real=one", "dir/a=one", "../outside/a=one")
	d.must(errors.Join(os.Symlink("real", d.path("link")), os.Link(d.path("real"), d.path("twin")), os.Chmod(d.path("real"), 0o750),
		os.Symlink("../outside", d.path("out")), os.Symlink("out/a", d.path("AGENTS.md")), syscall.Mkfifo(d.path("fifo"), 0o600)))
	d.expect(chat.OK, chat.EditFile, arguments{"path": "link", "old_string": "one", "new_string": "two"}, "Edited real")
	d.holds("twin", "two")
	d.expect(chat.Failed, chat.ReadFile, arguments{"path": "fifo"}, "not a file")
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "fifo", "content": "x"}, "not a file")
	d.says(chat.SearchFiles, arguments{"pattern": "one"}, "dir/a:1:one")
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "/no-such-home/user/app/dir/new.go", "content": ""}, "such as dir/new.go")
	if text, _, err := Instructions(d.project, 100); text != "" || err == nil {
		t.Errorf("AGENTS.md outside the project gave %q", text)
	}
	if action, err := d.prepare(chat.WriteFile, arguments{"path": "out/new/b", "content": ""}); err != nil || action.Paths[0] != d.path("../outside/new/b") {
		t.Errorf("%+v, %v", action, err)
	}
	d.expect(chat.OK, chat.WriteFile, arguments{"path": "~/new/b", "content": "x"})
	d.holds("../new/b", "x")
}

func TestLinkSwappedInAfterPrepare(t *testing.T) {
	for _, name := range []string{chat.ReadFile, chat.EditFile, chat.SearchFiles, chat.ListFiles} {
		d := newDesk(t, "dir/sub/a=one", "../outside/sub/a=one")
		args := arguments{"path": "dir/sub/a", "old_string": "one", "new_string": "two", "pattern": "a"}
		if name == chat.ListFiles {
			args["path"] = "dir/sub"
		}
		action, err := d.prepare(name, args)
		d.must(errors.Join(err, os.RemoveAll(d.path("dir")), os.Symlink("../outside", d.path("dir"))))
		if result := action.Run(t.Context(), Runtime{}); result.Status != chat.Failed {
			t.Errorf("%s: %+v", name, result)
		}
		d.holds("../outside/sub/a", "one")
	}
}

func TestBash(t *testing.T) {
	d := newDesk(t)
	t.Setenv("MODEL_KEY", "secret")
	for command, want := range map[string]string{
		"true":                                "[exit 0]",
		"pwd":                                 d.project,
		"echo a; echo b >&2; cat":             "a\nb",
		"echo $MODEL_KEY$PAGER":               "cat",
		`printf '\033[31mred\033[0m \377\0'`:  "red \ufffd",
		`printf '1%%\r99%%\r\ndone\n'`:        "99%\ndone",
		"(: </dev/tty) 2>&- || echo detached": "detached",
	} {
		d.says(chat.Bash, arguments{"command": command}, want)
	}
	if result := d.expect(chat.Failed, chat.Bash, arguments{"command": "echo no; exit 3"}, "no\n[exit 3]"); result.Summary != "exit 3" {
		t.Errorf("%+v", result)
	}
	d.expect(chat.Failed, chat.Bash, arguments{"command": "kill -9 $$"}, "exit 137")
	d.expect(chat.Failed, chat.Bash, arguments{"command": "yes", "timeout": 0.1}, "timed out after 0.1s")
	if got := (bashArgs{Timeout: 30000}).timeout(); got != 30*time.Second {
		t.Errorf("milliseconds gave %v", got)
	}
}

func TestBashSpillsLongOutput(t *testing.T) {
	d := newDesk(t)
	text := d.expect(chat.Failed, chat.Bash, arguments{"command": "seq 100000; false"}, "1\n2\n", "100000\n[exit 1]").Text
	_, path, _ := strings.Cut(text, "read them in ")
	path, _, _ = strings.Cut(path, "]")
	d.expect(chat.OK, chat.ReadFile, arguments{"path": path, "offset": 50_000, "limit": 1}, "50000\n")
	for range 10 {
		d.in.Clip(strings.Repeat("x", maxSpillFile+1))
	}
	if files, _ := os.ReadDir(d.in.Spill); len(files) > maxSpillFolder/maxSpillFile {
		t.Errorf("%d files are kept", len(files))
	}
	d.in.Spill = filepath.Join(os.DevNull, "unwritable")
	d.expect(chat.OK, chat.Bash, arguments{"command": "yes | head -c 20000000; echo end"}, "lines cut]", "end")
}

func TestBashConfines(t *testing.T) {
	d := newDesk(t)
	confine := func(cmd *exec.Cmd) error { cmd.Env = append(cmd.Env, "WHERE=inside"); return nil }
	if got := d.runWith(t.Context(), Runtime{Confine: confine}, chat.Bash, arguments{"command": "echo $WHERE"}); got.Text != "inside" {
		t.Errorf("%+v", got)
	}
	refuse := func(*exec.Cmd) error { return errors.New("no sandbox") }
	if got := d.runWith(t.Context(), Runtime{Confine: refuse}, chat.Bash, arguments{"command": "true"}); !strings.Contains(got.Text, "did not start: no sandbox") {
		t.Errorf("%+v", got)
	}
}

func awaitDeath(t *testing.T, printed string) {
	t.Helper()
	pid, err := strconv.Atoi(strings.Fields(printed)[0])
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(30 * time.Second); syscall.Kill(pid, 0) == nil; time.Sleep(5 * time.Millisecond) {
		// In a container, nothing may be there to reap it.
		if stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); strings.Contains(string(stat), ") Z ") {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("process %d lives on", pid)
		}
	}
}

func TestBashLeavesNoChild(t *testing.T) {
	d := newDesk(t)
	awaitDeath(t, d.expect(chat.OK, chat.Bash, arguments{"command": "sleep 100 & echo $!"}, "Background processes were stopped").Text)
	if isFolder("/proc/self") {
		awaitDeath(t, d.expect(chat.OK, chat.Bash, arguments{"command": "set -m; sleep 100 & echo $!"}).Text)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := d.runWith(ctx, Runtime{Output: func(string) { cancel() }}, chat.Bash, arguments{"command": "trap '' TERM; sleep 100 & echo $!; wait"})
	if result.Summary != "interrupted" {
		t.Errorf("%+v", result)
	}
	awaitDeath(t, result.Text)
}

func TestBashDiesWithHeddle(t *testing.T) {
	const role = "HEDDLE_TEST_DOOMED"
	if project := os.Getenv(role); project != "" {
		show := func(text string) { _, _ = os.Stdout.WriteString(text) }
		(&desk{TB: t, project: project}).runWith(t.Context(), Runtime{Output: show}, chat.Bash, arguments{"command": "sleep 100 & echo $!; wait"})
		return
	}
	d := newDesk(t)
	doomed := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestBashDiesWithHeddle$")
	doomed.Env = append(os.Environ(), role+"="+d.project)
	output, err := doomed.StdoutPipe()
	d.must(errors.Join(err, doomed.Start()))
	line, err := bufio.NewReader(output).ReadString('\n')
	d.must(errors.Join(err, doomed.Process.Kill()))
	_ = doomed.Wait()
	awaitDeath(t, line)
}

func BenchmarkBash(b *testing.B) {
	d := newDesk(b)
	for name, command := range map[string]string{"true": "true", "1GB": "yes | head -c 1000000000"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				d.expect(chat.OK, chat.Bash, arguments{"command": command})
			}
		})
	}
}
