package agent

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/internal/ollamatest"
	"heddle/session"
)

func filler(seed, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "record %c%d holds another ordinary value for the report\n", 'a'+i%26, seed*7+i)
	}
	return text.String()
}

// longJob reads a number of large files, and answers summary requests as it is told to.
func longJob(calls int, summary ollamatest.Step) ollamatest.Options {
	made := 0
	return ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		if len(request.Tools) == 0 {
			return summary
		}
		switch made++; {
		case made == 1:
			return writes("made.txt", filler(0, 20))
		case made <= calls:
			return call(chat.ReadFile, fmt.Sprintf(`{"path":"big.txt","offset":%d}`, made))
		}
		return say("All read.")
	}}
}

func TestLongJobsFitEveryWindow(t *testing.T) {
	for name, test := range map[string]struct {
		window, calls int
		summary       ollamatest.Step
		change        func(*ollamatest.Options)
	}{
		"4096":          {4096, 300, say("Read many pages."), func(*ollamatest.Options) {}},
		"2048":          {2048, 60, say("Read many pages."), func(*ollamatest.Options) {}},
		"dense tokens":  {4096, 60, say("Read many pages."), func(o *ollamatest.Options) { o.Count = func(text string) int { return len(text) / 2 } }},
		"cache omitted": {4096, 80, say("Read many pages."), func(o *ollamatest.Options) { o.OmitCached = true }},
		"no enforcing":  {4096, 80, say("Read many pages."), func(o *ollamatest.Options) { o.IgnoreWindow = true }},
		"empty summary": {2048, 60, say(""), func(*ollamatest.Options) {}},
		"summary error": {2048, 60, ollamatest.Fail(500, "no"), func(*ollamatest.Options) {}},
		"huge summary":  {2048, 60, say(filler(1, 300)), func(*ollamatest.Options) {}},
	} {
		t.Run(name, func(t *testing.T) {
			options := longJob(test.calls, test.summary)
			test.change(&options)
			r := start(t, options, windowOf(test.window))
			r.put("big.txt", filler(0, 2000))
			r.chat("Find the needle in big.txt")
			equal(r, len(all[CallEnded](r)), test.calls)
			equal(r, r.server.Refusals(), 0)
			r.holds(r.lastRequest().Prompt(), "Find the needle in big.txt", "made.txt", "Previous conversation summary:")
			for _, request := range r.server.Requests() {
				equal(r, request.Tokens <= test.window, true)
				for i, message := range request.Messages {
					if message.Role == chat.Tool {
						equal(r, len(request.Messages[i-1].Calls), 1)
					}
				}
			}
			equal(r, strings.Contains(r.notices(), "less context"), test.summary.Text == "")
			r.holds(all[Notice](r)[0].Text, "nearly full")
			equal(r, strings.Count(r.notices(), "nearly full"), 1)
		})
	}
}

func TestPruningComesBeforeSummarising(t *testing.T) {
	r := start(t, longJob(12, say("unused")))
	r.put("big.txt", filler(0, 2000))
	r.chat("go")
	equal(r, all[Compacted](r)[0].Summary, "")
	r.holds(r.lastRequest().Prompt(), "old output removed")
	r.lacks(r.lastRequest().Prompt(), "Previous conversation summary")
}

func TestPrunedFileMustBeReadAgainBeforeItIsReplaced(t *testing.T) {
	steps := []ollamatest.Step{call(chat.ReadFile, `{"path":"a.txt"}`)}
	for i := range 6 {
		steps = append(steps, call(chat.ReadFile, fmt.Sprintf(`{"path":"big.txt","offset":%d}`, i+1)))
	}
	r := start(t, script(append(steps, writes("a.txt", "guess"), say("ok"))...))
	r.put("a.txt", filler(0, 10))
	r.put("big.txt", filler(0, 2000))
	r.chat("go")
	equal(r, r.file("a.txt"), filler(0, 10))
}

func TestARefusalIsNotRepeated(t *testing.T) {
	options := script(say(filler(0, 60)))
	options.Respond = always(say("ok")).Respond
	// This model's tokenizer makes far more of one word than any estimate could know.
	options.Count = func(text string) int { return len(text)/4 + 3000*strings.Count(text, "zzz") }
	r := start(t, options, windowOf(4096))
	r.chat("first")
	equal(r, r.chat("zzz").Answer, "ok")
	equal(r, r.server.Refusals(), 1)
}

