package ollama

import (
	"context"
	"strings"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

// rawRequest is api.GenerateRequest with typed options.
type rawRequest struct {
	api.GenerateRequest
	Options chat.Options `json:"options"`
}

// renderedLine is the answer to a request that only renders its prompt.
type renderedLine struct {
	errorLine
	DebugInfo api.DebugInfo `json:"_debug_info"`
}

// route returns the path and body to send. A last assistant message is meant to be continued, but many
// hand-written templates close it and open another. For those, the rendered prompt is cut and sent raw.
func (c *Client) route(ctx context.Context, body chatRequest) (path string, _ any) {
	last := len(body.Messages) - 1
	if last < 0 || body.Messages[last].Role != string(chat.Assistant) || !c.closesEveryMessage(ctx, body.Model) {
		return "/api/chat", body
	}
	probe, rendered := body, ""
	probe.DebugRenderOnly = true
	err := stream(ctx, c, "/api/chat", body.Model, probe, func(next renderedLine) bool {
		rendered = next.DebugInfo.RenderedTemplate
		return true
	})
	begun := body.Messages[last].Content
	at := strings.LastIndex(rendered, begun)
	if err != nil || at < 0 {
		return "/api/chat", body
	}
	return "/api/generate", rawRequest{Options: body.Options, GenerateRequest: api.GenerateRequest{
		Model: body.Model, Prompt: rendered[:at+len(begun)], Raw: true,
		Stream: body.Stream, KeepAlive: body.KeepAlive, Truncate: body.Truncate, Shift: body.Shift,
	}}
}

// closesEveryMessage spots a Go template that never asks which message is the last, for which it would need len.
func (c *Client) closesEveryMessage(ctx context.Context, model string) bool {
	if known, ok := c.closing.Load(model); ok {
		return known == true
	}
	shown, err := c.api.Show(ctx, &api.ShowRequest{Model: model})
	if err != nil {
		return false
	}
	closes := strings.Contains(shown.Template, "range .Messages") && !strings.Contains(shown.Template, "len ")
	c.closing.Store(model, closes)
	return closes
}
