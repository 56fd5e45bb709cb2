//go:build live

package ollama

import (
	"os"
	"strings"
	"testing"

	"heddle/internal/chat"
)

func TestLiveOllama(t *testing.T) {
	host := os.Getenv("HEDDLE_LIVE_HOST")
	if host == "" {
		t.Skip("HEDDLE_LIVE_HOST is not set")
	}
	const name = "smollm2:135m"
	client, err := New(chat.Endpoint{Host: host}, nil)
	if err != nil {
		t.Fatal(err)
	}
	ask := func(model, text string, think chat.Think) (chat.Reply, error) {
		return client.Chat(t.Context(), chat.Request{
			Model: model, Think: think, Messages: []chat.Message{{Role: chat.User, Text: text}},
			Options: chat.Options{NumCtx: new(512), NumPredict: new(4), Temperature: new(0.0)},
		}, nil)
	}
	if model, err := client.Describe(t.Context(), name); err != nil || model.TrainedWindow != 8192 || !model.Completion {
		t.Errorf("Describe = %+v, %v", model, err)
	}
	if reply, err := ask(name, "Tell a long story.", ""); err != nil || !reply.Cut || reply.Usage.Output != 4 || reply.Message.Text == "" {
		t.Errorf("a capped reply = %+v, %v", reply, err)
	}
	if residence, err := client.Residence(t.Context(), name); err != nil || residence.Window != 512 {
		t.Errorf("Residence = %+v, %v", residence, err)
	}
	if _, err := ask(name, strings.Repeat("word ", 900), ""); chat.FaultOf(err) != chat.Overflow {
		t.Errorf("an oversized prompt: %v", err)
	}
	if _, err := ask("absent:1b", "Hi", ""); chat.FaultOf(err) != chat.ModelMissing {
		t.Errorf("a missing model: %v", err)
	}
	if _, err := ask(name, "Hi", chat.ThinkOn); err == nil || !strings.Contains(err.Error(), "/think") {
		t.Errorf("thinking: %v", err)
	}
	if err := client.Unload(t.Context(), name); err != nil {
		t.Error(err)
	}
}
