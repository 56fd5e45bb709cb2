package agent

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
	"heddle/prompt"
)

// held starts a turn whose first reply, a call, waits for the stall that is returned.
func held(t *testing.T, rest ollamatest.Options, changes ...func(*rig)) (*rig, *ollamatest.Stall) {
	t.Helper()
	list := call(chat.ListFiles, `{}`)
	list.Before = ollamatest.NewStall()
	rest.Steps = append([]ollamatest.Step{list}, rest.Steps...)
	r := start(t, rest, changes...)
	r.Send(Submit{Text: "the task"})
	<-list.Before.Reached()
	return r, list.Before
}

// sendAll returns once the agent has taken the Ops in.
func (r *rig) sendAll(ops ...Op) {
	r.Helper()
	for _, op := range ops {
		r.Send(op)
	}
	_, err := r.Status(r.Context())
	equal(r, err, nil)
}

func TestAMessageRightAfterAnInterruptIsSent(t *testing.T) {
	r, _ := held(t, script(say("ok")))
	r.inbox.mu.Lock()
	r.inbox.ops = append(r.inbox.ops, Interrupt{}, Submit{Text: "this instead"})
	r.inbox.signal()
	r.inbox.mu.Unlock()
	r.end(Interrupted)
	equal(r, len(all[Returned](r)), 0)
	r.end(Finished)
	r.holds(r.lastRequest().Last().Text, "this instead")
}

func TestInterruptWithdrawsWaitingWork(t *testing.T) {
	r, _ := held(t, always(say("ok")))
	r.sendAll(Shell{Command: "echo x > made.txt"}, Retry{}, Compact{}, Interrupt{})
	r.end(Interrupted)
	equal(r, len(all[Returned](r)), 1)
	equal(r, all[Returned](r)[0].Text, "!echo x > made.txt")
	equal(r, r.chat("hi").Answer, "ok")
	equal(r, r.file("made.txt"), "missing")
}

func TestAMessageDoesNotOvertakeACommand(t *testing.T) {
	r, stall := held(t, always(say("ok")))
	r.sendAll(Shell{Command: "echo the-output"}, Submit{Text: "explain that"})
	stall.Release()
	r.end(Finished)
	r.lacks(r.lastRequest().Prompt(), "explain that")
	r.end(Finished)
	r.end(Finished)
	r.holds(r.lastRequest().Last().Text, "the-output", "explain that")
}

func TestSteeringSurvivesUndoAndRetry(t *testing.T) {
	r, stall := held(t, always(say("ok")), interactive(chat.ModeAuto))
	r.sendAll(Submit{Text: "only Go files"})
	stall.Release()
	r.end(Finished)
	r.Send(Rewind{})
	r.decide(Once, "")
	equal(r, next[Returned](r).Text, "the task\n\nonly Go files")
	r.end(Finished)
	r.Send(Redo{})
	r.decide(Once, "")
	r.end(Finished)
	r.do(Retry{}, Finished)
	r.holds(r.lastRequest().Last().Text, "the task", "only Go files")
}

func TestManualCompactionKeepsSteering(t *testing.T) {
	r, stall := held(t, always(say("ok")))
	r.sendAll(Submit{Text: "only Go files"})
	stall.Release()
	r.end(Finished)
	r.do(Compact{}, Finished)
	r.chat("go on")
	r.holds(r.lastRequest().Prompt(), "the task", "only Go files")
}

func TestRetryWithoutAModelTakesNothingBack(t *testing.T) {
	r := start(t, script(say("Good.")))
	r.chat("hi")
	r.Send(Reconfigure{Settings: Settings{Endpoint: r.settings.Endpoint, Model: "absent"}})
	r.do(Retry{}, Failed)
	status, _ := r.Status(t.Context())
	equal(r, len(status.Turns), 1)
}

func TestLeavingPlanModeIsToldInMidTurn(t *testing.T) {
	r, stall := held(t, always(say("ok")), func(r *rig) { r.env.Mode = chat.ModePlan })
	r.sendAll(SetMode{Mode: chat.ModeEdits})
	stall.Release()
	r.end(Finished)
	equal(r, r.lastRequest().Last().Text, prompt.PlanningOff)
	r.chat("more")
	equal(r, r.lastRequest().Last().Text, "more")
}

func TestPlanModeOutlastsCommandsAndCompaction(t *testing.T) {
	r := start(t, always(say("ok")), func(r *rig) { r.env.Mode = chat.ModePlan })
	r.chat("think")
	r.do(Shell{Command: "echo x"}, Finished)
	r.chat("again")
	r.lacks(r.lastRequest().Prompt(), prompt.PlanningOff)

	r = start(t, longJob(40, say("Read.")), windowOf(2048), func(r *rig) { r.env.Mode = chat.ModePlan })
	r.put("big.txt", filler(0, 2000))
	r.chat("think")
	r.holds(r.lastRequest().Prompt(), "Previous conversation summary", prompt.PlanningOn)
	r.Send(SetMode{Mode: chat.ModeEdits})
	r.chat("go")
	r.holds(r.lastRequest().Last().Text, prompt.PlanningOff)
}

func TestATemplateThatInsistsOnAlternationIsServed(t *testing.T) {
	refusals := 0
	r, stall := held(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		for i, message := range request.Messages[1:] {
			if message.Role == chat.User && request.Messages[i].Role == chat.Tool {
				refusals++
				return ollamatest.Fail(500, "Unexpected role 'user' after role 'tool'")
			}
		}
		return say("ok")
	}})
	r.sendAll(Submit{Text: "only Go files"})
	stall.Release()
	r.end(Finished)
	r.chat("more")
	equal(r, refusals, 1)
}

func TestGoroutinesStayFlatOverAThousandTurns(t *testing.T) {
	r := start(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		if strings.HasSuffix(request.Last().Text, "look") {
			return call(chat.ReadFile, `{"path":"a.txt"}`)
		}
		return say("ok")
	}}, interactive(chat.ModeAuto), windowOf(2048))
	r.put("a.txt", "a\n")
	early := 0
	for turn := range 1000 {
		r.chat([]string{"look", "talk", "talk", "talk"}[turn%4])
		if r.seen = nil; turn == 20 {
			early = runtime.NumGoroutine()
		}
	}
	const slack = 10 // connections come and go
	for patience := 600; runtime.NumGoroutine() > early+slack; patience-- {
		if time.Sleep(50 * time.Millisecond); patience == 0 {
			t.Fatalf("%d goroutines after 20 turns and %d after 1,000", early, runtime.NumGoroutine())
		}
	}
}
