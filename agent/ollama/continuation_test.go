package ollama

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

// templated answers each request with how it arrived. It renders every prompt as rendered, or fails to when that is empty.
func templated(t *testing.T, template, rendered string) (client *Client, paths *[]string) {
	paths = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		*paths = append(*paths, strings.TrimPrefix(r.URL.Path, "/api/"))
		var got rawRequest
		if err := json.NewDecoder(r.Body).Decode(&got); err != nil {
			t.Error(err)
		}
		switch {
		case r.URL.Path == "/api/show":
			fmt.Fprintf(w, "%s\n", chat.JSON(api.ShowResponse{Template: template}))
		case r.URL.Path == "/api/generate":
			if !got.Raw || got.Truncate == nil || *got.Truncate || got.Shift == nil || *got.Shift || got.Options.NumCtx == nil {
				t.Errorf("the raw request is %s", chat.JSON(got))
			}
			fmt.Fprintf(w, "%s\n", chat.JSON(api.GenerateResponse{Response: "raw " + got.Prompt, Done: true}))
		case got.DebugRenderOnly && rendered == "":
			http.Error(w, `{"error":"no"}`, http.StatusInternalServerError)
		case got.DebugRenderOnly:
			fmt.Fprintf(w, "%s\n", chat.JSON(api.ChatResponse{DebugInfo: &api.DebugInfo{RenderedTemplate: rendered}}))
		default:
			fmt.Fprintln(w, `{"message":{"content":"chat"},"done":true}`)
		}
	}))
	t.Cleanup(server.Close)
	client, err := New(chat.Endpoint{Host: server.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client, paths
}

func TestABegunReplyIsContinued(t *testing.T) {
	const (
		closing  = "{{ range .Messages }}<{{ .Role }}>{{ .Content }}</>{{ end }}<assistant>"
		open     = "{{ range .Messages }}{{ if eq (len $.Messages) 1 }}{{ end }}{{ end }}"
		rendered = "<user>x = ?</><assistant>x =</><assistant>"
	)
	for name, c := range map[string]struct {
		template, rendered string
		last               chat.Role
		reply, paths       string
	}{
		"closed by the template": {closing, rendered, chat.Assistant, "raw <user>x = ?</><assistant>x =", "show chat generate chat generate"},
		"left open":              {open, rendered, chat.Assistant, "chat", "show chat chat"},
		"not begun":              {closing, rendered, chat.User, "chat", "chat chat"},
		"not rendered":           {closing, "", chat.Assistant, "chat", "show chat chat chat chat"},
		"rendered without it":    {closing, "<assistant>", chat.Assistant, "chat", "show chat chat chat chat"},
	} {
		client, paths := templated(t, c.template, c.rendered)
		request := chat.Request{
			Model: "m", Options: chat.Options{NumCtx: new(2048)},
			Messages: []chat.Message{{Role: chat.User, Text: "x = ?"}, {Role: c.last, Text: "x ="}},
		}
		for range 2 {
			if reply, err := client.Chat(t.Context(), request, nil); err != nil || reply.Message.Text != c.reply {
				t.Errorf("%s: got %q, %v; want %q", name, reply.Message.Text, err, c.reply)
			}
		}
		if got := strings.Join(*paths, " "); got != c.paths {
			t.Errorf("%s: asked for %q, want %q", name, got, c.paths)
		}
	}
}
