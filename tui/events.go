package tui

import (
	"context"
	"runtime/debug"
	"time"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
)

const (
	// eventFrame is the least time between two repaints that the agent causes. A stream gets streamFrame, which
	// still reads smoothly, because a repaint's CPU time is taken from the model on the same machine.
	eventFrame  = time.Second / 30
	streamFrame = time.Second / 12
	// longTurn is the length from which the end of a turn rings the bell.
	longTurn = 10 * time.Second
)

// batch is the events of one repaint.
type batch struct {
	events []agent.Event
	closed bool
}

// listen waits for an event, and then gathers more until the next repaint is due. It never stops
// receiving while it waits, so the agent is not held up.
func listen(ctx context.Context, events <-chan agent.Event, lastBatch time.Time) tea.Cmd {
	return func() tea.Msg {
		var b batch
		var due <-chan time.Time
		urgent := false
		for {
			select {
			case event, ok := <-events:
				if !ok {
					b.closed = true
					return b
				}
				b.events = append(b.events, event)
				if !urgent && !streaming(event) {
					urgent, due = true, time.After(time.Until(lastBatch.Add(eventFrame)))
				} else if due == nil {
					due = time.After(time.Until(lastBatch.Add(streamFrame)))
				}
			case <-due:
				return b
			case <-ctx.Done():
				return nil // the agent's last events are the caller's to read
			}
		}
	}
}

func streaming(event agent.Event) bool {
	switch event.(type) {
	case agent.Streamed, agent.CallOutput, agent.Gauge:
		return true
	default:
		return false
	}
}

func (m *model) receive(b batch) tea.Cmd {
	if b.closed {
		return tea.Quit
	}
	m.lastBatch = m.now
	cmds := []tea.Cmd{listen(m.ctx, m.options.Agent.Events(), m.now)}
	for _, event := range b.events {
		m.chat.apply(event, m.now)
		m.status.apply(event, m.now)
		cmds = append(cmds, m.react(event))
	}
	return tea.Batch(cmds...)
}

// react does what an event asks of the parts that do not follow events themselves.
func (m *model) react(event agent.Event) tea.Cmd {
	switch e := event.(type) {
	case agent.Opened:
		m.pane.leave()
		if _, searching := m.dialog.(*finder); searching {
			m.dialog = nil
		}
	case agent.Activity:
		m.pane.refresh()
		if e.Phase == agent.Idle {
			return releaseMemory
		}
	case agent.CallOutput, agent.CallEnded:
		m.pane.refresh()
	case agent.Returned:
		m.input.giveBack(e.Text)
	case agent.Question:
		asked := m.ask(newQuestion(withoutRepeatedPath(e, m.options.Project), func(answer agent.Answer, reason string) {
			m.send(agent.Decide{ID: e.ID, Answer: answer, Reason: reason})
		}))
		return tea.Batch(asked, bell(e.ForCall))
	case agent.TurnEnded:
		lapsed := m.dropQuestions(func(q *question) bool { return q.job == nil })
		return tea.Batch(lapsed, bell(e.Elapsed >= longTurn && e.Ending != agent.Interrupted))
	}
	return nil
}

// releaseMemory gives back what starting, resuming, a turn or a paste has left. An idle program would hold it for minutes.
func releaseMemory() tea.Msg {
	debug.FreeOSMemory()
	return nil
}

func bell(ring bool) tea.Cmd {
	if !ring {
		return nil
	}
	return tea.Raw("\a")
}
