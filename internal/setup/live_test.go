//go:build live

package setup

import (
	"os"
	"testing"

	"heddle/internal/chat"
)

// The wrong pre-tokenizer fails nothing: it only splits digits and indentation differently.
func TestLiveStarterHasItsPreTokenizer(t *testing.T) {
	host := os.Getenv("HEDDLE_LIVE_HOST")
	if host == "" {
		t.Skip("HEDDLE_LIVE_HOST is not set")
	}
	server, err := Connect(chat.Endpoint{Host: host}, nil)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := server.Chat(t.Context(), chat.Request{
		Model: "smollm2:135m", Options: chat.Options{NumCtx: new(512), NumPredict: new(1)},
		Messages: []chat.Message{{Role: chat.User, Text: "def f(x):\n    if x > 1234:\n        return self.name_of(x)\n"}},
	}, nil)
	if err != nil || reply.Usage.Prompt != 35 {
		t.Errorf("counted %d tokens, %v", reply.Usage.Prompt, err)
	}
}
