package command

import (
	"context"
	"net/http"
	"time"

	"heddle/internal/chat"
	"heddle/internal/config"
	"heddle/internal/setup"
)

// describeLimit bounds the quick question to a server. Setup, which follows a failure, is more patient.
const describeLimit = 10 * time.Second

// Server reaches the model server that a config names.
type Server struct {
	// Transport may be nil.
	Transport http.RoundTripper
}

// Options returns what package setup needs of a config.
func (s Server) Options(cfg *config.Config) setup.Options {
	return setup.Options{Endpoint: cfg.Settings.Endpoint, Model: cfg.Settings.Model, DataDir: cfg.Folders.Data, Transport: s.Transport}
}

// Describe asks the server about a model.
func (s Server) Describe(ctx context.Context, cfg *config.Config, model string) (chat.Model, error) {
	client, err := setup.Connect(cfg.Settings.Endpoint, s.Transport)
	if err != nil {
		return chat.Model{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, describeLimit)
	defer cancel()
	return client.Describe(ctx, model)
}

// Steps are the parts of finding a model that depend on whether a user can be asked.
type Steps struct {
	// Review may get the user's trust for the project's settings. Nil leaves them ignored.
	Review func(*config.Config) (*config.Config, error)
	// Provide returns a model that is ready, when the config names none or the server does not describe it.
	Provide func(setup.Options) (chat.Model, error)
}

// Find returns the model to use, and the config that chose it. That is another config when the user gave their
// trust, or when the project chose a remote model without it. Beside an error it returns the config as far as it got.
func (s Server) Find(ctx context.Context, cfg *config.Config, steps Steps) (*config.Config, chat.Model, error) {
	for {
		if steps.Review != nil {
			reviewed, err := steps.Review(cfg)
			if err != nil {
				return cfg, chat.Model{}, err
			}
			cfg = reviewed
		}
		model, err := s.provide(ctx, cfg, steps)
		if err != nil || !model.Remote || !cfg.ModelUntrusted {
			return cfg, model, err
		}
		withheld, err := cfg.WithholdModel()
		if err != nil {
			return cfg, chat.Model{}, err
		}
		if cfg = withheld; cfg.ModelUntrusted {
			// A profile of the project's and its top level each name a model. Neither gets the benefit of the doubt.
			return cfg, chat.Model{}, &chat.Failure{
				Cause: config.ProjectFile + " picks a remote model.", Fix: "Name the model yourself with --model.",
			}
		}
	}
}

func (s Server) provide(ctx context.Context, cfg *config.Config, steps Steps) (chat.Model, error) {
	if name := cfg.Settings.Model; name != "" {
		if model, err := s.Describe(ctx, cfg, name); err == nil && model.Completion {
			return model, nil
		}
	}
	return steps.Provide(s.Options(cfg))
}
