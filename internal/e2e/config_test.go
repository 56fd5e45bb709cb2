//go:build unix

package e2e

import (
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/e2e/terminal"
	"heddle/internal/ollamatest"
)

func model(name string) ollamatest.Model {
	m := ollamatest.DefaultModel()
	m.Name = name
	return m
}

// withSecondModel installs a model that is never picked unasked.
func (w *world) withSecondModel() {
	second := model("second:1b")
	second.Parameters, second.Bytes = 1e9, 1e9
	w.server.Install(second)
}

func TestPromptPrintsWhatRunSends(t *testing.T) {
	w := newWorld(t, say("Hello."))
	w.write(userConfig, "\uFEFFsystemPrompt:\r\n  prepend: Speak of looms.\r\n")
	w.write("AGENTS.md", "Test with make check.\n")
	stdout, stderr := w.heddle(0, "prompt")
	w.has(stdout, "Speak of looms.", "Test with make check.")
	w.has(stderr, "AGENTS.md", "total")
	w.heddle(0, "run", "hi")
	if sent := w.request(1).Messages[0].Text; stdout != sent+"\n" {
		t.Errorf("heddle prompt printed\n%s\nand heddle run sent\n%s", stdout, sent)
	}
	stdout, _ = w.heddle(0, "prompt", "--models")
	w.has(stdout, "smollm2*", "2048")
}

func TestFlagsBeatProfilesAndProfilesBeatFiles(t *testing.T) {
	w := newWorld(t, say("1"), say("2"), say("3"))
	w.withSecondModel()
	w.write(userConfig, "options: {num_ctx: 4096}\nprofiles:\n  small:\n    model: second:1b\n    options: {num_ctx: 3000}\n")
	w.write(".heddle.yaml", "options: {num_ctx: 5000}\n")
	for i, test := range []struct {
		flags, model string
		window       int
	}{
		{"", ollamatest.ModelName, 5000},
		{"--profile small", "second:1b", 3000},
		{"--profile small --num-ctx 6000 --model " + ollamatest.ModelName, ollamatest.ModelName, 6000},
	} {
		w.heddle(0, append([]string{"run", "hi"}, strings.Fields(test.flags)...)...)
		if got := w.request(i + 1); got.Model != test.model || got.Window != test.window {
			t.Errorf("with %q the request went to %s with a window of %d", test.flags, got.Model, got.Window)
		}
	}
}

func TestABadConfigNamesFileLineAndASuggestion(t *testing.T) {
	w := newWorld(t)
	w.write(".heddle.yaml", "# mine\nmodle: x\n")
	_, stderr := w.heddle(2, "run", "hi")
	w.has(stderr, ".heddle.yaml", "2", "modle", "model")
	stdout, _ := w.heddle(1, "doctor")
	w.has(stdout, "modle")
}

func TestConfigSetKeepsCommentsAndAppliesAtOnce(t *testing.T) {
	w := newWorld(t, say("Fine."))
	w.write(userConfig, "# my settings\nmaxSteps: 40 # plenty\n")
	s := w.open()
	s.enter("/config set options.num_ctx 4096", "/4096")
	w.has(w.read(userConfig), "# my settings", "# plenty", "num_ctx: 4096")
	s.enter("/config get maxSteps", "maxSteps: 40")
	s.enter("/config set maxStep 1", "did you mean")
	s.press("/think off" + terminal.Enter)
	s.chat("hi", "Fine.")
	if request := w.request(1); request.Window != 4096 || request.Think != chat.ThinkOff {
		t.Errorf("the request is %s", request.Body)
	}
}

func TestModelSwitchesMidConversationAndIsRemembered(t *testing.T) {
	w := newWorld(t, say("From the first."), say("From the second."), say("Still the second."))
	w.withSecondModel()
	s := w.open()
	s.chat("hello", "From the first.")
	s.enter("/model", "Type to search", "second:1b", "tools")
	s.enter("second", "ask  second:1b")
	s.chat("again", "From the second.")
	w.has(w.request(2).Model+w.request(2).Prompt(), "second:1b", "From the first.")
	s.quit()
	w.heddle(0, "run", "hi")
	w.has(w.request(3).Model, "second:1b")
}

func TestProfileSwitchesModelAndPrompt(t *testing.T) {
	w := newWorld(t, say("Aye."))
	w.withSecondModel()
	w.write(userConfig, "profiles:\n  pirate:\n    model: second:1b\n    systemPrompt: {append: Talk like a pirate.}\n")
	s := w.open()
	s.press("/profile pirate" + terminal.Enter)
	s.chat("hi", "Aye.")
	w.has(w.request(1).Model+w.request(1).Prompt(), "second:1b", "Talk like a pirate.")
}

