package command

import (
	"context"
	"slices"

	"heddle/internal/config"
)

// noProfile is the argument that goes back to the top-level settings, unless a profile has that name.
const noProfile = "none"

func (s *Services) profile(ctx context.Context, name string) (Outcome, error) {
	now := s.current()
	sources := now.config.Sources
	// The file is read again, so that a profile just added is there.
	sources.Picked, sources.Flags.Profile = "", ""
	cfg, err := config.Load(sources)
	if err != nil {
		return nil, err
	}
	if name == "" {
		return s.pickProfile(cfg, now.config.Sources.Flags.Profile), nil
	}
	if name != noProfile || slices.Contains(cfg.Profiles(), name) {
		if cfg, err = cfg.WithProfile(name); err != nil {
			return nil, err
		}
	}
	return s.switchTo(ctx, cfg, func() Outcome { return say("Profile: %s, with %s", name, s.current().model) }), nil
}

func (s *Services) pickProfile(cfg *config.Config, current string) Outcome {
	names := cfg.Profiles()
	if len(names) == 0 {
		return say("There are no profiles yet. Add them under profiles: in %s", cfg.Path(config.UserFile))
	}
	pick := Pick{Title: "Profiles"}
	for _, name := range names {
		item := Item{Label: name, Current: name == current, Choose: choosing(s.profile, name)}
		if profile, err := cfg.WithProfile(name); err == nil {
			item.Detail = dotted(profile.Settings.Model, profile.Settings.Prompt.Summary(0))
		}
		pick.Items = append(pick.Items, item)
	}
	if !slices.Contains(names, noProfile) {
		pick.Items = append(pick.Items, Item{
			Label: noProfile, Detail: "the top-level settings", Current: current == "", Choose: choosing(s.profile, noProfile),
		})
	}
	return pick
}
