package ollamatest

import (
	"testing"

	"heddle/agent/ollama"
	"heddle/internal/chat"
)

func TestWarmUpUsesNoStepAndFillsTheCache(t *testing.T) {
	stall := NewStall()
	server := StartWith(t, Options{OmitCached: true, Steps: []Step{{Swallowed: true, Before: stall}}})
	client, _ := ollama.New(server.Endpoint(), nil)
	request := chat.Request{Model: ModelName, Messages: []chat.Message{{Role: chat.User, Text: "Hello there"}}, Options: chat.Options{NumPredict: new(1)}}
	if _, err := client.Chat(t.Context(), request, nil); err != nil || server.Remaining() != 1 || len(server.Requests(WarmUp)) != 1 {
		t.Fatalf("warm-up: %v, %d steps left", err, server.Remaining())
	}
	go func() {
		server.Await(t.Context(), 1)
		<-stall.Reached()
		stall.Release()
	}()
	request.Options.NumPredict = nil
	if reply, err := client.Chat(t.Context(), request, nil); err != nil || reply.Usage.Prompt != 1 || reply.Usage.Output == 0 || reply.Message.Text != "" {
		t.Errorf("a swallowed call on a cached prompt = %+v, %v", reply, err)
	}
	if _, err := client.Chat(t.Context(), request, nil); err == nil {
		t.Error("a request past the script's end was answered")
	}
}
