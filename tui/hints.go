package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// caretsBelow is the width below which "ctrl+l" is written "^l", so that the main keys fit on 80 columns.
const caretsBelow = 98

// hint is a key and what it does.
type hint struct{ key, does string }

// helpLine lays out as many of the hints as fit, in order.
func (l *look) helpLine(width int, hints []hint) string {
	line := ""
	for _, h := range hints {
		if width < caretsBelow {
			h.key = strings.Replace(h.key, "ctrl+", "^", 1)
		}
		next := h.key + " " + l.Muted.On(h.does)
		if line != "" {
			next = line + l.Faint.On(" · ") + next
		}
		if ansi.StringWidth(next) > width {
			break
		}
		line = next
	}
	return line
}

// hints are the input's keys that are worth knowing now, the most useful first.
func (m *model) hints() []hint {
	if m.completion.open() {
		return []hint{{"tab", "complete"}, {"↑↓", "move"}, {"esc", "close"}}
	}
	var hints, bound []hint
	if m.status.busy || len(m.jobs) > 0 && m.now.Sub(m.jobs[0].started) >= quietFor {
		hints = append(hints, hint{"esc", "stop"})
	}
	if len(m.status.queued) > 0 {
		hints = append(hints, hint{"↑", "take back"})
	}
	for _, c := range m.options.Commands.List() {
		if c.Key != "" && m.refusal(c) == "" {
			bound = append(bound, hint{c.Key, c.Names[0]})
		}
	}
	// The first command is help, which leads to all the rest.
	first := min(len(bound), 1)
	return slices.Concat(
		hints,
		bound[:first],
		[]hint{{"tab", "tools"}, {"pgup", "scroll"}},
		bound[first:],
		[]hint{{"ctrl+o", "unfold"}, {"shift+tab", "mode"}, {"ctrl+p", "commands"}, {"ctrl+j", "new line"}},
	)
}
