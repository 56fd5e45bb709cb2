package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// flushWait lets keys that are already on their way arrive before a question appears.
	flushWait = 80 * time.Millisecond
	// typingWait is how long a user who was typing must pause, with the question in view, before keys answer it.
	typingWait = time.Second
)

// waitOver says that no key was pressed during one of a question's waits.
type waitOver struct {
	question *question
	wait     int
}

// questions are those that wait, oldest first. Only the first is on show.
type questions []*question

func (qs questions) first() *question {
	if len(qs) == 0 {
		return nil
	}
	return qs[0]
}

func (m *model) ask(q *question) tea.Cmd {
	if m.questions = append(m.questions, q); len(m.questions) > 1 {
		return nil
	}
	return m.awaitQuiet(flushWait)
}

// dropQuestions removes those that were answered or have lapsed, and starts the wait of the next.
func (m *model) dropQuestions(gone func(*question) bool) tea.Cmd {
	first := m.questions.first()
	if m.questions = slices.DeleteFunc(m.questions, gone); m.questions.first() == first {
		return nil
	}
	return m.awaitQuiet(flushWait)
}

// awaitQuiet starts a new wait for the first question, unless it is armed.
func (m *model) awaitQuiet(wait time.Duration) tea.Cmd {
	q := m.questions.first()
	if q == nil || q.armed {
		return nil
	}
	q.wait++
	q.visible = q.visible || wait == typingWait
	return after(wait, waitOver{q, q.wait})
}

func (m *model) endWait(over waitOver) tea.Cmd {
	q := m.questions.first()
	if q != over.question || q.wait != over.wait {
		return nil
	}
	if typing := !m.input.empty() || m.dialog != nil; typing && !q.visible {
		return m.awaitQuiet(typingWait)
	}
	q.visible, q.armed = true, true
	return nil
}
