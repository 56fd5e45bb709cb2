package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

const (
	// Below these sizes, borders and the help line give their rows to the conversation.
	roomyWidth, roomyHeight = 30, 12
	// readingWidth caps the chat's lines, which are hard to follow when they are longer.
	readingWidth = 124
	// paneBorder is the columns of the rule between chat and pane, with its spaces.
	paneBorder = 2
)

// layout is the screen's size, and where the last frame put things.
type layout struct {
	width, height         int
	bodyHeight, paneWidth int
}

func (l layout) cramped() bool { return l.width < roomyWidth || l.height < roomyHeight }

func (l layout) margin() int {
	if l.cramped() {
		return 0
	}
	return 1
}

// paneLeft is the first column of the pane's text.
func (l layout) paneLeft() int {
	if l.paneWidth == l.width {
		return l.margin()
	}
	return l.width - l.paneWidth + paneBorder
}

// draw makes the frame, from the bottom up. Rows are joined by hand: a layout pass over the whole screen
// would cost more than all the rest of a frame.
func (m *model) draw() {
	if m.layout.width <= 0 || m.layout.height <= 0 {
		return
	}
	dock, cursor, hints := m.dock()
	foot := slices.Concat(dock, m.statusRows(hints))
	above := m.transientRows(m.layout.height - len(foot))
	m.layout.bodyHeight = max(m.layout.height-len(foot)-len(above), 0)
	rows := slices.Concat(m.body(), above, foot)
	rows = rows[:min(len(rows), m.layout.height)]
	if m.layout.cramped() {
		for i, row := range rows {
			rows[i] = cut(row, m.layout.width)
		}
	}
	if cursor != nil {
		cursor.Y += m.layout.bodyHeight + len(above)
	}
	m.view.Content, m.view.Cursor = strings.Join(rows, "\n"), cursor
}

// dock draws what has the keyboard: a question, a dialog or the input.
func (m *model) dock() ([]string, *tea.Cursor, []hint) {
	room := space{m.layout.width, m.layout.height - 2, m.layout.cramped()}
	if room.bare {
		room.height = max(m.layout.height-1, 1)
	}
	q := m.questions.first()
	if q == nil || !q.visible {
		p := m.keyboardPanel(room)
		return p.framed(room), p.cursor, p.hints
	}
	// A draft stays in view below the question, since keys may still be going to it.
	var draft panel
	var below []string
	if !room.bare && m.dialog == nil && (!q.armed || !m.input.empty()) {
		draft = m.inputPanel(room)
		draft.title = ""
		below = draft.framed(room)
	}
	room.height -= len(below)
	p := q.panel(&m.look, room)
	rows := p.framed(room)
	if !q.armed && draft.cursor != nil {
		p.cursor = draft.cursor
		p.cursor.Y += len(rows)
	}
	return append(rows, below...), p.cursor, p.hints
}

func (m *model) keyboardPanel(room space) panel {
	if m.dialog != nil {
		return m.dialog.panel(&m.look, room)
	}
	return m.inputPanel(room)
}

func (m *model) inputPanel(room space) panel {
	placeholder := "Ask anything, or describe a change"
	if m.status.busy {
		placeholder = "Type to steer"
	}
	room.height = min(room.height*2/5+1, 12)
	p := m.input.panel(&m.look, room, placeholder)
	p.title, p.hints = m.status.doing(&m.look, m.now), m.hints()
	if !m.chat.follow {
		p.note = m.look.Info.On("↓ more below · ctrl+end")
	}
	if m.pane.focused {
		p.cursor, p.hints = nil, m.pane.hints()
	}
	return p
}

func (m *model) statusRows(hints []hint) []string {
	l, width := &m.look, m.layout.width
	if !m.layout.cramped() {
		help := l.Warn.On(cut(m.flashed, width-2))
		if help == "" {
			help = l.helpLine(width-2, hints)
		}
		return []string{" " + m.status.bar(l, width-2), " " + help}
	}
	switch {
	case m.flashed != "":
		return []string{l.Warn.On(m.flashed)}
	case m.status.moving():
		return []string{spread(m.status.doing(l, m.now), m.status.gauge.view(l, width/3, 0), width)}
	default:
		return []string{m.status.bar(l, width)}
	}
}

// transientRows are what comes and goes above the input: jobs, queued messages and the completion menu.
func (m *model) transientRows(room int) []string {
	rows := m.status.queueRows(&m.look, m.layout.width)
	if len(m.questions) == 0 {
		rows = append(rows, m.jobs.rows(&m.look, m.layout.width, m.now)...)
		if m.dialog == nil {
			rows = append(rows, m.completion.rows(&m.look, m.layout.width, room)...)
		}
	}
	if !m.layout.cramped() {
		rows = slices.Insert(rows, 0, "")
	}
	return lastRows(rows, max(room, 0))
}

// body draws the chat, the pane or both.
func (m *model) body() []string {
	l := &m.layout
	l.paneWidth = m.pane.width(l.width, len(m.chat.calls))
	chatWidth := l.width - l.paneWidth
	if l.paneWidth == 0 {
		return m.chatRows(chatWidth)
	}
	pane := m.pane.rows(&m.look, m.chat.calls, max(l.width-l.paneLeft()-l.margin(), 1), l.bodyHeight, m.now)
	pane = padded(pane, l.bodyHeight)
	if chatWidth == 0 {
		return indented(pane, l.margin())
	}
	border := m.look.Faint
	if m.pane.focused {
		border = m.look.Accent
	}
	return beside(m.chatRows(chatWidth), chatWidth, border.On("│")+" ", pane)
}

func (m *model) chatRows(width int) []string {
	margin, height := m.layout.margin(), m.layout.bodyHeight
	m.chat.resize(&m.look, min(width-2*margin, readingWidth), height)
	rows := m.chat.rows()
	if f, ok := m.dialog.(*finder); ok {
		f.highlight(&m.look, rows)
	}
	if len(m.chat.blocks) == 0 {
		rows = welcome(&m.look, m.options, width-2*margin, height)
	}
	return indented(padded(rows, height), margin)
}
