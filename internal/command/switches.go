package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"heddle/agent"
	"heddle/internal/chat"
)

// option is one of the words that a command takes.
type option struct{ word, meaning string }

// pickOption offers a command's options when it was given none, and refuses an unknown one. Else it returns nothing.
func pickOption(title string, options []option, given, current string, run handler) (Outcome, error) {
	pick := Pick{Title: title}
	var words []string
	for _, o := range options {
		words = append(words, o.word)
		pick.Items = append(pick.Items, Item{Label: o.word, Detail: o.meaning, Current: o.word == current, Choose: choosing(run, o.word)})
	}
	switch {
	case given == "":
		return pick, nil
	case !slices.Contains(words, given):
		return nil, fmt.Errorf("%q is none of %s", label(given), strings.Join(words, ", "))
	}
	return nil, nil
}

func (s *Services) think(ctx context.Context, level string) (Outcome, error) {
	status, err := s.configured(ctx)
	if err != nil {
		return nil, err
	}
	if !status.Model.Thinking {
		return nil, fmt.Errorf("%s has no thinking to switch; /model shows which models do", status.Model.Name)
	}
	const levels = "for models that have levels"
	options := []option{
		{"on", "think before answering"}, {"off", "answer at once"}, {"low", levels}, {"medium", levels}, {"high", levels},
	}
	if pick, err := pickOption("Thinking", options, level, string(status.Plan.Think), s.think); pick != nil || err != nil {
		return pick, err
	}
	s.change(func(now *state) { now.think = chat.Think(level) })
	return All{s.current().reconfigure(), say("Thinking: %s", level)}, nil
}

func (s *Services) mode(ctx context.Context, mode string) (Outcome, error) {
	status, err := s.Agent.Status(ctx)
	if err != nil {
		return nil, err
	}
	options := []option{
		{string(chat.ModePlan), "reads only"},
		{string(chat.ModeAsk), "edits and commands ask"},
		{string(chat.ModeEdits), "edits run, commands ask"},
		{string(chat.ModeAuto), dotted("edits and commands run", status.Sandbox)},
	}
	if pick, err := pickOption("Mode", options, mode, string(status.Mode), s.mode); pick != nil || err != nil {
		return pick, err
	}
	return Send{agent.SetMode{Mode: chat.Mode(mode)}}, nil
}
