// Package terminal runs a program on a pseudo-terminal and shows what a user would see.
// It serves tests and benchmarks, so it reports errors instead of taking a testing.T.
package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Keys, as a plain terminal sends them.
const (
	Enter    = "\r"
	Escape   = "\x1b"
	Tab      = "\t"
	ShiftTab = "\x1b[Z"
	Up       = "\x1b[A"
	Down     = "\x1b[B"
	PageUp   = "\x1b[5~"
	F1       = "\x1bOP"
)

// Ctrl returns what a letter sends with the control key held.
func Ctrl(letter byte) string { return string(rune(letter & 0x1f)) }

// Terminal is a running program and its screen. It is safe for concurrent use.
type Terminal struct {
	// Timeout bounds each wait. It is generous, because a wait ends as soon as its condition holds.
	Timeout time.Duration

	cmd    *exec.Cmd
	pty    *os.File
	cooked *term.State
	// ended is closed once the program has exited and its output has been read.
	ended chan struct{}

	mutex  sync.Mutex
	screen *vt.Emulator
	output []byte
	modes  map[ansi.Mode]bool
	// changed is closed, and replaced, whenever output arrives.
	changed chan struct{}
}

// Start runs cmd on a new terminal. Each prepare function may set up the emulator first, such as its colours.
func Start(cmd *exec.Cmd, width, height int, prepare ...func(*vt.Emulator)) (*Terminal, error) {
	t := &Terminal{
		Timeout: time.Minute, cmd: cmd, screen: vt.NewEmulator(width, height),
		ended: make(chan struct{}), changed: make(chan struct{}), modes: map[ansi.Mode]bool{},
	}
	t.screen.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { t.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { t.modes[mode] = false },
	})
	for _, step := range prepare {
		step(t.screen)
	}
	var err error
	if t.cooked, err = freshState(); err != nil {
		return nil, err
	}
	if t.pty, err = pty.StartWithSize(cmd, size(width, height)); err != nil {
		return nil, err
	}
	go t.answer()
	go t.watch()
	return t, nil
}

// freshState is the line discipline of a terminal that no program has touched.
func freshState() (*term.State, error) {
	control, device, err := pty.Open()
	if err != nil {
		return nil, err
	}
	state, err := term.GetState(control.Fd())
	return state, errors.Join(err, control.Close(), device.Close())
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

// answer passes the emulator's replies to queries back. The emulator blocks until they are read.
func (t *Terminal) answer() {
	_, _ = io.Copy(t.pty, t.screen)
	_, _ = io.Copy(io.Discard, t.screen)
}

func (t *Terminal) watch() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.pty.Read(buffer)
		t.mutex.Lock()
		t.output = append(t.output, buffer[:n]...)
		_, _ = t.screen.Write(buffer[:n])
		close(t.changed)
		t.changed = make(chan struct{})
		t.mutex.Unlock()
		if err != nil {
			break
		}
	}
	_ = t.cmd.Wait()
	close(t.ended)
}

// Type sends text or keys.
func (t *Terminal) Type(text string) error {
	_, err := t.pty.WriteString(text)
	return err
}

// Paste sends text as a bracketed paste.
func (t *Terminal) Paste(text string) error {
	return t.Type(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// Resize changes the size of the terminal and tells the program.
func (t *Terminal) Resize(width, height int) error {
	t.Inspect(func(screen *vt.Emulator) { screen.Resize(width, height) })
	return pty.Setsize(t.pty, size(width, height))
}

// Inspect lends out the emulator, for cells, colours and the cursor.
func (t *Terminal) Inspect(look func(*vt.Emulator)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	look(t.screen)
}

// Screen returns the visible text.
func (t *Terminal) Screen() (text string) {
	t.Inspect(func(screen *vt.Emulator) { text = screen.String() })
	return text
}

// Output returns every byte that the program has written.
func (t *Terminal) Output() []byte {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clip(t.output)
}

// WaitFor waits until the screen shows all the texts.
func (t *Terminal) WaitFor(texts ...string) error {
	err := t.WaitUntil(func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
	if err != nil {
		return fmt.Errorf("waiting for %q: %w", texts, err)
	}
	return nil
}

// WaitUntil waits until the screen meets a condition. Its error shows the screen.
func (t *Terminal) WaitUntil(met func(screen string) bool) error {
	deadline := time.After(t.Timeout)
	for ended := false; ; {
		t.mutex.Lock()
		screen, changed := t.screen.String(), t.changed
		t.mutex.Unlock()
		if met(screen) {
			return nil
		}
		if ended {
			return fmt.Errorf("the program ended (%s); the screen shows:\n%s", t.cmd.ProcessState, screen)
		}
		select {
		case <-changed:
		case <-t.ended:
			ended = true
		case <-deadline:
			return fmt.Errorf("timed out; the screen shows:\n%s", screen)
		}
	}
}

// Wait waits for the program to end and returns its exit code, which is -1 when a signal killed it.
func (t *Terminal) Wait() (int, error) {
	select {
	case <-t.ended:
		return t.cmd.ProcessState.ExitCode(), nil
	case <-time.After(t.Timeout):
		return 0, fmt.Errorf("the program did not end; the screen shows:\n%s", t.Screen())
	}
}

// Unrestored names what the program has changed about the terminal and not put back.
func (t *Terminal) Unrestored() (left []string) {
	if state, err := term.GetState(t.pty.Fd()); err != nil || !reflect.DeepEqual(state, t.cooked) {
		left = append(left, "raw mode")
	}
	t.Inspect(func(screen *vt.Emulator) {
		for name, on := range map[string]bool{
			"alternate screen": screen.IsAltScreen(),
			"hidden cursor":    screen.CursorHidden(),
			"bracketed paste":  t.modes[ansi.ModeBracketedPaste],
			"focus reports":    t.modes[ansi.ModeFocusEvent],
			"mouse reports":    t.modes[ansi.ModeMouseNormal] || t.modes[ansi.ModeMouseButtonEvent] || t.modes[ansi.ModeMouseAnyEvent],
		} {
			if on {
				left = append(left, name)
			}
		}
	})
	slices.Sort(left)
	return left
}

// HangUp closes the terminal under the program, as closing its window does.
func (t *Terminal) HangUp() error { return t.pty.Close() }

// Close kills the program if it still runs, and frees the terminal.
func (t *Terminal) Close() {
	_ = t.cmd.Process.Kill()
	_, _ = t.Wait()
	_ = t.pty.Close()
	// Emulator.Close would race with the read in answer, while closing its pipe does not.
	if pipe, ok := t.screen.InputPipe().(io.Closer); ok {
		_ = pipe.Close()
	}
}
