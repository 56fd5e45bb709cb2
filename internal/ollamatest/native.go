package ollamatest

import (
	"encoding/json"
	"slices"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

// native is /api/chat. It decodes into Ollama's own types, so it drops and refuses what the real server does.
type native struct{}

func (native) decode(body []byte) (Request, error) {
	var in struct {
		api.ChatRequest
		Options chat.Options `json:"options"`
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return Request{}, err
	}
	request := Request{
		Request:  chat.Request{Model: in.Model, Options: in.Options, Format: in.Format, Tools: specs(in.Tools), Unstreamed: !orTrue(in.Stream)},
		Truncate: orTrue(in.Truncate), Shift: orTrue(in.Shift),
	}
	if in.KeepAlive != nil {
		request.KeepAlive = in.KeepAlive.Duration
		request.unload = request.KeepAlive == 0 && len(in.Messages) == 0
	}
	if in.Think != nil {
		request.Think = map[any]chat.Think{true: chat.ThinkOn, false: chat.ThinkOff}[in.Think.Value]
		if level, ok := in.Think.Value.(string); ok {
			request.Think = chat.Think(level)
		}
	}
	for _, m := range in.Messages {
		message := chat.Message{Role: chat.Role(m.Role), Text: m.Content, Thinking: m.Thinking, CallID: m.ToolCallID, ToolName: m.ToolName}
		for _, image := range m.Images {
			message.Images = append(message.Images, image)
		}
		for _, call := range m.ToolCalls {
			var args []chat.Field
			for key, value := range call.Function.Arguments.All() {
				args = append(args, chat.Field{Name: key, Value: chat.JSON(value)})
			}
			message.Calls = append(message.Calls, chat.Call{ID: call.ID, Name: call.Function.Name, Args: chat.Object(args...)})
		}
		request.Messages = append(request.Messages, message)
	}
	return request, nil
}

func orTrue(flag *bool) bool { return flag == nil || *flag }

func specs(tools api.Tools) []chat.ToolSpec {
	var out []chat.ToolSpec
	for _, tool := range tools {
		spec := chat.ToolSpec{Name: tool.Function.Name, Description: tool.Function.Description}
		for name, property := range tool.Function.Parameters.Properties.All() {
			param := chat.Param{
				Name: name, Type: property.Type.String(), Description: property.Description,
				Required: slices.Contains(tool.Function.Parameters.Required, name),
			}
			if len(property.Type) != 1 || property.Items != nil || property.Enum != nil || property.Properties != nil {
				param.Schema = chat.JSON(property)
			}
			spec.Params = append(spec.Params, param)
		}
		out = append(out, spec)
	}
	return out
}

func (native) contentType(request Request) string {
	if request.Unstreamed {
		return "application/json"
	}
	return "application/x-ndjson"
}

func (native) frame(request Request, message chat.Message) object {
	out := object{"role": "assistant", "content": message.Text}
	if message.Thinking != "" {
		out["thinking"] = message.Thinking
	}
	var calls []object
	for i, call := range message.Calls {
		calls = append(calls, object{"id": call.ID, "function": object{"index": i, "name": call.Name, "arguments": call.Args}})
	}
	if calls != nil {
		out["tool_calls"] = calls
	}
	return object{"model": request.Model, "created_at": request.Time, "message": out, "done": false}
}

func (n native) piece(request Request, message chat.Message) string {
	return line(n.frame(request, message))
}

func (n native) end(request Request, reply chat.Reply, _ bool) string {
	last := n.frame(request, reply.Message)
	last["done"], last["done_reason"] = true, "stop"
	if reason, bare := map[Kind]string{Load: "load", Unload: "unload"}[request.Kind]; bare {
		last["done_reason"] = reason
		return line(last)
	}
	if reply.Cut {
		last["done_reason"] = "length"
	}
	last["prompt_eval_count"], last["eval_count"], last["eval_duration"] = reply.Usage.Prompt, reply.Usage.Output, reply.Writing
	return line(last)
}

func (native) failure(message string, _ bool) string { return line(object{"error": message}) }

// line escapes <, > and &, as Ollama does. A script whose arguments are not JSON yields an error line.
func line(value object) string {
	out, err := json.Marshal(value)
	if err != nil {
		return line(object{"error": err.Error()})
	}
	return string(out) + "\n"
}
