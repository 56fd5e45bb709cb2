package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
)

type fakeAgent struct {
	ops    []agent.Op
	events chan agent.Event
}

func (f *fakeAgent) Send(op agent.Op)           { f.ops = append(f.ops, op) }
func (f *fakeAgent) Events() <-chan agent.Event { return f.events }

// screen runs a model as Bubble Tea would, on the fake clock of a synctest bubble.
type screen struct {
	t *testing.T
	*model
	agent *fakeAgent
	inbox chan tea.Msg
	// seen holds every message that a command produced.
	seen []tea.Msg
}

func returning(outcome command.Outcome) func(context.Context, string) (command.Outcome, error) {
	return func(context.Context, string) (command.Outcome, error) { return outcome, nil }
}

func testCommands(extra ...command.Command) *command.Registry {
	return command.NewRegistry(append([]command.Command{
		{Names: []string{"help"}, Key: "f1", Help: "Show commands and keys", MidTurn: true, Run: returning(command.Help)},
		{Names: []string{"clear"}, Key: "ctrl+l", Help: "Start afresh", Run: returning(command.Send{Op: agent.Open{}})},
		{Names: []string{"copy"}, Args: "[code]", Help: "Copy the last reply", Run: func(_ context.Context, args string) (command.Outcome, error) {
			return command.Copy{Code: args == "code"}, nil
		}},
		{Names: []string{"quit", "exit"}, Key: "ctrl+d", Help: "Leave", MidTurn: true, Run: returning(command.Quit)},
		{Names: []string{"find"}, Key: "ctrl+f", Help: "Search", MidTurn: true, Run: returning(command.Find)},
	}, extra...)...)
}

// onScreen runs a test on an 80x24 screen with a configured agent.
func onScreen(t *testing.T, options Options, test func(*screen)) {
	t.Helper()
	systemClipboard := writeClipboard
	writeClipboard = func(string) error { return nil }
	defer func() { writeClipboard = systemClipboard }()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(context.Background())
		s := &screen{t: t, agent: &fakeAgent{events: make(chan agent.Event)}, inbox: make(chan tea.Msg, 1000)}
		defer func() {
			cancel()
			close(s.agent.events)
			time.Sleep(time.Minute)
		}()
		if options.Agent = s.agent; options.Commands == nil {
			options.Commands = testCommands()
		}
		s.model = newModel(ctx, options, false)
		s.run(s.Init())
		s.resize(80, 24)
		s.emit(agent.Opened{}, agent.ModeChanged{Mode: chat.ModeAsk}, agent.Configured{Model: chat.Model{Name: "tiny:1b"}})
		test(s)
	})
}

func (s *screen) run(cmd tea.Cmd) {
	if cmd != nil {
		go func() { s.inbox <- cmd() }()
	}
}

// deliver updates the model, and goes on until only timers are left.
func (s *screen) deliver(msgs ...tea.Msg) {
	for {
		for _, msg := range msgs {
			if cmds, ok := msg.(tea.BatchMsg); ok {
				for _, cmd := range cmds {
					s.run(cmd)
				}
			} else if msg != nil {
				_, cmd := s.Update(msg)
				s.run(cmd)
			}
		}
		synctest.Wait()
		if len(s.inbox) == 0 {
			return
		}
		msgs = []tea.Msg{<-s.inbox}
		s.seen = append(s.seen, msgs[0])
	}
}

func (s *screen) wait(d time.Duration) {
	const step = 5 * time.Millisecond
	for ; d > 0; d -= step {
		time.Sleep(step)
		s.deliver()
	}
}

// emit sends events, and returns at the repaint that shows them.
func (s *screen) emit(events ...agent.Event) {
	for _, event := range events {
		s.agent.events <- event
		s.deliver()
	}
	s.wait(eventFrame)
	if !slices.ContainsFunc(events, func(event agent.Event) bool { return !streaming(event) }) {
		s.wait(streamFrame)
	}
}

