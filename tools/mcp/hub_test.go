package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"heddle/internal/chat"
	"heddle/tools"
)

const roleVariable = "HEDDLE_TEST_MCP_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "server":
		fmt.Println("A banner that is not JSON")
		_ = testServer().Run(context.Background(), &sdk.StdioTransport{})
	case "silent":
		time.Sleep(time.Hour)
	case "broken":
		fmt.Fprintln(os.Stderr, "missing \x1b[31mdatabase")
	default:
		m.Run()
	}
}

func testServer() *sdk.Server {
	type args struct {
		Text string `json:"text,omitempty"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
	add := func(name string, answer func(context.Context, string) string) {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(ctx context.Context, _ *sdk.CallToolRequest, in args) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{IsError: in.Text == "fail", Content: []sdk.Content{&sdk.TextContent{Text: answer(ctx, in.Text)}}}, nil, nil
		})
	}
	add("echo", func(_ context.Context, text string) string { return text })
	add("get.env", func(_ context.Context, name string) string { return os.Getenv(name) })
	add("file", func(context.Context, string) string { return "" })
	add("hang", func(ctx context.Context, _ string) string { <-ctx.Done(); return "" })
	add("die", func(context.Context, string) string { os.Exit(1); return "" })
	add("grow", func(_ context.Context, name string) string {
		add(name, func(context.Context, string) string { return "" })
		return ""
	})
	return server
}

func playing(role string) Server {
	self, _ := os.Executable()
	return Server{Command: self, Env: map[string]string{roleVariable: role}}
}

func started(t *testing.T, servers map[string]Server) *Hub {
	hub := Start(t.Context(), t.TempDir(), servers, "MODEL_KEY")
	t.Cleanup(hub.Close)
	hub.Wait(t.Context())
	return hub
}

func offered(hub *Hub, name string) tools.Tool {
	for _, tool := range hub.Tools() {
		if tool.Spec().Name == name {
			return tool
		}
	}
	return nil
}

func call(ctx context.Context, t *testing.T, hub *Hub, name string, args json.RawMessage) chat.Result {
	t.Helper()
	tool := offered(hub, name)
	if tool == nil {
		t.Fatalf("no %s in %+v", name, hub.Status())
	}
	action, err := tool.Prepare(ctx, tools.Input{Args: args, Budget: 1000, Spill: t.TempDir()})
	if err != nil || action.Effect != chat.External {
		t.Fatalf("Prepare = %+v, %v", action, err)
	}
	return action.Run(ctx, tools.Runtime{})
}

func text(value string) json.RawMessage { return chat.JSON(map[string]string{"text": value}) }

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

func TestStdio(t *testing.T) {
	t.Setenv("MODEL_KEY", "secret")
	t.Setenv("MINE", "mine")
	server := playing("server")
	server.Env["PASSED"] = "${MINE} ${UNSET_HERE:-default} $plain"
	hub := started(t, map[string]Server{"s": server})
	for _, c := range []struct {
		tool, text, want string
		status           chat.Status
	}{
		{"s_echo", "\x1b[1mhi", "hi", chat.OK},
		{"s_echo", "fail", "fail", chat.Failed},
		{"s_get_env", "MODEL_KEY", "[No output]", chat.OK},
		{"s_get_env", "PASSED", "mine default $plain", chat.OK},
	} {
		if got := call(t.Context(), t, hub, c.tool, text(c.text)); got.Text != c.want || got.Status != c.status {
			t.Errorf("%s(%q) = %+v", c.tool, c.text, got)
		}
	}
	if got := call(t.Context(), t, hub, "s_echo", text(strings.Repeat("line\n", 50_000))); len(got.Text) > 1000 || !strings.Contains(got.Text, "lines cut") {
		t.Errorf("long output: %d bytes", len(got.Text))
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if got := call(ctx, t, hub, "s_hang", nil); !strings.Contains(got.Text, "interrupted") {
		t.Errorf("cancelled: %+v", got)
	}
	call(t.Context(), t, hub, "s_grow", text("later"))
	eventually(t, func() bool { return offered(hub, "s_later") != nil })
	if got := call(t.Context(), t, hub, "s_die", nil); got.Status != chat.Failed {
		t.Errorf("dying: %+v", got)
	}
	eventually(t, func() bool { return hub.Status()[0].State == Failed && len(hub.Tools()) == 0 })
}

func TestHTTPAndEnabledTools(t *testing.T) {
	server := testServer()
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer t" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	redirect := httptest.NewServer(http.RedirectHandler(web.URL, http.StatusTemporaryRedirect))
	t.Cleanup(redirect.Close)
	headers := map[string]string{"Authorization": "Bearer t"}
	hub := started(t, map[string]Server{
		"moved": {URL: redirect.URL + "/?key=private", Headers: headers},
		"read":  {URL: web.URL, Headers: headers, Tools: []string{"e*", "file", "absent"}},
	})
	if got := call(t.Context(), t, hub, "read_echo", text("hi")); got.Text != "hi" {
		t.Errorf("%+v", got)
	}
	moved, read := hub.Status()[0], hub.Status()[1]
	if moved.State != Failed || !strings.Contains(moved.Problem, "redirects") || strings.Contains(moved.Problem, "private") {
		t.Errorf("%+v", moved)
	}
	if len(read.Tools) != 2 || read.Tools[1].Name != "read_file_2" || !slices.Contains(read.Unused, "die") || !strings.Contains(read.Problem, "absent") {
		t.Errorf("%+v", read)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	t.Setenv("MODEL_KEY", "secret")
	for _, status := range started(t, map[string]Server{
		"missing database":      playing("broken"),
		"no-such-program":       {Command: "no-such-program"},
		"either command or url": {},
		"not supported":         {Command: "x", Type: "sse"},
		"UNSET_HERE is not set": {Command: "${UNSET_HERE}"},
		"not passed on":         {Command: "x", Args: []string{"${MODEL_KEY}"}},
		"must start with http":  {URL: "example"},
	}).Status() {
		if status.State != Failed || !strings.Contains(status.Problem, status.Name) {
			t.Errorf("%+v", status)
		}
	}
}

func TestSilentServerBlocksNothing(t *testing.T) {
	hub := Start(t.Context(), t.TempDir(), map[string]Server{"a": playing("silent"), "b": playing("server"), "c": {Disabled: true}})
	defer hub.Close()
	eventually(t, func() bool { return offered(hub, "b_echo") != nil })
	if got := hub.Status(); got[0].State != Starting || got[2].State != Disabled {
		t.Errorf("%+v", got)
	}
}
