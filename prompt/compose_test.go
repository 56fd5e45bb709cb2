package prompt

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"heddle/internal/chat"
)

func fullInput(model string) Input {
	return Input{
		Model: chat.Model{Name: model, Tools: true},
		Tools: []chat.ToolSpec{{Name: "peek", Description: "Look inside.", Params: []chat.Param{
			{Name: "path", Type: "string", Required: true}, {Name: "limit", Type: "integer", Description: "lines"},
		}}},
		Hints:        []Hint{{"save", "keep the chat"}, {"/help", ""}},
		Folder:       "/src/shop",
		Platform:     "linux/amd64",
		Now:          time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
		Instructions: "Use tabs.",
	}
}

func allOff() Include { return Include{new(false), new(false), new(false), new(false)} }

func TestLayers(t *testing.T) {
	const automatic = " commands folder project"
	for name, c := range map[string]struct {
		model  string
		change func(*Input)
		want   string
	}{
		"default":        {"other", func(*Input) {}, "base provider" + automatic},
		"remote":         {"other", func(in *Input) { in.Model.Remote = true }, "base" + automatic},
		"string":         {"mistral-small", func(in *Input) { in.Config.Base = "x" }, "base provider append" + automatic},
		"override":       {"other", func(in *Input) { in.Config.Override = "x" }, "override" + automatic},
		"model override": {"mistral-tiny", func(*Input) {}, "override" + automatic + " tools contract"},
		"user's text beside a model's override": {"mistral-tiny", func(in *Input) {
			in.Config = Config{Base: "x", Prepend: "p", Append: "a", Instructions: []string{"i"}}
		}, "prepend base override" + automatic + " tools contract instructions append"},
		"no tool list": {"smollm2", func(in *Input) { in.Config.Include.ToolDescriptions = new(false) }, "base provider" + automatic + " contract"},
		"no tools":     {"smollm2", func(in *Input) { in.Tools = nil }, "base provider" + automatic},
		"flags off":    {"other", func(in *Input) { in.Config.Include = allOff() }, "base provider"},
		"own settings keep built-in texts": {"qwen2.5", func(in *Input) {
			in.Models = []ModelConfig{{Pattern: "*", Options: chat.Options{Seed: new(1)}}}
		}, "base provider user prefix" + automatic},
		"own texts replace built-in ones": {"mistral-small", func(in *Input) {
			in.Models = []ModelConfig{{Pattern: "*", Examples: []Example{{"q", "a"}}}}
		}, "base provider examples" + automatic},
	} {
		in := fullInput(c.model)
		c.change(&in)
		var names []string
		for _, layer := range Compose(in).Layers {
			names = append(names, layer.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s: layers are %q, want %q", name, got, c.want)
		}
	}
}

func TestAutomaticTexts(t *testing.T) {
	system := Compose(fullInput("smollm2")).System
	for _, want := range []string{
		"/src/shop", "linux/amd64", "Monday 2026-03-02", "/save keep the chat", "/help", "Use tabs.", Fallback,
		`peek {"path": string, "limit"?: integer (lines)}: Look inside.`,
	} {
		if strings.Count(system, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, system)
		}
	}
}

func TestOverrideAloneForEveryModel(t *testing.T) {
	for _, config := range builtins() {
		in := fullInput(strings.ReplaceAll(config.Pattern, "*", "x"))
		in.Config = Config{Override: "Only this.", Include: allOff()}
		plan := Compose(in)
		if plan.System != "Only this." || plan.Plain != plan.System || plan.UserMessage("hi", true) != "hi" {
			t.Errorf("%s: got %+v", config.Pattern, plan)
		}
	}
}

func TestPlainAndCustom(t *testing.T) {
	for _, model := range []string{"other", "smollm2", "mistral-tiny", "mistral-small"} {
		in := fullInput(model)
		in.Config = Config{Prepend: "First.", Append: "Last."}
		plan := Compose(in)
		if plain := plan.Plain; strings.Contains(plain, "tool") || strings.Contains(plain, Fallback) ||
			!strings.Contains(plain, "/src/shop") || !strings.Contains(plain, "/save") || !strings.HasSuffix(plain, "Last.") {
			t.Errorf("%s: Plain is:\n%s", model, plain)
		}
		if want := "First.\n\nProject instructions (AGENTS.md):\nUse tabs.\n\nLast."; plan.Custom != want {
			t.Errorf("%s: Custom is %q", model, plan.Custom)
		}
	}
}

func TestPromptIsStableThroughTheDay(t *testing.T) {
	morning, evening := fullInput("qwen3"), fullInput("qwen3")
	evening.Now = evening.Now.Add(11 * time.Hour)
	if Compose(morning).System != Compose(evening).System {
		t.Error("the prompt changed within a day")
	}
}

func TestUserPrefix(t *testing.T) {
	plan := Compose(fullInput("qwen2.5-coder:7b"))
	if on, off := plan.UserMessage("hi", true), plan.UserMessage("hi", false); on != "TOOLS=ON\nhi" || off != "TOOLS=OFF\nhi" {
		t.Errorf("got %q and %q", on, off)
	}
	if !strings.Contains(plan.System, "TOOLS=ON") || !strings.Contains(plan.Plain, "TOOLS=OFF") {
		t.Error("the prefix is not explained")
	}
}