func TestOversizedMessageIsReturned(t *testing.T) {
	r := start(t, script(), windowOf(2048))
	r.holds(r.do(Submit{Text: filler(0, 400)}, Failed).Problem, "2048", "tokens")
	equal(r, all[Returned](r)[0].Text, filler(0, 400))
	equal(r, len(r.server.Requests()), 0)
}

func TestAWindowTooSmallForThePromptSaysSo(t *testing.T) {
	r := start(t, script(), windowOf(256))
	r.holds(r.do(Submit{Text: "hi"}, Failed).Problem, "system prompt", "256")
}

func TestManualCompaction(t *testing.T) {
	stall := ollamatest.NewStall()
	r := start(t, script(say("Noted one."), say("Noted two."), ollamatest.Fail(500, "no"), ollamatest.Step{Before: stall}, say("The gist."), say("ok")))
	r.chat("one")
	r.chat("two")
	r.do(Compact{}, Failed)
	r.Send(Compact{})
	<-stall.Reached()
	r.do(Interrupt{}, Interrupted)
	equal(r, len(all[Compacted](r)), 0)
	r.do(Compact{Focus: "the numbers"}, Finished)
	summary := r.lastRequest()
	r.holds(summary.Prompt(), "Noted one.", "the numbers")
	r.lacks(summary.Prompt(), "Heddle")
	equal(r, summary.Unstreamed && *summary.Options.Temperature == 0.1 && *summary.Options.NumCtx == 16384 && len(summary.Tools) == 0, true)
	r.chat("three")
	second := r.lastRequest().Messages[1]
	equal(r, second.Role == chat.User && strings.HasPrefix(second.Text, "Previous conversation summary:\nThe gist."), true)
	r.holds(r.lastRequest().Prompt(), "Noted two.")
	r.lacks(r.lastRequest().Prompt(), "Noted one.")
}

func TestGaugeFollowsTheServerAndSurvivesARestart(t *testing.T) {
	r := start(t, longJob(8, say("unused")), windowOf(32768))
	r.put("big.txt", filler(0, 150))
	r.chat("go")
	for _, count := range all[Counted](r)[3:] {
		if miss := math.Abs(float64(count.Predicted-count.Prompt)) / float64(count.Prompt); miss > 0.03 {
			t.Errorf("predicted %d for %d", count.Predicted, count.Prompt)
		}
	}
	gauges := all[Gauge](r)
	r.quit()
	r.launch()
	if before, after := gauges[len(gauges)-1].Used, next[Gauge](r).Used; math.Abs(float64(after-before)) > 10 {
		t.Errorf("gauge was %d and is %d after a restart", before, after)
	}
	status, err := r.Status(t.Context())
	equal(r, err, nil)
	tokens := status.Tokens
	equal(r, tokens.Prompt+tokens.Tools+tokens.Summary+tokens.Chat+tokens.Output, tokens.Used)
}

func TestGaugeIsTheSameAfterARestartWhateverTheCounts(t *testing.T) {
	for _, output := range []int{10, 200, 320} {
		for dialect, steps := range map[chat.Dialect][]ollamatest.Step{chat.Native: nil, chat.Strict: {say("FALLBACK")}} {
			options := script(append(steps, ollamatest.Step{Text: filler(0, 20), Output: output})...)
			options.Count = func(text string) int { return len(text) / 3 }
			r := start(t, options, speaking(dialect))
			r.chat("hi")
			gauges := all[Gauge](r)
			r.quit()
			r.launch()
			equal(r, next[Gauge](r).Used, gauges[len(gauges)-1].Used)
		}
	}
}

func TestAFailedSummaryKeepsTheTaskOfAnEarlierTurn(t *testing.T) {
	r := start(t, longJob(80, say("")), windowOf(2048), func(r *rig) { r.settings.MaxSteps = 45 })
	r.put("big.txt", filler(0, 2000))
	r.do(Submit{Text: "Find the needle"}, Limited)
	r.chat("continue")
	r.holds(r.lastRequest().Prompt(), "Find the needle")
	equal(r, strings.Count(r.lastRequest().Prompt(), "were dropped"), 1)
}

func TestTheTaskOfAnEarlierTurnOutlivesOneGoodAndOneFailedSummary(t *testing.T) {
	options := script(say("Begun."), say("Notes."), say(filler(0, 30)))
	options.Respond = func(request ollamatest.Request) ollamatest.Step {
		if len(request.Tools) == 0 {
			return say("")
		}
		return say("ok")
	}
	r := start(t, options, windowOf(2048))
	r.chat("Find the needle")
	r.do(Compact{}, Finished)
	r.chat("continue")
	r.chat("continue " + filler(1, 82))
	r.holds(r.notices(), "less context")
	r.holds(r.lastRequest().Prompt(), "Find the needle")
}

