package repair

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"heddle/internal/chat"
)

func required(name string) chat.Param { return chat.Param{Name: name, Type: "string", Required: true} }

var offered = []chat.ToolSpec{
	{Name: chat.ReadFile, Params: []chat.Param{required("path"), {Name: "offset", Type: "integer"}, {Name: "limit", Type: "integer"}}},
	{Name: chat.WriteFile, Params: []chat.Param{required("path"), required("content")}},
	{Name: chat.EditFile, Params: []chat.Param{required("path"), required("old_string"), required("new_string"), {Name: "replace_all", Type: "boolean"}}},
	{Name: chat.Bash, Params: []chat.Param{required("command"), {Name: "timeout", Type: "integer"}}},
	{Name: chat.ListFiles, Params: []chat.Param{{Name: "path", Type: "string"}, {Name: "pattern", Type: "string"}}},
	{Name: chat.SearchFiles, Params: []chat.Param{required("pattern"), {Name: "path", Type: "string"}}},
}

// labelled is a reply with the calls that it should run: a list, or "retry" for a broken call.
type labelled struct {
	Kind, Content string
	Want          json.RawMessage
}

func (c labelled) runs() bool { return strings.Contains(string(c.Want), "{") }

func loadCases(t testing.TB) []labelled {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.jsonl")
	var cases []labelled
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var c labelled
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases in testdata")
	}
	return cases
}

func outcome(found Found) json.RawMessage {
	if found.Problem != "" && !found.Unknown {
		return chat.JSON("retry")
	}
	calls := []json.RawMessage{}
	for _, call := range found.Calls {
		calls = append(calls, chat.Object(chat.Field{Name: "name", Value: chat.JSON(call.Name)}, chat.Field{Name: "args", Value: call.Args}))
	}
	return chat.JSON(calls)
}

func sameJSON(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func TestLabelledCases(t *testing.T) {
	for _, c := range loadCases(t) {
		if found := Recover(c.Content, offered); !sameJSON(outcome(found), c.Want) {
			t.Errorf("%s: %q\n got %s %s\nwant %s", c.Kind, c.Content, outcome(found), found.Problem, c.Want)
		}
	}
}
