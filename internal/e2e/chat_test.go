//go:build unix

package e2e

import (
	"strings"
	"testing"

	"heddle/internal/e2e/terminal"
	"heddle/internal/ollamatest"
)

func TestAReplyStreamsAndEscapesStayOffTheTerminal(t *testing.T) {
	stall := ollamatest.NewStall()
	w := newWorld(t, ollamatest.Step{Chunks: []string{"A Vec<String> ", "\x1b]52;c;aGk=\x07", "holds 经纬 threads."}, After: stall})
	s := w.open()
	s.enter("hello", "A Vec<String> holds 经纬 threads.", "/16384", "esc stop")
	stall.Release()
	s.idle()
	s.quit()
	w.lacks(string(s.Output()), "\x1b]52")
}

func TestTheFirstFrameDoesNotWaitForTheServer(t *testing.T) {
	w := newWorld(t)
	silent := silentServer(t)
	s := w.launch(w.command("--host", silent), 80, 24)
	s.sees("Heddle")
	s.press("typed early")
	s.sees("typed early")
}

func TestThePromptIsWarmedUpWhileTheUserTypes(t *testing.T) {
	w := newWorld(t, say("Hello."))
	s := w.open()
	w.eventually("a warm-up arrives", func() bool { return len(w.server.Requests(ollamatest.WarmUp)) > 0 })
	s.chat("hi", "Hello.")
	if request := w.request(1); request.Cached < request.Tokens*9/10 {
		t.Errorf("only %d of %d tokens were cached", request.Cached, request.Tokens)
	}
}

func TestAnApprovedEditIsMadeAndCanBeUndoneAfterARestart(t *testing.T) {
	w := newWorld(t, writeFile("sign.go", "package sign\n"), say("Added it."))
	s := w.open()
	s.enter("add sign.go", "package sign", "Waiting for you")
	w.wantFile("sign.go", absent)
	s.answer("y")
	s.sees("Added it.")
	s.idle()
	w.wantFile("sign.go", "package sign\n")
	s.quit()

	s = w.open()
	s.enter("/diff", "Changed in this conversation", "package sign")
	s.enter("/undo")
	s.answer("y", "Undo the last turn?")
	s.seesNo("Added it.")
	s.idle()
	w.wantFile("sign.go", absent)

	s.sees("add sign.go")
	s.press(terminal.Ctrl('u'))
	s.enter("/redo")
	s.answer("y", "Redo")
	s.sees("Added it.")
	w.wantFile("sign.go", "package sign\n")
}

func TestRewindGoesBackToAnEarlierMessage(t *testing.T) {
	w := newWorld(t, say("Reply one."), bash("echo made > made.txt"), say("Reply two."), say("Reply three."))
	s := w.open(unconfined...)
	s.chat("alpha", "Reply one.")
	s.chat("bravo", "Reply two.")
	s.chat("charlie", "Reply three.")
	s.enter("/rewind", "Type to search")
	s.press(terminal.Down + terminal.Enter)
	s.answer("y", "Undo the last 2 turns?", "made.txt")
	s.seesNo("Reply two.", "Reply three.")
	s.sees("Reply one.")
	w.wantFile("made.txt", absent)
}

func TestARefusalTellsTheModelWhy(t *testing.T) {
	w := newWorld(t, bash("rm precious.txt"), say("Understood."))
	w.write("precious.txt", "keep")
	s := w.open()
	s.enter("tidy up")
	s.answer("n", "rm precious.txt")
	s.sees("Tell the model why")
	s.enter("that is my only copy", "Understood.")
	w.has(w.request(2).Last().Text, "that is my only copy")
	w.wantFile("precious.txt", "keep")
}

func TestAlwaysIsRememberedOutsideTheProjectUntilItIsRemoved(t *testing.T) {
	touch := bash("touch mark.txt")
	w := newWorld(t, touch, say("First done."), touch, say("Second done."), touch, say("Third done."))
	s := w.open()
	s.enter("mark it")
	s.answer("a", "touch mark.txt")
	s.sees("First done.")
	stdout, _ := w.heddle(0, "run", "--json", "mark it")
	w.has(w.events(stdout, "tool_result")[0].Status, "ok")
	w.wantFile(".heddle.yaml", absent)

	s.enter("/permissions", "Type to search", "Remembered", "touch")
	s.enter("")
	s.answer("y", "Forget")
	s.sees("Forgot")
	stdout, _ = w.heddle(0, "run", "--json", "mark it")
	w.has(w.events(stdout, "tool_result")[0].Status, "denied")
}

func TestAnInterruptKeepsThePartialReplyAndTheConversationUsable(t *testing.T) {
	stall := ollamatest.NewStall()
	w := newWorld(t, ollamatest.Step{Text: "Half a thought", After: stall}, bash(lingering), say("Still here."))
	s := w.open(unconfined...)
	s.enter("think", "Half a thought")
	s.press(terminal.Ctrl('c'))
	w.await("the request is dropped", stall.Abandoned())
	s.idle()

	s.enter("run it")
	gone := w.child()
	s.sees("esc stop")
	s.press(terminal.Escape)
	gone()
	s.idle()

	s.chat("are you there?", "Still here.")
	w.has(w.request(3).Prompt(), "Half a thought")
	s.press(terminal.Ctrl('c'))
	s.sees("again to quit")
	s.press(terminal.Ctrl('c'))
	s.exits(0)
}

