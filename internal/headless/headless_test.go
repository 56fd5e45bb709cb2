package headless

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"heddle/agent"
	"heddle/internal/chat"
)

// scripted emits its events and, like the real agent, one more once it is told to stop.
type scripted struct {
	script []agent.Event
	events chan agent.Event
}

func (s *scripted) Send(agent.Op)              {}
func (s *scripted) Events() <-chan agent.Event { return s.events }

func (s *scripted) Run(ctx context.Context) {
	for _, event := range s.script {
		s.events <- event
	}
	<-ctx.Done()
	s.events <- agent.Notice{Text: "last words"}
	close(s.events)
}

func play(ctx context.Context, out io.Writer, asJSON bool, script ...agent.Event) (ending agent.Ending, stderr string, err error) {
	var log strings.Builder
	ending, err = Run(ctx, &scripted{script, make(chan agent.Event)}, Options{JSON: asJSON, Stdout: out, Stderr: &log})
	return ending, log.String(), err
}

var turn = []agent.Event{
	agent.Gauge{Used: 10, Window: 100},
	agent.Replied{Text: "Looking."},
	agent.Gauge{Used: 12, Window: 100, Speed: 3},
	agent.CallStarted{Call: chat.Call{ID: "1", Name: "bash", Args: json.RawMessage("{\n\"command\": \"a<b\"}")}},
	agent.CallEnded{ID: "1", Name: "bash", Result: chat.Result{Status: chat.Denied, Text: "Not\nallowed."}},
	agent.CallStarted{Call: chat.Call{ID: "2", Name: "fly", Args: json.RawMessage("{broken")}, Invalid: true},
	agent.Replied{Text: "Gave \x1b[1mup."},
	agent.TurnEnded{Ending: agent.Looped, Answer: "Gave \x1b[1mup.", Problem: "It went in circles."},
}

func TestTextKeepsTheAnswerApartFromProgress(t *testing.T) {
	var out strings.Builder
	ending, log, err := play(t.Context(), &out, false, turn...)
	want := "Looking.\n> bash { \"command\": \"a<b\"}\n  denied: Not allowed.\n> fly {broken\nlast words\nheddle: It went in circles.\n"
	if ending != agent.Looped || err != nil || out.String() != "Gave up.\n" || log != want {
		t.Errorf("ended as %s, %v with stdout %q and stderr:\n%s", ending, err, &out, log)
	}
}

func TestJSONEndsWithDoneAndKeepsInvalidCallsApart(t *testing.T) {
	var out strings.Builder
	if _, _, err := play(t.Context(), &out, true, turn...); err != nil {
		t.Fatal(err)
	}
	want := `{"type":"message","partial":false,"text":"Looking.","thinking":""}
{"type":"usage","used":12,"window":100}
{"type":"tool_call","args":{"command":"a<b"},"id":"1","name":"bash","repairs":[]}
{"type":"tool_result","id":"1","name":"bash","output":"Not\nallowed.","repairs":[],"seconds":0,"status":"denied"}
{"type":"invalid_call","id":"2","name":"fly","text":"{broken"}
{"type":"message","partial":false,"text":"Gave \u001b[1mup.","thinking":""}
{"type":"notice","text":"last words","warning":false}
{"type":"done","problem":"It went in circles.","reason":"loop","seconds":0,"text":"Gave \u001b[1mup."}
`
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", &out, want)
	}
}

func TestInertJSONKeepsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "\u009b\u202e\x7f"
		line, back := inert(chat.JSON(text)), ""
		if err := json.Unmarshal([]byte(line), &back); err != nil || back != text || strings.ContainsAny(line, "\u009b\u202e\x7f") {
			t.Fatalf("%q became %q: %v", text, line, err)
		}
	})
}

func TestAnInterruptBeforeTheTurnStillEndsTheRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if ending, _, err := play(ctx, io.Discard, false); ending != agent.Interrupted || err != nil {
		t.Errorf("ended as %s, %v", ending, err)
	}
}

func TestAClosedStdoutStopsTheAgent(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if _, _, err := play(t.Context(), writer, true, turn[1]); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestPromptTakesTextFromPipesAndFilesOnly(t *testing.T) {
	for name, test := range map[string]struct {
		line, input string
		mode        fs.FileMode
		want, fails string
	}{
		"file":        {line: "explain", input: "  a\nb\n", want: "explain\n\n  a\nb"},
		"input alone": {input: "hi\n", mode: fs.ModeNamedPipe, want: "hi"},
		"UTF-16":      {input: "\xff\xfeh\x00i\x00\r\x00\n\x00!\x00", want: "hi\n!"},
		"Latin-1":     {input: "caf\xe9", want: "caf\uFFFD"},
		"terminal":    {line: "hi", input: "typed", mode: fs.ModeDevice | fs.ModeCharDevice, want: "hi"},
		"socket":      {line: "hi", input: "sent", mode: fs.ModeSocket, want: "hi"},
		"blank":       {line: " ", input: "\n", fails: "no prompt"},
		"binary":      {line: "hi", input: "\x89PNG\x00", fails: "not text"},
		"too long":    {line: "hi", input: strings.Repeat("x", InputLimit+1), fails: "8 MiB"},
	} {
		input, _ := fstest.MapFS{"in": {Data: []byte(test.input), Mode: test.mode}}.Open("in")
		got, err := Prompt(t.Context(), test.line, input)
		if got != test.want || (err == nil) != (test.fails == "") || err != nil && !strings.Contains(err.Error(), test.fails) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestWaitingForAPipeCanBeInterrupted(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Prompt(ctx, "hi", reader); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
