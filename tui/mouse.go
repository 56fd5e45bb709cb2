package tui

import (
	tea "charm.land/bubbletea/v2"
)

const wheelRows = 3

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	at := msg.Mouse()
	switch msg.(type) {
	case tea.MouseWheelMsg:
		m.wheel(at)
	case tea.MouseClickMsg:
		if at.Button == tea.MouseLeft && at.Y < m.layout.bodyHeight {
			m.deselect()
			m.dragging = m.scrollerAt(at)
			m.dragging.press(m.within(m.dragging, at))
		}
	case tea.MouseMotionMsg:
		if m.dragging != nil {
			m.dragging.drag(m.within(m.dragging, at))
		}
	case tea.MouseReleaseMsg:
		return m.release(at)
	}
	return nil
}

func (m *model) deselect() { m.chat.selection, m.pane.detail.selection = selection{}, selection{} }

func (m *model) scrollerAt(at tea.Mouse) *scroller {
	if at.X >= m.layout.width-m.layout.paneWidth {
		return &m.pane.detail
	}
	return &m.chat.scroller
}

// within turns a cell of the screen into one of a scroller's view.
func (m *model) within(s *scroller, at tea.Mouse) (x, y int) {
	if s == &m.pane.detail {
		return at.X - m.layout.paneLeft(), at.Y - m.pane.detailTop()
	}
	return at.X - m.layout.margin(), at.Y
}

func (m *model) wheel(at tea.Mouse) {
	var rows int
	switch at.Button {
	case tea.MouseWheelUp:
		rows = -wheelRows
	case tea.MouseWheelDown:
		rows = wheelRows
	default:
		return
	}
	switch q, below := m.questions.first(), at.Y >= m.layout.bodyHeight; {
	case below && q != nil && q.visible:
		q.body.scroll(rows)
	case below && m.dialog != nil:
		m.dialog.scroll(rows)
	default:
		m.scrollerAt(at).scroll(rows)
	}
}

// release ends a drag, which copies, or a click, which opens a fold or chooses a call.
func (m *model) release(at tea.Mouse) tea.Cmd {
	s := m.dragging
	m.dragging = nil
	switch {
	case s == nil:
	case s.selection.dragged:
		if text := s.selectedText(); text != "" {
			return m.copyText(text)
		}
	case s == &m.pane.detail:
		m.pane.click(at.Y)
	case at.Y >= 0 && at.Y < len(s.shown):
		m.chat.setFold(s.shown[at.Y].block, func(was bool) bool { return !was })
		s.scroll(0) // the block opens in place, instead of pushing its start out of view
	}
	return nil
}
