package agent

import (
	"context"
	"slices"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
	"heddle/session"
)

func TestResumeClosesOpenCalls(t *testing.T) {
	r := start(t, script(say("ok")), func(r *rig) {
		log := r.env.Sessions.New()
		defer log.Close()
		for _, message := range []chat.Message{{Role: chat.User, Text: "old task"}, {Role: chat.Assistant, Calls: call(chat.Bash, `{"command":"ls"}`).Calls}} {
			_, err := log.Append(session.Message{Message: message})
			equal(r, err, nil)
		}
	})
	equal(r, len(next[Opened](r).Past), 4)
	r.chat("go on")
	r.holds(r.lastRequest().Prompt(), "old task", "may or may not")
}

func TestUndoAndRedoAcrossARestart(t *testing.T) {
	r := start(t, script(say("Hello."), writes("a.txt", "a"), call(chat.Bash, `{"command":"echo b > b.txt"}`), say("Done."), say("ok")), interactive(chat.ModeAuto))
	r.chat("hi")
	r.chat("make two files")
	r.quit()
	r.launch()
	r.Send(Rewind{})
	r.decide(No, "")
	r.end(Finished)
	equal(r, r.file("a.txt"), "a")
	r.Send(Rewind{})
	r.holds(r.decide(Once, "").Detail, "a.txt", "b.txt")
	r.end(Finished)
	equal(r, r.file("a.txt")+r.file("b.txt"), "missingmissing")
	equal(r, all[Returned](r)[0].Text, "make two files")
	r.holds(r.notices(), "Undone. Removed: a.txt, b.txt")
	r.Send(Redo{})
	r.decide(Once, "")
	r.end(Finished)
	equal(r, r.file("a.txt")+r.file("b.txt"), "ab\n")
	r.holds(r.notices(), "Redone. Restored: a.txt, b.txt")
	diff, err := r.Diff(t.Context())
	equal(r, err, nil)
	r.holds(diff, "+b")
	r.chat("more")
	r.holds(r.lastRequest().Prompt(), "make two files")
}

func TestRetryDropsTheLastAnswer(t *testing.T) {
	r := start(t, script(say("Poor."), say("Better.")))
	r.chat("hi")
	equal(r, r.do(Retry{}, Finished).Answer, "Better.")
	equal(r, len(r.lastRequest().Messages), 2)
}

func TestWarmUpIsAPrefixOfTheFirstRequest(t *testing.T) {
	r := start(t, script(say("ok")), interactive(chat.ModeAsk))
	warm := r.server.Await(t.Context(), 1, ollamatest.WarmUp)[0]
	r.chat("hello")
	request := r.lastRequest()
	equal(r, request.Cached > warm.Tokens*9/10, true)
	equal(r, request.KeepAlive, defaultKeepAlive)
}

func TestStaleWarmUpIsUnloaded(t *testing.T) {
	stall := ollamatest.NewStall()
	options := script(say(filler(0, 300)))
	options.WarmUp = func(request ollamatest.Request) ollamatest.Step {
		if request.Tokens > longPrefill {
			return ollamatest.Step{Before: stall}
		}
		return ollamatest.Step{}
	}
	r := start(t, options, interactive(chat.ModeAsk))
	r.chat("talk")
	r.quit()
	r.launch()
	<-stall.Reached()
	r.Send(Open{})
	equal(r, len(r.server.Await(t.Context(), 1, ollamatest.Unload)), 1)
}

func TestRemoteModelGetsNoWarmUpAndNoConversationUnasked(t *testing.T) {
	options, cloud := withCloud()
	r := start(t, options, interactive(chat.ModeAsk))
	r.chat("private")
	r.use(cloud)
	r.Send(Submit{Text: "more"})
	r.decide(No, "")
	r.end(Failed)
	sent := r.server.Requests(ollamatest.Answered, ollamatest.WarmUp)
	equal(r, slices.ContainsFunc(sent, func(request ollamatest.Request) bool { return request.Model == cloud }), false)
	r.Send(Submit{Text: "more"})
	r.decide(Once, "")
	r.end(Finished)
	r.chat("again")
	equal(r, len(all[Question](r)), 2)
}

func TestSpillToTheCPUIsReported(t *testing.T) {
	model := ollamatest.DefaultModel()
	model.GPUBytes = model.Bytes / 2
	r := start(t, ollamatest.Options{Models: []ollamatest.Model{model}, Respond: always(say("ok")).Respond})
	r.chat("hi")
	r.holds(r.notices(), "50%", "CPU")
}

func withCloud() (ollamatest.Options, string) {
	cloud := ollamatest.DefaultModel()
	cloud.Name, cloud.RemoteHost = "far:latest", "https://example.com"
	options := always(say("ok"))
	options.Models = []ollamatest.Model{ollamatest.DefaultModel(), cloud}
	return options, cloud.Name
}

