package agent

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"path/filepath"
	"slices"

	"heddle/agent/guided"
	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/internal/tree"
	"heddle/tools"
	"heddle/tools/syntax"
)

// Bounds on what a guided job looks through.
const (
	maxGuidedFiles = 50_000
	maxGuidedFile  = 16 << 20
)

// steered is the guided dialect. Package guided reads as a plain procedure; run as a coroutine, each tool call
// that it makes becomes one reply of the ordinary loop.
type steered struct{ *Agent }

// request leaves out the calls and their results: each job gathers its own evidence afresh.
func (d steered) request(items []item) chat.Request {
	items = slices.DeleteFunc(slices.Clone(items), func(item item) bool { return item.Role == chat.Tool })
	return d.wire(d.setup.plan.Plain, items, false, asProse)
}

func (d steered) reply(ctx context.Context, t *turn) (reply, error) {
	if t.guide == nil {
		t.guide = d.startGuide(ctx, t)
	}
	g := t.guide
	if call, more := g.next(); more {
		return reply{Reply: chat.Reply{Message: chat.Message{Role: chat.Assistant, Calls: []chat.Call{call}}}}, nil
	}
	got := reply{Reply: chat.Reply{Message: chat.Message{Role: chat.Assistant}}}
	err := g.err
	if err == nil && g.closing.Question != "" {
		got, err = d.answerFrom(ctx, g.closing)
	}
	if err != nil {
		return got, err
	}
	if g.closing.Sources != nil {
		got.Message.Text = paragraphs(got.Message.Text, g.closing.Sources(got.Message.Text))
	}
	got.Message.Text = paragraphs(got.Message.Text, g.closing.Report)
	if got.Cut { // asking again would do the whole job again
		t.shortfall, got.Cut = d.limited(got), false
	}
	if g.closing.Failed {
		t.shortfall = stop{Failed, "The request was not carried out in full."}
	}
	t.guide = nil
	return got, nil
}

// answerFrom streams the answer to a job's question, and asks again while it strays from the evidence.
func (d steered) answerFrom(ctx context.Context, closing guided.Closing) (reply, error) {
	// An answer from evidence is a sentence or two. One that runs on has lost its way, and is asked for again.
	const attempts, longestAnswer = 4, 250
	var first chat.Reply
	for attempt := range attempts {
		question, opening := closing.Question, ""
		if attempt > 0 && closing.Narrower != "" {
			question, opening = closing.Narrower, closing.Opening
		}
		request := d.withPast(question)
		if opening != "" {
			request.Messages = append(request.Messages, chat.Message{Role: chat.Assistant, Text: opening})
			d.emit(Streamed{Delta: chat.Delta{Text: opening}})
		}
		if closing.Grounded != nil {
			request.Options = request.Options.With(sampled(attempt > 1 || attempt == 1 && closing.Narrower == "", attempt))
			request.Options.NumPredict = new(longestAnswer)
		}
		got, err := d.sendApart(ctx, request, visible)
		got.Message.Role, got.Message.Text = chat.Assistant, opening+got.Message.Text
		if err != nil || closing.Grounded == nil || !got.Cut && closing.Grounded(got.Message.Text, textOf(request.Messages)) {
			return reply{Reply: got}, err
		}
		if d.emit(Replied{}); attempt == 0 {
			first = got
		}
	}
	d.warn("This answer may be made up: not all of it is in the files or output that the model was shown.")
	return reply{Reply: first}, nil
}

func textOf(messages []chat.Message) (text string) {
	for _, message := range messages {
		text = paragraphs(text, message.Text)
	}
	return text
}

// sendApart sends a request that extends no other. Its count still teaches the meter this model's tokens.
func (a *Agent) sendApart(ctx context.Context, request chat.Request, show visibility) (chat.Reply, error) {
	got, err := a.send(ctx, request, show)
	if err == nil {
		a.meter.Rebase()
		a.meter.Observe(window.Measure(request.Messages, nil), got.Usage.Prompt)
		a.meter.Rebase()
	}
	return got, err
}

// withPast puts a question after as much of the conversation as then fits.
func (d steered) withPast(question string) chat.Request {
	items := append(slices.Clip(itemsBefore(d.context(), d.currentTurn().ID)), item{Message: chat.Message{Role: chat.User, Text: question}, typed: true})
	warning := ""
	for len(items) > 1 && (d.measureAfresh(items) > d.setup.budget().Full() || items[0].Role != chat.User) {
		items, warning = items[1:], "The files for this answer leave no room for the oldest turns; a larger num_ctx would keep them."
	}
	d.warnOnce("evidence", warning)
	return d.request(items)
}

