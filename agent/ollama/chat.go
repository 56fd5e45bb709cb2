package ollama

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// chatLine is the part of api.ChatResponse that a reply needs.
type chatLine struct {
	errorLine
	Message struct {
		Content   string         `json:"content"`
		Thinking  string         `json:"thinking"`
		ToolCalls []api.ToolCall `json:"tool_calls"`
	} `json:"message"`
	// Response holds the text instead when the prompt was sent raw.
	Response        string        `json:"response"`
	Done            bool          `json:"done"`
	DoneReason      string        `json:"done_reason"`
	PromptEvalCount int           `json:"prompt_eval_count"`
	EvalCount       int           `json:"eval_count"`
	EvalDuration    time.Duration `json:"eval_duration"`
}

// Chat sends one request and calls show, which may be nil, with each piece of the reply.
// Beside an error it returns what had arrived. Calls have no ID when the server gave none.
func (c *Client) Chat(ctx context.Context, request chat.Request, show func(chat.Delta)) (chat.Reply, error) {
	reply := chat.Reply{Message: chat.Message{Role: chat.Assistant}}
	body, err := encode(request)
	if err != nil {
		return reply, err
	}
	var text, thinking strings.Builder
	path, routed := c.route(ctx, body)
	err = stream(ctx, c, path, request.Model, routed, func(next chatLine) bool {
		piece := chat.Delta{Text: next.Message.Content + next.Response, Thinking: next.Message.Thinking}
		text.WriteString(piece.Text)
		thinking.WriteString(piece.Thinking)
		if show != nil && piece != (chat.Delta{}) {
			show(piece)
		}
		for _, call := range next.Message.ToolCalls {
			reply.Message.Calls = append(reply.Message.Calls, decodeCall(call))
		}
		reply.Usage = chat.Usage{Prompt: next.PromptEvalCount, Output: next.EvalCount}
		reply.Cut, reply.Writing = next.DoneReason == "length", next.EvalDuration
		return next.Done
	})
	reply.Message.Text, reply.Message.Thinking = text.String(), thinking.String()
	if errors.Is(err, errUnfinished) {
		if endsInRepeats(reply.Message.Thinking + reply.Message.Text) {
			return reply, endpoint.Repeating()
		}
		return reply, c.server.Broken(ctx, err)
	}
	return reply, err
}

// Unload frees the model, which also ends a prefill that a cancelled request left running.
func (c *Client) Unload(ctx context.Context, model string) error {
	request := api.ChatRequest{Model: model, KeepAlive: &api.Duration{}}
	err := stream(ctx, c, "/api/chat", model, request, func(chatLine) bool { return true })
	if errors.Is(err, errUnfinished) {
		return nil
	}
	return err
}

// endsInRepeats reports whether text ends as it does when Ollama's repetition guard fires: about 30 equal tokens,
// of which a parser may still hold a few. To the guard all white space is equal.
func endsInRepeats(text string) bool {
	const repeats, longestToken = 24, 64
	if len(text)-len(strings.TrimRightFunc(text, unicode.IsSpace)) >= repeats {
		return true
	}
	for size := 1; size <= longestToken && size*repeats <= len(text); size++ {
		if strings.HasSuffix(text, strings.Repeat(text[len(text)-size:], repeats)) {
			return true
		}
	}
	return false
}