func (r *rig) use(model string) {
	r.settings.Model = model
	r.Send(Reconfigure{Settings: r.settings})
}

func TestConsentCoversOnlyWhatWasSaidAtTheRemoteModel(t *testing.T) {
	options, cloud := withCloud()
	r := start(t, options, func(r *rig) { r.settings.Model = cloud })
	r.do(Shell{Command: "echo x"}, Finished)
	r.chat("public")
	r.use(ollamatest.ModelName)
	r.chat("private")
	r.use(cloud)
	r.do(Shell{Command: "echo x"}, Finished)
	r.do(Submit{Text: "more"}, Failed)
	r.do(Compact{}, Failed)
	equal(r, r.lastRequest().Model, ollamatest.ModelName)
}

func TestACommandRunBesideALocalModelNeedsConsentToo(t *testing.T) {
	options, cloud := withCloud()
	r := start(t, options, func(r *rig) { r.settings.Model = cloud })
	r.chat("public")
	r.use(ollamatest.ModelName)
	r.do(Shell{Command: "echo private"}, Finished)
	r.use(cloud)
	r.holds(r.do(Submit{Text: "more"}, Failed).Problem, "was not sent")
}

func TestPicturesStayBehindWhenTheModelCannotSee(t *testing.T) {
	seeing := ollamatest.DefaultModel()
	seeing.Name, seeing.Capabilities = "eye:latest", []string{"completion", "tools", "vision"}
	options := always(say("ok"))
	options.Models = []ollamatest.Model{ollamatest.DefaultModel(), seeing}
	r := start(t, options, func(r *rig) { r.settings.Model = seeing.Name })
	r.put("shot.png", "\x89PNG\x00")
	r.chat("see @shot.png")
	r.use(ollamatest.ModelName)
	r.chat("more")
	equal(r, len(r.lastRequest().Messages[1].Images), 0)
}

func TestInterruptAndUndoKeepACachedModelLoaded(t *testing.T) {
	stall := ollamatest.NewStall()
	r := start(t, script(say(filler(0, 300)), say("ok"), ollamatest.Step{Before: stall}, say("ok")), interactive(chat.ModeAsk))
	r.server.Await(t.Context(), 1, ollamatest.WarmUp)
	r.chat("talk")
	r.chat("more")
	r.Send(Submit{Text: "oops"})
	<-stall.Reached()
	r.do(Interrupt{}, Interrupted)
	r.Send(Rewind{})
	r.decide(Once, "")
	r.end(Finished)
	r.server.Await(t.Context(), 2, ollamatest.WarmUp)
	equal(r, len(r.server.Requests(ollamatest.Unload)), 0)
}

func TestAWarmUpForAnotherWindowIsNeitherAwaitedNorBelieved(t *testing.T) {
	stall := ollamatest.NewStall()
	options := always(say("ok"))
	options.WarmUp = func(request ollamatest.Request) ollamatest.Step {
		if request.Window == 4096 {
			return ollamatest.Step{Before: stall}
		}
		return ollamatest.Step{}
	}
	r := start(t, options, interactive(chat.ModeAsk), windowOf(4096))
	<-stall.Reached()
	r.settings.Options.NumCtx = new(8192)
	r.sendAll(Reconfigure{Settings: r.settings}, Submit{Text: "hi"})
	r.end(Finished)
	status, _ := r.Status(t.Context())
	equal(r, status.Tokens.Window, 8192)
}

func TestAGuidedWarmUpOnlyLoadsTheModel(t *testing.T) {
	r := start(t, always(say("ok")), interactive(chat.ModeAsk))
	r.server.Await(t.Context(), 1, ollamatest.WarmUp)
	r.chat("an earlier turn")
	r.settings.Dialect = chat.Guided
	r.Send(Reconfigure{Settings: r.settings})
	r.lacks(r.server.Await(t.Context(), 2, ollamatest.WarmUp)[1].Prompt(), "an earlier turn")
}

// loadedWith is a server that reports a window of its own, whatever it was asked for.
type loadedWith struct {
	Provider
	window int
}

func (p loadedWith) Residence(context.Context, string) (chat.Residence, error) {
	return chat.Residence{Loaded: true, Window: p.window}, nil
}

func TestTheLoadedWindowCountsUnlessItOverrulesNumCtx(t *testing.T) {
	for loaded, want := range map[int]int{0: 8000, 4096: 4096, 8192: 8192, 262144: 8000} {
		r := start(t, always(say("ok")), windowOf(8000), func(r *rig) {
			connect := r.env.Connect
			r.env.Connect = func(at chat.Endpoint) (Provider, error) {
				provider, err := connect(at)
				return loadedWith{provider, loaded}, err
			}
		})
		r.chat("hi")
		status, _ := r.Status(t.Context())
		equal(r, status.Tokens.Window, want)
	}
}
