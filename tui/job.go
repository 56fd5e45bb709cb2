package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/command"
)

const (
	// quietFor is how long a job may run before it shows.
	quietFor = 400 * time.Millisecond
	// cleanUpWait is how long leaving waits for cancelled jobs to stop their processes.
	cleanUpWait = 2 * time.Second
)

// origin is what started a job.
type origin int

const (
	fromOutcome origin = iota
	fromStartup
	// fromCommand is a command's own handler. Lines entered meanwhile wait, so that they keep their order.
	fromCommand
)

// job is work that runs off the UI loop: a command.Job, a command or a picker's choice.
type job struct {
	title   string
	origin  origin
	started time.Time
	// then is carried out after the job's own outcome, unless it fails.
	then   command.All
	cancel context.CancelFunc
	// stopping says that the job was cancelled, so that one which is slow to stop cannot keep the user from quitting.
	stopping bool
	dialogue *dialogue
	ended    chan struct{}
}

type jobs []*job

// The things that a job tells the screen. Each arrives in a jobNews.
type (
	jobNews struct {
		job  *job
		news tea.Msg
	}
	jobSaid  string
	jobAsked struct {
		question, detail string
		reply            chan<- bool
	}
	jobEnded struct {
		outcome   command.Outcome
		err       error
		cancelled bool
	}
)

func (m *model) startJob(work command.Job, from origin, then command.All) tea.Cmd {
	ctx, cancel := context.WithCancel(m.ctx)
	j := &job{
		title: work.Title, origin: from, started: m.now, then: then, cancel: cancel,
		dialogue: &dialogue{screen: m.ctx, news: make(chan tea.Msg)}, ended: make(chan struct{}),
	}
	m.jobs = append(m.jobs, j)
	return tea.Batch(j.listen, func() tea.Msg {
		defer close(j.ended)
		defer cancel()
		outcome, err := work.Run(ctx, j.dialogue)
		j.dialogue.tell(jobEnded{outcome, err, ctx.Err() != nil || errors.Is(err, context.Canceled)})
		return nil
	})
}

func (j *job) listen() tea.Msg {
	select {
	case news := <-j.dialogue.news:
		return jobNews{j, news}
	case <-j.dialogue.screen.Done():
		return nil
	}
}

func (m *model) hearJob(j *job, news tea.Msg) tea.Cmd {
	switch news := news.(type) {
	case jobSaid:
		m.chat.say(remark, string(news))
	case jobAsked:
		q := newQuestion(agent.Question{Title: news.question, Detail: news.detail}, func(answer agent.Answer, _ string) {
			news.reply <- answer != agent.No
		})
		q.job = j
		return tea.Batch(m.ask(q), j.listen)
	case jobEnded:
		return m.endJob(j, news)
	}
	return j.listen
}

func (m *model) endJob(j *job, end jobEnded) tea.Cmd {
	m.jobs = slices.DeleteFunc(m.jobs, func(other *job) bool { return other == j })
	lapsed := m.dropQuestions(func(q *question) bool { return q.job == j })
	if end.err == nil {
		next := fromOutcome
		if j.origin == fromStartup {
			next = fromStartup
		}
		return tea.Batch(lapsed, m.carryOut(append(command.All{end.outcome}, j.then...), next), m.enterHeld())
	}
	if end.cancelled {
		m.chat.say(remark, "Cancelled: "+j.title)
	} else {
		m.chat.say(failure, end.err.Error())
	}
	if j.origin == fromStartup {
		m.startupFailed = true
		m.chat.say(remark, "Press enter to try again, or type /model to choose a model.")
	}
	return tea.Batch(lapsed, m.enterHeld())
}

func (js jobs) has(from origin) bool {
	return slices.ContainsFunc(js, func(j *job) bool { return j.origin == from })
}

// cancel stops every job, and reports whether any was still going.
func (js jobs) cancel() bool {
	going := false
	for _, j := range js {
		going = going || !j.stopping
		j.stopping = true
		j.cancel()
	}
	return going
}

func (js jobs) wait() {
	deadline := time.After(cleanUpWait)
	for _, j := range js {
		select {
		case <-j.ended:
		case <-deadline:
			return
		}
	}
}

func (js jobs) rows(l *look, width int, now time.Time) []string {
	var rows []string
	for _, j := range js {
		p := j.dialogue.latest()
		if now.Sub(j.started) < quietFor && p.total == 0 {
			continue
		}
		facts := l.Muted.On(clock(now.Sub(j.started)))
		if p.total > 0 {
			share := float64(p.done) / float64(p.total)
			facts = fmt.Sprintf("%s %d%% %s", l.bar(share, min(width/5, 30), l.Accent), int(share*100),
				l.Muted.On(byteSize(p.done)+" of "+byteSize(p.total)))
		} else if p.done > 0 {
			facts = l.Muted.On(byteSize(p.done)) + " " + facts
		}
		rows = append(rows, " "+spread(l.spinner(now)+" "+oneLine(cmp.Or(p.step, j.title)), facts, width-2))
	}
	return rows
}
