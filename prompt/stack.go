package prompt

import (
	"slices"

	"heddle/internal/chat"
)

// stack puts the layers of a prompt in order.
type stack struct {
	in      Input
	model   ModelConfig
	user    parts
	include Flags
	// bare says that the user wants their override alone, without a word of Heddle's.
	bare bool
}

func newStack(in Input, configs match) stack {
	s := stack{
		in:      in,
		model:   configs.speaker(),
		user:    in.Config.parts(fromConfig),
		include: configs.own.Prompt.Merge(in.Config).Include.Flags(),
	}
	s.bare = (in.Config.Override != "" || configs.own.Prompt.Override != "") && s.include == Flags{}
	if s.bare {
		s.model = configs.own
	}
	return s
}

func (s stack) system(dialect chat.Dialect) []Layer {
	var tools []Layer
	if dialect != chat.Native && len(s.in.Tools) > 0 {
		tools = slices.Concat(
			when(s.include.ToolDescriptions, layer("tools", automatic, describeTools(s.in.Tools))),
			when(!s.bare, layer("contract", automatic, contract)),
		)
	}
	return s.layers(Base, s.model, tools)
}

// plain leaves out the built-in texts for the model, and any examples, which are all about calling tools.
func (s stack) plain() []Layer {
	model := s.usersModel()
	model.Examples = nil
	return s.layers(plainBase, model, nil)
}

func (s stack) custom() []Layer {
	model := s.usersModel().Prompt.parts("")
	return slices.Concat(s.user.before, s.user.core, model.all(), s.project(), s.user.after)
}

func (s stack) usersModel() ModelConfig {
	if s.model.Builtin {
		return ModelConfig{}
	}
	return s.model
}

func (s stack) layers(base string, config ModelConfig, tools []Layer) []Layer {
	model := config.parts()
	replaced := len(s.user.core)+len(model.core) > 0
	overridden := s.in.Config.Override != "" || config.Prompt.Override != ""
	return slices.Concat(
		s.user.before, model.before,
		when(!replaced, layer("base", fromHeddle, base)), s.user.core, model.core,
		when(!overridden && !s.in.Model.Remote, layer("provider", fromHeddle, providerNote(s.in.Provider))),
		model.after, s.model.explanation(),
		when(s.include.Commands, layer("commands", automatic, commandHints(s.in.Hints))),
		when(s.include.WorkingDirectory, layer("folder", automatic, whereAndWhen(s.in.Folder, s.in.Platform, s.in.Now))),
		layer("context", automatic, s.in.Context),
		s.project(), tools, s.user.after,
	)
}

func (s stack) project() []Layer {
	return when(s.include.ProjectInstructions, layer("project", fromProject, projectInstructions(s.in.Instructions)))
}

func when(wanted bool, layers []Layer) []Layer {
	if !wanted {
		return nil
	}
	return layers
}
