//go:build unix

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

// patience bounds every wait. Nothing takes this long unless it hangs.
const patience = time.Minute

// binary is the path of the heddle under test.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	if signal.Ignored(syscall.SIGHUP) {
		// Under nohup Heddle would inherit that. A signal that is caught is not passed on as ignored.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	dir, err := os.MkdirTemp("", "heddle-e2e-")
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "heddle")
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "heddle")
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Printf("cannot build heddle: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// world is one user's machine: a home folder, a project and a model server.
type world struct {
	*testing.T
	home, project string
	server        *ollamatest.Server
	env           []string
}

// newWorld makes the test parallel, since worlds share nothing.
func newWorld(t *testing.T, steps ...ollamatest.Step) *world {
	t.Helper()
	return newWorldWith(t, ollamatest.Options{Steps: steps})
}

func newWorldWith(t *testing.T, options ollamatest.Options) *world {
	t.Helper()
	t.Parallel()
	server := ollamatest.StartWith(t, options)
	w := newMachine(t, server.URL)
	w.server = server
	return w
}

func newMachine(t *testing.T, host string) *world {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	w := &world{T: t, home: filepath.Join(root, "home"), project: filepath.Join(root, "project")}
	w.check(err)
	w.check(os.Mkdir(w.home, 0o700))
	w.check(os.Mkdir(w.project, 0o755))
	w.env = []string{
		"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8", "HOME=" + w.home, "OLLAMA_HOST=" + host,
		"XDG_CONFIG_HOME=" + filepath.Join(w.home, "config"), "XDG_DATA_HOME=" + filepath.Join(w.home, "data"),
	}
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// path resolves a name in the project or, after "~/", in the home folder.
func (w *world) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.home, rest)
	}
	return filepath.Join(w.project, name)
}

const userConfig = "~/config/heddle/config.yaml"

func (w *world) write(name, text string) {
	w.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.check(os.WriteFile(w.path(name), []byte(text), 0o644))
}

// absent is what read returns for a file that does not exist.
const absent = "(absent)"

func (w *world) read(name string) string {
	data, err := os.ReadFile(w.path(name))
	if err != nil {
		return absent
	}
	return string(data)
}

func (w *world) wantFile(name, want string) {
	w.Helper()
	if got := w.read(name); got != want {
		w.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

// logs returns the paths of all conversation logs.
func (w *world) logs() (paths []string) {
	_ = filepath.WalkDir(w.path("~/data/heddle/conversations"), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// readLog returns the first conversation's log.
func (w *world) readLog() string {
	w.Helper()
	data, err := os.ReadFile(w.logs()[0])
	w.check(err)
	return string(data)
}

func (w *world) has(text string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			w.Fatalf("%q is missing from:\n%.4000s", want, text)
		}
	}
}

func (w *world) lacks(text string, unwanted ...string) {
	w.Helper()
	for _, stray := range unwanted {
		if strings.Contains(text, stray) {
			w.Fatalf("%q should not be in:\n%.4000s", stray, text)
		}
	}
}

// eventually waits for something outside the program's output, such as a file.
func (w *world) eventually(what string, met func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !met(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (w *world) await(what string, done <-chan struct{}) {
	w.Helper()
	select {
	case <-done:
	case <-time.After(patience):
		w.Fatalf("gave up waiting until %s", what)
	}
}

// request waits for the nth request that the model answered, counting from 1.
func (w *world) request(n int) ollamatest.Request {
	w.Helper()
	w.eventually(fmt.Sprintf("request %d arrives", n), func() bool { return len(w.server.Requests()) >= n })
	return w.server.Requests()[n-1]
}

func (w *world) lastRequest() ollamatest.Request {
	w.Helper()
	return w.request(max(len(w.server.Requests()), 1))
}

func (w *world) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.Context(), 5*patience)
	w.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = w.project, w.env
	return cmd
}

// process is a heddle without a terminal.
type process struct {
	*exec.Cmd
	w              *world
	stdout, stderr bytes.Buffer
}

func (w *world) start(cmd *exec.Cmd) *process {
	w.Helper()
	p := &process{Cmd: cmd, w: w}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	w.check(cmd.Start())
	return p
}

// exits waits for the process, demands an exit code, and returns what it printed.
func (p *process) exits(code int) (stdout, stderr string) {
	p.w.Helper()
	_ = p.Wait()
	if p.ProcessState.ExitCode() != code {
		p.w.Fatalf("heddle %.200q ended with %s, want exit status %d\nstdout: %.4000s\nstderr: %.4000s", p.Args[1:], p.ProcessState, code, &p.stdout, &p.stderr)
	}
	return p.stdout.String(), p.stderr.String()
}

func (w *world) heddle(code int, args ...string) (stdout, stderr string) {
	w.Helper()
	return w.piped(code, nil, args...)
}

func (w *world) piped(code int, input io.Reader, args ...string) (stdout, stderr string) {
	w.Helper()
	cmd := w.command(args...)
	cmd.Stdin = input
	return w.start(cmd).exits(code)
}

// event is one line of --json.
type event struct {
	Type, Name, Status, Output, Reason, Text, Problem string
	Args                                              json.RawMessage
	Used, Window                                      int
}

// events parses the output of --json and keeps the lines of one type.
func (w *world) events(stdout, kind string) (kept []event) {
	w.Helper()
	for line := range strings.Lines(stdout) {
		var e event
		if err := json.Unmarshal([]byte(line), &e); err != nil || e.Type == "" {
			w.Fatalf("stdout has a line that is no event (%v): %q", err, line)
		}
		if e.Type == kind {
			kept = append(kept, e)
		}
	}
	return kept
}

var say = ollamatest.Say

func bash(command string) ollamatest.Step {
	return ollamatest.Call(chat.Bash, string(chat.JSON(map[string]string{"command": command})))
}

func writeFile(path, content string) ollamatest.Step {
	return ollamatest.Call(chat.WriteFile, string(chat.JSON(map[string]string{"path": path, "content": content})))
}

// lingering is a command that never ends and has a child, whose ID it leaves in the project.
const lingering = "sleep 600 & echo $! > child.tmp; mv child.tmp child.pid; wait"

// child waits until the lingering command runs, and returns a check that its child is gone.
func (w *world) child() (gone func()) {
	w.Helper()
	w.eventually("the command runs", func() bool { return w.read("child.pid") != absent })
	pid, err := strconv.Atoi(strings.TrimSpace(w.read("child.pid")))
	w.check(err)
	ended := func() bool {
		// Where nothing reaps orphans, as in some containers, a killed child stays behind as a zombie.
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
	}
	w.Cleanup(func() {
		if w.Failed() && !ended() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return func() { w.Helper(); w.eventually("the command's child is gone", ended) }
}

// unconfined lets commands run unasked, and in the test's own process namespace.
var unconfined = []string{"--mode", "auto", "--unconfined"}

func runUnconfined(args ...string) []string {
	return append(append([]string{"run"}, unconfined...), args...)
}