func TestAServerThatIsDownCostsNoContext(t *testing.T) {
	r := start(t, script(say(filler(0, 30))), windowOf(2048))
	r.chat("talk")
	r.server.Stop()
	r.holds(r.do(Submit{Text: filler(1, 82)}, Failed).Problem, "ollama serve")
	equal(r, len(all[Compacted](r)), 0)
}

func TestASummaryIsAskedAgainOfAModelThatCannotStopThinking(t *testing.T) {
	r := start(t, script(say("One."), ollamatest.Step{Thinking: "Well", End: ollamatest.Length}, say("The gist.")))
	r.chat("one")
	r.do(Compact{}, Finished)
	equal(r, all[Compacted](r)[0].Summary, "The gist.")
}

func TestTheLongestMessageFitsBesideTheSummary(t *testing.T) {
	r := start(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		if len(request.Tools) == 0 {
			return say(filler(1, 300))
		}
		return say(filler(2, 20))
	}}, windowOf(2048))
	r.chat("first")
	for lines := 100; ; lines-- {
		r.Send(Submit{Text: filler(0, lines)})
		if end := next[TurnEnded](r); !strings.Contains(end.Problem, "this message is about") {
			equal(r, end.Problem, "")
			break
		}
	}
	r.holds(r.lastRequest().Prompt(), "Previous conversation summary")
}

func TestASurprisingCountIsActedOn(t *testing.T) {
	options := always(say("ok"))
	options.Count = func(text string) int { return len(text)/4 + 14500*strings.Count(text, "zzz") }
	options.Steps = []ollamatest.Step{say("one"), say("zzz"), say("three")}
	r := start(t, options)
	for range 4 {
		r.chat("talk")
	}
	equal(r, len(all[Compacted](r)), 1)
}

func TestAFailedCheckIsNotPrunedBeforeItIsRead(t *testing.T) {
	r := start(t, ollamatest.Options{
		Steps:   []ollamatest.Step{say(filler(0, 185)), writes("a.txt", "x"), say("Done.")},
		Respond: always(say("ok")).Respond,
	}, windowOf(4096), func(r *rig) { r.settings.Check = "test -e seen && exit; touch seen; cat log.txt; exit 1" })
	r.put("log.txt", filler(0, 300)+"the-cause\n")
	r.chat("talk")
	r.chat("go")
	equal(r, len(all[Compacted](r)), 1)
	r.holds(r.lastRequest().Last().Text, "the-cause")
}

func TestAReplyCutByTheWindow(t *testing.T) {
	cut := ollamatest.Step{Text: "A long story", End: ollamatest.Length}
	for _, omit := range []bool{false, true} {
		options := script(say(filler(0, 190)), cut)
		options.OmitCached, options.Respond = omit, always(say("Whole.")).Respond
		r := start(t, options, windowOf(4096))
		r.chat("talk")
		equal(r, r.chat("more").Answer, "Whole.")
	}

	// With nothing to free, asking again would only take as long and end the same.
	r := start(t, always(cut), windowOf(4096))
	r.holds(r.do(Submit{Text: filler(0, 200)}, Limited).Problem, "num_ctx")
	equal(r, len(r.server.Requests()), 1)
}

func TestTheLargestWindowIsCompactedToo(t *testing.T) {
	model := ollamatest.DefaultModel()
	model.TrainedWindow = 262144
	options := script(say(filler(0, 9000)), say(filler(1, 9000)))
	options.Models, options.Respond = []ollamatest.Model{model}, always(say("Brief.")).Respond
	r := start(t, options, windowOf(262144), func(r *rig) { r.settings.Options.NumPredict = new(-1) })
	for _, text := range []string{"one", "two", "three"} {
		r.chat(text)
	}
	equal(r, r.server.Refusals(), 0)
	r.holds(r.lastRequest().Prompt(), "Previous conversation summary:\nBrief.", "three")
}

// BenchmarkGauge is the measure that each step takes a few times, on a full window.
func BenchmarkGauge(b *testing.B) {
	var records []session.Record
	for id := range 250 {
		message := chat.Message{Role: []chat.Role{chat.User, chat.Assistant}[id%2], Text: filler(id, 75)}
		records = append(records, session.Record{ID: id, Entry: session.Message{Message: message}})
	}
	a := &Agent{settings: &Settings{}, setup: &setup{}, meter: window.NewMeter()}
	a.setup.dialect = native{a}
	for b.Loop() {
		b.ReportMetric(float64(a.measure(contextOf(records, cuts{}))), "tokens")
	}
}
