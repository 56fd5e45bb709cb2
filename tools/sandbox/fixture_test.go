//go:build unix

package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"heddle/tools/permit"
)

// TestMain lets this binary stand in for a network client, so that the tests need no other program.
func TestMain(m *testing.M) {
	Init()
	if len(os.Args) == 4 && os.Args[1] == "dial" {
		if err := dial(os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// dial connects to an address, or for "own" to a listener that it opens itself.
func dial(network, address string) error {
	if own, ok := strings.CutPrefix(address, "own:"); ok {
		listener, err := net.Listen(network, own)
		if err != nil {
			return err
		}
		defer listener.Close()
		address = listener.Addr().String()
	}
	connection, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	_, err = connection.Write([]byte("confined"))
	return err
}

type fixture struct {
	*Sandbox
	t             *testing.T
	home, project string
	environment   []string
}

// eachMechanism runs a test under every mechanism that works here, in a project inside a made-up home folder.
func eachMechanism(t *testing.T, test func(t *testing.T, f *fixture)) {
	for _, m := range mechanisms() {
		t.Run(m.name(), func(t *testing.T) { test(t, newFixture(t, m.name())) })
	}
}

func newFixture(t *testing.T, mechanism string) *fixture {
	root, err := os.MkdirTemp("", "h") //nolint:usetesting // A socket needs a short path.
	must(t, err)
	t.Cleanup(func() { removeAll(root) })
	f := &fixture{t: t, home: resolve(root), project: resolve(root) + "/my app"}
	t.Setenv("HOME", f.home)
	f.Sandbox = New(Settings{Project: f.project, Private: []string{f.home + "/data"}, Mechanism: mechanism})
	t.Cleanup(f.Close)
	if f.Name() != mechanism {
		t.Skip(f.Describe())
	}
	self, err := os.Executable()
	must(t, err)
	f.environment = []string{"HOME=" + f.home, "PATH=" + os.Getenv("PATH") + ":" + filepath.Dir(self), "SELF=" + self}
	f.write("main.txt", "main")
	f.write("../notes.txt", "notes")
	return f
}

func (f *fixture) write(name, content string) {
	f.t.Helper()
	path := filepath.Join(f.project, name)
	must(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(f.t, os.WriteFile(path, []byte(content), 0o755))
}

func (f *fixture) holds(name, want string) {
	f.t.Helper()
	if content, err := os.ReadFile(filepath.Join(f.project, name)); string(content) != want || (want == "") != (err != nil) {
		f.t.Errorf("%s holds %q (%v), want %q", name, content, err, want)
	}
}

func (f *fixture) run(script string) (output string, putBack []string, err error) {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), "sh", "-c", script)
	cmd.Dir, cmd.Env = f.project, f.environment
	restore, err := f.Confine(cmd)
	must(f.t, err)
	printed, err := cmd.CombinedOutput()
	return string(printed), restore(), err
}

func (f *fixture) succeeds(script string) string {
	f.t.Helper()
	output, _, err := f.run(script)
	if err != nil {
		f.t.Errorf("%s: %v\n%s", script, err, output)
	}
	return output
}

func (f *fixture) isBlocked(script string) {
	f.t.Helper()
	output, _, err := f.run(script)
	if _, blocked := f.Blocked(output); err == nil || !blocked {
		f.t.Errorf("%s was not blocked: %v\n%s", script, err, output)
	}
}

func (f *fixture) needs(guaranteed func(permit.Guarantees) bool) {
	if !guaranteed(f.Guarantees()) {
		f.t.Skip(f.Describe())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
