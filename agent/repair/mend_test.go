package repair

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"heddle/internal/chat"
)

var withServer = append(slices.Clone(offered), chat.ToolSpec{Name: "tracker_add_issue", Params: []chat.Param{
	required("subject"),
	{Name: "labels", Type: "array", Schema: json.RawMessage(`{"type":"array","items":{"type":"string"}}`)},
	{Name: "state", Schema: json.RawMessage(`{"type":"string","enum":["open","closed"]}`)},
	{Name: "parent", Schema: json.RawMessage(`{"anyOf":[{"type":"integer"},{"type":"null"}]}`)},
	{Name: "ref", Schema: json.RawMessage(`{"type":["integer","string"]}`)},
	{Name: "steps", Schema: json.RawMessage(`{"type":"array","items":{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]}}`)},
	{Name: "extra"},
}})

func TestMendLeavesAValidCallAlone(t *testing.T) {
	for name, args := range map[string]string{
		"write_file":        `{ "content": "\u003c\/a\n",  "path": "a" }`,
		"tracker_add_issue": `{"subject": "", "parent": null, "ref": "7", "extra": {"a": [1e3]}, "steps": [{"n": 12345678901234567890}]}`,
	} {
		got, err := Mend(chat.Call{ID: "1", Name: name, Args: json.RawMessage(args)}, withServer)
		if err != nil || string(got.Args) != args || got.Repairs != nil || got.ID != "1" {
			t.Errorf("%s: %s, %q, %v", name, got.Args, got.Repairs, err)
		}
	}
}

func TestMend(t *testing.T) {
	for _, c := range []struct{ name, args, want string }{
		{"LS", ``, `list_files {}`},
		{"read_file", `"{\"path\":\"a\",\"limit\":5.0,\"offset\":\"\"}"`, `read_file {"path":"a","limit":5}`},
		{"bash", `{'command': 'ls', timeout_ms: 1500}`, `bash {"command":"ls","timeout":2}`},
		{"bash", `{"command":["echo","a b"]}`, `bash {"command":"echo 'a b'"}`},
		{"list_files", `{"type":"list_files","arguments":{"path":"a"}}`, `list_files {"path":"a"}`},
		{"read_file", `{"command":"read_file","path":"a"}`, `read_file {"path":"a"}`},
		{"search_files", `{"pattern":404}`, `search_files {"pattern":"404"}`},
		{"add_issue", `{"Subject":"s","labels":"bug","state":"OPEN","parent":"3"}`, `tracker_add_issue {"subject":"s","labels":["bug"],"state":"open","parent":3}`},
		{"mcp__tracker__add_issue", `{"subject":"s","steps":"[{\"n\":\"1\"}]"}`, `tracker_add_issue {"subject":"s","steps":[{"n":1}]}`},
	} {
		got, err := Mend(chat.Call{Name: c.name, Args: json.RawMessage(c.args)}, withServer)
		if err != nil || got.Name+" "+string(got.Args) != c.want || got.Repairs == nil {
			t.Errorf("%s %s: %s %s, %q, %v", c.name, c.args, got.Name, got.Args, got.Repairs, err)
		}
	}
}

func TestMendRefuses(t *testing.T) {
	for _, c := range []struct{ name, args, want string }{
		{"search_web", `{"query":"go"}`, `no tool named "search_web". The tools are: read_file,`},
		{"bash", `{"command":"rm -rf /tmp/bui`, "cut off"},
		{"bash", `["rm", "5"]`, "need names"},
		{"read_file", `{"path":"a","limit":1.5}`, `"limit" must be of type integer`},
		// Ollama renames a call of an unknown tool to any known one whose name occurs in it.
		{"write_file", `{"pattern":"write_file","path":"."}`, `no argument "pattern". It takes path, content. The tools are:`},
		{"list_files", `{"url":"list_files"}`, `no argument "url"`},
		{"tracker_add_issue", `{"subject":"s","description":"the body"}`, `no argument "description"`},
		{"tracker_add_issue", `{"subject":"s","state":"done"}`, `one of ["open","closed"]`},
		{"tracker_add_issue", `{"subject":"s","steps":[{}]}`, `"steps" item 1 lacks "n"`},
		{"tracker_add_issue", `{"subject":"s","labels":"[\"a\", \"b"}`, `must be of type array`},
	} {
		_, err := Mend(chat.Call{Name: c.name, Args: json.RawMessage(c.args)}, withServer)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrUnknownTool) != (c.name == "search_web") {
			t.Errorf("%s %s: %v", c.name, c.args, err)
		}
	}
}

func TestAnAliasNeedsItsToolOnOffer(t *testing.T) {
	if _, err := Mend(chat.Call{Name: "shell", Args: json.RawMessage(`{"command":"ls"}`)}, offered[:1]); !errors.Is(err, ErrUnknownTool) {
		t.Errorf("got %v", err)
	}
}
