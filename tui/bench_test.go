package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/command"
)

func BenchmarkFirstFrame(b *testing.B) {
	for b.Loop() {
		bareModel(120, 40)
	}
}

func BenchmarkLongConversation(b *testing.B) {
	for _, messages := range []int{1000, 10_000} {
		opened := batch{events: []agent.Event{agent.Opened{Past: conversation(messages)}}}
		for _, c := range []struct {
			name string
			step func(i int) []tea.Msg
		}{
			{"resume", func(int) []tea.Msg { return []tea.Msg{opened} }},
			{"key", func(i int) []tea.Msg { return []tea.Msg{keyPress([]string{"a", "backspace"}[i%2])} }},
			{"scroll", func(i int) []tea.Msg { return []tea.Msg{keyPress([]string{"pgup", "pgdown"}[i/90%2])} }},
			{"resize", func(i int) []tea.Msg { return []tea.Msg{tea.WindowSizeMsg{Width: 110 + i%20, Height: 40}} }},
			{"find", func(int) []tea.Msg {
				return []tea.Msg{jobNews{&job{}, jobEnded{outcome: command.Find}}, keyPress("q"), keyPress("esc")}
			}},
		} {
			b.Run(fmt.Sprintf("%s/%d", c.name, messages), func(b *testing.B) {
				m := bareModel(120, 40)
				m.Update(opened)
				for i := 0; b.Loop(); i++ {
					for _, msg := range c.step(i) {
						m.Update(msg)
					}
				}
			})
		}
	}
}

// BenchmarkStream is a whole reply of about 4,000 tokens, in the batches that 200 tokens a second make.
func BenchmarkStream(b *testing.B) {
	const batchBytes = 4 * 200 / 12
	text := strings.Repeat("The **lexer** drops the last token, since `next` stops at the end of the buffer and not at the end of the file.\n\n"+
		"```go\nfunc next() token {\n\treturn scan()\n}\n```\n\n- it builds\n- the tests pass\n\n", 85)
	for b.Loop() {
		m := bareModel(120, 40)
		for at := 0; at < len(text); at += batchBytes {
			m.Update(batch{events: []agent.Event{streamed(text[at:min(at+batchBytes, len(text))])}})
		}
		m.Update(batch{events: []agent.Event{agent.Replied{Text: text}}})
	}
}

func BenchmarkPicker(b *testing.B) {
	sessions := sessionsCommand(2000)
	pick, _ := sessions.Run(b.Context(), "")
	m := bareModel(120, 40)
	for b.Loop() {
		m.Update(jobNews{&job{}, jobEnded{outcome: pick}})
		m.Update(keyPress("7"))
	}
}

func BenchmarkFileCompletion(b *testing.B) {
	for _, n := range []int{5000, 50_000} {
		files := strings.Fields(numbered("internal/package%[1]d/handler_%[1]d.go ", n))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				matchingFiles(files, "pkghand42")
			}
		})
	}
}
