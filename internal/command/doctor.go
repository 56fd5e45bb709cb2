package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/config"
	"heddle/internal/setup"
	"heddle/prompt"
	"heddle/tools/sandbox"
)

func (s *Services) doctor(context.Context, string) (Outcome, error) {
	return Job{Title: "Checking the setup", Run: func(ctx context.Context, _ chat.Dialogue) (Outcome, error) {
		now := s.current()
		sources := now.config.Sources
		if now.model != "" {
			sources.Picked = now.model
		}
		var findings []string
		s.Server.Doctor(ctx, sources, func(finding string) { findings = append(findings, finding) })
		return Show{Title: "Doctor", Text: strings.Join(findings, "\n")}, ctx.Err()
	}}, nil
}

// Doctor checks the config, the data folder, the sandbox, the server and the model, and reports each finding
// with its fix. It starts nothing, and returns whether no check failed.
func (s Server) Doctor(ctx context.Context, sources config.Sources, report func(finding string)) (healthy bool) {
	healthy = true
	note := func(check setup.Check) {
		healthy = healthy && check.Health != setup.Failing
		report(describeCheck(check))
	}
	cfg, err := config.Load(sources)
	if err == nil && cfg.ModelUntrusted {
		cfg, err = s.withoutRemotePick(ctx, cfg)
	}
	if err != nil {
		note(setup.Check{Name: "config", Health: setup.Failing, Detail: err.Error(), Fix: "Mend that; the other checks depend on it."})
		return healthy
	}
	note(checkConfig(cfg))
	note(checkData(cfg.Folders.Data))
	note(checkSandbox(cfg))
	setup.Doctor(ctx, s.Options(cfg), func(model chat.Model) prompt.Plan {
		plan, _ := agent.Compose(agent.Environment{Project: sources.Project}, cfg.Settings, model, nil)
		return plan
	}, note)
	return healthy
}

// withoutRemotePick keeps the test call from a remote model that the project chose without the user's trust.
func (s Server) withoutRemotePick(ctx context.Context, cfg *config.Config) (*config.Config, error) {
	// A model that the server does not describe is left to the checks, which say why.
	cfg, _, err := s.Find(ctx, cfg, Steps{Provide: func(setup.Options) (chat.Model, error) { return chat.Model{}, nil }})
	return cfg, err
}

func describeCheck(check setup.Check) string {
	const indent = "\n                 "
	text := check.Detail
	if check.Fix != "" {
		text += "\nFix: " + check.Fix
	}
	return fmt.Sprintf("%-5s %-9s  %s", check.Health, check.Name, strings.ReplaceAll(text, "\n", indent))
}

func checkConfig(cfg *config.Config) setup.Check {
	check := setup.Check{Name: "config", Health: setup.Healthy, Detail: "No file, so the defaults apply."}
	var files []string
	for _, file := range []config.File{config.UserFile, config.InProject} {
		if _, err := os.Stat(cfg.Path(file)); err == nil {
			files = append(files, cfg.Path(file))
		}
	}
	if len(files) > 0 {
		check.Detail = strings.Join(files, ", ")
	}
	if cfg.Untrusted != nil {
		check.Health, check.Detail = setup.Warning, cfg.Untrusted.Notice()
	}
	return check
}

func checkData(folder string) setup.Check {
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(folder, "probe"); err == nil {
			_, err = probe.WriteString("probe")
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return setup.Check{
			Name: "data", Health: setup.Failing, Detail: "Conversations and undo cannot be saved: " + err.Error(),
			Fix: "Make " + folder + " writable, or point XDG_DATA_HOME elsewhere.",
		}
	}
	return setup.Check{Name: "data", Health: setup.Healthy, Detail: folder}
}

func checkSandbox(cfg *config.Config) setup.Check {
	box := sandbox.New(sandbox.Settings{Project: cfg.Sources.Project, Private: cfg.Folders.Private()})
	defer box.Close()
	check := setup.Check{Name: "sandbox", Health: setup.Healthy, Detail: box.Describe()}
	if box.Name() == sandbox.None {
		check.Health, check.Fix = setup.Warning, "On Linux, install bubblewrap. In a throwaway container, pass --unconfined."
	}
	return check
}
