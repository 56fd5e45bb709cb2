package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	api "github.com/sashabaranov/go-openai"

	"heddle/internal/chat"
)

// chunk is the library's chunk with what servers add to it: a second name for thinking, and an error.
type chunk struct {
	Choices []struct {
		Delta struct {
			api.ChatCompletionStreamChoiceDelta
			Reasoning string `json:"reasoning"`
		} `json:"delta"`
		Finish api.FinishReason `json:"finish_reason"`
	} `json:"choices"`
	Usage *api.Usage    `json:"usage"`
	Error *api.APIError `json:"error"`
}

// Chat sends one request and calls show, which may be nil, with each piece of the reply.
// Beside an error it returns what had arrived. On the wire every reply streams, so that no proxy times it out.
func (c *Client) Chat(ctx context.Context, request chat.Request, show func(chat.Delta)) (chat.Reply, error) {
	body, more := c.encode(request)
	config := api.DefaultConfig("")
	config.BaseURL, config.HTTPClient = c.server.URL.String(), extender{c.server.HTTP, more}
	// Some servers send comments for as long as a prefill lasts.
	config.EmptyMessagesLimit = 1 << 20

	var reply assembly
	stream, err := api.NewClientWithConfig(config).CreateChatCompletionStream(ctx, body)
	if err == nil {
		defer stream.Close()
		err = reply.read(stream, func(piece chat.Delta) {
			if show != nil && !request.Unstreamed {
				show(piece)
			}
		})
	}
	whole, malformed := reply.whole()
	if err != nil {
		return whole, c.explain(ctx, err, request.Model)
	}
	if malformed != "" && !whole.Cut {
		return whole, c.server.Refused(0, fmt.Sprintf("invalid tool call arguments for %s", malformed), "")
	}
	if show != nil && request.Unstreamed {
		show(chat.Delta{Text: whole.Message.Text, Thinking: whole.Message.Thinking})
	}
	return whole, nil
}

// assembly gathers a reply from its chunks.
type assembly struct {
	text, thinking strings.Builder
	calls          []*partialCall
	usage          chat.Usage
	finish         api.FinishReason
	began          time.Time
}

type partialCall struct {
	index    *int
	id, name string
	args     []byte
}

func (a *assembly) read(stream *api.ChatCompletionStream, show func(chat.Delta)) error {
	for {
		line, err := stream.RecvRaw()
		switch {
		case errors.Is(err, io.EOF) && a.finish != "":
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it ended without a last line")
		case err != nil:
			return err
		}
		var next chunk
		if err := json.Unmarshal(line, &next); err != nil {
			return fmt.Errorf("a line could not be read: %w", err)
		}
		if next.Error != nil {
			return next.Error
		}
		if piece := a.add(next); piece != (chat.Delta{}) {
			show(piece)
		}
	}
}

func (a *assembly) add(next chunk) chat.Delta {
	if next.Usage != nil {
		a.usage = chat.Usage{Prompt: next.Usage.PromptTokens, Output: next.Usage.CompletionTokens}
	}
	if len(next.Choices) == 0 {
		return chat.Delta{}
	}
	delta := next.Choices[0].Delta
	piece := chat.Delta{Text: delta.Content + delta.Refusal, Thinking: cmp.Or(delta.ReasoningContent, delta.Reasoning)}
	if a.began.IsZero() && (piece != chat.Delta{} || len(delta.ToolCalls) > 0) {
		a.began = time.Now()
	}
	a.text.WriteString(piece.Text)
	a.thinking.WriteString(piece.Thinking)
	a.finish = cmp.Or(next.Choices[0].Finish, a.finish)
	for _, fragment := range delta.ToolCalls {
		call := a.callFor(fragment)
		call.id, call.name = cmp.Or(call.id, fragment.ID), cmp.Or(call.name, fragment.Function.Name)
		call.args = append(call.args, fragment.Function.Arguments...)
	}
	return piece
}

// callFor finds the call that a fragment continues. Some servers give every call one index, or none, so a new ID begins a new call.
func (a *assembly) callFor(fragment api.ToolCall) *partialCall {
	for _, call := range slices.Backward(a.calls) {
		sameIndex := fragment.Index == nil || call.index == nil || *fragment.Index == *call.index
		if sameIndex && (fragment.ID == "" || call.id == "" || fragment.ID == call.id) {
			return call
		}
	}
	a.calls = append(a.calls, &partialCall{index: fragment.Index})
	return a.calls[len(a.calls)-1]
}

// whole returns the reply with its complete calls, and the name of a call whose arguments are not JSON.
func (a *assembly) whole() (reply chat.Reply, malformed string) {
	reply = chat.Reply{
		Message: chat.Message{Role: chat.Assistant, Text: a.text.String(), Thinking: a.thinking.String()},
		Usage:   a.usage, Cut: a.finish == api.FinishReasonLength,
	}
	if !a.began.IsZero() {
		reply.Writing = time.Since(a.began)
	}
	for _, call := range a.calls {
		// No arguments at all mean none, unless the reply ended before they came.
		if len(call.args) == 0 && a.finish != "" && !reply.Cut {
			call.args = []byte("{}")
		}
		if json.Valid(call.args) {
			reply.Message.Calls = append(reply.Message.Calls, chat.Call{ID: call.id, Name: call.name, Args: call.args})
		} else {
			malformed = cmp.Or(call.name, "a tool")
		}
	}
	return reply, malformed
}
