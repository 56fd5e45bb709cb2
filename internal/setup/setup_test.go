package setup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
	"heddle/prompt"
)

// user answers questions in order, then with no, and keeps what it was told.
type user struct {
	answers  []bool
	heard    string
	progress func(done, total int64)
}

func (u *user) Say(text string) { u.heard += text + "\n" }

func (u *user) Confirm(_ context.Context, question, detail string) (yes bool) {
	u.Say(question + " " + detail)
	if len(u.answers) > 0 {
		yes, u.answers = u.answers[0], u.answers[1:]
	}
	return yes
}

func (u *user) Progress(_ string, done, total int64) {
	if u.progress != nil {
		u.progress(done, total)
	}
}

func serving(t *testing.T, script ollamatest.Options) (Options, *ollamatest.Server) {
	server := ollamatest.StartWith(t, script)
	return Options{Endpoint: server.Endpoint(), DataDir: t.TempDir(), Memory: 12 * gigabyte}, server
}

func sized(name string, billions int64, capabilities ...string) ollamatest.Model {
	return ollamatest.Model{Name: name, Bytes: billions * 600 * megabyte, Parameters: billions * 1e9, Capabilities: capabilities}
}

func TestBestInstalledModel(t *testing.T) {
	ranked := []ollamatest.Model{
		sized("qwen3:8b", 8, "completion", "tools"), sized("other:9b", 9, "completion", "tools"), sized("plain:12b", 12, "completion"),
		sized("huge:70b", 70, "completion", "tools"), sized("embed:14b", 14, "embedding"), sized("far:15b-cloud", 15, "completion", "tools"),
	}
	for i, want := range []string{"qwen3:8b", "other:9b", "plain:12b", "huge:70b", ""} {
		installed := slices.Clone(ranked[i:])
		slices.Reverse(installed)
		options, server := serving(t, ollamatest.Options{Models: installed})
		got, err := Ready(t.Context(), options, nil)
		if got.Name != want || (want == "") != (chat.FaultOf(err) == chat.ModelMissing) || (i == 0 && len(server.Paths()) > 2) {
			t.Errorf("picked %q, %v after %v; want %q", got.Name, err, server.Paths(), want)
		}
	}
}

func TestFirstModel(t *testing.T) {
	library := []ollamatest.Model{sized("qwen3.5:9b", 9, "completion"), sized("qwen3.5:4b", 4, "completion")}
	for _, c := range []struct {
		asked       string
		library     []ollamatest.Model
		answers     []bool
		want, heard string
	}{
		{"", library, []bool{true}, "qwen3.5:9b", "6.6 GB"},
		{"", library, []bool{false, true}, "qwen3.5:4b", "3.4 GB"},
		{"", library, []bool{true}, "qwen3.5:9b", "Downloaded qwen3.5:9b."},
		{"", library, nil, "", "/model"},
		{"", nil, []bool{true}, "", "smollm2:1.7b from Hugging Face"},
		{"qwen3.5:4b", library, []bool{true}, "qwen3.5:4b", "Downloaded"},
		{"typo", library, []bool{true}, "", "library has no model"},
		{"qwen3.5:4b", nil, []bool{true}, "", "--model smollm2:1.7b"},
		{"smollm2:135m", nil, []bool{true}, "", "very weak"},
	} {
		options, _ := serving(t, ollamatest.Options{Models: []ollamatest.Model{}, Library: c.library})
		options.Model = c.asked
		t.Setenv("HF_ENDPOINT", options.Endpoint.Host)
		u := &user{answers: c.answers}
		got, err := Ensure(t.Context(), options, u)
		if got.Name != c.want || (got.Name == "") != (err != nil) || !strings.Contains(fmt.Sprint(u.heard, err), c.heard) {
			t.Errorf("%+v gave %q, %v after\n%s", c, got.Name, err, u.heard)
		}
	}
}

func TestChoices(t *testing.T) {
	options, _ := serving(t, ollamatest.Options{Models: []ollamatest.Model{sized("embed", 1, "embedding"), sized("qwen3.5:4b", 4, "completion", "tools")}})
	choices, err := Choices(t.Context(), options)
	var names []string
	for _, choice := range choices {
		names = append(names, choice.Name)
	}
	if err != nil || fmt.Sprint(names) != "[qwen3.5:4b qwen3.5:9b qwen3:1.7b smollm2:1.7b]" || choices[0].Detail() != "2.4 GB · tools" {
		t.Errorf("%+v, %v", choices, err)
	}
}

func TestDownloadResumesAndIsChecked(t *testing.T) {
	content := bytes.Repeat([]byte("0123456789"), 50_000)
	want := published{"weights", int64(len(content)), fmt.Sprintf("%x", sha256.Sum256(content))}
	ranges := make(chan string, 9)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ranges <- r.Header.Get("Range")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}))
	defer hub.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	j := &job{Options: Options{DataDir: t.TempDir()}, user: &user{progress: func(int64, int64) { cancel() }}}
	folder := filepath.Join(j.downloads(), "m")
	if err := j.download(ctx, hub.URL, want, folder, "m"); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if err := j.download(t.Context(), hub.URL, want, folder, "m"); err != nil || <-ranges != "" || <-ranges == "" {
		t.Fatalf("no resume: %v", err)
	}
	want.sha256 = "other"
	err, path := j.download(t.Context(), hub.URL, want, folder, "m"), filepath.Join(folder, want.name)
	if left, _ := os.ReadFile(path); err == nil || len(left) > 0 {
		t.Errorf("a wrong file left %d bytes, %v", len(left), err)
	}
	_ = os.Chtimes(path, time.Time{}, time.Now().Add(-2*downloadLife))
	j.sweepDownloads()
	if _, err := os.Stat(path); err == nil {
		t.Error("an abandoned download was kept")
	}
}

func TestDoctor(t *testing.T) {
	spilled := ollamatest.DefaultModel()
	spilled.GPUBytes = gigabyte
	options, server := serving(t, ollamatest.Options{Models: []ollamatest.Model{spilled}, Steps: []ollamatest.Step{
		ollamatest.Call("read_file", `{"path":"notes.txt"}`), ollamatest.Say("I cannot."),
	}})
	plan := func(model chat.Model) prompt.Plan { return prompt.Compose(prompt.Input{Model: model}) }
	for i, want := range []string{"[ok ok ok ok warn]", "[ok ok fail ok warn]", "[fail skip skip skip skip]"} {
		if i == 2 {
			server.Stop()
		}
		var got []Health
		Doctor(t.Context(), options, plan, func(check Check) {
			if got = append(got, check.Health); check.Fix == "" && (check.Health == Failing || check.Health == Warning) {
				t.Errorf("no fix: %+v", check)
			}
		})
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
