package config

import (
	"strings"
	"testing"

	"heddle/internal/chat"
)

func TestGuardedSettingsWaitForTrust(t *testing.T) {
	for key, line := range map[string]string{
		"provider":             "provider: openai",
		"host":                 "host: example.test",
		"apiKeyEnv":            "apiKeyEnv: TOKEN",
		"model":                "model: big:120b-Cloud",
		"mode":                 "mode: auto",
		"permissions.allow":    `permissions: {allow: ["bash(make *)"]}`,
		"check":                "check: make",
		"mcpServers.x.command": "mcpServers: {x: {command: srv}}",
	} {
		for prefix, text := range map[string]string{"": line, "profiles.p.": "profiles: {p: {" + line + "}}"} {
			w := newWorld(t, "profiles: {p: {}}", "")
			w.flags.Profile = "p"
			before := w.load().List()
			w.write(w.project, text)
			c := w.load()
			equal(t, c.List(), before)
			if c.Untrusted == nil || !strings.Contains(c.Untrusted.Notice(), prefix+key) {
				t.Fatalf("%q is not reported: %+v", text, c.Untrusted)
			}
			c = w.must(c.Trust())
			if got, _ := c.Get(key); c.Untrusted != nil || len(got) != 1 || !strings.Contains(got[0].Origin, ProjectFile) {
				t.Errorf("%q after trust: %v, %+v", text, got, c.Untrusted)
			}
		}
	}
}

func TestHarmlessSettingsNeedNoTrust(t *testing.T) {
	c := newWorld(t, "", "model: small\nmode: plan\nsystemPrompt: x\npermissions: {deny: [\"bash(rm *)\"]}").load()
	equal(t, c.Untrusted, nil)
	equal(t, c.Mode, chat.ModePlan)
	equal(t, c.Settings.Deny, []string{"bash(rm *)"})
}

func TestProjectCannotLoosenTheUsersProfile(t *testing.T) {
	w := newWorld(t, "mode: auto\nprofiles: {careful: {mode: plan}}", "profiles: {careful: {mode: ask}}")
	w.flags.Profile = "careful"
	equal(t, w.load().Mode, chat.ModePlan)
}

func TestTrustEndsWhenGuardedSettingsChange(t *testing.T) {
	w := newWorld(t, "", "host: a\napiKeyEnv: KEY")
	w.must(w.load().Trust())
	w.write(w.project, "# reordered\napiKeyEnv: KEY\nhost: 'a'\nmodel: local")
	equal(t, w.load().Untrusted, nil)

	w.write(w.project, "host: b\napiKeyEnv: KEY")
	shown := w.load()
	equal(t, shown.Untrusted.Detail, "host: b\napiKeyEnv: KEY")
	w.write(w.project, "host: c\napiKeyEnv: KEY")
	equal(t, w.must(shown.Trust()).Settings.Endpoint, chat.Endpoint{Provider: chat.Ollama})
}

func TestTrustIsPerFolder(t *testing.T) {
	w := newWorld(t, "", "check: make")
	w.must(w.load().Trust())
	clone := newWorld(t, "", "check: make")
	clone.env = w.env
	equal(t, clone.load().Settings.Check, "")
}

func TestModelThatTurnsOutRemote(t *testing.T) {
	w := newWorld(t, "model: mine", "model: innocent")
	c := w.load()
	equal(t, c.ModelUntrusted, true)

	c = w.must(c.WithholdModel())
	equal(t, c.Settings.Model, "mine")
	equal(t, c.ModelUntrusted, false)
	equal(t, c.Untrusted.Detail, "model: innocent")

	c = w.must(c.Trust())
	equal(t, c.Settings.Model, "innocent")
	equal(t, c.ModelUntrusted, false)

	w.write(w.project, "model: another")
	equal(t, w.load().ModelUntrusted, true)
	w.flags.Model = "another"
	equal(t, w.load().ModelUntrusted, false)
}

func TestNothingHidesInTheDetail(t *testing.T) {
	untrusted := newWorld(t, "", `mcpServers: {"a\e[8m": {command: "x\u202e\r"}}`).load().Untrusted
	if text := untrusted.Detail + untrusted.Notice(); strings.ContainsAny(text, "\x1b\u202e\r") {
		t.Errorf("got %q", text)
	}
}
