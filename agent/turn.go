package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"heddle/agent/guard"
	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/session"
)

// turn is the state of the work on one user message.
type turn struct {
	// request is the user's words: the message and any that steered it.
	request string
	answer  string
	calls   guard.Calls
	guide   *guide
	// corrections counts the broken replies in a row; nudges and checks count for the whole turn.
	corrections, nudges, checks int
	// unchecked says that files changed since the check command last ran.
	changed, unchecked bool
	// tried says that the model asked for a change, whatever came of it, or ran a command that may have made one.
	tried bool
	// acted says that a command or an outside tool has done something, of which no file need show a trace.
	acted       bool
	thinkingOff bool
	// planning says that the model was last told of plan mode.
	planning bool
	// checkFailure is the output of the last check if it failed.
	checkFailure string
	// shortfall is the stop that ends the turn when a guided job fell short.
	shortfall error
}

// stop ends a turn for a reason other than an error.
type stop struct {
	ending Ending
	advice string
}

func (s stop) Error() string { return s.advice }

// runTurn gives a piece of work its one ending, through cancel, failure or panic.
func (a *Agent) runTurn(ctx context.Context, work func(context.Context, *turn) error) {
	ctx, a.cancel = context.WithCancel(ctx)
	t, start := &turn{}, time.Now()
	a.emit(TurnStarted{})
	err := caught(func() error { return work(ctx, t) })
	t.guide.close()
	for _, event := range a.closeOpenCalls(interruptedText) {
		a.emit(event)
	}
	end := TurnEnded{Ending: Finished, Answer: t.answer, Elapsed: time.Since(start)}
	if stopped, ok := errors.AsType[stop](err); ok {
		end.Ending, end.Problem = stopped.ending, stopped.advice
	} else if ctx.Err() != nil && err != nil {
		end.Ending = Interrupted
	} else if err != nil {
		end.Ending, end.Problem = Failed, err.Error()
	}
	a.cancel()
	a.cancel = nil
	// An interrupt has emptied the queue, so what is there now was sent after it.
	if end.Ending != Finished && end.Ending != Interrupted {
		a.returnQueued()
	}
	a.showGauge()
	a.emit(Activity{Phase: Idle})
	a.emit(end)
}

func (a *Agent) answerQueued(ctx context.Context, t *turn) error {
	text := a.takeQueued()
	if err := a.prepare(ctx); err != nil {
		a.emit(Returned{Text: text})
		return err
	}
	return a.answer(ctx, t, text)
}

// answer is the tool loop: ask the model, run its calls, and go on until it has an answer that stands.
func (a *Agent) answer(ctx context.Context, t *turn, text string) error {
	if err := a.admit(ctx, t, text); err != nil {
		return err
	}
	maxSteps := cmp.Or(a.settings.MaxSteps, defaultMaxSteps)
	for range maxSteps {
		if err := a.catchUp(ctx, t); err != nil {
			return err
		}
		if done, err := a.step(ctx, t); done || err != nil {
			return err
		}
	}
	return stop{Limited, fmt.Sprintf("Stopped after %d steps. Say \"continue\" to go on, or raise maxSteps.", maxSteps)}
}

// catchUp tells the model what the user did during the last step.
func (a *Agent) catchUp(ctx context.Context, t *turn) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// A guided job cannot change course half-way, so there the message waits for the next turn.
	if a.maySteer() && a.setup.plan.Dialect != chat.Guided {
		if err := a.admit(ctx, t, a.takeQueued()); err != nil {
			a.warn(err.Error())
		}
	}
	if a.planning() != t.planning {
		a.aside(prompt.PlanningNote(t.planning, a.planning()))
		t.planning = a.planning()
	}
	return nil
}

func (a *Agent) planning() bool { return a.mode == chat.ModePlan }

func (a *Agent) step(ctx context.Context, t *turn) (done bool, err error) {
	got, err := a.nextReply(ctx, t)
	if err != nil && ctx.Err() != nil {
		got.Message.Calls = nil
		t.answer = got.Message.Text
		a.say(session.Message{Message: got.Message, Partial: true})
		return false, err
	}
	if err != nil || got.broken() {
		return false, a.correct(t, got, err)
	}
	calls := a.mend(got.Message.Calls)
	for i := range calls {
		got.Message.Calls[i] = calls[i].Call
	}
	a.say(session.Message{Message: got.Message, Count: got.count})
	if len(calls) == 0 {
		t.answer = got.Message.Text
		return a.conclude(ctx, t, got)
	}
	t.corrections, t.answer = 0, ""
	return false, a.runCalls(ctx, t, calls)
}

// admit logs a user message with the files that it mentions, unless it can never fit.
func (a *Agent) admit(ctx context.Context, t *turn, text string) error {
	request := paragraphs(t.request, text)
	size, limit := a.weigh(request), a.setup.budget().Message(a.measureAfresh(nil))
	if size > limit {
		a.emit(Returned{Text: text})
		if limit == 0 {
			return fmt.Errorf("the system prompt and tools are about %d tokens, which leaves no room in the window of %d: raise num_ctx, or shorten the prompt",
				a.measureAfresh(nil), a.setup.budget())
		}
		return fmt.Errorf("this message is about %d tokens, and the window of %d has room for %d: shorten it, save it as a file for the model to read, or raise num_ctx",
			size, a.setup.budget(), limit)
	}
	a.logSetup()
	a.say(session.Message{Message: chat.Message{Role: chat.User, Text: text}, Steering: t.request != ""})
	t.request, t.calls, t.planning = request, guard.Calls{}, a.planning()
	a.attachMentions(ctx, t, text)
	return nil
}

// say logs a message and then shows it.
func (a *Agent) say(message session.Message) {
	message.Planning = message.Role == chat.User && a.planning()
	if message.Text != "" || message.Thinking != "" || len(message.Calls) > 0 {
		a.record(message)
	}
	if message.Count != nil {
		a.meter.ObserveReply(message.Message, message.Count.Output)
	}
	if !message.Aside {
		a.emit(shown(message))
	}
	a.showGauge()
}

// aside tells the model something that the chat does not show.
func (a *Agent) aside(text string) {
	a.say(session.Message{Message: chat.Message{Role: chat.User, Text: text}, Aside: true})
}

// discard shows a reply that the model will not see again.
func (a *Agent) discard(message chat.Message, partial bool) {
	message.Calls = nil
	a.say(session.Message{Message: message, Partial: partial, Unsent: true})
}
