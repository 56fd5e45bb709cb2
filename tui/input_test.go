package tui

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/chat"
)

func TestNewlinesAndLongDrafts(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.press("a", "shift+enter", "b")
		for range 30 {
			s.press("ctrl+j")
		}
		s.write("last")
		s.shows("last")
		s.press("enter")
		s.sent(agent.Submit{Text: "a\nb" + strings.Repeat("\n", 30) + "last"})
	})
}

func TestAFloodOfKeysArrivesWhole(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		text := numbered("enter 語%d ", 400)
		s.write(text)
		s.wait(2 * eventFrame)
		s.shows("語400")
		s.write("up!")
		s.press("backspace", "enter")
		s.sent(agent.Submit{Text: text + "up"})
	})
}

func TestPastesArriveByteForByte(t *testing.T) {
	for name, pasted := range map[string]string{
		"tabs":    "\tindented\n\t\tdeeper\n",
		"crlf":    numbered("line %d\r\n", 50),
		"5 MB":    strings.Repeat("0123456789 ", 500_000),
		"slash":   "/quit\n" + numbered("%d\n", 20),
		"bang":    "!rm\t-rf x",
		"invalid": "caf\xe9",
	} {
		t.Run(name, func(t *testing.T) {
			onScreen(t, Options{}, func(s *screen) {
				s.deliver(tea.PasteMsg{Content: pasted})
				s.shows("[Pasted #1: ")
				s.press("enter")
				if len(s.agent.ops) != 1 || s.agent.ops[0] != (agent.Submit{Text: pasted}) {
					s.t.Fatal("the paste was changed")
				}
			})
		})
	}
}

func TestChipsExpandInOrderAndOnlyOnce(t *testing.T) {
	var c chips
	first := c.add("one\t")
	second := c.add("two\t" + first)
	if got, want := c.expand(second+" a "+first+first), "two\t"+first+" a one\tone\t"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSmallPastesStayEditableAndChipsGoWhole(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.deliver(tea.PasteMsg{Content: "a\r\nb "}, tea.PasteMsg{Content: "c\rd"}, tea.PasteMsg{Content: "\tchip"})
		s.press("backspace", "enter")
		s.sent(agent.Submit{Text: "a\nb c\nd"})
	})
}

func TestRefusedMessageComesBackAsTyped(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		pasted := numbered("%d\n", 100)
		s.write("see ")
		s.deliver(tea.PasteMsg{Content: pasted})
		s.press("enter")
		s.write("more")
		s.emit(agent.Returned{Text: "see " + pasted})
		s.shows("see [Pasted #1: 100 lines")
		s.press("enter")
		s.sent(agent.Submit{Text: "see " + pasted}, agent.Submit{Text: "see " + pasted + "\nmore"})
	})
}

func TestQueuedMessagesCanBeTakenBack(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.TurnStarted{})
		s.enterLine("use tabs")
		s.emit(agent.Queued{Texts: []string{"use tabs"}})
		s.shows("queued: use tabs", "take back")
		s.press("up")
		s.sent(agent.Submit{Text: "use tabs"}, agent.TakeBack{})
		s.emit(agent.Queued{}, agent.Returned{Text: "use tabs"})
		s.shows("› use tabs")
		s.hides("queued")
	})
}

func TestCtrlCStopsThenClearsThenQuits(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.enterLine("go")
		s.press("ctrl+c") // before the agent has answered
		s.emit(agent.TurnStarted{})
		s.write("draft")
		s.press("esc", "ctrl+c", "ctrl+c")
		s.sent(agent.Submit{Text: "go"}, agent.Interrupt{}, agent.Interrupt{}, agent.Interrupt{}, agent.Interrupt{})
		s.emit(agent.TurnEnded{Ending: agent.Interrupted})
		s.shows("› draft", "Interrupted.")
		s.press("ctrl+c")
		s.hides("draft")
		s.wait(flashFor + time.Second)
		s.press("ctrl+c", "up")
		s.shows("› draft")
		s.press("ctrl+d", "ctrl+c")
		if s.produced(tea.QuitMsg{}) != 0 {
			s.t.Fatal("quit too early")
		}
		if s.press("ctrl+c"); s.produced(tea.QuitMsg{}) != 1 {
			s.t.Fatal("did not quit")
		}
	})
}

