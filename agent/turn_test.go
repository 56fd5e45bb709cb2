package agent

import (
	"context"
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
	"heddle/tools"
)

func TestToolLoopExtendsEachRequest(t *testing.T) {
	read := call(chat.ReadFile, `{"path":"a.txt"}`)
	read.Thinking = "I should look."
	r := start(t, script(read, call(chat.EditFile, `{"path":"a.txt","old_string":"one","new_string":"two"}`), say("Edited."), say("Yes.")))
	r.put("a.txt", "one\n")
	equal(r, r.chat("change one to two").Answer, "Edited.")
	r.chat("done?")
	equal(r, r.file("a.txt"), "two\n")
	requests := r.server.Requests()
	for i, request := range requests {
		equal(r, *request.Options.NumCtx, 16384)
		equal(r, request.Truncate || request.Shift, false)
		for j, message := range request.Messages {
			equal(r, message.Role == chat.System, j == 0)
		}
		if i > 0 {
			before := requests[i-1].Messages
			equal(r, string(chat.JSON(request.Messages[:len(before)])), string(chat.JSON(before)))
		}
	}
	equal(r, requests[1].Messages[2].Thinking, "I should look.")
}

func TestInterruptKeepsThePartialReply(t *testing.T) {
	stall := ollamatest.NewStall()
	r := start(t, script(ollamatest.Step{Text: "Half an answer\n", After: stall}, say("Fine.")))
	r.Send(Submit{Text: "talk"})
	next[Streamed](r)
	r.do(Interrupt{}, Interrupted)
	equal(r, all[Replied](r)[0].Partial, true)
	r.chat("go on")
	r.holds(r.lastRequest().Prompt(), "talk", "Half an answer", "go on")
}

func TestEarlyInterruptIsNotLost(t *testing.T) {
	r := start(t, ollamatest.Options{Respond: func(ollamatest.Request) ollamatest.Step { return ollamatest.Step{Before: ollamatest.NewStall()} }})
	next[Configured](r)
	r.Send(Submit{Text: "talk"})
	r.do(Interrupt{}, Interrupted)
}

func TestInterruptAnswersEveryCall(t *testing.T) {
	both := ollamatest.Step{Calls: append(call(chat.Bash, `{"command":"echo started; sleep 600"}`).Calls, writes("b.txt", "b").Calls...)}
	r := start(t, script(both, say("ok")))
	r.Send(Submit{Text: "go"})
	next[CallOutput](r)
	r.do(Interrupt{}, Interrupted)
	equal(r, len(all[CallStarted](r)), 2)
	equal(r, len(all[CallEnded](r)), 2)
	equal(r, r.file("b.txt"), "missing")
	r.chat("and now?")
	equal(r, r.lastRequest().Messages[4].Role, chat.Tool)
}

func TestSteeringJoinsTheNextStep(t *testing.T) {
	stall := ollamatest.NewStall()
	list := call(chat.ListFiles, `{}`)
	list.Before = stall
	r := start(t, script(list, say("ok")))
	r.Send(Submit{Text: "look"})
	<-stall.Reached()
	r.Send(Submit{Text: "never mind"})
	r.Send(TakeBack{})
	equal(r, next[Returned](r).Text, "never mind")
	r.Send(Submit{Text: "only Go files"})
	next[Queued](r)
	stall.Release()
	r.end(Finished)
	equal(r, r.lastRequest().Last().Text, "only Go files")
}

func TestLostConnectionIsRetriedWithThePartialTextKept(t *testing.T) {
	for _, end := range []ollamatest.Ending{ollamatest.Drop, ollamatest.MidLine, ollamatest.NoDone, ollamatest.Garbage} {
		r := start(t, script(ollamatest.Step{Text: "The first try", End: end}, say("Whole.")))
		equal(r, r.chat("hi").Answer, "Whole.")
		equal(r, all[Replied](r)[0], Replied{Text: "The first try", Partial: true})
		r.lacks(r.lastRequest().Prompt(), "The first try")
		r.holds(r.notices(), "trying again")
	}
}

