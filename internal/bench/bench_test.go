package main

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"heddle/internal/ollamatest"
)

func TestComparisonIsAgainstTheBestPeer(t *testing.T) {
	got := markdown("T", comparison([]measure{toInput, oneShot, idleMemory, idleCPU, streamCPU}, []column{
		{"Heddle", samples{toInput: {90, 10, 20}, oneShot: {50, 70}, idleCPU: {0}}},
		{"a", samples{toInput: {400}, oneShot: {100}, idleMemory: {64}, idleCPU: {0}}},
		{"b", samples{toInput: {80}}},
	}))
	const want = `
### T

| Measure | Heddle | a | b | Heddle / best peer | Target |
|---|---|---|---|---|---|
| Exec to a usable input (ms) | 20 | 400 | 80 | 0.25 | 0.50, met |
| Headless one-shot (ms) | 60 | 100 | - | 0.60 | 0.50, **missed** |
| Idle memory (MiB) | - | 64.0 | - | - | - |
| Idle CPU in 10 s (ms) | 0 | 0 | - | - | - |
`
	if got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for _, args := range []string{"-only start,nope", "-peers vim", "-repeat 0", "-only real", "-model m", "start"} {
		if _, err := parse(strings.Fields(args)); err == nil {
			t.Errorf("%q was accepted", args)
		}
	}
}

func TestProseHasItsLengthAndNoOpenFence(t *testing.T) {
	for tokens := range 300 {
		if chunks := prose(1, tokens); len(chunks) != tokens || strings.Count(strings.Join(chunks, ""), "```")%2 != 0 {
			t.Fatalf("%d tokens: %q", tokens, chunks)
		}
	}
}

func TestAnNpmProgramIsAsLargeAsItsPackage(t *testing.T) {
	modules := filepath.Join(t.TempDir(), "lib", "node_modules")
	for name, text := range map[string]string{"@a/b/bin/cli.js": "12", "@a/b/node_modules/c/c.js": "345", "@a/other/x.js": "6"} {
		if err := writeFile(filepath.Join(modules, name), text); err != nil {
			t.Fatal(err)
		}
	}
	if size, err := (program{path: filepath.Join(modules, "@a/b/bin/cli.js")}).installedBytes(); size != 5 {
		t.Errorf("%d bytes, %v", size, err)
	}
}

func TestLoadIsReadFromProc(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	if own, err := measureLoad(os.Getpid()); err != nil || own.resident < 1024 || own.peak < own.resident/2 || own.wakeUps == 0 {
		t.Errorf("%+v, %v", own, err)
	}
}

func TestTheRelayTimesOnlyTheAnswer(t *testing.T) {
	server := ollamatest.Start(t, ollamatest.Say("warm"), ollamatest.Say("choice"), ollamatest.Fail(500, "no"), ollamatest.Say("answer"))
	target, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	via := newRelay(target, "question")
	defer via.Close()
	for _, rest := range []string{`"hello"}]`, `"question"}],"format":{"type":"string"}`, `"question"}]`, `"question"}]`} {
		body := `{"model":"` + ollamatest.ModelName + `","messages":[{"role":"user","content":` + rest + `}`
		response, err := http.Post(via.URL+"/api/chat", "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
		response.Body.Close()
	}
	if reply := <-(<-via.answers).done; !strings.Contains(string(reply), "answer") {
		t.Errorf("timed %s", reply)
	}
}
