// Package openai is the adapter for OpenAI-compatible servers: llama.cpp, vLLM, LM Studio and hosted APIs.
package openai

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	api "github.com/sashabaranov/go-openai"

	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// Client talks to one server. Its errors are *chat.Failure values or the context's error.
type Client struct {
	server *endpoint.Server
	// product is learned from the list of models.
	product atomic.Int32
}

// The products that differ from the plain API in ways that matter.
const (
	unknown int32 = iota
	llamaCpp
	vLLM
	lmStudio
)

// New returns a client for the endpoint, without contacting it. A host without a path gets /v1.
// A nil transport means the default one.
func New(at chat.Endpoint, transport http.RoundTripper) (*Client, error) {
	server, err := endpoint.New(endpoint.Kind{Name: "The model server", Port: "8080", Fixes: map[chat.Fault]string{
		chat.Unreachable:  "Start it, or check the host in the config.",
		chat.ModelMissing: "Pick one of its models with /model.",
		chat.Overflow:     "Use /compact or /clear, and set num_ctx to the window that the server was started with.",
	}}, at, transport)
	if err != nil {
		return nil, err
	}
	if server.URL.Path == "" {
		server.URL.Path = "/v1"
	}
	return &Client{server: server}, nil
}

// Remote reports whether the server is on another machine.
func (c *Client) Remote() bool { return c.server.Remote() }

// Unload does nothing: this API cannot free a model, and its servers stop work when a request is cancelled.
func (*Client) Unload(context.Context, string) error { return nil }

// explain turns an error of the API client into a failure in plain words.
func (c *Client) explain(ctx context.Context, err error, model string) error {
	if refusal, ok := errors.AsType[*api.RequestError](err); ok {
		return c.server.Refused(refusal.HTTPStatusCode, string(refusal.Body), model)
	}
	if refusal, ok := errors.AsType[*api.APIError](err); ok {
		return c.server.Refused(refusal.HTTPStatusCode, refusal.Message, model)
	}
	return c.server.Broken(ctx, err)
}
