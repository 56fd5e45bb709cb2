package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"heddle/internal/config"
)

func (s *Services) config(ctx context.Context, args string) (Outcome, error) {
	switch action, rest := word(args); {
	case rest == "" && (action == "" || action == "list"):
		return s.current().listSettings(), nil
	case action == "get" && rest != "":
		return s.current().getSetting(rest)
	case action == "set" || action == "unset":
		file := config.UserFile
		if flag, after := word(rest); flag == "--project" {
			file, rest = config.InProject, after
		}
		if key, value := word(rest); key != "" && (value == "") == (action == "unset") {
			return s.setSetting(ctx, file, key, value)
		}
	}
	return nil, errors.New("use /config list, /config get KEY, /config set [--project] KEY VALUE or /config unset [--project] KEY")
}

func describeSettings(settings []config.Setting) string {
	var lines []string
	for _, setting := range settings {
		lines = append(lines, fmt.Sprintf("%s: %s  (%s)", setting.Key, setting.Value, setting.Origin))
	}
	return strings.Join(lines, "\n")
}

// pickedModel is the model as a setting, when no layer names one and Heddle chose it.
func (now state) pickedModel() []config.Setting {
	if now.config.Settings.Model != "" || now.model == "" {
		return nil
	}
	return []config.Setting{{Key: "model", Value: now.model, Origin: "the best installed"}}
}

func (now state) listSettings() Outcome {
	cfg := now.config
	text := describeSettings(append(now.pickedModel(), cfg.List()...))
	text += fmt.Sprintf("\n\nYour file: %s\nThe project's: %s", cfg.Path(config.UserFile), cfg.Path(config.InProject))
	if cfg.Untrusted != nil {
		text += "\nIgnored until trusted: " + strings.Join(cfg.Untrusted.Keys, ", ")
	}
	return Show{Title: "Settings", Text: text}
}

func (now state) getSetting(key string) (Outcome, error) {
	settings, err := now.config.Get(key)
	if err != nil {
		return nil, err
	}
	if key == "model" {
		settings = append(settings, now.pickedModel()...)
	}
	if len(settings) == 0 {
		return say("%s is not set, so its default applies.", key), nil
	}
	return Show{Text: describeSettings(settings)}, nil
}

func (s *Services) setSetting(ctx context.Context, file config.File, key, value string) (Outcome, error) {
	sources := s.current().config.Sources
	if key == "model" || key == "host" || key == "provider" {
		sources.Picked = ""
	}
	cfg, err := config.Load(sources)
	if err == nil {
		cfg, err = cfg.Set(file, key, value)
	}
	if err != nil {
		return nil, err
	}
	if key == "think" {
		s.change(func(now *state) { now.think = "" })
	}
	switched := s.switchTo(ctx, cfg, func() Outcome {
		// The value in force shows when a flag or a profile still wins.
		inForce, _ := s.current().getSetting(key)
		return inForce
	})
	return All{say("Saved in %s", cfg.Path(file)), switched}, nil
}
