package ollamatest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

// compatible is /v1/chat/completions.
type compatible struct{}

type compatibleMessage struct {
	Role      chat.Role
	Content   json.RawMessage
	Reasoning string `json:"reasoning_content"`
	CallID    string `json:"tool_call_id"`
	Calls     []struct {
		ID       string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

func (compatible) decode(body []byte) (Request, error) {
	var in struct {
		chat.Options
		Model               string
		Messages            []compatibleMessage
		Tools               api.Tools
		Stream              bool
		Stop                json.RawMessage `json:"stop"`
		MaxTokens           *int            `json:"max_tokens"`
		MaxCompletionTokens *int            `json:"max_completion_tokens"`
		ResponseFormat      struct {
			JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return Request{}, err
	}
	// This API has no way to set the window, and stop may be one string, which is not recorded.
	in.NumCtx, in.NumPredict = nil, cmp.Or(in.MaxTokens, in.MaxCompletionTokens)
	_ = json.Unmarshal(in.Stop, &in.Options.Stop)
	request := Request{Truncate: true, Shift: true, compatible: true, Request: chat.Request{
		Model: in.Model, Options: in.Options, Tools: specs(in.Tools), Format: in.ResponseFormat.JSONSchema.Schema, Unstreamed: !in.Stream,
	}}
	for _, message := range in.Messages {
		request.Messages = append(request.Messages, message.decode())
	}
	return request, nil
}

func (m compatibleMessage) decode() chat.Message {
	message := chat.Message{Role: m.Role, Thinking: m.Reasoning, CallID: m.CallID}
	var parts []struct {
		Text  string
		Image struct{ URL string } `json:"image_url"`
	}
	if json.Unmarshal(m.Content, &message.Text) != nil {
		_ = json.Unmarshal(m.Content, &parts)
	}
	for _, part := range parts {
		message.Text += part.Text
		if _, encoded, ok := strings.Cut(part.Image.URL, ";base64,"); ok {
			image, _ := base64.StdEncoding.DecodeString(encoded)
			message.Images = append(message.Images, image)
		}
	}
	for _, call := range m.Calls {
		message.Calls = append(message.Calls, chat.Call{ID: call.ID, Name: call.Function.Name, Args: json.RawMessage(call.Function.Arguments)})
	}
	return message
}

func (compatible) contentType(request Request) string {
	if request.Unstreamed {
		return "application/json"
	}
	return "text/event-stream"
}

func (compatible) frame(request Request, message chat.Message, finish any) object {
	out := object{"role": "assistant", "content": message.Text}
	if message.Thinking != "" {
		out["reasoning"] = message.Thinking
	}
	var calls []object
	for i, call := range message.Calls {
		calls = append(calls, object{"id": call.ID, "index": i, "type": "function", "function": object{"name": call.Name, "arguments": string(call.Args)}})
	}
	if calls != nil {
		out["tool_calls"] = calls
	}
	kind, key := "chat.completion.chunk", "delta"
	if request.Unstreamed {
		kind, key = "chat.completion", "message"
	}
	return object{
		"id": "chatcmpl-1", "object": kind, "created": request.Time.Unix(), "model": request.Model,
		"choices": []object{{"index": 0, key: out, "finish_reason": finish}},
	}
}

func (c compatible) piece(request Request, message chat.Message) string {
	if request.Unstreamed {
		return line(c.frame(request, message, nil))
	}
	return event(c.frame(request, message, nil))
}

func (c compatible) end(request Request, reply chat.Reply, called bool) string {
	finish := "stop"
	if reply.Cut {
		finish = "length"
	} else if called {
		finish = "tool_calls"
	}
	last := c.frame(request, reply.Message, finish)
	usage := object{"prompt_tokens": reply.Usage.Prompt, "completion_tokens": reply.Usage.Output, "total_tokens": reply.Usage.Prompt + reply.Usage.Output}
	if request.Unstreamed {
		last["usage"] = usage
		return line(last)
	}
	finished := event(last)
	last["choices"], last["usage"] = []object{}, usage
	return finished + event(last) + "data: [DONE]\n\n"
}

func (compatible) failure(message string, inStream bool) string {
	body := object{"error": object{"message": message, "type": "api_error"}}
	if inStream {
		return event(body)
	}
	return line(body)
}

func event(value object) string { return "data: " + line(value) + "\n" }
