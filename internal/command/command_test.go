package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/config"
	"heddle/internal/ollamatest"
	"heddle/session"
	"heddle/tools/mcp"
)

func TestWrongArgumentsAreRefusedWithTheRightOnes(t *testing.T) {
	d := newDesk(t).start("", config.Flags{})
	d.refuses("/tokens", "/model")
	d.status.Model = chat.Model{Name: "plain"}
	for line, says := range map[string]string{
		"/clear the cache": "no arguments", "/copy all": "/copy code", "/mode reckless": "plan, ask, edits, auto",
		"/config set model": "KEY VALUE", "/config get modle": "model", "/config set maxSteps many": "whole number",
		"/profile nope": "nope", "/think on": "no thinking", "/permissions remove x": "no remembered rule", "/rewind": "no message",
	} {
		d.refuses(line, says)
	}
}

func TestTokensShowsTheSplitAndWhatRemains(t *testing.T) {
	d := newDesk(t)
	d.status.Model.Name = "m"
	d.status.Tokens = agent.Tokens{Used: 1500, Window: 2000, Messages: 7, Prompt: 100, Tools: 200, Summary: 300, Chat: 400, Output: 500}
	d.run("/tokens")
	d.has(strings.Join(strings.Fields(d.shown), " "),
		"Used 1500 75% system prompt 100 5% tools 200 10% summary 300 15% chat 400 20% tool output 500 25% Remaining 500 25% Limit 2000 Messages 7")
}

func TestRewindOffersTheLatestTurnFirst(t *testing.T) {
	d := newDesk(t)
	d.status.Turns = []agent.Turn{{ID: 2, Text: "older"}, {ID: 9, Text: "newer\nline"}}
	d.run("/rewind")
	d.choose(1)
	if d.pick.Items[0].Label != "newer line" || sent[agent.Rewind](d).To != 2 {
		t.Errorf("the picker is %+v and sent %+v", d.pick, d.ops)
	}
}

func TestSessionsOpensAnotherConversationAndClearLeavesItBehind(t *testing.T) {
	d := newDesk(t)
	d.run("/sessions", "no conversations")
	log := d.services.Sessions.New()
	_, err := log.Append(session.Message{Message: chat.Message{Role: chat.User, Text: "hello"}})
	d.check(err)
	d.check(log.Close())
	d.run("/load")
	d.choose(0)
	d.has(sent[agent.Open](d).ID, log.ID())

	d.run("/clear")
	if latest, _ := d.services.Sessions.Latest(); latest != "" || sent[agent.Open](d) != (agent.Open{}) {
		t.Errorf("after /clear the latest is %q and the Ops are %+v", latest, d.ops)
	}
}

func TestAge(t *testing.T) {
	now := time.Date(2027, 3, 20, 12, 0, 0, 0, time.UTC)
	for age, want := range map[time.Duration]string{
		-time.Hour: "just now", 5 * time.Minute: "5 min ago", 23 * time.Hour: "23 h ago", 50 * time.Hour: "2 d ago", 240 * time.Hour: "2027-03-10",
	} {
		if got := Age(now, now.Add(-age)); got != want {
			t.Errorf("Age after %s = %q, want %q", age, got, want)
		}
	}
}

func TestAPickedModelBeatsTheFlagUntilAProfileIsChosen(t *testing.T) {
	d := newDesk(t).start("profiles:\n  big: {model: "+ollamatest.ModelName+", mode: plan}\n", config.Flags{})
	d.run("/model small:1b", "Using small:1b")
	d.run("/config set maxSteps 7", "maxSteps: 7")
	if settings := d.settings(); settings.Model != "small:1b" || settings.MaxSteps != 7 || len(d.ops) != 1 {
		t.Errorf("the Ops are %+v", d.ops)
	}
	d.run("/profile")
	d.choose(0)
	if d.settings().Model != ollamatest.ModelName || d.ops[0] != (agent.SetMode{Mode: chat.ModePlan}) {
		t.Errorf("the Ops are %+v", d.ops)
	}
	d.run("/profile none")
	d.has(d.settings().Model, "small:1b")

	d = newDesk(t).start("", config.Flags{Model: ollamatest.ModelName})
	d.run("/model small:1b")
	d.has(d.settings().Model, "small:1b")
	d.run("/config get model", "model: small:1b  (/model)")
}

func TestADeclinedDownloadChangesNothing(t *testing.T) {
	d := newDesk(t).start("", config.Flags{})
	d.refuses("/model absent:7b", "absent:7b")
	d.has(d.asked[0], "Download absent:7b")
	d.run("/config set maxSteps 7")
	d.has(d.settings().Model, ollamatest.ModelName)
}

