package config

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const commented = `# My settings

model: old   # the usual one

options:
    # sampling
    temperature: 0.5

# what it is told
systemPrompt:
  append: |
    # A heading
    text
    # Another

  instructions:
  - one  # first
  # - two
  prepend:
profiles: {fast: {model: tiny}} # flow
# the end
`

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func afterSet(t *testing.T, text, key, value string) string {
	t.Helper()
	w := newWorld(t, text, "")
	w.must(w.load().Set(UserFile, key, value))
	data, err := os.ReadFile(w.user)
	equal(t, err, nil)
	return string(data)
}

func TestSetChangesOnlyItsLines(t *testing.T) {
	for _, c := range []struct{ key, value, old, new string }{
		{"model", "qwen3:8b", "model: old", "model: qwen3:8b"},
		{"model", "", "model: old   #", "#"},
		{"options.temperature", "", "    temperature: 0.5\n", ""},
		{"options.seed", "", "", ""},
		{"profiles.fast.model", "", "{fast: {model: tiny}}", "{fast: {}}"},
		{"options.num_ctx", "4096", "0.5\n", "0.5\n    num_ctx: 4096\n"},
		{"check", "make test # all", "# flow\n", "# flow\ncheck: 'make test # all'\n"},
		{"permissions.deny", "bash(rm *)", "# flow\n", "# flow\npermissions:\n  deny: [bash(rm *)]\n"},
		{"systemPrompt.append", `"short"`, "|\n    # A heading\n    text\n    # Another\n", "\"short\"\n"},
		{"systemPrompt.prepend", "Hi", "prepend:", "prepend: Hi"},
		{"systemPrompt.instructions", "[a, b]", ":\n  - one  # first\n", ": [a, b]\n    # first\n"},
		{"profiles.v2.5.model", "big", "{model: tiny}}", "{model: tiny}, v2.5: {model: big}}"},
	} {
		want := strings.Replace(commented, c.old, c.new, 1)
		for _, save := range []func(string) string{
			func(text string) string { return text },
			func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
			utf16,
		} {
			if got := afterSet(t, save(commented), c.key, c.value); got != save(want) {
				t.Errorf("setting %s gave\n%s", c.key, got)
				break
			}
		}
	}
}

func TestSetInOtherShapes(t *testing.T) {
	for _, c := range []struct{ text, key, value, want string }{
		{"", "options.seed", "1", "options:\n  seed: 1\n"},
		{"# only this", "mode", "plan", "# only this\nmode: plan\n"},
		{"---\nmodel: a", "model", "3", "---\nmodel: '3'\n"},
		{"options: # none\nmodel: a\n", "options.seed", "1", "options: # none\n  seed: 1\nmodel: a\n"},
		{"systemPrompt: Mine\n", "systemPrompt.append", "More", "systemPrompt:\n  base: Mine\n  append: More\n"},
		{"options: &o {seed: 1}\nprofiles:\n  p:\n    options: *o\n", "profiles.p.options.top_k", "2",
			"options: &o {seed: 1}\nprofiles:\n  p:\n    options:\n      <<: *o\n      top_k: 2\n"},
		{"model: a\n", "model", "", ""},
		{"mcpServers:\n  a: {url: x}\n  b:\n    command: y\n", "mcpServers.b", "", "mcpServers:\n  a: {url: x}\n"},
		{"# head\n{model: a}\n\n# foot\n", "mode", "plan", "# head\n{model: a, mode: plan}\n\n# foot\n"},
	} {
		equal(t, afterSet(t, c.text, c.key, c.value), c.want)
	}
}

func TestSetRefusesAndLeavesTheFile(t *testing.T) {
	const text = "model: &m a\nprofiles: {p: {model: *m}}\n"
	w := newWorld(t, text, "")
	for key, value := range map[string]string{
		"modle": "x", "mode": "fast", "options.num_ctx": "big", "options": "{a", "model.x": "y", "model": "b", "": "x",
	} {
		if _, err := w.load().Set(UserFile, key, value); err == nil {
			t.Errorf("%s=%s was accepted", key, value)
		}
	}
	data, _ := os.ReadFile(w.user)
	equal(t, string(data), text)
}

func TestAnySetsKeepValuesAndComments(t *testing.T) {
	keys := []string{"model", "check", "systemPrompt.append", "systemPrompt.prepend", "profiles.fast.model", "profiles.new.host"}
	rapid.Check(t, func(t *rapid.T) {
		data, want := []byte(commented), make(map[string]string)
		for range rapid.IntRange(1, 5).Draw(t, "sets") {
			key := rapid.SampledFrom(keys).Draw(t, "key")
			value := oneLine(textNode(rapid.StringMatching(`[a-c:#'"{}\[\],|>&*é \n\t-]{1,12}`).Draw(t, "value")))
			want[key] = value.Value
			var err error
			if data, err = edit("file", data, strings.Split(key, "."), value); err != nil {
				t.Fatal(err)
			}
		}
		root, _ := parse("file", data)
		for key, value := range want {
			node := root
			for name := range strings.SplitSeq(key, ".") {
				node = node.Content[indexOf(node, name)+1]
			}
			if node.Value != value {
				t.Fatalf("%s is %q in\n%s", key, node.Value, data)
			}
		}
		for _, comment := range []string{"My settings", "the usual one", "sampling", "what it is told", "first", "- two", "flow", "the end"} {
			if strings.Count(string(data), "# "+comment) != 1 {
				t.Fatalf("the comment %q is not there once in\n%s", comment, data)
			}
		}
	})
}

// FuzzFile checks that whatever loads can be listed, and edited without becoming another config.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{commented, "{model: a}", "model: a\rhost: b\r", "profiles: {a: &x {<<: *x}}", "think: on\noptions: &o {seed: 1}\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before, err := decode("file", data)
		if err != nil {
			return
		}
		edited, err := edit("file", data, []string{"systemPrompt", "append"}, textNode("new"))
		if err != nil {
			return
		}
		after, err := decode("file", edited)
		equal(t, err, nil)
		before.Prompt.Append = "new"
		equal(t, flatten(after), flatten(before))
	})
}
