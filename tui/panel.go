package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"heddle/tui/render"
)

// space is the room that a panel may take at the foot of the screen.
type space struct {
	width, height int
	// bare leaves out the border, on a screen too small to spare it.
	bare bool
}

// inner is the room that is left for a panel's rows.
func (s space) inner() (width, height int) {
	if s.bare {
		return s.width, s.height
	}
	return s.width - 4, s.height - 2
}

// panel is the input or a dialog: rows in a rounded border, which can carry a title and a note.
type panel struct {
	title, note string
	border      render.Pen
	rows        []string
	cursor      *tea.Cursor
	hints       []hint
}

// framed returns the panel's rows with their border, and moves the cursor to match.
func (p *panel) framed(in space) []string {
	if in.bare {
		return p.rows
	}
	width, _ := in.inner()
	side := p.border.On("│")
	rows := make([]string, 0, len(p.rows)+2)
	rows = append(rows, p.topBorder(in.width))
	for _, row := range p.rows {
		rows = append(rows, side+" "+fit(row, width)+" "+side)
	}
	if p.cursor != nil {
		p.cursor.X += 2
		p.cursor.Y++
	}
	return append(rows, p.border.On("╰"+strings.Repeat("─", in.width-2)+"╯"))
}

func (p *panel) topBorder(width int) string {
	room := width - 4
	label := func(text string) string {
		if text == "" {
			return ""
		}
		return " " + text + " "
	}
	title, note := label(cut(p.title, room-2)), label(p.note)
	room -= ansi.StringWidth(title)
	if ansi.StringWidth(note) > room {
		note = ""
	}
	rule := strings.Repeat("─", room-ansi.StringWidth(note))
	return p.border.On("╭─") + title + p.border.On(rule) + note + p.border.On("─╮")
}

// windowStart is the first of total rows to show so that the chosen one is in the middle of height rows.
func windowStart(chosen, total, height int) int {
	return max(min(chosen-height/2, total-height), 0)
}

// cycle moves an index by step, round the ends of a list.
func cycle(index, step, length int) int {
	if length == 0 {
		return 0
	}
	return ((index+step)%length + length) % length
}
