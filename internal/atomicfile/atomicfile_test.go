//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestWriteMakesParentsAndKeepsMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", strings.Repeat("n", 255))
	must(t, Write(path, []byte("one"), 0o600))
	must(t, os.Chmod(path, 0o777))
	must(t, Write(path, []byte("two"), 0o600))
	wantContent(t, path, "two")
	if info, _ := os.Stat(path); info.Mode() != 0o777 {
		t.Errorf("mode = %v", info.Mode())
	}
}

func TestWriteKeepsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("deep/target", "soft"))
	must(t, Write("soft", []byte("through a dangling link"), 0o644))
	must(t, os.Link("deep/target", "hard"))
	must(t, Write("soft", []byte("short"), 0o644))
	wantContent(t, "deep/target", "short")
	wantContent(t, "hard", "short")
}

func TestWriteRefusesWhatIsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	must(t, syscall.Mkfifo("fifo", 0o600))
	for _, path := range []string{"loop", "fifo", "."} {
		if Write(path, nil, 0o644) == nil {
			t.Errorf("wrote %s", path)
		}
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("plain", []byte("old"), 0o644))
	must(t, Write("linked", []byte("old"), 0o644))
	must(t, os.Link("linked", "twin"))

	// A limit on file size fails a write part way, as a full disk does.
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
	for _, path := range []string{"plain", "linked"} {
		if err := Write(path, make([]byte, 2<<20), 0o644); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("Write(%s) = %v", path, err)
		}
		wantContent(t, path, "old")
	}
	if entries, _ := os.ReadDir("."); len(entries) != 3 {
		t.Errorf("left behind: %v", entries)
	}
}
