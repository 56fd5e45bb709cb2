//go:build unix

package e2e

import (
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/headless"
	"heddle/internal/ollamatest"
)

func TestRunPrintsOnlyTheAnswerOnStdout(t *testing.T) {
	looking := ollamatest.Call(chat.ReadFile, `{"path":"notes.txt"}`)
	looking.Text = "Let me look."
	w := newWorld(t, looking, ollamatest.Step{Thinking: "Easy.", Text: "It says \x1b]0;title\x07warp\x1b[2J."})
	w.write("notes.txt", "warp and weft\n")
	stdout, stderr := w.heddle(0, "run", "what", "is in the notes?")
	if stdout != "It says warp.\n" {
		t.Errorf("stdout is %q", stdout)
	}
	w.has(stderr, "Let me look.", "read_file")
	w.lacks(stderr, "\x1b", "It says")

	first := w.request(1)
	w.has(first.Messages[0].Text, "Heddle", w.project, "/save")
	w.has(first.Last().Text, "what is in the notes?")
	if first.Truncate || first.Shift || first.Window != 16384 || len(first.Tools) != 6 {
		t.Errorf("the request is %s", first.Body)
	}
	w.has(w.request(2).Last().Text, "warp and weft")
	if warmUps := w.server.Requests(ollamatest.WarmUp, ollamatest.Load); len(warmUps) > 0 {
		t.Errorf("a headless run sent %d warm-ups", len(warmUps))
	}
}

func TestRunMakesNoNeedlessRequest(t *testing.T) {
	w := newWorld(t, say("Hello."))
	w.heddle(0, "run", "--model", ollamatest.ModelName, "hi")
	paths := w.server.Paths()
	if before := paths[:slices.Index(paths, "/api/chat")]; !slices.Equal(before, []string{"/api/show"}) {
		t.Errorf("before the chat it asked for %q", before)
	}
}

func TestAPickedModelIsDescribedOnce(t *testing.T) {
	w := newWorld(t, say("Hello."))
	w.heddle(0, "run", "hi")
	paths := w.server.Paths()
	if before := paths[:slices.Index(paths, "/api/chat")]; !slices.Equal(before, []string{"/api/tags", "/api/show"}) {
		t.Errorf("before the chat it asked for %q", before)
	}
}

func TestTheShellCompletesModels(t *testing.T) {
	w := newWorld(t)
	stdout, _ := w.heddle(0, "__complete", "run", "--model", "")
	w.has(stdout, ollamatest.ModelName+"\n")
}

func TestJSONHasTheFixedEvents(t *testing.T) {
	w := newWorld(t, bash("ls"), writeFile("new.txt", "x"), say("Listed\u009b2J."))
	w.write("a.txt", "")
	stdout, _ := w.heddle(0, "run", "--json", "list the files")
	calls, results := w.events(stdout, "tool_call"), w.events(stdout, "tool_result")
	if len(calls) != 2 || calls[0].Name != "bash" || string(calls[0].Args) != `{"command":"ls"}` {
		t.Fatalf("the calls are %+v", calls)
	}
	if len(results) != 2 || results[0].Status != "ok" || results[1].Status != "denied" {
		t.Fatalf("the results are %+v", results)
	}
	w.has(results[0].Output, "a.txt")
	w.wantFile("new.txt", absent)
	if usage := w.events(stdout, "usage"); len(usage) == 0 || usage[0].Used == 0 || usage[0].Window != 16384 {
		t.Errorf("the usage is %+v", usage)
	}
	last := stdout[strings.LastIndex(stdout, `{"type"`):]
	if done := w.events(last, "done"); len(done) != 1 || done[0].Reason != "finished" || done[0].Text != "Listed\u009b2J." {
		t.Errorf("the last line is %s", last)
	}
	w.lacks(stdout, "\u009b")
}

func TestModesDecideWhatRunsUnasked(t *testing.T) {
	for name, test := range map[string]struct {
		flags        []string
		edit, effect string
	}{
		"plan":       {[]string{"--mode", "plan"}, absent, absent},
		"ask":        {nil, absent, absent},
		"edits":      {[]string{"--mode", "edits"}, "x", absent},
		"unconfined": {unconfined, "x", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, writeFile("edit.txt", "x"), bash("touch effect.txt"), say("Over."))
			w.heddle(0, append([]string{"run", "go"}, test.flags...)...)
			w.wantFile("edit.txt", test.edit)
			w.wantFile("effect.txt", test.effect)
		})
	}
}

func TestACallWrittenAsTextRuns(t *testing.T) {
	w := newWorld(t, say("```json\n{\"name\":\"write_file\",\"arguments\":{\"path\":\"a.txt\",\"content\":\"woven\"}}\n```"), say("Written."))
	w.heddle(0, "run", "--mode", "edits", "write a.txt")
	w.wantFile("a.txt", "woven")
}

func TestALoopIsStoppedWithExitCode1(t *testing.T) {
	w := newWorldWith(t, ollamatest.Options{Respond: func(ollamatest.Request) ollamatest.Step {
		return ollamatest.Call(chat.ReadFile, `{"path":"missing.txt"}`)
	}})
	stdout, _ := w.heddle(1, "run", "--json", "read it")
	if reason, requests := w.events(stdout, "done")[0].Reason, len(w.server.Requests()); reason != "loop" || requests > 5 {
		t.Errorf("ended with %q after %d requests", reason, requests)
	}
}