func TestBuiltinWindows(t *testing.T) {
	for model, want := range map[string][2]int{
		"smollm2:1.7b": {2048, 512}, "smollm3": {16384, 2048}, "qwen2.5-coder:7b": {8192, 2048}, "qwen3": {8192, 2048},
		"QWEN3:1.7B-q8_0": {8192, 2048}, "gemma3:4b": {32768, 8192}, "llama3.2": {8192, 2048}, "phi4-mini": {16384, 4096},
		"granite3.3": {32768, 8192}, "qwen3-coder:30b": {32768, 8192}, "qwen3.5": {32768, 8192}, "gemma4": {32768, 8192},
		"gpt-oss:20b": {32768, 8192}, "devstral": {32768, 8192}, "glm-4.7-flash": {32768, 8192}, "unknown": {16384, 4096},
		"registry.example:5000/team/qwen3": {8192, 2048}, `C:\models\SmolLM2-135M.gguf`: {2048, 512}, "gemma3/other": {16384, 4096},
	} {
		options := Compose(fullInput(model)).Options
		if got := [2]int{*options.NumCtx, *options.NumPredict}; got != want {
			t.Errorf("%s: window and reply are %v, want %v", model, got, want)
		}
	}
}

func TestSmallModelsThatFumbleCallsAreGuided(t *testing.T) {
	for model, want := range map[string]chat.Dialect{
		"smollm3:3b": chat.Guided, "granite3.3:2b": chat.Guided, "granite3.1-dense:2b-instruct-q8_0": chat.Guided, "granite3.3:8b": chat.Native, "granite3.3": chat.Native,
	} {
		if got := Compose(fullInput(model)).Dialect; got != want {
			t.Errorf("%s is %s, want %s", model, got, want)
		}
	}
}

func TestWindowPrecedence(t *testing.T) {
	in := fullInput("smollm2")
	for _, step := range []struct {
		change func()
		want   int
	}{
		{func() { in.Options.NumCtx = new(0) }, 2048},
		{func() { in.Model.OwnWindow = 3000 }, 3000},
		{func() { in.Models = []ModelConfig{{Pattern: "*", Options: chat.Options{NumCtx: new(4000)}}} }, 4000},
		{func() { in.Options.NumCtx = new(9000) }, 9000},
		{func() { in.Model.TrainedWindow = 8192 }, 8192},
	} {
		step.change()
		if got := Window(in); got != step.want || *Compose(in).Options.NumCtx != got {
			t.Errorf("window is %d, want %d", got, step.want)
		}
	}
}

func TestMostSpecificPatternWins(t *testing.T) {
	var registry Registry
	for _, pattern := range []string{"mine", "mine:7b", "Mine:7b*", "mine*", "acme/*", "*"} {
		registry.Register(ModelConfig{Pattern: pattern})
	}
	for model, want := range map[string]string{
		"mine:latest": "mine", "x/mine": "mine", "mine:7b": "mine:7b", "mine:7b-q4": "Mine:7b*", "mine:3b": "mine*",
		"host/acme/x": "acme/*", "other": "*",
	} {
		if got := registry.Apply(model, "", "", true).Pattern; got != want {
			t.Errorf("%s matched %q, want %q", model, got, want)
		}
	}
}

func TestDialect(t *testing.T) {
	for _, c := range []struct {
		model        chat.Model
		wanted, want chat.Dialect
	}{
		{chat.Model{Name: "smollm2:135m", Tools: true}, "", chat.Guided},
		{chat.Model{Name: "smollm2", Tools: true}, chat.Native, chat.Native},
		{chat.Model{Name: "open-mistral-nemo", Tools: true}, "", chat.Strict},
		{chat.Model{Name: "qwen3:1.7b", Tools: true, Parameters: 2e9}, "", chat.Native},
		{chat.Model{Name: "gemma3:4b", Parameters: 4.3e9}, "", chat.Guided},
		{chat.Model{Name: "gemma3:4b", Parameters: 4.3e9}, chat.Strict, chat.Strict},
		{chat.Model{Name: "gemma3:12b", Parameters: 12e9}, chat.Native, chat.Strict},
		{chat.Model{Name: "unsized"}, "", chat.Strict},
	} {
		if got := Compose(Input{Model: c.model, Dialect: c.wanted}).Dialect; got != c.want {
			t.Errorf("%+v wanting %q got %q, want %q", c.model, c.wanted, got, c.want)
		}
	}
}

func TestThink(t *testing.T) {
	in := Input{Models: []ModelConfig{{Pattern: "*", Think: "low"}}}
	var got []chat.Think
	for _, change := range []func(){func() {}, func() { in.Model.Thinking = true }, func() { in.Think = chat.ThinkOff }} {
		change()
		got = append(got, Compose(in).Think)
	}
	if want := []chat.Think{"", "low", "off"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMergeReplacesTheCore(t *testing.T) {
	top := Config{Override: "top", Instructions: []string{"a"}, Include: allOff()}
	merged := top.Merge(Config{Base: "profile", Instructions: []string{}, Include: Include{Commands: new(true)}})
	if got := merged.Resolve("base"); got != "profile" || merged.Include.Flags() != (Flags{Commands: true}) {
		t.Errorf("got %q with %+v", got, merged.Include.Flags())
	}
}

func TestContractFormat(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(ContractFormat(fullInput("").Tools), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for reply, want := range map[string]bool{
		`"FALLBACK"`: true, `{"tool":"peek","args":{"path":"a"}}`: true, `"FALLBACK: hello"`: false,
		`{"tool":"peek","args":{}}`: false, `{"tool":"poke","args":{"path":"a"}}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(reply), &value); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(value); (err == nil) != want {
			t.Errorf("%s: validation gave %v", reply, err)
		}
	}
}

func BenchmarkCompose(b *testing.B) {
	in := fullInput("qwen3:8b")
	for b.Loop() {
		Compose(in)
	}
}
