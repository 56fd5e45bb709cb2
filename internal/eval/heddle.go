package eval

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/headless"
)

// Heddle returns a Solver that gives each job to a new agent, as `heddle run --mode auto` would.
func Heddle(environment func(Job) agent.Environment, settings agent.Settings) Solver {
	// These belong to the user's own project, not to a task's.
	settings.Check, settings.Allow = "", nil
	return func(ctx context.Context, job Job) (Attempt, error) {
		record := &recorder{events: make(chan agent.Event), exchanges: make(chan exchange), done: make(chan struct{})}
		env := environment(job)
		connect := env.Connect
		env.Mode = chat.ModeAuto
		env.Connect = func(at chat.Endpoint) (agent.Provider, error) {
			provider, err := connect(at)
			return recordedProvider{provider, record}, err
		}
		record.Agent = agent.New(env)
		go record.listen()
		_, err := headless.Run(ctx, record, headless.Options{Settings: settings, Prompt: job.Request, Stdout: io.Discard, Stderr: io.Discard})
		attempt := Attempt{Answer: record.end.Answer, Problem: record.end.Problem, Transcript: record.text.String(), Effort: &record.effort}
		// A server that cannot serve says nothing about the model, and would fail all the other tasks too.
		if slices.Contains([]chat.Fault{chat.Unreachable, chat.ModelMissing, chat.OutOfMemory, chat.Unauthorized}, chat.FaultOf(record.last.err)) {
			return attempt, record.last.err
		}
		return attempt, err
	}
}

// exchange is a request to the model and what came of it.
type exchange struct {
	request chat.Request
	reply   chat.Reply
	err     error
	noted   chan struct{}
}

type recordedProvider struct {
	agent.Provider
	record *recorder
}

func (p recordedProvider) Chat(ctx context.Context, request chat.Request, stream func(chat.Delta)) (chat.Reply, error) {
	reply, err := p.Provider.Chat(ctx, request, stream)
	request.Messages = slices.Clone(request.Messages)
	noted := make(chan struct{})
	select {
	case p.record.exchanges <- exchange{request, reply, err, noted}:
		<-noted
	case <-p.record.done:
	}
	return reply, err
}

// recorder is an agent whose work is counted and written down. Its results may be read once Events has closed.
type recorder struct {
	*agent.Agent
	events    chan agent.Event
	exchanges chan exchange
	done      chan struct{}

	text   strings.Builder
	effort Effort
	last   exchange
	end    agent.TurnEnded
}

func (r *recorder) Events() <-chan agent.Event { return r.events }

func (r *recorder) listen() {
	defer close(r.events)
	defer close(r.done)
	source := r.Agent.Events()
	for {
		select {
		case event, open := <-source:
			if !open {
				return
			}
			r.event(event)
		case next := <-r.exchanges:
			// The agent waits meanwhile, so the events in its buffer all came before this reply.
			for len(source) > 0 {
				r.event(<-source)
			}
			r.exchange(next)
			close(next.noted)
		}
	}
}

func (r *recorder) event(event agent.Event) {
	switch event := event.(type) {
	case agent.CallStarted:
		r.effort.Calls++
		r.effort.Repairs += len(event.Call.Repairs)
		r.section("call "+event.Call.Name, string(event.Call.Args), event.Call.Repairs...)
	case agent.CallEnded:
		r.effort.Repairs += len(event.Result.Repairs)
		r.section("result "+string(event.Result.Status), event.Result.Text, event.Result.Repairs...)
	case agent.Notice:
		r.section("notice", event.Text)
	case agent.TurnEnded:
		r.end = event
	}
	r.events <- event
}

func (r *recorder) exchange(next exchange) {
	r.effort.Steps++
	r.effort.PromptTokens += next.reply.Usage.Prompt
	r.effort.OutputTokens += next.reply.Usage.Output

	messages, same := next.request.Messages, 0
	for same < min(len(messages), len(r.last.request.Messages)) && spelled(messages[same]) == spelled(r.last.request.Messages[same]) {
		same++
	}
	fmt.Fprintf(&r.text, "\n#### request %d: %d tokens, %d tools, %d messages as before\n",
		r.effort.Steps, next.reply.Usage.Prompt, len(next.request.Tools), same)
	for _, message := range messages[same:] {
		r.section(string(message.Role), spelled(message))
	}
	if next.request.Format != nil {
		r.section("format", string(next.request.Format))
	}
	r.section(fmt.Sprintf("reply, %d tokens", next.reply.Usage.Output), spelled(next.reply.Message))
	if next.reply.Cut {
		r.section("cut off", "")
	}
	if next.err != nil {
		r.section("error", next.err.Error())
	}
	r.last = next
}

func (r *recorder) section(title, body string, repairs ...string) {
	if len(repairs) > 0 {
		title += " (mended: " + strings.Join(repairs, ", ") + ")"
	}
	fmt.Fprintf(&r.text, "---- %s\n%s\n", title, body)
}

func spelled(message chat.Message) string {
	text := message.Text
	if message.Thinking != "" {
		text = "(thinking) " + message.Thinking + "\n" + text
	}
	for _, call := range message.Calls {
		text += "\n(call) " + call.Name + " " + string(call.Args)
	}
	return text
}
