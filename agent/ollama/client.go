// Package ollama is the adapter for Ollama's native API: chat, model facts, and adding models.
package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// Client talks to one Ollama server. Its errors are *chat.Failure values or the context's error.
type Client struct {
	server *endpoint.Server
	api    *api.Client
	// closing remembers, by model, the answer of closesEveryMessage.
	closing sync.Map
}

// New returns a client for the endpoint, without contacting it. A nil transport means the default one.
func New(at chat.Endpoint, transport http.RoundTripper) (*Client, error) {
	server, err := endpoint.New(endpoint.Kind{Name: "Ollama", Port: "11434", Fixes: map[chat.Fault]string{
		chat.Unreachable:  "Start it with `ollama serve`, or run `heddle setup`.",
		chat.ModelMissing: "Download it or pick another with /model, or run `heddle setup`.",
		chat.Unauthorized: "A cloud model needs `ollama signin` and cloud features on; a proxy may need apiKeyEnv in the config.",
	}}, at, transport)
	if err != nil {
		return nil, err
	}
	return &Client{server: server, api: api.NewClient(server.URL, server.HTTP)}, nil
}

// Address returns the server's address, with the defaults filled in.
func (c *Client) Address() url.URL { return *c.server.URL }

// Remote reports whether the server is on another machine.
func (c *Client) Remote() bool { return c.server.Remote() }

// Version returns the server's version, such as "0.24.0".
func (c *Client) Version(ctx context.Context) (string, error) {
	version, err := c.api.Version(ctx)
	if err == nil && version == "" {
		return "", c.server.Stranger()
	}
	return version, c.explain(ctx, err, "")
}

// explain turns an error of the API client into a failure in plain words.
func (c *Client) explain(ctx context.Context, err error, model string) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[api.StatusError](err); ok {
		return c.server.Refused(refusal.StatusCode, refusal.ErrorMessage, model)
	}
	if refusal, ok := errors.AsType[api.AuthorizationError](err); ok {
		return c.server.Refused(refusal.StatusCode, "", model)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return c.server.Stranger()
	}
	return c.server.Broken(ctx, err)
}
