package command

import (
	"context"
	"fmt"
	"sync"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/config"
	"heddle/internal/setup"
	"heddle/session"
	"heddle/tools/mcp"
)

// Agent is what commands ask of the agent. All that changes it goes through an Outcome.
type Agent interface {
	Status(ctx context.Context) (agent.Status, error)
	Save(ctx context.Context) (path string, err error)
	Diff(ctx context.Context) (string, error)
}

// Toolbox holds the tools that a config calls for.
type Toolbox interface {
	Use(*config.Config)
	Servers() []mcp.Status
}

// Services are what the commands act on.
type Services struct {
	Agent    Agent
	Sessions *session.Store
	Toolbox  Toolbox
	Server   Server

	mutex sync.Mutex
	state state
}

// state is the config in use and what the user has changed since the launch.
type state struct {
	config *config.Config
	// model is the model in use, once there is one.
	model string
	think chat.Think
	// declined is the untrusted settings that the user said no to, so that they are asked only once.
	declined string
}

func (s *Services) current() state {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.state
}

func (s *Services) change(edit func(*state)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	edit(&s.state)
}

// Start returns what a front end does first: ask about the project's settings, and get a server and a model.
func (s *Services) Start(cfg *config.Config) Outcome {
	s.change(func(now *state) { now.config = cfg })
	return Job{Title: "Getting a model ready", Run: func(ctx context.Context, user chat.Dialogue) (Outcome, error) {
		// A second try must see what the user has mended meanwhile.
		cfg, err := config.Load(s.current().config.Sources)
		if err != nil {
			return nil, err
		}
		return s.activate(ctx, cfg, user)
	}}
}

// switchTo puts a config to use and then calls done. That takes no Job unless the user has to be asked or
// kept waiting, so that a message typed right after the command already meets the new settings.
func (s *Services) switchTo(ctx context.Context, cfg *config.Config, done func() Outcome) Outcome {
	now := s.current()
	name := cfg.Settings.Model
	if name == "" && now.config.Settings.Model == "" && cfg.Settings.Endpoint == now.config.Settings.Endpoint {
		name = now.model
	}
	if name != "" && !now.mustAsk(cfg) {
		model, err := s.Server.Describe(ctx, cfg, name)
		if err == nil && model.Completion && (!model.Remote || !cfg.ModelUntrusted) {
			return All{s.adopt(cfg, name), done()}
		}
	}
	return Job{Title: "Getting the model ready", Run: func(ctx context.Context, user chat.Dialogue) (Outcome, error) {
		outcome, err := s.activate(ctx, cfg, user)
		if err != nil {
			return nil, err
		}
		return All{outcome, done()}, nil
	}}
}

func (s *Services) activate(ctx context.Context, cfg *config.Config, user chat.Dialogue) (Outcome, error) {
	cfg, model, err := s.Server.Find(ctx, cfg, Steps{
		Review:  func(cfg *config.Config) (*config.Config, error) { return s.review(ctx, cfg, user) },
		Provide: func(options setup.Options) (chat.Model, error) { return setup.Ensure(ctx, options, user) },
	})
	if err != nil {
		return nil, err
	}
	return s.adopt(cfg, model.Name), nil
}

func (now state) mustAsk(cfg *config.Config) bool {
	return cfg.Untrusted != nil && cfg.Untrusted.Detail != now.declined
}

// review asks whether to trust the project's settings, and again if they changed while the user was reading.
func (s *Services) review(ctx context.Context, cfg *config.Config, user chat.Dialogue) (_ *config.Config, err error) {
	for err == nil && s.current().mustAsk(cfg) {
		untrusted := cfg.Untrusted
		question := fmt.Sprintf("Trust these settings in %s? They can run programs or send your code elsewhere.", config.ProjectFile)
		switch {
		case user.Confirm(ctx, question, untrusted.Detail):
			cfg, err = cfg.Trust()
		case ctx.Err() != nil:
			err = ctx.Err()
		default:
			s.change(func(now *state) { now.declined = untrusted.Detail })
			user.Say("Going on without those settings. Heddle asks again at its next start.")
		}
	}
	return cfg, err
}

// adopt makes a config the one in use, and returns the Ops that tell the agent.
func (s *Services) adopt(cfg *config.Config, model string) Outcome {
	var ops All
	s.change(func(now *state) {
		// A mode that the user switched to stays, unless the config names another than before.
		if cfg.Mode != now.config.Mode {
			ops = append(ops, Send{agent.SetMode{Mode: cfg.Mode}})
		}
		now.config, now.model = cfg, model
		ops = append(ops, now.reconfigure())
	})
	s.Toolbox.Use(cfg)
	return ops
}

func (now state) reconfigure() Outcome {
	settings := now.config.Settings
	settings.Model = now.model
	if now.think != "" {
		settings.Think = now.think
	}
	return Send{agent.Reconfigure{Settings: settings}}
}
