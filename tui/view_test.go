package tui

import (
	"context"
	"flag"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
)

var hostileTexts = []string{
	"", "plain", "日本語のテキスト、とても長い行がここにあります。日本語のテキスト、とても長い行がここにあります。",
	"\x1b]52;c;aGk=\a\x1b[2J\x1b[8m\x1bPq\x1b\\x", "a\r\n\tb\x00\u202e\u009b\xff", "@", "/", "!",
	strings.Repeat("w", 300), numbered("- item %d\n", 40), "```go\nfunc f() {", "| a | b |\n|-|-|\n| 1 | 2 |",
}

var everyKey = strings.Fields(`enter esc tab shift+tab up down pgup pgdown home end shift+up backspace f1 f2
	ctrl+c ctrl+o ctrl+p ctrl+r ctrl+j y n a w / @ ! 語`)

func anyMessage(t *rapid.T) tea.Msg {
	text := rapid.SampledFrom(hostileTexts).Draw(t, "text")
	at := tea.Mouse{X: rapid.IntRange(-1, 150).Draw(t, "x"), Y: rapid.IntRange(-1, 45).Draw(t, "y"), Button: tea.MouseLeft}
	events := []agent.Event{
		agent.Opened{}, agent.TurnStarted{}, agent.TurnEnded{Problem: text}, agent.UserMessage{Text: text},
		agent.Configured{Model: chat.Model{Name: text}}, agent.Queued{Texts: []string{text}}, agent.Returned{Text: text},
		agent.Activity{Phase: agent.Running, Detail: text}, agent.Streamed{Delta: chat.Delta{Text: text, Thinking: text}},
		agent.Replied{Text: text}, agent.Gauge{Used: at.X * 100, Window: at.Y * 100}, agent.Compacted{Summary: text},
		started("1", text, text), started("1", chat.Bash, string(chat.JSON(map[string]string{text: text}))),
		agent.CallOutput{ID: "1", Text: text}, agent.Notice{Text: text},
		agent.CallEnded{ID: "1", Result: chat.Result{Status: chat.OK, Text: text, Summary: text, Diff: text, Repairs: []string{text}}},
		agent.Question{Title: text, Reason: text, Detail: text, Diff: text, Always: text, ForCall: true},
	}
	outcomes := []command.Outcome{
		command.Show{Title: text, Text: text, Format: command.Format(max(at.X, 0) % 3)},
		command.Pick{Title: text, Items: []command.Item{{Label: text, Detail: text}}}, command.Pick{}, command.Find, command.Help,
	}
	switch rapid.IntRange(0, 7).Draw(t, "kind") {
	case 0, 1:
		return batch{events: []agent.Event{rapid.SampledFrom(events).Draw(t, "event")}}
	case 2:
		return tea.WindowSizeMsg{Width: max(at.X, 1), Height: max(at.Y, 1)}
	case 3:
		wheel := tea.MouseWheelMsg{X: at.X, Y: at.Y, Button: tea.MouseWheelUp}
		return rapid.SampledFrom([]tea.Msg{tea.MouseClickMsg(at), tea.MouseMotionMsg(at), tea.MouseReleaseMsg(at), wheel}).Draw(t, "mouse")
	case 4:
		ended := jobNews{&job{}, jobEnded{outcome: rapid.SampledFrom(outcomes).Draw(t, "outcome")}}
		return rapid.SampledFrom([]tea.Msg{ended, tea.PasteMsg{Content: text}, waitOver{}}).Draw(t, "other")
	default:
		return keyPress(rapid.SampledFrom(everyKey).Draw(t, "key"))
	}
}

// bareModel is a model whose commands are never run.
func bareModel(width, height int, commands ...command.Command) *model {
	m := newModel(context.Background(), Options{Agent: &fakeAgent{}, Commands: testCommands(commands...), Project: "/src/demo"}, false)
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m
}

func TestEveryFrameFitsAndHoldsOnlyStyledText(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		_ = seed.Value.Set("1")
	}
	styles := regexp.MustCompile("\x1b\\[[0-9;:]*m")
	rapid.Check(t, func(t *rapid.T) {
		m := bareModel(80, 24)
		for range 60 {
			msg := anyMessage(t)
			if _, over := msg.(waitOver); over {
				if len(m.questions) == 0 {
					continue
				}
				msg = waitOver{m.questions[0], m.questions[0].wait}
			}
			m.Update(msg)
			view := m.View()
			rows := strings.Split(styles.ReplaceAllString(view.Content, ""), "\n")
			if len(rows) != m.layout.height {
				t.Fatalf("%d rows on %+v", len(rows), m.layout)
			}
			for _, row := range rows {
				acts := func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' }
				if ansi.StringWidth(row) > m.layout.width || strings.ContainsFunc(row, acts) || !utf8.ValidString(row) {
					t.Fatalf("row %q on %+v", row, m.layout)
				}
			}
			if strings.Contains(view.Content, "\x1b[8m") {
				t.Fatal("text is hidden")
			}
		}
	})
}

func TestTinyScreenStaysUsable(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.resize(20, 5)
		s.write("hi")
		s.emit(agent.Replied{Text: "an answer"}, agent.Gauge{Used: 500, Window: 4096})
		s.shows("› hi", "an answer", "ask")
		s.press("enter")
		s.asked(approval)
		s.shows("Run this command?", "go test ./...", "y ", "n")
		s.press("y")
		s.sent(agent.Submit{Text: "hi"}, agent.Decide{ID: 7, Answer: agent.Once})
	})
}

func TestNoColorUsesNoColours(t *testing.T) {
	m := newModel(context.Background(), Options{Agent: &fakeAgent{}, Commands: testCommands()}, true)
	m.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	m.Update(batch{events: append(conversation(8), agent.Gauge{Used: 9, Window: 10}, agent.ModeChanged{Mode: chat.ModeAuto})})
	if colour := regexp.MustCompile(`[\[;](3|4|9|10)\d[;m]`).FindString(m.View().Content); colour != "" {
		t.Fatalf("found %q", colour)
	}
}