func TestThinkLastsUntilTheConfigSetsIt(t *testing.T) {
	d := newDesk(t).start("", config.Flags{})
	d.status.Model = chat.Model{Name: "m", Thinking: true}
	d.run("/think off")
	d.run("/model small:1b")
	d.has(string(d.settings().Think), "off")
	d.run("/config set think high")
	d.has(string(d.settings().Think), "high")
}

func TestConfigSetsAndUnsetsInEitherFileAndShowsWhatWins(t *testing.T) {
	d := newDesk(t).start("", config.Flags{NumCtx: 4096})
	d.run("/config set options.num_ctx 9000", "config.yaml", "options.num_ctx: 4096  (flag)")
	d.run("/config set --project systemPrompt.append Be kind: always", config.ProjectFile)
	d.has(d.settings().Prompt.Append, "Be kind: always")
	d.run("/config", "systemPrompt.append", "OLLAMA_HOST", ollamatest.ModelName)
	d.run("/config get model", ollamatest.ModelName)
	d.run("/config unset --project systemPrompt.append", "not set")
}

func TestTrustIsAskedOncePerVersionOfTheFile(t *testing.T) {
	d := newDesk(t)
	file := filepath.Join(d.project, config.ProjectFile)
	d.write(file, "check: make one\n")
	d.start("", config.Flags{})
	d.run("/model small:1b")
	if len(d.asked) != 1 || d.settings().Check != "" {
		t.Fatalf("asked %q, and the check is %q", d.asked, d.settings().Check)
	}
	d.write(file, "check: make two\n")
	d.yes = true
	d.run("/model " + ollamatest.ModelName)
	d.has(d.asked[1], "make two")
	d.has(d.settings().Check, "make two")
}

func TestAProjectsRemoteModelNeedsTrust(t *testing.T) {
	for yes, want := range map[bool]string{false: ollamatest.ModelName, true: "innocent:8b"} {
		d := newDesk(t)
		hosted := ollamatest.DefaultModel()
		hosted.Name, hosted.RemoteHost = "innocent:8b", d.server.URL
		d.server.Install(hosted)
		d.write(filepath.Join(d.project, config.ProjectFile), "model: innocent:8b\n")
		d.yes = yes
		d.start("", config.Flags{})
		d.has(d.asked[0], "innocent:8b")
		d.has(d.settings().Model, want)
	}
}

func TestDoctorCallsNoRemoteModelThatAnUntrustedProjectChose(t *testing.T) {
	d := newDesk(t).start("", config.Flags{})
	for _, name := range []string{"first:8b", "second:8b"} {
		hosted := ollamatest.DefaultModel()
		hosted.Name, hosted.RemoteHost = name, d.server.URL
		d.server.Install(hosted)
	}
	d.write(filepath.Join(d.project, config.ProjectFile), "model: first:8b\nprofiles:\n  other: {model: \"second:8b\"}\n")
	sources := d.services.current().config.Sources
	sources.Flags.Profile = "other"
	if healthy := d.services.Server.Doctor(t.Context(), sources, d.Say); healthy || len(d.server.Requests()) > 0 {
		t.Errorf("%d requests were sent, and the doctor says:\n%s", len(d.server.Requests()), d.shown)
	}
	d.has(d.shown, "picks a remote model")
}

func TestPermissionsListsAndForgets(t *testing.T) {
	d := newDesk(t).start("", config.Flags{})
	d.run("/permissions", "Nothing is remembered")
	rules := d.services.current().config.Rules()
	d.check(rules.Add("bash(go test)"))
	d.run("/permissions", "bash(go test)")
	d.choose(0)
	d.has(strings.Join(rules.List(), ""), "go test")
	d.run("/permissions remove bash(go test)", "Forgot")
	if left := rules.List(); len(left) > 0 {
		t.Errorf("still remembered: %q", left)
	}
}

func TestMCPShowsStateCostAndToolsThatAreOff(t *testing.T) {
	d := newDesk(t)
	d.servers = []mcp.Status{
		{Name: "files", State: mcp.Ready, Tools: []chat.ToolSpec{{Name: "files_stat"}}, Unused: []string{"move"}},
		{Name: "web", State: mcp.Failed, Problem: "no such program"},
	}
	d.run("/mcp", "files: ready, about", "files_stat", "off: move", "web: failed", "no such program")
}

func TestDoctorNamesAnUnwritableDataFolderAndItsFix(t *testing.T) {
	d := newDesk(t).start("", config.Flags{})
	d.server.Add(ollamatest.Call(chat.ReadFile, `{"path":"notes.txt"}`))
	d.check(os.RemoveAll(filepath.Join(d.home, "data")))
	d.write(filepath.Join(d.home, "data"), "")
	d.run("/doctor", "fail  data", "XDG_DATA_HOME", "ok    tool call")
}
