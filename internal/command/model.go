package command

import (
	"context"

	"heddle/agent/ollama"
	"heddle/internal/config"
	"heddle/internal/setup"
)

func (s *Services) model(ctx context.Context, name string) (Outcome, error) {
	if name == "" {
		return s.pickModel(ctx)
	}
	sources := s.current().config.Sources
	sources.Picked = name
	cfg, err := config.Load(sources)
	if err != nil {
		return nil, err
	}
	return s.switchTo(ctx, cfg, func() Outcome {
		now := s.current()
		if err := now.config.RememberModel(now.model); err != nil {
			return say("Using %s, but only until you leave: %v", now.model, err)
		}
		return say("Using %s", now.model)
	}), nil
}

func (s *Services) pickModel(ctx context.Context) (Outcome, error) {
	now := s.current()
	choices, err := setup.Choices(ctx, s.Server.Options(now.config))
	if err != nil {
		return nil, err
	}
	if len(choices) == 0 {
		return say("The server has no chat model. /model NAME asks for one by name."), nil
	}
	pick := Pick{Title: "Models"}
	for _, choice := range choices {
		pick.Items = append(pick.Items, Item{
			Label: choice.Name, Detail: choice.Detail(), Choose: choosing(s.model, choice.Name),
			Current: choice.Installed && ollama.SameModel(choice.Name, now.model),
		})
	}
	return pick, nil
}
