package prompt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"heddle/internal/chat"
)

// Fallback is what a model under the strict contract answers when it needs no tool.
const Fallback = "FALLBACK"

const contract = `To use a tool, answer with exactly one line, with no Markdown, code fence or commentary:
{"tool":"<name>","args":{...}}
Use one tool at a time; its result comes in the next message.
When no tool is needed or the work is done, answer with the one word ` + Fallback + `.`

// ContractCall writes a call as the contract's one line.
func ContractCall(call chat.Call) string {
	args := call.Args
	if !json.Valid(args) {
		args = chat.Object()
	}
	return string(chat.JSON(struct {
		Tool string          `json:"tool"`
		Args json.RawMessage `json:"args"`
	}{call.Name, args}))
}

// ContractFormat is the JSON Schema that holds a model to the contract: a call of one of the tools,
// or Fallback as a JSON string.
func ContractFormat(tools []chat.ToolSpec) json.RawMessage {
	choices := make([]json.RawMessage, 0, len(tools)+1)
	for _, tool := range tools {
		choices = append(choices, fmt.Appendf(nil,
			`{"type":"object","properties":{"tool":%s,"args":%s},"required":["tool","args"],"additionalProperties":false}`,
			exactly(tool.Name), tool.Schema()))
	}
	return chat.Object(chat.Field{Name: "anyOf", Value: chat.JSON(append(choices, exactly(Fallback)))})
}

func exactly(text string) json.RawMessage {
	return fmt.Appendf(nil, `{"type":"string","enum":[%s]}`, chat.JSON(text))
}

// describeTools shows arguments in the shape of JSON, because weak models copy a name(args) notation.
func describeTools(tools []chat.ToolSpec) string {
	var text strings.Builder
	text.WriteString("Tools and their args (? is optional):")
	for _, tool := range tools {
		params := make([]string, len(tool.Params))
		for i, param := range tool.Params {
			params[i] = describeParam(param)
		}
		fmt.Fprintf(&text, "\n%s {%s}: %s", tool.Name, strings.Join(params, ", "), tool.Description)
	}
	return text.String()
}

func describeParam(param chat.Param) string {
	name := string(chat.JSON(param.Name))
	if !param.Required {
		name += "?"
	}
	if param.Schema != nil {
		return name + ": " + string(param.Schema)
	}
	text := name + ": " + cmp.Or(param.Type, "any")
	if param.Description != "" {
		text += " (" + param.Description + ")"
	}
	return text
}
