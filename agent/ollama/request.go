package ollama

import (
	"encoding/json"
	"fmt"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

// chatRequest is api.ChatRequest with typed options.
type chatRequest struct {
	api.ChatRequest
	Options chat.Options `json:"options"`
}

func encode(request chat.Request) (chatRequest, error) {
	body := chatRequest{Options: request.Options, ChatRequest: api.ChatRequest{
		Model:  request.Model,
		Stream: new(!request.Unstreamed),
		Format: request.Format,
		Think:  encodeThink(request.Think),
		// Left on, these two drop old messages and tokens without a word.
		Truncate: new(false),
		Shift:    new(false),
	}}
	if request.KeepAlive != 0 {
		body.KeepAlive = &api.Duration{Duration: request.KeepAlive}
	}
	for _, spec := range request.Tools {
		tool := api.Tool{Type: "function", Function: api.ToolFunction{Name: spec.Name, Description: spec.Description}}
		if err := json.Unmarshal(spec.Schema(), &tool.Function.Parameters); err != nil {
			return body, &chat.Failure{
				Cause: fmt.Sprintf("Ollama cannot take the schema of the tool %s (%v).", spec.Name, err),
				Fix:   "Switch that tool off in the config.",
			}
		}
		body.Tools = append(body.Tools, tool)
	}
	for _, message := range request.Messages {
		body.Messages = append(body.Messages, encodeMessage(message))
	}
	return body, nil
}

func encodeThink(think chat.Think) *api.ThinkValue {
	switch think {
	case "":
		return nil
	case chat.ThinkOn, chat.ThinkOff:
		return &api.ThinkValue{Value: think == chat.ThinkOn}
	}
	return &api.ThinkValue{Value: string(think)}
}

func encodeMessage(message chat.Message) api.Message {
	out := api.Message{
		Role: string(message.Role), Content: message.Text, Thinking: message.Thinking,
		ToolName: message.ToolName, ToolCallID: message.CallID,
	}
	for _, image := range message.Images {
		out.Images = append(out.Images, image)
	}
	for i, call := range message.Calls {
		function := api.ToolCallFunction{Index: i, Name: call.Name}
		// Ollama takes only an object. Sending none keeps one bad call from failing every later request.
		if json.Unmarshal(call.Args, &function.Arguments) != nil {
			function.Arguments = api.NewToolCallFunctionArguments()
		}
		out.ToolCalls = append(out.ToolCalls, api.ToolCall{ID: call.ID, Function: function})
	}
	return out
}

// decodeCall keeps the arguments in the model's order, and undoes the server's escaping of <, > and &.
func decodeCall(call api.ToolCall) chat.Call {
	var fields []chat.Field
	for name, value := range call.Function.Arguments.All() {
		fields = append(fields, chat.Field{Name: name, Value: chat.JSON(value)})
	}
	return chat.Call{ID: call.ID, Name: call.Function.Name, Args: chat.Object(fields...)}
}
