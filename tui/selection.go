package tui

import (
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"heddle/tui/render"
)

// point is a cell of a scroller's text.
type point struct {
	place
	column int
}

// selection is the text between where the mouse was pressed and where it is.
type selection struct {
	anchor, head point
	dragged      bool
}

func (s selection) ends() (from, to point) {
	if s.head.before(s.anchor.place) || s.head.place == s.anchor.place && s.head.column < s.anchor.column {
		return s.head, s.anchor
	}
	return s.anchor, s.head
}

// span returns the selected columns of a row.
func (s selection) span(at place) (left, right int) {
	from, to := s.ends()
	if !s.dragged || at.before(from.place) || to.before(at) {
		return 0, 0
	}
	left, right = 0, math.MaxInt32
	if at == from.place {
		left = from.column
	}
	if at == to.place {
		right = to.column + 1
	}
	return left, right
}

func (s selection) highlight(at place, line string) string {
	left, right := s.span(at)
	return overpaint(line, left, right, reverse)
}

// overpaint restyles some columns of a styled line.
func overpaint(line string, left, right int, with render.Pen) string {
	if left >= right {
		return line
	}
	// Cutting rounds to whole characters, so each part is measured from the one before.
	before := ansi.Truncate(line, left, "")
	left = ansi.StringWidth(before)
	middle := ansi.Strip(ansi.Cut(line, left, right))
	after := ansi.TruncateLeft(line, left+ansi.StringWidth(middle), "")
	return before + ansi.ResetStyle + with.On(middle) + after
}

// pointAt returns the text nearest to a cell of the view.
func (s *scroller) pointAt(x, y int) (point, bool) {
	if len(s.shown) == 0 {
		return point{}, false
	}
	if y >= len(s.shown) {
		return point{s.shown[len(s.shown)-1], s.canvas.width}, true
	}
	return point{s.shown[max(y, 0)], max(x-s.margin, 0)}, true
}

func (s *scroller) press(x, y int) {
	at, _ := s.pointAt(x, y)
	s.selection = selection{anchor: at, head: at}
}

// drag extends the selection, and scrolls at the edges of the view.
func (s *scroller) drag(x, y int) {
	at, ok := s.pointAt(x, y)
	if !ok {
		return
	}
	s.selection.head, s.selection.dragged = at, s.selection.dragged || at != s.selection.anchor
	switch {
	case y <= 0 && at.before(s.selection.anchor.place):
		s.scroll(-1)
	case y >= s.height:
		s.scroll(1)
	}
}

func (s *scroller) selectedText() string {
	var lines []string
	from, to := s.selection.ends()
	for at := s.moved(from.place, 0); at.block < len(s.blocks) && !to.before(at); at = s.moved(at, 1) {
		_, line := s.drawing(at.block).row(at.row)
		left, right := s.selection.span(at)
		lines = append(lines, strings.TrimRight(ansi.Cut(ansi.Strip(line), left, right), " "))
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
