package tui

import (
	"image/color"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
)

func TestTurnStreamsAndEnds(t *testing.T) {
	onScreen(t, Options{Project: "/src/demo"}, func(s *screen) {
		s.shows("Heddle", "/src/demo", "ask", "tiny:1b", "f1 help", "^l clear")
		s.enterLine("hello")
		s.sent(agent.Submit{Text: "hello"})
		s.emit(agent.TurnStarted{}, agent.UserMessage{Text: "hello"}, agent.Activity{Phase: agent.Reading})
		s.wait(3300 * time.Millisecond)
		s.shows("┃ hello", "reading the prompt 3s", "esc stop")
		s.emit(agent.Streamed{Delta: chat.Delta{Thinking: "let me ponder"}})
		s.shows("Thinking", "let me ponder")
		s.emit(streamed("Use a Vec<Str"), streamed("ing> here"), agent.Gauge{Used: 900, Window: 4096, Speed: 24})
		s.shows("Use a Vec<String> here", "900/4096", "24 tok/s", "Thought · 3 words")
		s.emit(agent.Replied{Text: "Final words", Thinking: "let me ponder"}, agent.TurnEnded{Ending: agent.Finished})
		s.shows("Final words")
		s.hides("Vec<String>", "let me ponder", "reading the prompt")
		s.press("ctrl+o")
		s.shows("let me ponder")
	})
}

func TestGaugeWarnsInWords(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.Configured{Model: chat.Model{Name: "hf.co/someone/a-very-long-model-name-GGUF:Q4_K_M", Remote: true}})
		s.emit(agent.Gauge{Used: 800, Window: 1000})
		s.hides("nearly full")
		s.emit(agent.Gauge{Used: 230000, Window: 262144, Speed: 12})
		s.shows("context nearly full", "230000/262144", "remote", "12 tok/s")
	})
}

func TestNoTimerRunsWhenIdleOrAsking(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		quiet := func() {
			t.Helper()
			s.wait(2 * time.Second)
			s.seen = nil
			if s.wait(10 * time.Second); len(s.seen) > 0 {
				s.t.Fatalf("woken by %#v", s.seen)
			}
		}
		s.write("draft")
		quiet()
		s.emit(agent.TurnStarted{}, agent.Activity{Phase: agent.Asking}, agent.Question{Title: "Run?"})
		quiet()
		s.emit(agent.TurnEnded{})
		quiet()
	})
}

func TestEventsAreBatchedAndNoneIsLost(t *testing.T) {
	for name, event := range map[string]agent.Event{"stream": streamed("x"), "other": agent.Notice{Text: "x"}} {
		t.Run(name, func(t *testing.T) {
			onScreen(t, Options{}, func(s *screen) {
				s.seen = nil
				for range 400 {
					s.agent.events <- event
					s.wait(5 * time.Millisecond)
				}
				s.wait(streamFrame)
				batches, events := 0, 0
				for _, msg := range s.seen {
					if b, ok := msg.(batch); ok {
						batches, events = batches+1, events+len(b.events)
					}
				}
				if events != 400 || batches > 61 {
					s.t.Fatalf("%d events in %d batches over 2 s", events, batches)
				}
			})
		})
	}
}

func TestScrollingStaysPutWhileTextStreams(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.TurnStarted{}, streamed(numbered("paragraph %d.\n\n", 40)))
		s.shows("paragraph 40.")
		s.press("pgup")
		s.deliver(tea.MouseWheelMsg{Button: tea.MouseWheelUp})
		before := s.cellOf("paragraph 25.")
		s.emit(streamed(numbered("later %d.\n\n", 40)))
		if now := s.cellOf("paragraph 25."); now != before {
			s.t.Fatalf("moved from %v to %v", before, now)
		}
		s.shows("more below")
		s.press("ctrl+home")
		s.shows("paragraph 1.")
		s.press("ctrl+end")
		s.emit(streamed("the end"))
		s.shows("the end")
	})
}

func TestOnlyBlocksInViewAreDrawn(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.Opened{Past: conversation(10_000)})
		s.shows("Answer 2499")
		s.press("pgup", "ctrl+home")
		s.shows("question 0:")
		if drawn := len(s.chat.drawings); drawn > 30 {
			s.t.Fatalf("drew %d blocks", drawn)
		}
	})
}

func TestAResumedReplyThatIsNotWholeSaysSo(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.Opened{Past: []agent.Event{agent.Replied{Text: "All of it."}}})
		s.hides("Interrupted")
		s.emit(agent.Opened{Past: []agent.Event{agent.Replied{Text: "Half of", Partial: true}}})
		s.shows("Half of", "Interrupted or cut off.")
	})
}

func TestBrokenArgumentsAreShownWhole(t *testing.T) {
	const broken = `{"path":"a.go","content":"cut`
	c := &call{Call: chat.Call{Args: []byte(broken)}}
	for range 2 {
		if got := c.subject(); got != broken {
			t.Fatalf("got %q", got)
		}
	}
}

