package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/config"
)

// word splits off the first word of a command's arguments.
func word(args string) (first, rest string) {
	end := strings.IndexFunc(args, unicode.IsSpace)
	if end < 0 {
		return args, ""
	}
	return args[:end], strings.TrimSpace(args[end:])
}

func (s *Services) config(ctx context.Context, args string) (Outcome, error) {
	cfg := s.current().config
	switch action, rest := word(args); {
	case rest == "" && (action == "" || action == "list"):
		files := fmt.Sprintf("\n\nYours: %s\nThe project's: %s", cfg.Path(config.UserFile), cfg.Path(config.InProject))
		if cfg.Untrusted != nil {
			files += "\nIgnored until trusted: " + strings.Join(cfg.Untrusted.Keys, ", ")
		}
		return Show{Title: "Settings", Text: describeSettings(cfg.List()) + files}, nil
	case action == "get" && rest != "":
		return getSetting(cfg, rest)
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

func getSetting(cfg *config.Config, key string) (Outcome, error) {
	settings, err := cfg.Get(key)
	if err != nil {
		return nil, err
	}
	if len(settings) == 0 {
		return say("%s is not set, so its default applies.", key), nil
	}
	return Show{Text: describeSettings(settings)}, nil
}

func (s *Services) setSetting(ctx context.Context, file config.File, key, value string) (Outcome, error) {
	now := s.current()
	sources := now.config.Sources
	if key == "model" || key == "host" || key == "provider" {
		sources.Flags.Model = now.launch.Model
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
		inForce, _ := getSetting(s.current().config, key)
		return inForce
	})
	return All{say("Saved in %s", cfg.Path(file)), switched}, nil
}

// noProfile is the argument that goes back to the top-level settings, unless a profile has that name.
const noProfile = "none"

func (s *Services) profile(ctx context.Context, name string) (Outcome, error) {
	now := s.current()
	sources := now.config.Sources
	// The file is read again, so that a profile just added is there.
	sources.Flags.Model, sources.Flags.Profile = now.launch.Model, ""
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

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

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
