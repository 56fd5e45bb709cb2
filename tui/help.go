package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"heddle/internal/command"
)

// keySheet lists the keys that are the screen's own. Those of commands come from the registry.
var keySheet = []hint{
	{"enter", "Send; during a turn, steer it"},
	{"shift+enter, ctrl+j", "New line"},
	{"esc, ctrl+c", "Stop the turn, command or download"},
	{"ctrl+c", "Clear the input; twice to quit"},
	{"shift+tab", "Next mode: plan, ask, edits, auto"},
	{"/, ctrl+p", "Commands"},
	{"@", "Attach a file"},
	{"!", "Run a shell command and share its output"},
	{"up, down", "History; up takes back queued messages"},
	{"ctrl+r", "Search the history"},
	{"ctrl+g", "Write in $VISUAL or $EDITOR"},
	{"pgup, pgdn, wheel", "Scroll"},
	{"shift+up, shift+down", "Scroll by a line"},
	{"ctrl+home, ctrl+end", "Go to the start or the end"},
	{"ctrl+o, click", "Unfold thinking and tool output"},
	{"drag", "Select and copy"},
	{"tab", "Browse the tool pane; enter widens it"},
	{"f2, ctrl+b", "Show or hide the tool pane"},
	{"ctrl+z", "Suspend"},
}

// sideBySideFrom is the width from which commands and keys stand next to each other.
const sideBySideFrom = 140

// help is the sheet of commands and keys.
type help struct{ sheet scroller }

func newHelp(commands []command.Command) *help {
	var entries []hint
	for _, c := range commands {
		triggers := usage(c, strings.Join(c.Names, ", /"))
		if c.Key != "" {
			triggers += ", " + c.Key
		}
		entries = append(entries, hint{triggers, oneLine(c.Help)})
	}
	h := &help{}
	h.sheet.show(&drawn{func(c *canvas) []string {
		if c.width < sideBySideFrom {
			return paragraphs(c.table("Commands", entries, c.width), c.table("Keys", keySheet, c.width))
		}
		left := c.width * 11 / 20
		return beside(c.table("Commands", entries, left-2), left, "", c.table("Keys", keySheet, c.width-left))
	}})
	return h
}

func (c *canvas) table(title string, entries []hint, width int) []string {
	column := 0
	for _, e := range entries {
		column = max(column, ansi.StringWidth(e.key))
	}
	column = min(column, usageWidth, width/2) + 2
	rows := []string{bold.On(title)}
	for _, e := range entries {
		key := c.Accent.On(e.key)
		if ansi.StringWidth(key) > column-2 {
			rows, key = append(rows, cut(key, width)), ""
		}
		for _, line := range wrapped(e.does, width-column) {
			rows, key = append(rows, fit(key, column)+line), ""
		}
	}
	return rows
}

func (h *help) update(msg tea.Msg) (tea.Msg, bool) {
	switch key := keyName(msg); {
	case key == "up":
		h.scroll(-1)
	case key == "down":
		h.scroll(1)
	case key == "enter" || key == "f1":
		return nil, true
	case !h.sheet.scrollKey(key):
		// The sheet is no obstacle: whatever else is typed closes it and counts.
		return msg, true
	}
	return nil, false
}

func (h *help) scroll(rows int) { h.sheet.scroll(rows) }

func (h *help) panel(l *look, room space) panel {
	width, height := room.inner()
	h.sheet.resize(l, width, height)
	rows := h.sheet.rows()
	return panel{
		title: bold.On("Help"), note: l.Muted.On(h.sheet.more()), border: l.Accent, rows: rows,
		hints: []hint{{"esc", "close"}, {"↑↓ pgup/pgdn", "scroll"}},
	}
}