func TestServerDownKeepsTheMessage(t *testing.T) {
	r := start(t, script(say("Back.")), func(r *rig) { r.server.Stop() })
	r.holds(r.do(Submit{Text: "hi"}, Failed).Problem, "ollama serve")
	equal(r, all[Returned](r)[0].Text, "hi")
	equal(r, r.server.Restart(), nil)
	equal(r, r.chat("hi").Answer, "Back.")
}

func TestApprovals(t *testing.T) {
	r := start(t, script(writes("a.txt", "no\n"), writes("a.txt", "yes\n"), writes("a.txt", "again\n"), say("ok")), interactive(chat.ModeAsk))
	r.Send(Submit{Text: "go"})
	r.holds(r.decide(No, "wrong word").Diff, "+no")
	r.decide(Always, "")
	r.end(Finished)
	equal(r, len(all[Question](r)), 2)
	equal(r, r.file("a.txt"), "again\n")
	r.holds(r.lastRequest().Prompt(), "The user said no: wrong word")
}

func TestHeadlessDeniesWhatWouldAsk(t *testing.T) {
	r := start(t, script(writes("a.txt", "x"), say("ok")), func(r *rig) { r.env.Mode = chat.ModeAsk })
	r.chat("go")
	equal(r, all[CallEnded](r)[0].Result.Status, chat.Denied)
	equal(r, r.file("a.txt"), "missing")
}

func TestPlanModeIsToldInTheMessageNotThePrompt(t *testing.T) {
	r := start(t, script(say("A plan."), say("ok")), func(r *rig) { r.env.Mode = chat.ModePlan })
	r.chat("think")
	r.Send(SetMode{Mode: chat.ModeEdits})
	r.chat("go")
	requests := r.server.Requests()
	equal(r, requests[0].Messages[0].Text, requests[1].Messages[0].Text)
	r.holds(requests[0].Last().Text, "Plan mode")
	r.holds(requests[1].Last().Text, "is over")
}

func TestMentionsAndShellReachTheModel(t *testing.T) {
	r := start(t, script(say("ok")))
	r.put("odd name.txt", "first secret word\n")
	r.put("b.go", "package b\n")
	r.do(Shell{Command: "echo from-the-shell"}, Finished)
	r.chat(`compare @"odd name.txt" with @b.go, and mail @nobody`)
	equal(r, len(r.lastRequest().Messages), 2)
	r.holds(r.lastRequest().Last().Text, "from-the-shell", "first secret word", "package b")
	equal(r, len(all[CallEnded](r)), 3)
}

func TestPicturesGoOnlyToVisionModels(t *testing.T) {
	for _, capabilities := range [][]string{{"completion", "tools", "vision"}, {"completion", "tools"}} {
		model := ollamatest.DefaultModel()
		model.Capabilities = capabilities
		r := start(t, ollamatest.Options{Models: []ollamatest.Model{model}, Steps: []ollamatest.Step{say("ok")}})
		r.put("shot.png", "\x89PNG\x00")
		r.chat("what is @shot.png?")
		equal(r, len(r.lastRequest().Last().Images), len(capabilities)-2)
		equal(r, strings.Contains(r.notices(), "cannot see images"), len(capabilities) == 2)
	}
}

type panicking struct{}

func (panicking) Spec() chat.ToolSpec { return chat.ToolSpec{Name: "boom"} }
func (panicking) Prepare(context.Context, tools.Input) (tools.Action, error) {
	return tools.Action{Effect: chat.Read, Run: func(context.Context, tools.Runtime) chat.Result { panic("bug") }}, nil
}

func TestAPanickingToolIsAResult(t *testing.T) {
	r := start(t, script(call("boom", `{}`), say("ok")), func(r *rig) { r.env.Tools = func() []tools.Tool { return []tools.Tool{panicking{}} } })
	r.chat("go")
	r.holds(all[CallEnded](r)[0].Result.Text, "internal error: bug")
}

func TestStrictContractRunsTheLoopAndFallsBack(t *testing.T) {
	r := start(t, script(say(`{"tool":"write_file","args":{"path":"a.txt","content":"x"}}`), say(`"FALLBACK"`), say("I wrote a.txt.")), speaking(chat.Strict))
	equal(r, r.chat("write a.txt").Answer, "I wrote a.txt.")
	equal(r, r.file("a.txt"), "x")
	equal(r, len(all[CallStarted](r)[0].Call.Repairs), 0)
	requests := r.server.Requests()
	equal(r, len(requests[0].Tools) == 0 && requests[0].Format != nil && requests[2].Format == nil, true)
	r.holds(requests[1].Prompt(), `{"tool":"write_file"`)
	r.lacks(requests[2].Prompt(), "FALLBACK")
	for _, piece := range all[Streamed](r) {
		r.lacks(piece.Text, "FALLBACK")
		r.lacks(piece.Text, "{")
	}
}

