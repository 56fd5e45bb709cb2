// Package agent runs the tool loop. One goroutine owns the conversation: front ends send it Ops and receive
// Events, and every request to the model is derived from the conversation's log.
package agent

import (
	"context"
	"fmt"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/session"
	"heddle/tools/sandbox"
)

// eventBuffer lets the agent run ahead of a front end that drains events in batches.
const eventBuffer = 512

// Agent is a conversation with a model. Only Send, Events and the queries in status.go are for other goroutines.
type Agent struct {
	env     Environment
	inbox   *inbox
	events  chan Event
	sandbox *sandbox.Sandbox

	settings *Settings
	setup    *setup // nil until the server has described the model
	mode     chat.Mode
	meter    window.Meter
	speed    float64

	log     *session.Log
	history session.History

	queued   []string // messages that wait for the next step or turn
	deferred []Op     // Ops that wait for the turn to end
	cancel   context.CancelFunc
	question question
	warmUp   *warmUp
	// abandoned is a prompt that the server may still be reading for a cancelled request.
	abandoned prefill
	// told holds the warnings that stand, so that each is given once.
	told map[string]bool
}

// New returns an agent that does nothing until Run.
func New(env Environment) *Agent {
	return &Agent{
		env: env, inbox: newInbox(), events: make(chan Event, eventBuffer),
		sandbox: sandbox.New(sandbox.Settings{Project: env.Project, Private: env.Private}),
		mode:    env.Mode, meter: window.NewMeter(), told: map[string]bool{},
	}
}

// Send hands the agent an Op. It never blocks.
func (a *Agent) Send(op Op) { a.inbox.push(op) }

// Events delivers every event in order. It must be drained until it closes.
func (a *Agent) Events() <-chan Event { return a.events }

// Run serves Ops until ctx ends, which interrupts any turn.
func (a *Agent) Run(ctx context.Context) {
	defer close(a.events)
	defer a.sandbox.Close()
	defer a.closeLog()
	defer a.stopWarmUp()
	a.emit(ModeChanged{Mode: a.mode})
	for ctx.Err() == nil {
		switch {
		case len(a.deferred) > 0:
			op := a.deferred[0]
			a.deferred = a.deferred[1:]
			a.perform(ctx, op)
		case len(a.queued) > 0 && a.settings != nil:
			a.runTurn(ctx, a.answerQueued)
		default:
			a.idle(ctx)
		}
	}
}

// idle takes one Op, so that an Interrupt behind a Submit finds the turn already running.
func (a *Agent) idle(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-a.warmUp.finished():
		a.finishWarmUp(ctx)
	case <-a.inbox.ready:
		if op, ok := a.inbox.pop(); ok {
			a.serve(op)
		}
	}
}

// serve handles the Ops that are safe at any moment, and defers the others to between turns.
func (a *Agent) serve(op Op) {
	switch op := op.(type) {
	case Submit:
		a.queued = append(a.queued, op.Text)
		if a.cancel != nil || a.settings == nil {
			a.announceQueue()
		}
	case TakeBack:
		a.returnQueued()
	case Interrupt:
		a.withdrawDeferred()
		a.returnQueued()
		if a.cancel != nil {
			a.cancel()
		}
	case Decide:
		a.question.answer(op)
	case SetMode:
		a.mode = op.Mode
		a.emit(ModeChanged{Mode: op.Mode})
	case query:
		op.run()
	default:
		a.deferred = append(a.deferred, op)
	}
}

func (a *Agent) perform(ctx context.Context, op Op) {
	switch op := op.(type) {
	case Open:
		a.open(op)
	case Reconfigure:
		a.reconfigure(ctx, op.Settings)
	case Shell:
		a.runTurn(ctx, func(ctx context.Context, t *turn) error { return a.shell(ctx, t, op.Command) })
	case Compact:
		a.runTurn(ctx, func(ctx context.Context, _ *turn) error { return a.compactOnRequest(ctx, op.Focus) })
	case Retry:
		a.runTurn(ctx, a.retry)
		return
	case Rewind:
		a.runTurn(ctx, func(ctx context.Context, _ *turn) error { return a.rewind(ctx, op.To) })
	case Redo:
		a.runTurn(ctx, func(ctx context.Context, _ *turn) error { return a.redo(ctx) })
	}
	a.startWarmUp(ctx)
}

// await runs slow work on another goroutine and serves Ops meanwhile. The work must not touch the conversation.
func (a *Agent) await(work func()) {
	a.serveWaiting()
	done := make(chan error, 1)
	go func() { done <- caught(func() error { work(); return nil }) }()
	for {
		select {
		case err := <-done:
			if err != nil {
				panic(err)
			}
			return
		case <-a.inbox.ready:
			a.serveWaiting()
		}
	}
}

func (a *Agent) serveWaiting() {
	for op, ok := a.inbox.pop(); ok; op, ok = a.inbox.pop() {
		a.serve(op)
	}
}

// caught turns a panic into an error, so that a bug costs a turn and not the conversation.
func caught(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

func (a *Agent) emit(event Event) { a.events <- event }

func (a *Agent) notify(format string, args ...any) {
	a.emit(Notice{Text: fmt.Sprintf(format, args...)})
}

func (a *Agent) warn(text string) { a.emit(Notice{Text: text, Warning: true}) }

// warnOnce gives a warning when its condition begins to hold. An empty text says that it no longer does.
func (a *Agent) warnOnce(topic, text string) {
	if text != "" && !a.told[topic] {
		a.warn(text)
	}
	a.told[topic] = text != ""
}