func TestShiftTabCyclesModes(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.press("shift+tab", "shift+tab", "shift+tab")
		s.sent(agent.SetMode{Mode: chat.ModeEdits}, agent.SetMode{Mode: chat.ModeAuto}, agent.SetMode{Mode: chat.ModePlan})
		s.shows(" plan ")
	})
}

type memoryHistory []string

func (h *memoryHistory) Load() ([]string, error) { return slices.Clone(*h), nil }

func (h *memoryHistory) Append(text string) error {
	*h = append(*h, text)
	return nil
}

func TestHistory(t *testing.T) {
	stored := memoryHistory{"!printf 'a\tb'", "/help", "fix the lexer"}
	onScreen(t, Options{History: &stored}, func(s *screen) {
		s.write("draft")
		s.press("up", "up")
		s.shows("› /help")
		s.press("down", "down")
		s.shows("› draft")
		s.press("up", "up", "up", "up", "enter")
		s.sent(agent.Shell{Command: "printf 'a\tb'"})
		s.press("ctrl+r")
		s.enterLine("lex")
		s.enterLine(" again")
		s.sent(agent.Submit{Text: "fix the lexer again"})
		if len(stored) != 5 || stored[4] != "fix the lexer again" {
			s.t.Fatalf("stored %q", stored)
		}
	})
}

func TestCommandCompletion(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.write("/c")
		s.shows("/clear", "Start afresh", "/copy [code]")
		s.press("enter") // a part of a name is completed, not run
		s.sent()
		s.press("enter")
		s.sent(agent.Open{})
		s.enterLine("/clear")
		s.sent(agent.Open{})
		s.enterLine("/claer")
		s.shows("did you mean /clear?")
		s.enterLine("/usr/bin/env is missing")
		s.sent(agent.Submit{Text: "/usr/bin/env is missing"})
	})
}

func TestFileCompletion(t *testing.T) {
	files := func(context.Context) ([]string, error) {
		time.Sleep(100 * time.Millisecond)
		return []string{"docs/my notes.md", "main.go", "main.go.bak", "parser/lexer.go"}, nil
	}
	onScreen(t, Options{Files: files}, func(s *screen) {
		s.write("read @plex")
		s.press("tab") // before the listing has arrived
		s.wait(time.Second)
		s.write("and @notes")
		s.wait(time.Second)
		s.shows("› docs/my notes.md")
		s.press("enter")
		s.write("me@main @main.go")
		s.wait(time.Second)
		s.press("enter")
		s.sent(agent.Submit{Text: `read @parser/lexer.go and @"docs/my notes.md" me@main @main.go`})
	})
}

func TestEditorRoundTrip(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the editor here is a shell line")
	}
	t.Setenv("VISUAL", `printf '\357\273\277edited\r\n\ttext\r\n' >`)
	path := filepath.Join(t.TempDir(), "a draft.md")
	if got := edited(path, editorCommand(path).Run()); got != recalled("edited\n\ttext") {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was left behind")
	}
	t.Setenv("VISUAL", "false")
	if _, failed := edited(path, editorCommand(path).Run()).(problem); !failed {
		t.Error("a failed editor was not reported")
	}
}

func TestACommandReplacesAMessageThatCameBack(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.Returned{Text: "rename the flag"})
		s.enterLine("/clear")
		s.sent(agent.Open{})
		s.press("up", "up")
		s.shows("› rename the flag")

		s.press("ctrl+c")
		s.emit(agent.Returned{Text: "look in"})
		s.enterLine(" src/")
		s.sent(agent.Submit{Text: "look in src/"})
	})
}
