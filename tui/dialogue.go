package tui

import (
	"context"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
)

// dialogue is the chat.Dialogue that a job is given. Its methods run on the job's goroutine.
type dialogue struct {
	// screen ends when nobody listens any more.
	screen context.Context
	news   chan tea.Msg
	// progress is read at each tick, so a download may report as often as it likes.
	progress atomic.Pointer[progress]
}

type progress struct {
	step        string
	done, total int64
}

func (d *dialogue) tell(news tea.Msg) {
	select {
	case d.news <- news:
	case <-d.screen.Done():
	}
}

func (d *dialogue) latest() progress {
	if p := d.progress.Load(); p != nil {
		return *p
	}
	return progress{}
}

// Say leaves a line in the transcript.
func (d *dialogue) Say(text string) { d.tell(jobSaid(text)) }

// Progress replaces the job's row above the input.
func (d *dialogue) Progress(step string, done, total int64) {
	d.progress.Store(&progress{step, done, total})
}

// Confirm waits for the user's answer. Cancelling is a no.
func (d *dialogue) Confirm(ctx context.Context, question, detail string) bool {
	reply := make(chan bool, 1)
	d.tell(jobAsked{question, detail, reply})
	select {
	case yes := <-reply:
		return yes
	case <-ctx.Done():
		return false
	}
}
