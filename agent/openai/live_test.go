//go:build live

package openai

import (
	"encoding/json"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	ollama "github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

// startLlama runs llama-server on the weights of the live Ollama's smollm2:135m.
func startLlama(t *testing.T) (*Client, chat.Model) {
	program, host := os.Getenv("HEDDLE_LIVE_LLAMA"), os.Getenv("HEDDLE_LIVE_HOST")
	if program == "" || host == "" {
		t.Skip("HEDDLE_LIVE_LLAMA or HEDDLE_LIVE_HOST is not set")
	}
	t.Setenv("OLLAMA_HOST", host)
	store, _ := ollama.ClientFromEnvironment()
	shown, err := store.Show(t.Context(), &ollama.ShowRequest{Model: "smollm2:135m"})
	if err != nil {
		t.Fatal(err)
	}
	weights := regexp.MustCompile(`(?m)^FROM (.+)$`).FindStringSubmatch(shown.Modelfile)[1]
	spare := httptest.NewServer(nil)
	spare.Close()
	address, _ := url.Parse(spare.URL)
	server := exec.CommandContext(t.Context(), program, "--model", weights, "--host", "127.0.0.1", "--port", address.Port(),
		"--ctx-size", "512", "--parallel", "1", "--threads", "1", "--api-key", "live-key")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	t.Setenv("LIVE_KEY", "live-key")
	client, _ := New(chat.Endpoint{Host: spare.URL, KeyVariable: "LIVE_KEY"}, nil)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		model, err := client.Describe(t.Context(), "any")
		if err == nil {
			return client, model
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func TestLiveLlamaServer(t *testing.T) {
	client, model := startLlama(t)
	if model.OwnWindow != 512 || model.TrainedWindow != 512 || model.Parameters == 0 {
		t.Errorf("Describe = %+v", model)
	}
	ask := func(format string, messages ...chat.Message) (chat.Reply, error) {
		request := chat.Request{Model: "any", Messages: messages, Options: chat.Options{NumPredict: new(12), Temperature: new(0.0), TopK: new(20)}}
		if format != "" {
			request.Format = json.RawMessage(format)
		}
		return client.Chat(t.Context(), request, nil)
	}
	story := chat.Message{Role: chat.User, Text: "Tell a long story."}
	if reply, err := ask("", story); err != nil || !reply.Cut || reply.Usage.Output != 12 || reply.Usage.Prompt == 0 {
		t.Errorf("a capped reply = %+v, %v", reply, err)
	}
	if reply, err := ask(`{"enum":["red"]}`, story); err != nil || strings.TrimSpace(reply.Message.Text) != `"red"` {
		t.Errorf("a constrained reply = %+v, %v", reply, err)
	}
	if reply, err := ask("", story, chat.Message{Role: chat.Assistant, Text: "Once upon a"}); err != nil || !strings.HasPrefix(reply.Message.Text, " time") {
		t.Errorf("a continued reply = %+v, %v", reply, err)
	}
	call := chat.Message{Role: chat.Assistant, Calls: []chat.Call{{ID: "a", Name: "bash", Args: json.RawMessage(`{"command":"true"}`)}}}
	if _, err := ask("", story, call, chat.Message{Role: chat.Tool, CallID: "a"}); err != nil {
		t.Errorf("a call with an empty result: %v", err)
	}
	if _, err := ask("", chat.Message{Role: chat.User, Text: strings.Repeat("word ", 900)}); chat.FaultOf(err) != chat.Overflow {
		t.Errorf("an oversized prompt: %v", err)
	}
	client, _ = New(chat.Endpoint{Host: model.Host}, nil)
	if _, err := ask("", story); chat.FaultOf(err) != chat.Unauthorized {
		t.Errorf("without the key: %v", err)
	}
}