func (s *screen) resize(width, height int) {
	s.deliver(tea.WindowSizeMsg{Width: width, Height: height})
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	"home": tea.KeyHome, "end": tea.KeyEnd, "f1": tea.KeyF1, "f2": tea.KeyF2,
}

func keyPress(name string) tea.KeyPressMsg {
	var key tea.KeyPressMsg
	if rest, ok := strings.CutPrefix(name, "ctrl+"); ok {
		key.Mod, name = tea.ModCtrl, rest
	} else if rest, ok := strings.CutPrefix(name, "shift+"); ok {
		key.Mod, name = tea.ModShift, rest
	}
	if key.Code = namedKeys[name]; key.Code == 0 {
		if key.Code = []rune(name)[0]; key.Mod == 0 {
			key.Text = name
		}
	}
	return key
}

func (s *screen) press(keys ...string) {
	for _, key := range keys {
		s.deliver(keyPress(key))
	}
}

func (s *screen) write(text string) { s.press(strings.Split(text, "")...) }

func (s *screen) enterLine(text string) {
	s.write(text)
	s.press("enter")
}

func (s *screen) text() string { return ansi.Strip(s.View().Content) }

// cellOf returns where a text starts on the screen.
func (s *screen) cellOf(text string) tea.Mouse {
	s.t.Helper()
	for y, row := range strings.Split(s.text(), "\n") {
		if before, _, found := strings.Cut(row, text); found {
			return tea.Mouse{X: ansi.StringWidth(before), Y: y, Button: tea.MouseLeft}
		}
	}
	s.t.Fatalf("the screen lacks %q:\n%s", text, s.text())
	return tea.Mouse{}
}

func (s *screen) shows(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.cellOf(text)
	}
}

func (s *screen) hides(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if strings.Contains(s.text(), text) {
			s.t.Fatalf("the screen shows %q:\n%s", text, s.text())
		}
	}
}

// sent checks the Ops since the last call.
func (s *screen) sent(want ...agent.Op) {
	s.t.Helper()
	if got := s.agent.ops; !reflect.DeepEqual(got, want) {
		s.t.Fatalf("sent %#v, want %#v", got, want)
	}
	s.agent.ops = nil
}

func (s *screen) produced(want tea.Msg) (times int) {
	for _, msg := range s.seen {
		if reflect.DeepEqual(msg, want) {
			times++
		}
	}
	return times
}

func (s *screen) copied(want string) {
	s.t.Helper()
	if s.produced(tea.SetClipboard(want)()) == 0 {
		s.t.Fatalf("%q was not copied", want)
	}
}

func started(id, name, args string) agent.Event {
	return agent.CallStarted{Call: chat.Call{ID: id, Name: name, Args: json.RawMessage(args)}}
}

func streamed(text string) agent.Event { return agent.Streamed{Delta: chat.Delta{Text: text}} }

func numbered(format string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

const sampleDiff = "--- a/sign.go\n+++ b/sign.go\n@@ -1,2 +1,2 @@\n package sign\n-var old = 1\n+var fresh = 2\n"

// conversation is a past of about n messages, with Markdown and calls.
func conversation(n int) []agent.Event {
	var past []agent.Event
	for i := range n / 4 {
		id := fmt.Sprint(i)
		past = append(past,
			agent.UserMessage{Text: fmt.Sprintf("question %d: why does the parser fail?", i)},
			started(id, chat.ReadFile, `{"path":"parser/lexer.go"}`),
			agent.CallEnded{ID: id, Result: chat.Result{Status: chat.OK, Summary: "40 lines", Text: numbered("line %d of the file\n", 40)}},
			agent.Replied{Text: fmt.Sprintf("## Answer %d\n\nThe **lexer** drops the last token, since `next` stops early.\n\n"+
				"```go\nfunc next() token {\n\treturn scan()\n}\n```\n\n- it builds\n- the tests pass", i)})
	}
	return past
}
