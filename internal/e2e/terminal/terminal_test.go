//go:build unix

package terminal

import (
	"os/exec"
	"slices"
	"testing"
)

func start(t *testing.T, script string) *Terminal {
	t.Helper()
	term, err := Start(exec.CommandContext(t.Context(), "sh", "-c", script), 40, 10)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(term.Close)
	return term
}

func TestTypingReachesTheProgramAndItsExitCodeComesBack(t *testing.T) {
	term := start(t, `read name; echo "hello $name"; exit 3`)
	if err := term.Type("loom" + Enter); err != nil {
		t.Fatal(err)
	}
	if err := term.WaitFor("hello loom"); err != nil {
		t.Fatal(err)
	}
	if code, err := term.Wait(); code != 3 || err != nil {
		t.Errorf("Wait() = %d, %v; want 3", code, err)
	}
	if left := term.Unrestored(); left != nil {
		t.Errorf("Unrestored() = %q for a program that changed nothing", left)
	}
	if term.WaitFor("never printed") == nil {
		t.Error("a wait for text that never came succeeded")
	}
}

func TestUnrestoredNamesWhatAProgramLeftBehind(t *testing.T) {
	term := start(t, `stty raw; printf '\033[?1049h\033[?25l\033[?2004h\033[?1002h'`)
	if _, err := term.Wait(); err != nil {
		t.Fatal(err)
	}
	want := []string{"alternate screen", "bracketed paste", "hidden cursor", "mouse reports", "raw mode"}
	if left := term.Unrestored(); !slices.Equal(left, want) {
		t.Errorf("Unrestored() = %q, want %q", left, want)
	}
}