// sampled asks for the likeliest text or for one sample of it. Copying is repetition, so a penalty on that
// does harm; min_p keeps a sample from the stray tokens that break code.
func sampled(varied bool, seed int) chat.Options {
	temperature := 0.0
	if varied {
		temperature = 0.9
	}
	return chat.Options{Temperature: &temperature, MinP: new(0.1), RepeatPenalty: new(1.0), Seed: &seed}
}

// guide is a guided job in progress, and its view of the agent. A nil guide ignores what it is told.
type guide struct {
	a        *Agent
	ctx      context.Context //nolint:containedctx // the job lives exactly as long as its turn
	withheld func(path string) bool
	next     func() (chat.Call, bool)
	stop     func()
	yield    func(chat.Call) bool
	asked    map[string]bool
	// allowed holds the paths, as JSON, that were read with permission, withheld ones too.
	allowed map[string]bool
	result  chat.Result
	closing guided.Closing
	err     error
}

func (d steered) startGuide(ctx context.Context, t *turn) *guide {
	job := guided.Job{
		Request: t.request, Recent: d.changedFiles(), Failure: t.checkFailure, Custom: d.setup.plan.Custom,
		ReadOnly: d.mode == chat.ModePlan, Unattended: d.mode == chat.ModeAuto,
		Room: d.setup.budget().Evidence(d.weigh(d.setup.plan.Custom + t.request)),
	}
	g := &guide{a: d.Agent, ctx: ctx, asked: map[string]bool{}, allowed: map[string]bool{}, withheld: d.policy().Withheld()}
	g.next, g.stop = iter.Pull(func(yield func(chat.Call) bool) {
		g.yield = yield
		g.closing, g.err = guided.Solve(job, g)
	})
	return g
}

func (g *guide) answer(result chat.Result) {
	if g != nil {
		g.result = result
	}
}

func (g *guide) close() {
	if g != nil {
		g.stop()
	}
}

func (g *guide) Call(name string, args ...chat.Field) (chat.Result, error) {
	if !g.yield(chat.Call{Name: name, Args: chat.Object(args...)}) {
		return chat.Result{}, context.Canceled
	}
	if name == chat.ReadFile && g.result.Status == chat.OK {
		g.allowed[string(args[0].Value)] = true
	}
	return g.result, nil
}

func (g *guide) Ask(question guided.Question) (text string, cut bool, err error) {
	request := g.a.newRequest(question.Messages)
	// The same question at temperature 0 would only get the same answer.
	key := string(chat.JSON(question.Messages))
	request.Options, request.Think = request.Options.With(sampled(g.asked[key], question.Attempt)), chat.ThinkOff
	request.Options.NumPredict, g.asked[key] = &question.Tokens, true
	if question.Stop != nil {
		request.Options.Stop = question.Stop
	}
	if question.Choices != nil {
		request.Format = chat.Object(chat.Field{Name: "enum", Value: chat.JSON(question.Choices)})
	}
	got, err := g.a.sendApart(g.ctx, request, hidden)
	if errors.Is(err, errRunaway) || chat.FaultOf(err) == chat.Repetition {
		return "", true, nil
	}
	if chat.FaultOf(err) == chat.Overflow { // a step holds none of the conversation, so a summary would free nothing
		err = stop{Limited, fmt.Sprintf("A step does not fit the window of %d tokens. Raise num_ctx, or ask for less at a time.", g.a.setup.budget())}
	}
	return got.Message.Text, got.Cut, err
}

func (g *guide) Files() (paths []string) {
	// A folder that cannot be listed has no likely files, and the job says so.
	g.a.await(func() { paths, _, _ = tree.Files(g.ctx, g.a.env.Project, maxGuidedFiles) })
	return paths
}

func (g *guide) Read(path string) (string, bool) {
	g.a.serveWaiting() // reading a large project takes long enough for an interrupt to matter
	if g.ctx.Err() != nil {
		return "", false
	}
	if g.withheld(filepath.Join(g.a.env.Project, path)) {
		if !g.allowed[string(chat.JSON(path))] {
			return "", false
		}
		text, err := tools.ReadPermitted(g.a.env.Project, path)
		return text, err == nil
	}
	text, err := tools.ReadText(g.a.env.Project, path, maxGuidedFile)
	return text, err == nil
}

func (g *guide) Syntax(path, text string) (problem string) {
	g.a.await(func() { problem = syntax.Check(g.ctx, path, []byte(text)) })
	return problem
}

func (g *guide) Tokens(text string) int { return g.a.meter.Weigh(window.Text(text)) }

func (g *guide) Installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
