// Package setup gets a model server running and a model installed, lists the models to choose from, and checks both.
package setup

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"heddle/agent/ollama"
	"heddle/agent/openai"
	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// Options say what to set up.
type Options struct {
	Endpoint chat.Endpoint
	// Model is the model that the user asked for. Empty means the best one.
	Model string
	// DataDir is Heddle's data folder. It holds unfinished downloads, the server's log and a conda-forge install.
	DataDir string
	// Transport carries requests to the model server. Nil means the default one.
	Transport http.RoundTripper
	// Memory is the bytes that a model may take. 0 means to measure this machine.
	Memory int64
}

// Server is a model server of either kind. It meets agent.Provider.
type Server interface {
	Describe(ctx context.Context, model string) (chat.Model, error)
	Chat(ctx context.Context, request chat.Request, stream func(chat.Delta)) (chat.Reply, error)
	Residence(ctx context.Context, model string) (chat.Residence, error)
	Unload(ctx context.Context, model string) error
	List(ctx context.Context) ([]endpoint.Listing, error)
	Remote() bool
}

// Connect returns the adapter for an endpoint, without contacting it.
func Connect(at chat.Endpoint, transport http.RoundTripper) (server Server, err error) {
	switch at.Provider {
	case "", chat.Ollama:
		server, err = ollama.New(at, transport)
	case chat.OpenAI:
		server, err = openai.New(at, transport)
	default:
		err = &chat.Failure{Cause: fmt.Sprintf("There is no provider %q.", at.Provider), Fix: "Use ollama or openai."}
	}
	if err != nil {
		return nil, err
	}
	return server, nil
}

// job is one run of setup.
type job struct {
	Options
	server Server
	// ollama is the same server, or nil when it is of another kind.
	ollama *ollama.Client
	user   chat.Dialogue
	fits   func(bytes int64) bool
}

func begin(options Options, user chat.Dialogue) (*job, error) {
	server, err := Connect(options.Endpoint, options.Transport)
	if err != nil {
		return nil, err
	}
	j := &job{Options: options, server: server, user: user, fits: gaugeMemory(options.Memory)}
	j.ollama, _ = server.(*ollama.Client)
	return j, nil
}

// Ensure returns a model that is ready to use. It starts an installed Ollama,
// and asks the user before it installs or downloads anything. When all is well it costs one or two quick requests.
func Ensure(ctx context.Context, options Options, user chat.Dialogue) (model chat.Model, err error) {
	j, err := begin(options, user)
	if err != nil {
		return chat.Model{}, err
	}
	j.sweepDownloads()
	model, err = j.ready(ctx)
	if errors.Is(err, errNotInstalled) {
		if err = j.install(ctx); err == nil {
			model, err = j.ready(ctx)
		}
	}
	if j.ollama == nil || chat.FaultOf(err) != chat.ModelMissing {
		return model, err
	}
	if j.Model == "" {
		j.Model, err = j.offerFirstModel(ctx)
	} else if user.Confirm(ctx, fmt.Sprintf("Download %s?", j.Model), fmt.Sprintf("Ollama at %s does not have this model.", j.address())) {
		err = j.pull(ctx, j.Model)
	} else {
		err = declined(ctx, err)
	}
	if err != nil {
		return chat.Model{}, err
	}
	return j.resolve(ctx)
}

// Ready is Ensure for when nobody can be asked: it starts an installed Ollama and picks among the installed models,
// but never installs or downloads. It tells say when it has started the server.
func Ready(ctx context.Context, options Options, say func(text string)) (model chat.Model, err error) {
	j, err := begin(options, unattended(say))
	if err != nil {
		return chat.Model{}, err
	}
	return j.ready(ctx)
}

func (j *job) ready(ctx context.Context) (chat.Model, error) {
	model, err := j.resolve(ctx)
	if chat.FaultOf(err) != chat.Unreachable || !j.startable() {
		return model, err
	}
	if err := j.start(ctx); err != nil {
		return chat.Model{}, err
	}
	return j.resolve(ctx)
}

func (j *job) resolve(ctx context.Context) (chat.Model, error) {
	return promptly(ctx, j.choose)
}

func (j *job) address() string {
	address := j.ollama.Address()
	return address.String()
}

// patience bounds the questions that a healthy server answers at once. It never applies to a load, a reply or a download.
const patience = 30 * time.Second

func promptly[T any](ctx context.Context, ask func(context.Context) (T, error)) (T, error) {
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := ask(bounded)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = &chat.Failure{Cause: fmt.Sprintf("The model server gave no answer in %s.", patience), Fix: "Check the host, or restart the server."}
	}
	return answer, err
}

// declined returns the error for a question that got no yes, which is also how a cancelled one ends.
func declined(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// unattended is a dialogue with nobody to answer.
type unattended func(text string)

func (say unattended) Say(text string)                          { say(text) }
func (unattended) Confirm(context.Context, string, string) bool { return false }
func (unattended) Progress(string, int64, int64)                {}
