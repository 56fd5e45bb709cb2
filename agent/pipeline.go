package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"heddle/agent/guard"
	"heddle/agent/repair"
	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/session"
	"heddle/tools"
)

// origin is who wants a call to run.
type origin int

const (
	byModel origin = iota
	// byMention is a file that a message names. Pasted text can hold one, so it is judged like the model's.
	byMention
	// byConfig is the check command, and byUser a command that the user typed. Neither needs asking.
	byConfig
	byUser
)

// pending is a call on its way through the pipeline.
type pending struct {
	chat.Call
	origin origin
	tool   tools.Tool
	// invalid says why the call cannot run.
	invalid error
	// tokens is the most that its result may take.
	tokens int
}

// mend validates a reply's calls, so that the history holds their proper form.
func (a *Agent) mend(calls []chat.Call) []pending {
	mended := make([]pending, len(calls))
	for i, call := range calls {
		p := pending{Call: call, tokens: a.resultTokens(len(calls))}
		if proper, err := repair.Mend(call, a.setup.specs); err != nil {
			p.invalid = err
		} else {
			p.Call, p.tool = proper, a.tool(proper.Name)
		}
		if p.ID == "" || slices.ContainsFunc(mended, func(other pending) bool { return other.ID == p.ID }) {
			p.ID = newCallID()
		}
		mended[i] = p
	}
	return mended
}

// newCallID has the nine letters and digits that Mistral's templates insist on.
func newCallID() string { return rand.Text()[:9] }

func (a *Agent) tool(name string) tools.Tool {
	offered := a.env.Tools()
	if a.setup != nil {
		offered = a.setup.tools
	}
	return offered[slices.IndexFunc(offered, func(tool tools.Tool) bool { return tool.Spec().Name == name })]
}

func (a *Agent) resultTokens(calls int) int {
	if a.setup == nil {
		return window.Budget(prompt.DefaultWindow).Result(0, calls)
	}
	return a.setup.budget().Result(a.measureAfresh(nil)+a.weigh(a.currentTurn().Text), calls)
}

// runCalls runs a reply's calls in order, and stops a model that goes round in circles.
func (a *Agent) runCalls(ctx context.Context, t *turn, calls []pending) error {
	for _, call := range calls {
		if ctx.Err() != nil {
			break
		}
		entry := a.execute(ctx, t, call)
		repeats := 0
		if t.guide == nil { // a guided job bounds its own tries
			repeats = t.calls.Add(call.Call, entry.Result)
		}
		if repeats >= guard.WarnAt {
			entry.Text = paragraphs(entry.Text, prompt.NudgeLoop)
		}
		a.finishCall(entry)
		t.guide.answer(entry.Result)
		if repeats == guard.WarnAt {
			a.warn(fmt.Sprintf("The model is repeating the same %s call, and has been warned.", call.Name))
		}
		if repeats >= guard.StopAt {
			return stop{Looped, fmt.Sprintf("Stopped a loop: the same %s call gave the same result %d times. "+
				"Give the model a hint, split the task, or try a larger model.", call.Name, repeats)}
		}
	}
	return ctx.Err()
}

// runOwn runs a call that the model did not make. Its result reaches the model as a user message.
func (a *Agent) runOwn(ctx context.Context, t *turn, call pending) chat.Result {
	call.ID, call.tokens = newCallID(), cmp.Or(call.tokens, a.resultTokens(1))
	entry := a.execute(ctx, t, call)
	entry.Call = &call.Call
	a.finishCall(entry)
	return entry.Result
}

func (a *Agent) commandCall(command string, from origin) pending {
	args := chat.Object(chat.Field{Name: "command", Value: chat.JSON(command)})
	return pending{Call: chat.Call{Name: chat.Bash, Args: args}, tool: a.tool(chat.Bash), origin: from}
}

func (a *Agent) finishCall(entry session.ToolResult) {
	a.record(entry)
	a.emit(ended(entry))
	a.showGauge()
}

// execute is the pipeline that every call takes: announce, prepare, permit, run between snapshots, clip.
func (a *Agent) execute(ctx context.Context, t *turn, call pending) session.ToolResult {
	a.emit(CallStarted{Call: call.Call, Invalid: call.invalid != nil})
	entry := session.ToolResult{CallID: call.ID, Name: call.Name}
	if call.invalid != nil {
		entry.Result = failure(call.invalid)
		return entry
	}
	a.emit(Activity{Phase: Running, Detail: call.Name})
	meter := a.meter // a copy, since the tool runs on another goroutine
	in := tools.Input{
		Args: call.Args, Views: viewsOf(a.context()), Budget: window.Bytes(call.tokens),
		Spill: a.log.SpillDir(), Withheld: a.policy().Withheld(),
		// Less than clip allows, which leaves room for the notes that follow a command's output.
		Fits: func(text string) bool { return meter.Weigh(window.Text(text)) <= call.tokens*9/8 },
	}
	action, err := a.prepareCall(ctx, call, in)
	if err != nil {
		entry.Result = failure(err)
		return entry
	}
	t.tried = t.tried || call.Name == chat.EditFile || action.Effect == chat.Write || action.Effect == chat.External
	verdict, refusal := a.permit(ctx, call, action)
	if refusal != "" {
		t.tried = true
		entry.Result = chat.Result{Status: chat.Denied, Text: refusal, Summary: "denied"}
		return entry
	}
	a.emit(Activity{Phase: Running, Detail: call.Name})
	entry.Result, entry.Elapsed = a.run(ctx, t, call, action, verdict)
	// A commit, a folder or an ignored file is work too, though no snapshot shows it.
	t.acted = t.acted || entry.Status == chat.OK && (action.Effect == chat.Exec && !verdict.ReadOnly || action.Effect == chat.External)
	t.tried = t.tried || t.acted
	entry.Result = a.clip(ctx, call, action, in, entry.Result)
	return entry
}

func (a *Agent) prepareCall(ctx context.Context, call pending, in tools.Input) (action tools.Action, err error) {
	a.await(func() {
		err = caught(func() (err error) {
			action, err = call.tool.Prepare(ctx, in)
			return err
		})
	})
	return action, err
}

// clip holds a result to its share of the window. Tools that read budget in bytes, which dense text outruns.
func (a *Agent) clip(ctx context.Context, call pending, action tools.Action, in tools.Input, result chat.Result) chat.Result {
	limit := call.tokens * 5 / 4
	tokens := a.weigh(result.Text)
	if tokens <= limit {
		return result
	}
	if action.Effect == chat.Read { // a shorter page or list is of more use than one with a hole in it
		in.Budget = len(result.Text) * call.tokens / tokens
		if again, err := a.prepareCall(ctx, call, in); err == nil && slices.Equal(again.Paths, action.Paths) {
			a.await(func() { result = again.Run(ctx, tools.Runtime{}) })
		}
	}
	if a.weigh(result.Text) > limit {
		result.Text, result.View = a.fit(result.Text, call.tokens), nil
	}
	return result
}

func failure(err error) chat.Result { return chat.Result{Status: chat.Failed, Text: err.Error()} }
