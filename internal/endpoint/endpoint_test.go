package endpoint

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"heddle/internal/chat"
)

var kind = Kind{Name: "Server", Port: "11434"}

func TestAddresses(t *testing.T) {
	for host, want := range map[string]string{
		"": "http://127.0.0.1:11434", ":80": "http://127.0.0.1:80", "0.0.0.0": "http://127.0.0.1:11434", "::": "http://[::1]:11434",
		` "localhost:1" `: "http://localhost:1", "box": "remote http://box:11434", "http://box": "remote http://box",
		"https://box/ai/": "remote https://box/ai", "localhost.example": "remote http://localhost.example:11434",
		"box:99999": "error", "box:x": "error", "unix:///run/o.sock": "error", "http://me:secret@box": "error", "me:secret@box:x": "error",
	} {
		got := "error"
		server, err := New(kind, chat.Endpoint{Host: host}, nil)
		switch {
		case err == nil && server.Remote():
			got = "remote " + server.URL.String()
		case err == nil:
			got = server.URL.String()
		case strings.Contains(err.Error(), "secret"):
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gave %s, want %s", host, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	server, _ := New(kind, chat.Endpoint{}, nil)
	for _, c := range []struct {
		status int
		text   string
		want   chat.Fault
	}{
		{400, "the input length exceeds the context length", chat.Overflow},
		{400, "request (9 tokens) exceeds the available context size (8 tokens), try increasing it", chat.Overflow},
		{500, "model requires more system memory (9 GiB) than is available (4 GiB)", chat.OutOfMemory},
		{500, "llama runner process has terminated: cudaMalloc failed: out of memory", chat.OutOfMemory},
		{500, "model runner has unexpectedly stopped, this may be due to resource limitations", chat.Interrupted},
		{0, "an error was encountered while running the model: unexpected EOF", chat.Interrupted},
		{503, "server busy, please try again", chat.Interrupted},
		{0, "XML syntax error on line 3: unexpected EOF", chat.MalformedCall},
		{500, "error parsing tool call: raw='out of memory in context length', err=x", chat.MalformedCall},
		{0, "tool 'x' not found", chat.MalformedCall},
		{0, "prediction aborted, token repeat limit reached", chat.Repetition},
		{400, "library/m does not support tools", chat.NoToolSupport},
		{404, "model 'm' not found", chat.ModelMissing},
		{404, "404 page not found", chat.OtherFault},
		{403, "", chat.Unauthorized},
		{500, strings.Repeat("é\n", 9000), chat.OtherFault},
	} {
		if got := server.Refused(c.status, c.text, "m"); got.Fault != c.want || len(got.Error()) > 500 {
			t.Errorf("%d %.60q gave fault %d, want %d: %v", c.status, c.text, got.Fault, c.want, got)
		}
	}
}

func TestKeyStaysWithItsServer(t *testing.T) {
	t.Setenv("KEY", "sk-made-up")
	keys := make(chan string, 2)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { keys <- r.Header.Get("Authorization") }))
	defer other.Close()
	own := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Header.Get("Authorization")
		http.Redirect(w, r, other.URL, http.StatusFound)
	}))
	defer own.Close()
	server, _ := New(kind, chat.Endpoint{Host: own.URL, KeyVariable: "KEY"}, nil)
	response, err := server.HTTP.Get(own.URL)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if first, second := <-keys, <-keys; first != "Bearer sk-made-up" || second != "" {
		t.Errorf("the server got %q and the redirect %q", first, second)
	}
	if text := server.Refused(401, "bad key sk-made-up", "").Error(); strings.Contains(text, "sk-made-up") || !strings.Contains(text, "$KEY") {
		t.Error(text)
	}
}

// An address is stored and shown, so it must mean the same when it is read again.
func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"", "box:1", "::1", "https://[fe80::1%25en0]/a b/", "http://0.0.0.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, host string) {
		first, err := parse(host, "11434")
		if err != nil {
			return
		}
		if second, err := parse(first.String(), "11434"); err == nil && (second.Port() != first.Port() || second.Scheme != first.Scheme) {
			t.Errorf("%q became %s, then %s", host, first, second)
		}
	})
}