func TestAFailureSaysHowToMendIt(t *testing.T) {
	w := newWorld(t)
	stdout, stderr := w.heddle(1, "run", "--model", "absent:7b", "hi")
	w.has(stderr, "absent:7b", "heddle setup")
	if stdout != "" {
		t.Errorf("stdout is %q", stdout)
	}
	stdout, _ = w.heddle(1, "run", "--json", "--model", "absent:7b", "hi")
	if done := w.events(stdout, "done"); len(done) != 1 || done[0].Reason != "error" {
		t.Errorf("stdout is %s", stdout)
	}
}

func TestBadUsageExitsWith2BeforeAnyRequest(t *testing.T) {
	w := newWorld(t)
	for line, says := range map[string]string{
		"run":                    "no prompt",
		"run --mode reckless hi": "plan",
		"run --num-ctx many hi":  "num-ctx",
		"run --num-ctx -1 hi":    "num",
		"run --profile none hi":  "none",
		"run --host ftp://[ hi":  "ftp://[",
		"run --nonsense hi":      "--nonsense",
		"rnu hi":                 "run",
		"sessions export":        "by its ID",
		"--new":                  "heddle run",
	} {
		stdout, stderr := w.heddle(2, strings.Fields(line)...)
		w.has(stderr, says)
		if stdout != "" {
			t.Errorf("heddle %s printed %q", line, stdout)
		}
	}
	if paths := w.server.Paths(); len(paths) > 0 {
		t.Errorf("the server was asked for %q", paths)
	}
}

func TestPipedInputIsAppendedUpToALimit(t *testing.T) {
	w := newWorld(t, say("Read."))
	w.piped(0, strings.NewReader("\uFEFFline one\r\nline two\r\n"), "run", "explain")
	if got := w.request(1).Last().Text; !strings.Contains(got, "explain\n\nline one\nline two") {
		t.Errorf("the message is %q", got)
	}
	_, stderr := w.piped(2, strings.NewReader(strings.Repeat("x", headless.InputLimit+1)), "run", "explain")
	w.has(stderr, "8 MiB")
	_, stderr = w.piped(1, strings.NewReader(strings.Repeat("word ", 100_000)), "run", "explain")
	w.has(stderr, "16384")
}

func TestAnOpenStdinThatIsNoPipeIsNotWaitedOn(t *testing.T) {
	w := newWorld(t, say("Hello."))
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	w.check(err)
	ours, theirs := os.NewFile(uintptr(pair[0]), "ours"), os.NewFile(uintptr(pair[1]), "theirs")
	defer ours.Close()
	defer theirs.Close()
	w.piped(0, theirs, "run", "hi")
}

func TestRunStartsAfreshUnlessItContinues(t *testing.T) {
	w := newWorld(t, say("One."), say("Two."), say("Three."))
	w.heddle(0, "run", "first question")
	w.heddle(0, "run", "second question")
	w.lacks(w.request(2).Prompt(), "first question")
	w.heddle(0, "run", "--continue", "third question")
	w.has(w.request(3).Prompt(), "second question", "Two.")
	w.lacks(w.request(3).Prompt(), "first question")
}

func TestSessionsListsExportsAndDeletes(t *testing.T) {
	w := newWorld(t, say("Plain \x1b[31mweave."))
	w.heddle(0, "run", "name a \x1b[2Jweave")
	list, _ := w.heddle(0, "sessions")
	w.has(list, "name a weave")
	id := strings.Fields(list)[0]
	page, _ := w.heddle(0, "sessions", "export", id)
	w.has(page, "## You", "name a weave", "Plain weave.")
	w.heddle(0, "sessions", "delete", id)
	if logs := w.logs(); len(logs) > 0 {
		t.Errorf("still there: %q", logs)
	}
	_, stderr := w.heddle(1, "sessions", "export", id)
	w.has(stderr, id, "heddle sessions")
}

func TestADamagedLogIsReportedAndKept(t *testing.T) {
	w := newWorld(t, say("One."), say("Two."))
	w.heddle(0, "run", "first question")
	path := w.logs()[0]
	damaged := strings.Replace(w.readLog(), `{"message"`, "{junk", 1)
	w.check(os.WriteFile(path, []byte(damaged), 0o600))
	_, stderr := w.heddle(0, "run", "--continue", "second question")
	w.has(stderr, path, "damaged")
	w.wantFile("~"+strings.TrimPrefix(path, w.home), damaged)
}

func TestAServerThatHangsUpIsNamed(t *testing.T) {
	t.Parallel()
	// The listener keeps the port ours, and hangs up on everyone.
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	w := newMachine(t, "http://"+listener.Addr().String())
	stdout, stderr := w.heddle(1, "run", "--json", "hi")
	w.has(stderr, listener.Addr().String())
	w.has(w.events(stdout, "done")[0].Problem, "server")
}

func TestVersionAndCompletionNeedNoServerOrConfig(t *testing.T) {
	w := newWorld(t)
	w.write(userConfig, "{broken")
	stdout, _ := w.heddle(0, "--version")
	w.has(stdout, "heddle ")
	stdout, _ = w.heddle(0, "completion", "bash")
	w.has(stdout, "complete ")
	stdout, _ = w.heddle(0, "__complete", "run", "--mode", "")
	w.has(stdout, "plan", "auto")
}