func TestTypingDuringATurnSteersIt(t *testing.T) {
	listing := bash("ls")
	listing.Before = ollamatest.NewStall()
	w := newWorld(t, listing, say("Steered."))
	s := w.open()
	s.enter("look around")
	w.await("the request arrives", listing.Before.Reached())
	s.enter("only Go files", "queued")
	listing.Before.Release()
	s.sees("Steered.")
	w.has(w.request(2).Last().Text, "only Go files")
}

func TestARelaunchRestoresTheConversationUnlessItWasCleared(t *testing.T) {
	w := newWorld(t, say("Noted the colour."), say("It was indigo."), say("No idea."))
	s := w.open()
	s.chat("my colour is indigo", "Noted the colour.")
	s.enter("/save", "Saved to")
	s.quit()

	s = w.open()
	s.sees("my colour is indigo", "Noted the colour.")
	s.chat("which colour?", "It was indigo.")
	w.has(w.request(2).Prompt(), "my colour is indigo")
	s.press(terminal.Ctrl('l'))
	s.seesNo("indigo")
	s.press(terminal.Ctrl('d'))
	s.exits(0)

	s = w.open()
	s.chat("which colour?", "No idea.")
	w.lacks(w.request(3).Prompt(), "indigo")
	s.enter("/load", "Type to search", "my colour is indigo")
	s.enter("indigo", "Noted the colour.")
	s.quit()

	s = w.open("--new")
	w.lacks(s.Screen(), "Noted the colour.")
	s.press(terminal.Up + terminal.Up + terminal.Up)
	s.sees("which colour?")
}

func TestTwoHeddlesInOneFolderKeepTheirOwnLogs(t *testing.T) {
	w := newWorld(t, say("Reply A1."), say("Reply B1."), say("Reply A2."))
	first := w.open()
	first.chat("from A", "Reply A1.")
	second := w.open()
	second.sees("another Heddle")
	second.chat("from B", "Reply B1.")
	first.chat("again from A", "Reply A2.")
	first.quit()
	second.quit()
	logs := w.logs()
	if len(logs) != 2 {
		t.Fatalf("the logs are %q", logs)
	}
	for _, path := range logs {
		if text := w.read("~" + strings.TrimPrefix(path, w.home)); strings.Contains(text, "Reply A") == strings.Contains(text, "Reply B") {
			t.Errorf("a log holds:\n%s", text)
		}
	}
}

func TestModeChangesByKeyAndByCommand(t *testing.T) {
	w := newWorld(t, writeFile("a.txt", "a"), say("Wrote a."), writeFile("b.txt", "b"), say("Not allowed."))
	s := w.open()
	s.press(terminal.ShiftTab)
	s.sees(" edits ")
	s.chat("write a", "Wrote a.")
	w.wantFile("a.txt", "a")
	s.enter("/mode plan", " plan  "+ollamatest.ModelName)
	s.chat("write b", "Not allowed.")
	w.wantFile("b.txt", absent)
}

func TestCompactReplacesOldTurnsByASummary(t *testing.T) {
	w := newWorldWith(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		if request.Unstreamed {
			return say("The user likes twill.")
		}
		return say("Answer to " + request.Last().Text[:5] + ".")
	}})
	s := w.open()
	s.enter("/summary", "No summary yet")
	s.chat("alpha "+strings.Repeat("twill ", 60), "Answer to alpha.")
	s.chat("bravo", "Answer to bravo.")
	s.enter("/compact the weave")
	w.has(w.request(3).Prompt(), "the weave")
	s.sees("ompacted")
	s.idle()
	s.enter("/summary", "Previous conversation summary", "The user likes twill.")
	s.chat("delta", "Answer to delta.")
	w.has(w.lastRequest().Messages[1].Text, "Previous conversation summary:", "The user likes twill.")
	w.lacks(w.lastRequest().Prompt(), "alpha twill")
}

func TestShellMentionsRetryAndOwnCommandsReachTheModel(t *testing.T) {
	w := newWorld(t, say("First try."), say("Second try."))
	w.write("notes.txt", "herringbone\n")
	w.write(".heddle/commands/review.md", "Review @$ARGUMENTS with care.\n")
	s := w.open()
	s.enter("!echo $((6*7))x", "42x")
	s.idle()
	s.chat("/review notes.txt", "First try.")
	w.has(w.request(1).Prompt(), "42x", "Review @notes.txt with care.", "herringbone")
	s.chat("/retry", "Second try.")
	w.lacks(w.request(2).Prompt(), "First try.")
}

func TestCommandsThatReport(t *testing.T) {
	w := newWorld(t, say("It is a path."))
	s := w.open()
	s.enter("/tokens", "Remaining", "16384", "tool output")
	s.enter("/prompt", "You are Heddle", "tool schemas")
	s.enter("/mcp", "No MCP servers")
	s.enter("/tokns", "did you mean /tokens?")
	s.chat("/no/such/file.go is what?", "It is a path.")
	s.press(terminal.F1)
	s.sees("/rewind", "ctrl+l")
}
