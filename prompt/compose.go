package prompt

import (
	"cmp"
	"slices"
	"time"

	"heddle/internal/chat"
)

const (
	// DefaultWindow is the window of a model that no config knows.
	DefaultWindow = 16384
	// replyShare is the part of the window, one in so many, that a reply may take by default.
	replyShare = 4
	// tinyParameters is the size up to which a model without native calls is guided. "4B" models run to 4.3.
	tinyParameters = 4_500_000_000
)

// Input is all that a Plan depends on.
type Input struct {
	Model chat.Model
	// Provider, if set, is the kind of server, which a local model is told.
	Provider string
	// Config, Models, Options, Think and Dialect are the user's own.
	Config  Config
	Models  []ModelConfig
	Options chat.Options
	Think   chat.Think
	Dialect chat.Dialect

	Tools            []chat.ToolSpec
	Hints            []Hint
	Folder, Platform string
	Now              time.Time
	// Instructions is the text of the project's AGENTS.md.
	Instructions string
	// Context is anything else that the caller wants the model to know.
	Context string
}

// Plan is how to talk to one model.
type Plan struct {
	// System is message 0, and Layers are its parts in order.
	System string
	Layers []Layer
	// Plain is message 0 for a request without tools. It mentions neither them nor the contract.
	Plain string
	// Custom is the text that the user wrote: their systemPrompt, their model config's, and AGENTS.md.
	Custom string
	// Include says which automatic additions are switched on.
	Include Flags
	// Options always has NumCtx and NumPredict set.
	Options chat.Options
	// Think is empty for a model that cannot think.
	Think chat.Think
	// Dialect is never empty.
	Dialect chat.Dialect
	// Applied names the model configs that matched, for display.
	Applied    []string
	UserPrefix UserPrefix
}

// UserMessage returns a user's text as the model gets it.
func (p Plan) UserMessage(text string, toolsOn bool) string { return p.UserPrefix.apply(text, toolsOn) }

// Window returns the num_ctx to send.
func Window(in Input) int { return window(in, NewRegistry(in.Models...).match(in.Model.Name)) }

// Compose builds the system prompt and settles the options, the thinking and the dialect.
func Compose(in Input) Plan {
	configs := NewRegistry(in.Models...).match(in.Model.Name)
	plan := Plan{
		Options: configs.options().With(in.Options),
		Dialect: dialect(in.Model, cmp.Or(in.Dialect, configs.dialect())),
	}
	size := window(in, configs)
	plan.Options.NumCtx = &size
	plan.Options.NumPredict = cmp.Or(plan.Options.NumPredict, new(max(size/replyShare, 1)))
	if in.Model.Thinking {
		plan.Think = cmp.Or(in.Think, configs.think())
	}
	for _, config := range []ModelConfig{configs.own, configs.builtin} {
		if config.Pattern != "" {
			plan.Applied = append(plan.Applied, config.Source())
		}
	}

	text := newStack(in, configs)
	plan.Layers = text.system(plan.Dialect)
	plan.System, plan.Plain, plan.Custom = join(plan.Layers), join(text.plain()), join(text.custom())
	plan.Include, plan.UserPrefix = text.include, text.model.UserPrefix
	return plan
}

// Spec is what Create needs.
type Spec struct {
	Provider string
	Local    bool
	// Tools are described as text, under the strict contract.
	Tools        []chat.ToolSpec
	Instructions []string
	// Base, if set, replaces the base prompt.
	Base   string
	Folder string
}

// Create returns a system prompt for no model in particular.
func Create(spec Spec) string {
	return Compose(Input{
		Model:    chat.Model{Remote: !spec.Local},
		Provider: spec.Provider,
		Config:   Config{Base: spec.Base, Instructions: spec.Instructions},
		Tools:    spec.Tools,
		Folder:   spec.Folder,
	}).System
}

func window(in Input, configs match) int {
	sizes := []*int{in.Options.NumCtx, configs.own.Options.NumCtx, &in.Model.OwnWindow, configs.builtin.Options.NumCtx, new(DefaultWindow)}
	// Ollama takes a num_ctx of 0 for a window of four tokens.
	size := *sizes[slices.IndexFunc(sizes, func(size *int) bool { return size != nil && *size > 0 })]
	if in.Model.TrainedWindow > 0 {
		return min(size, in.Model.TrainedWindow)
	}
	return size
}

// dialect overrules a wish for native calls that the server would refuse.
func dialect(model chat.Model, wanted chat.Dialect) chat.Dialect {
	switch {
	case wanted == chat.Strict || wanted == chat.Guided:
		return wanted
	case model.Tools:
		return chat.Native
	case model.Parameters > 0 && model.Parameters <= tinyParameters:
		return chat.Guided
	default:
		return chat.Strict
	}
}
