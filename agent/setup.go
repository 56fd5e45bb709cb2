package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/session"
	"heddle/tools"
)

// Defaults for the Settings that may be 0.
const (
	defaultMaxSteps  = 500
	defaultKeepAlive = 30 * time.Minute
)

// setup is what every request starts from. It changes only between turns.
type setup struct {
	provider Provider
	model    chat.Model
	plan     prompt.Plan
	dialect  dialect
	tools    []tools.Tool
	specs    []chat.ToolSpec
	// loadedWindow is the window that the server reports for the loaded model, or 0 before the first reply.
	loadedWindow int
	inspected    bool
	// alternating says that the model's template has refused a user message right after a tool result.
	alternating bool
}

func (s *setup) budget() window.Budget {
	return window.Budget(cmp.Or(s.loadedWindow, *s.plan.Options.NumCtx))
}

// Compose builds the system prompt and options that a model would get. The notice is about the project's AGENTS.md.
func Compose(env Environment, settings Settings, model chat.Model, offered []tools.Tool) (plan prompt.Plan, notice string) {
	in := prompt.Input{
		Model: model, Provider: settings.Endpoint.Provider, Config: settings.Prompt, Models: settings.Models,
		Options: settings.Options, Think: settings.Think, Dialect: settings.Dialect,
		Tools: specsOf(offered), Hints: env.Hints,
		Folder: env.Project, Platform: runtime.GOOS + "/" + runtime.GOARCH, Now: time.Now(),
	}
	limit := window.Bytes(window.Budget(prompt.Window(in)).Instructions())
	instructions, cut, err := tools.Instructions(env.Project, limit)
	switch {
	case err != nil:
		notice = "AGENTS.md is left out: " + err.Error()
	case cut:
		notice = fmt.Sprintf("AGENTS.md is cut to its first %d bytes to fit the window. Shorten it or raise num_ctx.", limit)
	}
	in.Instructions = instructions
	return prompt.Compose(in), notice
}

func specsOf(offered []tools.Tool) []chat.ToolSpec {
	specs := make([]chat.ToolSpec, len(offered))
	for i, tool := range offered {
		specs[i] = tool.Spec()
	}
	return specs
}

func (a *Agent) reconfigure(ctx context.Context, settings Settings) {
	a.settings, a.setup = &settings, nil
	ctx, a.cancel = context.WithCancel(ctx)
	defer func() { a.cancel(); a.cancel = nil }()
	// A waiting message tries again and reports the failure as its own.
	if err := a.connect(ctx); err != nil && ctx.Err() == nil && len(a.queued) == 0 {
		a.warn(err.Error())
	}
	a.showGauge()
}

// connect asks the server about the model, unless it has answered before.
func (a *Agent) connect(ctx context.Context) error {
	if a.setup != nil {
		return nil
	}
	if a.settings == nil {
		return errors.New("no model is set up yet: pick one with /model")
	}
	provider, err := a.env.Connect(a.settings.Endpoint)
	if err != nil {
		return err
	}
	var model chat.Model
	a.await(func() { model, err = provider.Describe(ctx, a.settings.Model) })
	if err != nil {
		return err
	}
	a.adopt(provider, model)
	return nil
}

func (a *Agent) adopt(provider Provider, model chat.Model) {
	a.setup = &setup{provider: provider, model: model}
	a.compose()
	a.recalibrate()
	a.emit(Configured{Model: model, Dialect: a.setup.plan.Dialect})
}

// compose brings the prompt up to date with the date, the project's instructions and the tools on offer.
func (a *Agent) compose() {
	s := a.setup
	s.tools = a.env.Tools()
	s.specs = specsOf(s.tools)
	var notice string
	s.plan, notice = Compose(a.env, *a.settings, s.model, s.tools)
	s.dialect = newDialect(a, s.plan.Dialect)
	a.warnOnce("instructions", notice)
}

// prepare readies the model for a turn, with the user's consent if the conversation would leave this machine.
func (a *Agent) prepare(ctx context.Context) error {
	if err := a.connect(ctx); err != nil {
		return err
	}
	a.compose()
	model := a.setup.model
	if !model.Remote || a.currentTurn().ID == 0 {
		return nil
	}
	if last := a.loggedSetup(); last.Remote && last.Host == model.Host {
		return nil
	}
	decision := a.ask(ctx, Question{
		Title:  "Send this conversation to a remote model?",
		Reason: "It was held elsewhere until now, and holds your messages and the files that were read.",
		Detail: model.Name + " at " + model.Host,
	})
	if decision.Answer == No {
		return fmt.Errorf("this conversation was held elsewhere and was not sent to %s: start a new one, or go back to the earlier model", model.Host)
	}
	return nil
}

// logSetup records the setup when it differs from the one in force.
func (a *Agent) logSetup() {
	s := a.setup
	entry := session.Setup{
		Model: s.model.Name, Host: s.model.Host, Remote: s.model.Remote, Dialect: s.plan.Dialect,
		System: s.plan.System, Tools: s.specs, Options: s.plan.Options, Think: s.plan.Think,
	}
	if !bytes.Equal(chat.JSON(a.loggedSetup()), chat.JSON(entry)) {
		a.record(entry)
	}
}

func (a *Agent) loggedSetup() session.Setup {
	return lastOf(a.history.Records(), func(session.Setup) bool { return true })
}

// briefly awaits a request that is only worth having at once, so that a server's silence cannot hold the agent.
func (a *Agent) briefly(ctx context.Context, request func(context.Context)) {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	a.await(func() { request(ctx) })
}

// inspect asks, once the model has answered, which window it was really given and where it runs.
func (a *Agent) inspect(ctx context.Context) {
	s := a.setup
	if s.inspected {
		return
	}
	var residence chat.Residence
	// Without an answer, num_ctx stands.
	a.briefly(ctx, func(ctx context.Context) { residence, _ = s.provider.Residence(ctx, s.model.Name) })
	if s.inspected = ctx.Err() == nil; !residence.Loaded {
		return
	}
	// A server may round the window up. One far larger is a runner's that ignores num_ctx, which then still holds.
	const rounding = 256
	if residence.Window > 0 && residence.Window < *s.plan.Options.NumCtx+rounding {
		s.loadedWindow = residence.Window
	}
	warning := ""
	if residence.Spilled() {
		warning = fmt.Sprintf("Only %d%% of %s fits on the GPU; the rest has spilled to the CPU, which is slow. A smaller num_ctx or model would help.",
			100*residence.GPUBytes/residence.Bytes, s.model.Name)
	}
	a.warnOnce("spill", warning)
}

// newRequest fills in what every request shares. A different num_ctx would reload the model.
func (a *Agent) newRequest(messages []chat.Message) chat.Request {
	keepAlive := a.settings.KeepAlive
	if a.env.Interactive {
		keepAlive = cmp.Or(keepAlive, defaultKeepAlive)
	}
	return chat.Request{
		Model: a.setup.model.Name, Messages: messages,
		Options: a.setup.plan.Options, Think: a.setup.plan.Think, KeepAlive: keepAlive,
	}
}
