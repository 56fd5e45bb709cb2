package repair

import (
	"slices"
	"strings"
	"testing"

	"heddle/internal/chat"
)

func stream(content string, size int) (shown chat.Delta, gate *Gate) {
	gate = NewGate(offered)
	var text, thinking strings.Builder
	for piece := range slices.Chunk([]byte(content), size) {
		delta := gate.Pass(string(piece))
		text.WriteString(delta.Text)
		thinking.WriteString(delta.Thinking)
	}
	return chat.Delta{Text: text.String(), Thinking: thinking.String()}, gate
}

func TestGate(t *testing.T) {
	const call = `{"name": "bash", "arguments": {"command": "ls"}}`
	for _, c := range []struct {
		content, text, thinking string
		holding                 bool
	}{
		{content: "Hello, world", text: "Hello, world"},
		{content: "a < b, x[0] and {y} or `z` too", text: "a < b, x[0] and {y} or `z` too"},
		{content: "```go\nfunc main() {", text: "```go\nfunc main() {"},
		{content: "```json\n{\"name\": \"app\"}\n```\nDone", text: "```json\n{\"name\": \"app\"}\n```\nDone"},
		{content: "For example:\n" + call + "\nSee it", text: "For example:\n" + call + "\nSee it"},
		{content: "<think>a <b</think>Yes", text: "Yes", thinking: "a <b"},
		{content: "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Hi", text: "Hi", thinking: "hm"},
		{content: "Looking.\n<tool_call>\n{\"na", text: "Looking.\n", holding: true},
		{content: "Looking.\n```json\n" + call + "\n```\nIt printed a.go", text: "Looking.\n", holding: true},
	} {
		for _, size := range []int{1, 3, 1000} {
			shown, gate := stream(c.content, size)
			if shown.Text != c.text || shown.Thinking != c.thinking || gate.Holding() != c.holding {
				t.Errorf("%q in pieces of %d: %+q, holding %v", c.content, size, shown, gate.Holding())
			}
		}
	}
}

func TestGateShowsNoCallThatRuns(t *testing.T) {
	for _, c := range loadCases(t) {
		// Nothing marks the thinking as such until a block that the template opened is closed.
		if !c.runs() || c.Kind == "thinking_opened_by_template" {
			continue
		}
		for _, size := range []int{1, 4, 50} {
			shown, _ := stream(c.Content, size)
			rest, _ := strings.CutSuffix(strings.TrimSpace(strings.TrimPrefix(shown.Text, "\ufeff")), "functools")
			if text := Recover(c.Content, offered).Text; !strings.HasPrefix(text, strings.TrimSpace(rest)) {
				t.Errorf("%s in pieces of %d: showed %q of %q", c.Kind, size, shown.Text, text)
			}
		}
	}
}