func TestGuidedStepsAreOrdinaryCalls(t *testing.T) {
	r := start(t, script(say("limit = 25\n")), speaking(chat.Guided), interactive(chat.ModeAsk))
	r.put("app.cfg", "\ufeffname = demo\r\nlimit = 10\r\n")
	r.Send(Submit{Text: "Raise the limit to 25"})
	r.holds(r.decide(Once, "").Diff, "+limit = 25")
	r.holds(r.end(Finished).Answer, "app.cfg")
	equal(r, r.file("app.cfg"), "\ufeffname = demo\r\nlimit = 25\r\n")
	equal(r, len(r.lastRequest().Tools), 0)
}

func TestGuidedAnswerThatIsMadeUpIsAskedAgain(t *testing.T) {
	r := start(t, script(say("It is 77."), say("It is 45.")), speaking(chat.Guided))
	r.put("app.cfg", "timeout = 45\n")
	equal(r, r.chat("What is the timeout?").Answer, "It is 45.\n\n    app.cfg:1  timeout = 45")
}

func TestGuidedAnswerThatIsCutOffSaysSo(t *testing.T) {
	r := start(t, script(ollamatest.Step{Text: "A monad is", End: ollamatest.Length}), speaking(chat.Guided))
	end := r.do(Submit{Text: "What is a monad?"}, Limited)
	r.holds(end.Answer+end.Problem, "A monad is", "length limit")
}

func TestGuidedAnswerThatRunsOnIsAskedAgain(t *testing.T) {
	r := start(t, script(ollamatest.Step{Text: "It is, it is, it is", End: ollamatest.Length}, say("It is 45.")), speaking(chat.Guided))
	r.put("app.cfg", "timeout = 45\n")
	r.holds(r.chat("What is the timeout?").Answer, "It is 45.")
}

func TestGuidedStepThatOverflowsStopsWithAdvice(t *testing.T) {
	r := start(t, script(ollamatest.Fail(400, "the input length exceeds the context length")), speaking(chat.Guided))
	r.put("app.cfg", "limit = 10\n")
	r.holds(r.do(Submit{Text: "Raise the limit to 25"}, Limited).Problem, "num_ctx")
}

func TestGuidedEditOfASecretFileAsksFirst(t *testing.T) {
	r := start(t, script(), speaking(chat.Guided), interactive(chat.ModeEdits))
	r.put(".env", "OLD_KEY=1\n")
	r.put("run.sh", "echo $OLD_KEY\n")
	r.Send(Submit{Text: "Rename OLD_KEY to NEW_KEY in .env and run.sh"})
	r.decide(Once, "")
	r.decide(Once, "")
	r.end(Finished)
	equal(r, r.file(".env")+r.file("run.sh"), "NEW_KEY=1\necho $NEW_KEY\n")
}

func TestSearchObeysReadRules(t *testing.T) {
	r := start(t, script(call(chat.SearchFiles, `{"pattern":"code"}`), say("ok")), func(r *rig) { r.settings.Deny = []string{"read(private/**)"} })
	r.put("private/a.txt", "code hunter2\n")
	r.put("b.txt", "code public\n")
	r.chat("go")
	r.holds(r.lastRequest().Prompt(), "code public")
	r.lacks(r.lastRequest().Prompt(), "hunter2")
}

func TestGuidedNeverShowsSecrets(t *testing.T) {
	r := start(t, script(say("No idea.")), speaking(chat.Guided), func(r *rig) { r.settings.Deny = []string{"read(private/**)"} })
	r.put(".env", "DATABASE_PASSWORD=hunter2\n")
	r.put("private/database.txt", "database password hunter2\n")
	r.chat("What is the database password in .env?")
	r.lacks(r.lastRequest().Prompt(), "hunter2")
}
