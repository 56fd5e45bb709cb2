package ollama

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

func connect(t testing.TB, options ollamatest.Options) (*Client, *ollamatest.Server) {
	script := ollamatest.StartWith(t, options)
	client, err := New(script.Endpoint(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return client, script
}

var hello = chat.Request{Model: ollamatest.ModelName, Think: chat.ThinkOff, Messages: []chat.Message{{Role: chat.Tool, Text: "ok", ToolName: "bash"}}}

func TestNothingMayBeDropped(t *testing.T) {
	client, script := connect(t, ollamatest.Options{Steps: []ollamatest.Step{ollamatest.Say("Hi")}})
	if _, err := client.Chat(t.Context(), hello, nil); err != nil {
		t.Fatal(err)
	}
	if got := script.Requests()[0]; got.Truncate || got.Shift || got.Think != chat.ThinkOff || got.Last().ToolName != "bash" {
		t.Errorf("sent %s", got.Body)
	}
	if err := client.Unload(t.Context(), hello.Model); err != nil {
		t.Fatal(err)
	}
	if residence, err := client.Residence(t.Context(), hello.Model); err != nil || residence.Loaded {
		t.Errorf("after Unload: %+v, %v", residence, err)
	}
}

func TestRepetitionGuard(t *testing.T) {
	for token, want := range map[string]chat.Fault{" the": chat.Repetition, "\n": chat.Repetition, "字": chat.Repetition, "": chat.Interrupted} {
		step := ollamatest.Step{Text: "Well,", Chunks: slices.Repeat([]string{token}, 31), End: ollamatest.NoDone}
		client, _ := connect(t, ollamatest.Options{Steps: []ollamatest.Step{step}})
		if _, err := client.Chat(t.Context(), hello, nil); chat.FaultOf(err) != want {
			t.Errorf("%q repeated: %v", token, err)
		}
	}
}

func TestDescribe(t *testing.T) {
	client, _ := connect(t, ollamatest.Options{Models: []ollamatest.Model{
		{Name: "long", OwnWindow: 1 << 20}, {Name: "big:120b-cloud"}, {Name: "disguised", RemoteHost: "https://cloud.invalid"},
	}})
	for name, remote := range map[string]bool{"long": false, "big:120b-cloud": true, "disguised": true} {
		if model, err := client.Describe(t.Context(), name); err != nil || model.Remote != remote || (!remote && model.OwnWindow != 1<<20) {
			t.Errorf("%+v, %v", model, err)
		}
	}
}

// BenchmarkReply sets our reader beside the API client's. Both figures include the scripted server.
func BenchmarkReply(b *testing.B) {
	step := ollamatest.Step{Chunks: slices.Repeat([]string{"word "}, 100)}
	client, _ := connect(b, ollamatest.Options{Respond: func(ollamatest.Request) ollamatest.Step { return step }})
	body, _ := encode(hello)
	for name, ask := range map[string]func() error{
		"own": func() error { _, err := client.Chat(b.Context(), hello, nil); return err },
		"api": func() error {
			return client.api.Chat(b.Context(), &body.ChatRequest, func(api.ChatResponse) error { return nil })
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := ask(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAServerThatHoldsTheBodyOpenDoesNotHoldTheReply(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprintln(w, `{"message":{"content":"Hi"},"done":true}`)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	client, err := New(chat.Endpoint{Host: server.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := client.Chat(t.Context(), hello, nil); err != nil || got.Message.Text != "Hi" {
		t.Errorf("got %+v, %v", got, err)
	}
}