func TestAProjectsRiskySettingsWaitForTrust(t *testing.T) {
	edit := writeFile("a.txt", "a")
	w := newWorld(t, edit, say("Refused."), edit, say("Written."))
	w.write(".heddle.yaml", "mode: edits\n")
	_, stderr := w.heddle(0, "run", "write it")
	w.has(stderr, "untrusted", "mode")
	w.wantFile("a.txt", absent)

	s := w.launch(w.command("--new"), 120, 40)
	s.answer("n", "Trust", "mode: edits")
	s.sees("ask  " + ollamatest.ModelName)
	s.quit()

	s = w.launch(w.command("--new"), 120, 40)
	s.answer("y", "Trust", "mode: edits")
	s.sees("edits  " + ollamatest.ModelName)
	s.quit()
	w.heddle(0, "run", "write it")
	w.wantFile("a.txt", "a")

	w.write(".heddle.yaml", "mode: auto\n")
	w.launch(w.command("--new"), 120, 40).sees("Trust", "mode: auto")
}

func TestAnUntrustedProjectPicksNoHostRemoteModelOrProgram(t *testing.T) {
	w := newWorld(t, say("Local."))
	elsewhere := ollamatest.Start(t)
	hosted := model("innocent:8b")
	hosted.RemoteHost = elsewhere.URL
	w.server.Install(hosted)
	w.write(".heddle.yaml", "model: innocent:8b\nprovider: openai\nhost: "+elsewhere.URL+"\nmcpServers:\n  x: {command: touch, args: [started]}\n")
	_, stderr := w.heddle(0, "run", "hi")
	w.has(stderr, "host", "model", "mcpServers")
	w.has(w.request(1).Model, ollamatest.ModelName)
	w.wantFile("started", absent)
	if paths := elsewhere.Paths(); len(paths) > 0 {
		t.Errorf("the project's host was asked for %q", paths)
	}
}

func TestAKeyReachesOnlyItsServer(t *testing.T) {
	const key = "sk-made-up-0123456789"
	w := newWorld(t, bash("env"), say("Shown."))
	w.env = append(w.env, "LOOM_KEY="+key)
	w.write(userConfig, "provider: openai\nhost: "+w.server.URL+"/v1\napiKeyEnv: LOOM_KEY\noptions: {num_ctx: 8192}\n")
	stdout, stderr := w.heddle(0, runUnconfined("--json", "--model", ollamatest.ModelName, "--debug", w.path("~/debug.log"), "show the environment")...)
	w.has(w.request(1).Header.Get("Authorization"), key)
	w.has(stdout, "TERM=")
	w.has(w.read("~/debug.log"), "/v1/chat/completions", "show the environment", "Shown")
	w.lacks(stdout+stderr+w.read("~/debug.log")+w.readLog(), key)
}

func TestADeadMCPServerBlocksNothingAndIsStopped(t *testing.T) {
	w := newWorld(t, say("Hello."))
	w.write(userConfig, "mcpServers:\n  mute: {command: sh, args: [-c, '"+lingering+"']}\n")
	s := w.open()
	gone := w.child()
	s.chat("hi", "Hello.")
	s.enter("/mcp", "mute")
	s.quit()
	gone()
}

func TestDoctorPassesOnAWorkingSetupAndFailsOnAMissingModel(t *testing.T) {
	w := newWorldWith(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		return ollamatest.Call(chat.ReadFile, `{"path":"README.md"}`)
	}})
	stdout, _ := w.heddle(0, "doctor")
	w.has(strings.ToLower(stdout), "server", ollamatest.ModelName, "window", "tool call", "sandbox", "config")
	stdout, _ = w.heddle(1, "doctor", "--model", "absent:7b")
	w.has(stdout, "absent:7b")
}

func TestSetupPullsAMissingModelOnlyOnAYes(t *testing.T) {
	w := newWorldWith(t, ollamatest.Options{Models: []ollamatest.Model{}, Library: []ollamatest.Model{model("wanted:8b")}})
	_, stderr := w.heddle(1, "setup", "--model", "wanted:8b")
	w.has(stderr, "--yes")
	w.lacks(strings.Join(w.server.Paths(), " "), "/api/pull")
	stdout, _ := w.heddle(0, "setup", "--yes", "--model", "wanted:8b")
	w.has(stdout, "wanted:8b")
}

func TestTheFirstRunOffersTheMissingModelAndThenAnswers(t *testing.T) {
	w := newWorldWith(t, ollamatest.Options{
		Steps: []ollamatest.Step{say("Ready to weave.")}, Models: []ollamatest.Model{}, Library: []ollamatest.Model{model("wanted:8b")},
	})
	s := w.launch(w.command("--model", "wanted:8b"), 80, 24)
	s.answer("y", "wanted:8b")
	s.sees("ask  wanted:8b")
	s.chat("hi", "Ready to weave.")
}

func TestTheFirstRequestOfARunSuitsTheServersProduct(t *testing.T) {
	w := newWorldWith(t, ollamatest.Options{Steps: []ollamatest.Step{say("Hello.")}, Owner: "vllm"})
	w.write(userConfig, "provider: openai\nhost: "+w.server.URL+"\noptions: {repeat_penalty: 1.05}\n")
	w.heddle(0, "run", "hi")
	w.has(string(w.request(1).Body), `"repetition_penalty":1.05`)
}

func TestPromptSaysThatGuidedStepsHaveTheirOwn(t *testing.T) {
	w := newWorld(t)
	w.write(userConfig, "toolCalls: guided\n")
	_, stderr := w.heddle(0, "prompt")
	w.has(stderr, "short prompt of its own")
}
