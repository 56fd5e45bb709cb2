package prompt_test

import (
	"testing"
	"time"

	"heddle/internal/chat"
	"heddle/internal/command"
	"heddle/prompt"
	"heddle/tools"
)

func TestDefaultPromptStaysInBudget(t *testing.T) {
	// Qwen3's tokenizer takes more than four bytes a token of this text, so four errs on the safe side.
	const budget, bytesPerToken = 590, 4
	size := len(prompt.Compose(prompt.Input{
		Model:    chat.Model{Name: "qwen3", Tools: true},
		Hints:    command.Hints(),
		Folder:   "/home/user/projects/example",
		Platform: "linux/amd64",
		Now:      time.Date(2026, 9, 30, 0, 0, 0, 0, time.UTC),
	}).System)
	for _, tool := range tools.Builtin(t.TempDir()) {
		spec := tool.Spec()
		size += len(`{"type":"function","function":{"name":"","description":"","parameters":}},`) +
			len(spec.Name) + len(spec.Description) + len(spec.Schema())
	}
	if size > budget*bytesPerToken {
		t.Errorf("prompt, hints and schemas take %d bytes, about %d tokens; the budget is %d", size, size/bytesPerToken, budget)
	}
}
