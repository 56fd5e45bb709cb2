//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"strings"

	"heddle/internal/e2e/terminal"
	"heddle/internal/ollamatest"
)

// screen is a heddle on a terminal. Its methods fail the test.
type screen struct {
	*terminal.Terminal
	w       *world
	process *os.Process
}

// launch starts the TUI and waits for nothing.
func (w *world) launch(cmd *exec.Cmd, width, height int) *screen {
	w.Helper()
	term, err := terminal.Start(cmd, width, height)
	w.check(err)
	term.Timeout = patience
	w.Cleanup(term.Close)
	return &screen{term, w, cmd.Process}
}

// open starts the TUI and waits until it has a model.
func (w *world) open(args ...string) *screen {
	w.Helper()
	s := w.launch(w.command(args...), 120, 40)
	s.sees(ollamatest.ModelName)
	return s
}

func (s *screen) sees(texts ...string) {
	s.w.Helper()
	s.w.check(s.WaitFor(texts...))
}

func (s *screen) seesNo(texts ...string) {
	s.w.Helper()
	for _, text := range texts {
		s.w.check(s.WaitUntil(func(screen string) bool { return !strings.Contains(screen, text) }))
	}
}

func (s *screen) press(keys string) {
	s.w.Helper()
	s.w.check(s.Type(keys))
}

// enter types a line and then waits for texts.
func (s *screen) enter(line string, texts ...string) {
	s.w.Helper()
	s.press(line + terminal.Enter)
	s.sees(texts...)
}

// chat sends a message and waits for the turn to end with a reply.
func (s *screen) chat(message, reply string) {
	s.w.Helper()
	s.enter(message, reply)
	s.idle()
}

// idle waits until no turn runs.
func (s *screen) idle() {
	s.w.Helper()
	s.seesNo("esc stop")
}

// answer waits until a question that shows the texts takes keys, and presses one.
func (s *screen) answer(key string, texts ...string) {
	s.w.Helper()
	s.sees(append(texts, "↑↓ enter choose")...)
	s.press(key)
}

// exits waits for the end, and demands an exit code and a terminal as it was found.
func (s *screen) exits(code int) {
	s.w.Helper()
	got, err := s.Wait()
	s.w.check(err)
	if left := s.Unrestored(); got != code || left != nil {
		s.w.Fatalf("exit code %d, want %d; not restored: %q; the screen shows:\n%s", got, code, left, s.Screen())
	}
}

func (s *screen) quit() {
	s.w.Helper()
	s.enter("/quit")
	s.exits(0)
}
