package cli

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheDebugLogHasBothBodiesAndNeverTheKey(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		http.Error(reply, fmt.Sprintf("got %s with bad %s", body, request.Header.Get("Authorization")), http.StatusUnauthorized)
	}))
	defer server.Close()
	var log strings.Builder
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/chat", strings.NewReader("question"))
	request.Header.Set("Authorization", "Bearer sk-made-up")
	response, err := newDebugTransport(http.DefaultTransport, &log).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	if body, _ := io.ReadAll(response.Body); string(body) != "got question with bad Bearer sk-made-up\n" {
		t.Errorf("logging changed the exchange: %q", body)
	}
	response.Body.Close()
	for _, want := range []string{`/chat","body":"question"`, `"status":401`, "got question with bad Bearer (key)"} {
		if !strings.Contains(log.String(), want) || strings.Contains(log.String(), "sk-made-up") {
			t.Errorf("want %q and no key in:\n%s", want, &log)
		}
	}
}

func TestTheConsoleAgreesOnlyOnAYes(t *testing.T) {
	for typed, want := range map[string]bool{"y\n": true, " YES\r\n": true, "y": true, "\n": false, "yeah\n": false, "": false} {
		user := &console{out: io.Discard, in: bufio.NewReader(strings.NewReader(typed))}
		if got := user.Confirm(t.Context(), "Download?", ""); got != want {
			t.Errorf("%q was taken for %t", typed, got)
		}
	}
}

func TestProgressInALogTakesALinePerTenPercent(t *testing.T) {
	var out strings.Builder
	user := &console{out: &out}
	for done := range int64(1001) {
		user.Progress("pulling", done, 1000)
	}
	if lines := strings.Count(out.String(), "\n"); lines != 11 || !strings.HasSuffix(out.String(), "#] 100%\n") {
		t.Errorf("the log is:\n%s", &out)
	}
}