func TestCallsInChatAndPane(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.TurnStarted{}, started("1", chat.Bash, `{"command":"go test ./...","timeout":30}`),
			agent.CallOutput{ID: "1", Text: "compiling\n"})
		s.shows("● bash go test ./...", "compiling")
		s.emit(agent.CallEnded{ID: "1", Elapsed: 1500 * time.Millisecond, Result: chat.Result{Status: chat.Failed, Summary: "exit 1", Text: "FAIL sign\n1\n2\n3"}},
			started("2", chat.EditFile, `{"path":"sign.go"}`),
			agent.CallEnded{ID: "2", Result: chat.Result{Status: chat.OK, Diff: sampleDiff, Repairs: []string{"re-indented"}}})
		s.shows("✗ bash go test ./...  error · exit 1 · 1.5s", "✓ edit_file sign.go  repaired")
		s.hides("FAIL sign", "var fresh", "Tools")

		at := s.cellOf("edit_file")
		s.deliver(tea.MouseClickMsg(at), tea.MouseReleaseMsg(at))
		s.shows("var fresh")
		s.hides("FAIL sign")

		s.resize(140, 40)
		s.shows("Tools", "path: sign.go", "repaired: re-indented")
		s.press("tab", "up")
		s.shows("command: go test ./...", "timeout: 30", "FAIL sign")
		s.press("enter")
		s.hides("var fresh")
		s.press("esc", "f2")
		s.hides("Tools")
		s.sent()
	})
}

func TestOwnCommandShowsItsOutput(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.enterLine("!ls -l")
		s.sent(agent.Shell{Command: "ls -l"})
		s.emit(agent.UserMessage{Text: "!ls -l"}, started("1", chat.Bash, `{"command":"ls -l"}`),
			agent.CallEnded{ID: "1", Result: chat.Result{Status: chat.OK, Text: "total 8"}})
		s.shows("total 8")
	})
}

func TestFindReachesFoldedAndDistantText(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.Opened{Past: append([]agent.Event{
			agent.UserMessage{Text: "the first Needle"},
			started("x", chat.Bash, `{"command":"cat"}`),
			agent.CallEnded{ID: "x", Result: chat.Result{Status: chat.OK, Text: "a folded needle"}},
			agent.UserMessage{Text: numbered("filler %d\n", 10)},
		}, conversation(400)...)})
		s.press("ctrl+f")
		s.write("NEEDLE")
		s.shows("a folded needle", "1 of 2")
		s.press("enter")
		s.shows("the first Needle", "2 of 2")
		s.write("x")
		s.shows("no matches")
		s.press("esc")
		s.sent()
	})
}

func TestDraggingCopiesTextWithoutGutters(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.UserMessage{Text: "one 日本語 two\nthree four"})
		from, to := s.cellOf("日本語"), s.cellOf("e four")
		s.deliver(tea.MouseClickMsg(to), tea.MouseMotionMsg(from), tea.MouseReleaseMsg(from))
		s.copied("日本語 two\nthree")
		s.shows("one 日本語 two", "Copied 2 lines")
	})
}

func TestCopyReplyAndCode(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.enterLine("/copy")
		s.shows("no reply to copy")
		s.emit(agent.Replied{Text: "```\nfirst\n```\n1. run\n   ```go\n   if x {\n   \ty()\n   }\n   ```"}, agent.Replied{Text: "Done \x1b[31m**now**."})
		s.enterLine("/copy")
		s.copied("Done **now**.")
		s.enterLine("/copy code")
		s.copied("if x {\n\ty()\n}\n")
	})
}

func TestBellRingsForLongTurnsAndApprovals(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.TurnEnded{Elapsed: time.Second}, agent.TurnEnded{Elapsed: time.Minute, Ending: agent.Interrupted})
		s.emit(agent.TurnEnded{Elapsed: time.Minute}, agent.Question{ForCall: true})
		if rings := s.produced(tea.Raw("\a")()); rings != 2 {
			s.t.Fatalf("rang %d times", rings)
		}
	})
}

func TestLightBackgroundChangesTheAccent(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.UserMessage{Text: "hi"})
		s.deliver(tea.BackgroundColorMsg{Color: color.White})
		if view := s.View().Content; !strings.Contains(view, "11;122;99") || strings.Contains(view, "43;181;150") {
			s.t.Fatalf("%q", view)
		}
	})
}

func TestAFailedCallSaysWhy(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(started("1", chat.ReadFile, `{"path":"a.go"}`),
			agent.CallEnded{ID: "1", Result: chat.Result{Status: chat.Failed, Text: "a.go does not exist"}},
			started("2", chat.Bash, `{"command":"go test"}`),
			agent.CallEnded{ID: "2", Result: chat.Result{Status: chat.Failed, Summary: "exit 1", Text: numbered("line %d\n", 9) + "[exit 1]"}})
		s.shows("error · a.go does not exist ▸", "line 7", "line 9")
		s.hides("line 6", "[exit 1]")
	})
}

func TestALongDiffOpensAtItsListOfFiles(t *testing.T) {
	diff := command.Show{Format: command.Diff, Text: "--- /dev/null\n+++ b/long\n@@ -0,0 +1,90 @@\n" + numbered("+row %d\n", 90) + sampleDiff}
	onScreen(t, Options{Commands: testCommands(command.Command{Names: []string{"diff"}, Run: returning(diff)})}, func(s *screen) {
		s.enterLine("/diff")
		s.shows("long  new  +90 -0", "sign.go  +1 -1", " 1 +row 1", "more below")
	})
}
