package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"heddle/agent"
	"heddle/internal/atomicfile"
	"heddle/internal/chat"
	"heddle/prompt"
)

var _ agent.Rules = (*Rules)(nil)

// world is a home folder, a project and an environment.
type world struct {
	t             *testing.T
	user, project string
	env           map[string]string
	flags         Flags
}

func newWorld(t *testing.T, user, project string) *world {
	home := t.TempDir()
	w := &world{
		t:       t,
		user:    filepath.Join(home, "config", "heddle", "config.yaml"),
		project: filepath.Join(t.TempDir(), ProjectFile),
		env:     map[string]string{"XDG_CONFIG_HOME": filepath.Join(home, "config"), "XDG_DATA_HOME": filepath.Join(home, "data")},
	}
	for path, text := range map[string]string{w.user: user, w.project: project} {
		if text != "" {
			w.write(path, text)
		}
	}
	return w
}

func (w *world) write(path, text string) {
	w.t.Helper()
	if err := atomicfile.Write(path, []byte(text), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) try() (*Config, error) {
	return Load(Sources{Project: filepath.Dir(w.project), Flags: w.flags, Getenv: func(name string) string { return w.env[name] }})
}

func (w *world) load() *Config {
	w.t.Helper()
	return w.must(w.try())
}

func (w *world) must(c *Config, err error) *Config {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
	return c
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestDefaultsWriteNothing(t *testing.T) {
	c := newWorld(t, "", "").load()
	equal(t, c.Settings, agent.Settings{Endpoint: chat.Endpoint{Provider: chat.Ollama}})
	equal(t, c.Mode, chat.ModeAsk)
	if _, err := os.Stat(c.Folders.Data); err == nil || c.Untrusted != nil {
		t.Errorf("loading made the data folder, or asks for trust: %+v", c.Untrusted)
	}
}

func TestLayerOrder(t *testing.T) {
	w := newWorld(t, "model: user\nprofiles: {p: {model: profile}}", "")
	for _, step := range []struct {
		want   string
		change func()
	}{
		{"user", func() {}},
		{"project", func() { w.write(w.project, "model: project") }},
		{"pick", func() { equal(t, w.load().RememberModel("pick"), nil) }},
		{"env", func() { w.env["HEDDLE_MODEL"] = "env" }},
		{"profile", func() { w.flags.Profile = "p" }},
		{"flag", func() { w.flags.Model = "flag" }},
	} {
		step.change()
		equal(t, w.load().Settings.Model, step.want)
	}
}

func TestProfileInherits(t *testing.T) {
	w := newWorld(t, `
model: base
options: {num_ctx: 4096, temperature: 0.5}
think: false
keepAlive: 1h
check: go test ./...
systemPrompt: {prepend: P, append: A, include: {commands: no}}
permissions: {deny: ["bash(rm *)"]}
profiles:
  shared: &shared {toolCalls: strict}
  fast:
    <<: *shared
    options: {temperature: 0}
    check: ""
    systemPrompt: Own base
    permissions: {deny: ["read(secret/**)"]}
`, "")
	w.flags.NumCtx = 2048
	c := w.must(w.load().WithProfile("fast"))
	equal(t, c.Profiles(), []string{"fast", "shared"})
	equal(t, c.Settings, agent.Settings{
		Endpoint: chat.Endpoint{Provider: chat.Ollama}, Model: "base", Think: chat.ThinkOff, Dialect: chat.Strict, KeepAlive: time.Hour,
		Options: chat.Options{NumCtx: new(2048), Temperature: new(0.0)},
		Prompt:  prompt.Config{Base: "Own base", Prepend: "P", Append: "A", Include: prompt.Include{Commands: new(false)}},
		Deny:    []string{"bash(rm *)", "read(secret/**)"},
	})
}

func TestOllamaHostIsOnlyForOllama(t *testing.T) {
	w := newWorld(t, "host: file\nprofiles: {api: {provider: openai}, box: {host: box, apiKeyEnv: BOX_KEY}}", "")
	w.env["OLLAMA_HOST"] = "env"
	for profile, want := range map[string]chat.Endpoint{
		"":    {Provider: chat.Ollama, Host: "env"},
		"api": {Provider: chat.OpenAI, Host: "file", KeyVariable: "OPENAI_API_KEY"},
		"box": {Provider: chat.Ollama, Host: "box", KeyVariable: "BOX_KEY"},
	} {
		w.flags.Profile = profile
		equal(t, w.load().Settings.Endpoint, want)
		equal(t, w.load().KeyVariables(), []string{"BOX_KEY", "OPENAI_API_KEY"})
	}
}

func TestErrorsNameLineAndWayOut(t *testing.T) {
	for text, want := range map[string]string{
		"# a\r\n# b\r\nmodle: x\r\n":                  `:3: unknown key "modle"; did you mean "model"?`,
		"system_prompt: x":                            `did you mean "systemPrompt"?`,
		"temperature: 0.2":                            `did you mean "temperature" indented under "options"?`,
		"options:\n  numCtx: 1":                       `:2: unknown key "numCtx"; did you mean "num_ctx"?`,
		"profiles:\n  a:\n    zzz: 1":                 `:3: unknown key "zzz"; choose from apiKeyEnv,`,
		"options: {num_ctx: 16k}":                     `:1: num_ctx must be a whole number`,
		"options: {num_ctx: 1.5}":                     `num_ctx must be a whole number`,
		"options: {num_ctx: 0}":                       `num_ctx must be above 0`,
		"options: {temperature: .nan}":                `temperature must be a number`,
		"keepAlive: 30":                               `keepAlive must be a duration`,
		"mode: edit":                                  `did you mean "edits"?`,
		"provider: OpenAI":                            `did you mean "openai"?`,
		"think: 3":                                    `think cannot be "3"`,
		"systemPrompt: [a]":                           `systemPrompt must be text, or keys`,
		"systemPrompt:\n  instructions: one":          `:2: instructions must be a list`,
		"systemPrompt:\n  instructions:\n  - Note: x": `:3: instructions must be text (in quotes`,
		"models:\n- description: x":                   `:2: a model config needs a pattern`,
		"permissions: {deny: [rm]}":                   `rules look like`,
		"apiKeyEnv: sk-secret":                        `never the key itself`,
		"model: a\nmodel: b":                          `:2: `,
		"options:\n\tseed: 1":                         `:2: `,
		"model: a\n---\nmodel: b":                     `:3: a second YAML document`,
		"model:\u00a0a\nmode: ask":                    `no-break space`,
		"```yaml\nmodel: a\n```":                      "remove the ``` lines",
		"mcpServers:\n  x:\n    args: [a]":            `:3: give either command or url`,
		"profiles: {a: &x {<<: *x}}":                  `too many values`,
		"- a":                                         `:1: the file must be`,
		"model: caf\xe9\n":                            `save the file as UTF-8`,
	} {
		w := newWorld(t, text, "")
		if _, err := w.try(); err == nil || !strings.HasPrefix(err.Error(), w.user) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestAliasesCannotBlowUp(t *testing.T) {
	text := "model: &a " + strings.Repeat("x", 10_000) + "\noptions: {stop: [" + strings.Repeat("*a,", 10_000) + "]}"
	if _, err := newWorld(t, "", text).try(); err == nil || !strings.Contains(err.Error(), "too many values") {
		t.Errorf("got %v", err)
	}
}

func TestUnknownProfile(t *testing.T) {
	w := newWorld(t, "model: x\nprofiles: {fast: {}}", "")
	w.flags.Profile = "fsat"
	_, err := w.try()
	equal(t, err.Error(), w.user+`:2: unknown profile "fsat"; did you mean "fast"?`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "model: modèle\nsystemPrompt: |\n  one\n  two\n"
	want := newWorld(t, clean, "").load().Settings
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for _, text := range []string{windows, "\ufeff" + windows, utf16(windows), "---\n" + clean + "---\n"} {
		equal(t, newWorld(t, text, "").load().Settings, want)
	}
	for _, empty := range []string{"\n", "\ufeff", "# nothing", "---\n", "model:\noptions:\nprofiles:\n  a:\n"} {
		equal(t, newWorld(t, empty, "").load().Settings.Model, "")
	}
}

func TestProjectFileMustBeSmallAndReal(t *testing.T) {
	w := newWorld(t, "model: x", strings.Repeat("#", largestFile+1))
	if _, err := w.try(); err == nil || !strings.Contains(err.Error(), "larger than") {
		t.Errorf("a huge file gave %v", err)
	}
	equal(t, os.Remove(w.project), nil)
	if err := os.Symlink(w.user, w.project); err != nil {
		t.Skip(err)
	}
	if _, err := w.try(); err == nil || !strings.Contains(err.Error(), "symbolic link") {
		t.Errorf("a link gave %v", err)
	}
}

func TestListAndGet(t *testing.T) {
	w := newWorld(t, `
permissions: {deny: ["bash(rm *)"]}
systemPrompt: "a\nb"
mcpServers: {x: {command: srv, env: {TOKEN: hush}}}
profiles: {qwen2.5: {model: q}}
`, `permissions: {deny: ["bash(dd *)"]}`)
	w.flags.NumCtx = 4096
	c := w.load()
	for key, want := range map[string][]Setting{
		"mode":                   {{"mode", "ask", "default"}},
		"options":                {{"options.num_ctx", "4096", "flag"}},
		"systemPrompt":           {{"systemPrompt.base", `"a\nb"`, w.user}},
		"permissions.deny":       {{"permissions.deny", "[bash(rm *), bash(dd *)]", w.user + ", " + ProjectFile}},
		"mcpServers.x.env":       {{"mcpServers.x.env.TOKEN", "(hidden)", w.user}},
		"profiles.qwen2.5.model": {{"profiles.qwen2.5.model", "q", w.user}},
		"model":                  {},
	} {
		if got, err := c.Get(key); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s is %v, %v; want %v", key, got, err, want)
		}
	}
	if _, err := c.Get("options.seeds"); err == nil || !strings.Contains(err.Error(), `"seed"`) {
		t.Errorf("got %v", err)
	}
}

func TestFolders(t *testing.T) {
	root := t.TempDir()
	at := func(parts ...string) string { return filepath.Join(root, filepath.Join(parts...)) }
	env := map[string]string{"HOME": root, "APPDATA": at("roaming"), "LOCALAPPDATA": at("local"), "XDG_DATA_HOME": "relative"}
	check := func(goos, config, data string) {
		got, err := locate(goos, func(name string) string { return env[name] })
		equal(t, err, nil)
		equal(t, got, Folders{at(config, "heddle"), at(data, "heddle")})
	}
	check("darwin", ".config", ".local/share")
	check("windows", "roaming", "local")
	env["XDG_CONFIG_HOME"], env["XDG_DATA_HOME"] = at("c"), at("d")
	check("windows", "c", "d")
	if _, err := Locate(func(string) string { return "" }); err == nil {
		t.Error("no home folder gave no error")
	}
}

func BenchmarkLoad(b *testing.B) {
	folder := b.TempDir()
	if err := os.WriteFile(filepath.Join(folder, ProjectFile), []byte(commented), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Load(Sources{Project: folder, Getenv: func(string) string { return folder }}); err != nil {
			b.Fatal(err)
		}
	}
}
