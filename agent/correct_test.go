package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

func TestFaultsAreHandedBackAndTheJobFinishes(t *testing.T) {
	for name, test := range map[string]struct {
		fault ollamatest.Step
		hint  string
	}{
		"swallowed call":    {ollamatest.Step{Swallowed: true}, "arrived empty"},
		"parser error":      {ollamatest.Fail(500, "XML syntax error on line 3: unexpected EOF"), "could not be parsed"},
		"cut-off text":      {say(`{"name": "write_file", "arguments": {"path": "a.txt", "content": "x`), "cut off"},
		"cut by the cap":    {ollamatest.Step{Swallowed: true, End: ollamatest.Length}, "length limit"},
		"cut after thought": {ollamatest.Step{Thinking: "I will write it all.", End: ollamatest.Length}, "length limit"},
		"unknown tool":      {call("get_weather", `{"city":"Oslo"}`), "write_file"},
		"announcement":      {say("Let me create the file now."), "called no tool"},
		"false claim":       {say("I have created a.txt for you."), "No file has changed"},
		"code in the chat":  {say("Here it is:\n```\nx\n```"), "No file has changed"},
		"doubted call":      {say("For example:\n```json\n{\"tool\": \"bash\", \"args\": {\"command\": \"ls\"}}\n```\nThat is the form."), "did not run"},
		"runaway text":      {ollamatest.Step{Chunks: slices.Repeat([]string{"and so on and on. "}, 400)}, "repeating itself"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, script(test.fault, writes("a.txt", "x"), say("Created a.txt.")))
			r.chat("Create a.txt")
			r.holds(r.server.Requests()[1].Last().Text, test.hint)
			equal(r, r.file("a.txt"), "x")
		})
	}
}

func TestAClaimAfterAFailedEditIsHandedBack(t *testing.T) {
	r := start(t, script(call("edit_file", `{"path":"a.txt","old_string":"absent","new_string":"y"}`), say("Edited a.txt."), say("It cannot be done.")))
	r.put("a.txt", "x\n")
	r.chat("Change a.txt")
	r.holds(r.lastRequest().Last().Text, "No file has changed")
}

func TestCallWrittenAsTextEntersHistoryInProperForm(t *testing.T) {
	r := start(t, script(say("```json\n{\"name\":\"Read\",\"arguments\":{\"file_path\":\"a.txt\",\"limit\":\"5\"}}\n```"), say("It says x.")))
	r.put("a.txt", "x\n")
	r.chat("what is in a.txt?")
	message := r.lastRequest().Messages[2]
	equal(r, message.Text+message.Calls[0].Name+string(message.Calls[0].Args), `read_file{"path":"a.txt","limit":5}`)
	equal(r, len(all[CallStarted](r)[0].Call.Repairs) > 0, true)
}

func always(step ollamatest.Step) ollamatest.Options {
	return ollamatest.Options{Respond: func(ollamatest.Request) ollamatest.Step { return step }}
}

func TestRetriesAreBounded(t *testing.T) {
	for _, test := range []struct {
		step     ollamatest.Step
		ending   Ending
		requests int
	}{
		{say("I have created it."), Finished, 3},
		{ollamatest.Fail(500, "failed to parse JSON: x"), Failed, 3},
		{ollamatest.Step{Swallowed: true}, Failed, 4},
		{ollamatest.Step{Text: "x", End: ollamatest.Drop}, Failed, 4},
		{call(chat.ReadFile, `{"path":"none.txt"}`), Looped, 5},
		{ollamatest.Step{Text: "A long story", End: ollamatest.Length}, Limited, 1},
	} {
		r := start(t, always(test.step))
		r.do(Submit{Text: "Create a.txt"}, test.ending)
		equal(r, len(r.server.Requests()), test.requests)
	}
}

func TestPlainQuestionTakesOneRequest(t *testing.T) {
	r := start(t, always(say("Like this:\n```go\nx := 1\n```\nLet me know if you want more.")))
	r.chat("How do I add a variable in Go?")
	equal(r, len(r.server.Requests()), 1)
}

func TestRefusalForLackOfAToolIsAskedAgainWithoutTools(t *testing.T) {
	r := start(t, script(say("The query cannot be answered with the provided tools."), say("Paris.")))
	equal(r, r.chat("What is the capital of France?").Answer, "Paris.")
	equal(r, len(r.lastRequest().Tools), 0)
}

func TestStepCap(t *testing.T) {
	n := 0
	r := start(t, ollamatest.Options{Respond: func(ollamatest.Request) ollamatest.Step {
		n++
		return call(chat.ReadFile, fmt.Sprintf(`{"path":"%d.txt"}`, n))
	}}, func(r *rig) { r.settings.MaxSteps = 7 })
	r.holds(r.do(Submit{Text: "go"}, Limited).Problem, "7 steps")
}

func TestOverthinkingIsAskedAgainWithThinkingOff(t *testing.T) {
	r := start(t, script(ollamatest.Step{Thinking: strings.Repeat("hmm ", 100), After: ollamatest.NewStall()}, say("42")),
		func(r *rig) { r.settings.MaxThinking = 50 })
	equal(r, r.chat("why?").Answer, "42")
	equal(r, r.lastRequest().Think, chat.ThinkOff)
}

func TestCheckFailuresGoBackTwiceAtMost(t *testing.T) {
	checked := func(r *rig) { r.settings.Check = "grep good a.txt || { echo not-good; exit 1; }" }
	r := start(t, script(writes("a.txt", "bad"), say("Done."), writes("a.txt", "good"), say("Fixed."), say("Hello.")), checked)
	equal(r, r.chat("go").Answer, "Fixed.")
	r.holds(r.server.Requests()[2].Last().Text, "not-good")
	r.chat("hello")
	equal(r, len(all[CallEnded](r)), 4)

	r = start(t, script(writes("a.txt", "bad"), say("Done."), say("Sorry."), say("Sorry.")), checked)
	r.chat("go")
	r.holds(r.notices(), "still fails")
	equal(r, r.server.Remaining(), 0)
}

func TestACallCutAfterItsPreambleIsAskedForInParts(t *testing.T) {
	r := start(t, script(ollamatest.Step{Text: "Here is the whole module.\n", End: ollamatest.Length}, writes("a.txt", "x"), say("ok")))
	r.chat("Create a.txt")
	r.holds(r.server.Requests()[1].Last().Text, "length limit")
}

func TestWorkThatLeavesNoTraceInTheFilesIsNotNudged(t *testing.T) {
	r := start(t, script(call(chat.Bash, `{"command":"sh -c true"}`), say("I have created the tag.")))
	r.chat("Create a tag for this release")
	equal(r, r.notices(), "")
}

func TestARefusalAfterADenialStands(t *testing.T) {
	r := start(t, script(writes("a.txt", "x"), say("I cannot do that with the available tools.")), func(r *rig) { r.env.Mode = chat.ModeAsk })
	r.chat("go")
	equal(r, len(r.server.Requests()), 2)
}

func TestALoopWithLongOutputIsStopped(t *testing.T) {
	r := start(t, always(call(chat.Bash, `{"command":"cat big.txt"}`)), func(r *rig) { r.settings.MaxSteps = 8 })
	r.put("big.txt", filler(0, 2000))
	r.do(Submit{Text: "go"}, Looped)
}

func TestARemarkBeforeACallIsNotTheAnswer(t *testing.T) {
	list := call(chat.ListFiles, `{}`)
	list.Text = "Looking."
	r := start(t, script(list, ollamatest.Fail(500, "no")))
	equal(r, r.do(Submit{Text: "go"}, Failed).Answer, "")
}
