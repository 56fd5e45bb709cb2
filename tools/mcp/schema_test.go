package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

var schemaCases = map[string]string{
	`true`: `{}`,
	`{"type":"integer","minimum":1,"default":5,"description":"How\n many"}`: `{"type":"integer","description":"How many (default 5, minimum 1)"}`,
	`{"type":["string","null"]}`:            `{"type":"string"}`,
	`{"type":["string","number"]}`:          `{"anyOf":[{"type":"string"},{"type":"number"}]}`,
	`{"oneOf":[{"const":"a"},{"const":1}]}`: `{"anyOf":[{"enum":["a"]},{"enum":[1]}]}`,
	`{"type":"array"}`:                      `{"type":"array","items":{}}`,
	`{"$ref":"#/$defs/none"}`:               `{}`,
	`{"anyOf":[{"$ref":"#/$defs/a~1b"},{"type":"null"}],"default":null}`: `{"type":"boolean"}`,
	`{"$ref":"#/$defs/node"}`: `{"type":"object","properties":{"next":{"type":"object"}}}`,
	`{"allOf":[{"properties":{"a":{"required":true}}},{"type":"object","properties":{"b":{}}}]}`: `{"type":"object","properties":{"a":{},"b":{}},"required":["a"]}`,
}

func wrapped(property string) string {
	return `{"type":["object"],"properties":{"p":` + property + `},"$defs":{"a/b":{"type":"boolean"},"node":{"type":"object","properties":{"next":{"$ref":"#/$defs/node"}}}}}`
}

func normalised(input string) json.RawMessage {
	return chat.ToolSpec{Params: paramsOf(json.RawMessage(input))}.Schema()
}

func TestSchemasAreNormalised(t *testing.T) {
	for property, want := range schemaCases {
		if got := string(normalised(wrapped(property))); got != `{"type":"object","properties":{"p":`+want+`}}` {
			t.Errorf("%s\n got %s\nwant %s", property, got, want)
		}
	}
	got := string(normalised(`{"properties":{"a":{},"z":{}},"required":["z","gone"],"oneOf":[{"properties":{"b":{}},"required":["b"]},{"properties":{"c":{}}}]}`))
	if want := `{"type":"object","properties":{"z":{},"a":{},"b":{},"c":{}},"required":["z"]}`; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzSchemaSuitsOllama(f *testing.F) {
	for property := range schemaCases {
		f.Add(wrapped(property))
	}
	f.Add(`{"properties":{"a":{"$ref":"#"},"b":{"$ref":"#/properties/a"},"c":{"allOf":[` + strings.Repeat(`{"$ref":"#/properties"},`, 50) + `{}]}}}`)
	f.Fuzz(func(t *testing.T, input string) {
		if err := json.Unmarshal(normalised(input), new(api.ToolFunctionParameters)); err != nil {
			t.Error(err)
		}
	})
}
