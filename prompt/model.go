package prompt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"heddle/internal/chat"
)

// ModelConfig holds what the models that match a pattern need.
type ModelConfig struct {
	// Pattern is a glob. It ignores case and a registry or namespace prefix, and a missing tag is ":latest".
	Pattern     string       `yaml:"pattern"`
	Description string       `yaml:"description,omitempty"`
	Prompt      Config       `yaml:"systemPrompt,omitempty"`
	Examples    []Example    `yaml:"examples,omitempty"`
	UserPrefix  UserPrefix   `yaml:"userPrefix,omitempty"`
	Options     chat.Options `yaml:"options,omitempty"`
	Dialect     chat.Dialect `yaml:"toolCalls,omitempty"`
	Think       chat.Think   `yaml:"think,omitempty"`
	// Builtin marks the configs that come with Heddle.
	Builtin bool `yaml:"-"`
}

// Example is an exchange that the system prompt shows to the model.
type Example struct {
	User      string `yaml:"user"`
	Assistant string `yaml:"assistant"`
}

// UserPrefix is a line put before each user message, which says whether tools are available.
type UserPrefix struct {
	ToolsOn  string `yaml:"toolsOn,omitempty"`
	ToolsOff string `yaml:"toolsOff,omitempty"`
	// Explanation goes into the system prompt, with or without tools.
	Explanation string `yaml:"explanation,omitempty"`
}

func (u UserPrefix) apply(text string, toolsOn bool) string {
	prefix := u.ToolsOff
	if toolsOn {
		prefix = u.ToolsOn
	}
	if prefix == "" {
		return text
	}
	return prefix + "\n" + text
}

// ValidPattern reports whether a ModelConfig's pattern is a well-formed glob.
func ValidPattern(pattern string) bool {
	_, err := path.Match(pattern, "")
	return pattern != "" && err == nil
}

// Source names the config for display.
func (m ModelConfig) Source() string {
	if m.Builtin {
		return "built-in model config " + m.Pattern
	}
	return "your model config " + m.Pattern
}

func (m ModelConfig) matches(name string) bool {
	pattern := strings.ToLower(m.Pattern)
	if !strings.HasSuffix(pattern, "*") {
		pattern = tagged(pattern)
	}
	// llama.cpp names a model by the path of its file.
	name = tagged(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

func tagged(name string) string {
	if strings.Contains(path.Base(name), ":") {
		return name
	}
	return name + ":latest"
}

// bySpecificity ranks patterns by their literal characters, then by having fewer stars.
func bySpecificity(a, b ModelConfig) int {
	stars := func(m ModelConfig) int { return strings.Count(m.Pattern, "*") }
	literal := func(m ModelConfig) int { return len(m.Pattern) - stars(m) - strings.Count(m.Pattern, "?") }
	return cmp.Or(literal(a)-literal(b), stars(b)-stars(a))
}

// speaks reports whether the config changes any text, rather than only settings.
func (m ModelConfig) speaks() bool {
	return len(m.parts().all()) > 0 || m.UserPrefix != UserPrefix{}
}

func (m ModelConfig) parts() parts {
	own := m.Prompt.parts(m.Source())
	var examples strings.Builder
	for _, example := range m.Examples {
		examples.WriteString("Example:\nUser: " + strings.TrimSpace(example.User) +
			"\nYou: " + strings.TrimSpace(example.Assistant) + "\n")
	}
	own.after = slices.Concat(own.after, layer("examples", m.Source(), examples.String()))
	return own
}

func (m ModelConfig) explanation() []Layer {
	return layer("user prefix", m.Source(), m.UserPrefix.Explanation)
}
