package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/session"
	"heddle/session/checkpoint"
)

// Status is a snapshot of the conversation. Before a model is set up, Model, Plan, Tools and Tokens are zero.
type Status struct {
	ID, Path string
	Model    chat.Model
	Mode     chat.Mode
	Plan     prompt.Plan
	Tools    []chat.ToolSpec
	// Summary is the summary in force, and Sandbox describes what confines commands.
	Summary, Sandbox string
	Tokens           Tokens
	Turns            []Turn
}

// Tokens is the size of the context. Prompt, Tools, Summary, Chat and Output add up to Used.
type Tokens struct {
	Used, Window, Messages               int
	Prompt, Tools, Summary, Chat, Output int
}

// Turn is a user message that began a turn.
type Turn struct {
	ID   int
	Text string
	Time time.Time
}

// query runs a read on the agent's goroutine.
type query struct {
	isOp
	run func()
}

func inquire[T any](ctx context.Context, a *Agent, read func() T) (T, error) {
	answer := make(chan T, 1)
	a.Send(query{run: func() { answer <- read() }})
	select {
	case value := <-answer:
		return value, nil
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}

// Status describes the conversation, also during a turn.
func (a *Agent) Status(ctx context.Context) (Status, error) {
	status, err := inquire(ctx, a, func() Status {
		status := Status{ID: a.log.ID(), Path: a.log.Path(), Mode: a.mode, Summary: a.summary(), Turns: a.turns()}
		if s := a.setup; s != nil {
			status.Model, status.Plan, status.Tools, status.Tokens = s.model, s.plan, s.specs, a.tokens()
		}
		return status
	})
	status.Sandbox = a.sandbox.Describe()
	return status, err
}

// Save flushes the log to disk and returns its path.
func (a *Agent) Save(ctx context.Context) (path string, err error) {
	type saved struct {
		path string
		err  error
	}
	result, err := inquire(ctx, a, func() saved {
		if len(a.history.Records()) == 0 {
			return saved{err: errors.New("there is nothing to save yet")}
		}
		return saved{a.log.Path(), a.log.Sync()}
	})
	return result.path, errors.Join(err, result.err)
}

// Diff shows all that the conversation has changed.
func (a *Agent) Diff(ctx context.Context) (string, error) {
	changes, err := inquire(ctx, a, func() []checkpoint.Change { return changesIn(a.history.Records()) })
	if err != nil {
		return "", err
	}
	return a.env.Checkpoints.Diff(changes)
}

func (a *Agent) tokens() Tokens {
	items := a.context()
	request := a.setup.dialect.request(nil)
	tokens := Tokens{
		Used: a.measure(items), Window: int(a.setup.budget()), Messages: len(items),
		Prompt: a.weighMessage(request.Messages[0]), Tools: window.EstimateTools(request.Tools),
	}
	for _, item := range items {
		part := &tokens.Chat
		if item.recap {
			part = &tokens.Summary
		} else if item.call != nil {
			part = &tokens.Output
		}
		*part += a.weighMessage(item.Message)
	}
	// The server counts only the whole, so the parts are scaled to it.
	parts := []*int{&tokens.Tools, &tokens.Summary, &tokens.Chat, &tokens.Output}
	estimated := tokens.Prompt + tokens.Tools + tokens.Summary + tokens.Chat + tokens.Output
	tokens.Prompt = tokens.Used
	for _, part := range parts {
		*part = *part * tokens.Used / estimated
		tokens.Prompt -= *part
	}
	return tokens
}

func (a *Agent) turns() []Turn {
	var turns []Turn
	for _, record := range a.history.Records() {
		if turn, ok := turnAt(record); ok {
			turns = append(turns, turn)
		}
	}
	return turns
}

// currentTurn is the last turn, or the zero Turn.
func (a *Agent) currentTurn() Turn {
	for _, record := range slices.Backward(a.history.Records()) {
		if turn, ok := turnAt(record); ok {
			return turn
		}
	}
	return Turn{}
}

func turnAt(record session.Record) (Turn, bool) {
	message, ok := record.Entry.(session.Message)
	return Turn{ID: record.ID, Text: message.Text, Time: record.Time}, ok && message.Role == chat.User && !message.Aside && !message.Steering
}
