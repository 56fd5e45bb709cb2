package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"heddle/agent/ollama"
	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// listed is a row of /v1/models, with the fields that servers add and the client library drops.
type listed struct {
	ID            string `json:"id"`
	Owner         string `json:"owned_by"`
	MaxModelLen   int    `json:"max_model_len"`
	ContextLength int    `json:"context_length"`
	ContextWindow int    `json:"context_window"`
	Meta          struct {
		Parameters int64 `json:"n_params"`
		Bytes      int64 `json:"size"`
	} `json:"meta"`
}

// List returns the server's models. The API tells nothing of capabilities, so tools are assumed.
func (c *Client) List(ctx context.Context) ([]endpoint.Listing, error) {
	var list struct{ Data []listed }
	if err := c.get(ctx, c.server.URL.JoinPath("models"), &list); err != nil {
		return nil, err
	}
	models := make([]endpoint.Listing, len(list.Data))
	for i, row := range list.Data {
		c.product.Store(map[string]int32{"llamacpp": llamaCpp, "vllm": vLLM, "organization_owner": lmStudio}[row.Owner])
		models[i] = c.facts(row)
	}
	return models, nil
}

func (c *Client) facts(row listed) endpoint.Listing {
	// An unknown server may be an Ollama, whose list marks a cloud model by its name alone.
	cloud := c.product.Load() == unknown && ollama.CloudName(row.ID)
	chats := !strings.Contains(strings.ToLower(row.ID), "embed")
	return endpoint.Listing{Cloud: cloud, Model: chat.Model{
		Name: row.ID, Host: c.server.URL.String(), Remote: c.Remote() || cloud,
		Bytes: row.Meta.Bytes, Parameters: row.Meta.Parameters,
		TrainedWindow: cmp.Or(row.MaxModelLen, row.ContextLength, row.ContextWindow), OwnWindow: row.MaxModelLen,
		Completion: chats, Tools: chats,
	}}
}

// Describe returns what the server knows about a model. A window that the server fixed is also the largest one.
func (c *Client) Describe(ctx context.Context, name string) (chat.Model, error) {
	models, err := c.List(ctx)
	if err != nil {
		return chat.Model{}, err
	}
	i := slices.IndexFunc(models, func(m endpoint.Listing) bool { return m.Name == name || m.Name == name+":latest" })
	// A llama-server with one model answers to any name.
	if c.product.Load() == llamaCpp && len(models) == 1 {
		i = 0
	}
	if i < 0 {
		return chat.Model{}, c.server.Missing(name)
	}
	model := models[i].Model
	switch c.product.Load() {
	case llamaCpp:
		c.askLlamaCpp(ctx, &model)
	case lmStudio:
		c.askLMStudio(ctx, &model)
	}
	model.Name, model.TrainedWindow = name, cmp.Or(model.OwnWindow, model.TrainedWindow)
	return model, ctx.Err()
}

// Residence returns the window that the server fixed, if it tells. This API says nothing of memory.
func (c *Client) Residence(ctx context.Context, name string) (chat.Residence, error) {
	model, err := c.Describe(ctx, name)
	return chat.Residence{Loaded: err == nil, Window: model.OwnWindow}, err
}

// askLlamaCpp adds what /props says. A proxy may hide that page, and then the config must give the window.
func (c *Client) askLlamaCpp(ctx context.Context, model *chat.Model) {
	var props struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision bool }
		Template   string `json:"chat_template"`
		Caps       struct {
			Tools *bool `json:"supports_tool_calls"`
		} `json:"chat_template_caps"`
	}
	address := c.server.URL.JoinPath("..", "props")
	address.RawQuery = url.Values{"model": {model.Name}}.Encode()
	if c.get(ctx, address, &props) == nil {
		model.OwnWindow, model.Vision = props.Settings.Window, props.Modalities.Vision
		model.Tools = props.Caps.Tools == nil || *props.Caps.Tools
		model.Thinking = strings.Contains(props.Template, "enable_thinking") || strings.Contains(props.Template, "reasoning_effort")
	}
}

// askLMStudio adds what LM Studio's own list says. Only a loaded model has a window of its own.
func (c *Client) askLMStudio(ctx context.Context, model *chat.Model) {
	var list struct {
		Data []struct {
			ID, Type string
			Trained  int `json:"max_context_length"`
			Loaded   int `json:"loaded_context_length"`
		}
	}
	if c.get(ctx, c.server.URL.JoinPath("..", "api/v0/models"), &list) != nil {
		return
	}
	for _, row := range list.Data {
		if row.ID == model.Name {
			model.TrainedWindow, model.OwnWindow, model.Vision = row.Trained, row.Loaded, row.Type == "vlm"
		}
	}
}

func (c *Client) get(ctx context.Context, address *url.URL, into any) error {
	const maxBody = 32 << 20
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return c.server.Broken(ctx, err)
	}
	response, err := c.server.HTTP.Do(request)
	if err != nil {
		return c.server.Broken(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody))
	switch {
	case err != nil:
		return c.server.Broken(ctx, err)
	case response.StatusCode != http.StatusOK:
		return c.server.Refused(response.StatusCode, string(body), "")
	case json.Unmarshal(body, into) != nil:
		return c.server.Stranger()
	}
	return nil
}
