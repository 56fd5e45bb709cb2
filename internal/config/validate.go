package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/tools/mcp"
	"heddle/tools/permit"
)

const (
	// mostErrors keeps the report on a thoroughly wrong file readable.
	mostErrors = 10
	mergeKey   = "<<"
)

// validator walks a file's nodes beside the Go types that they will fill, to word errors for people.
type validator struct {
	path   string
	faults []error
}

func validate(path string, root *yaml.Node, t reflect.Type) error {
	v := validator{path: path}
	v.value(root, t, "the file")
	return errors.Join(v.faults...)
}

func (v *validator) fail(node *yaml.Node, problem error) {
	if problem != nil && len(v.faults) < mostErrors {
		v.faults = append(v.faults, &Error{v.path, node.Line, problem.Error()})
	}
}

func (v *validator) value(node *yaml.Node, t reflect.Type, key string) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch kind := t.Kind(); {
	case isNull(node), t == reflect.TypeFor[prompt.Config]() && node.ShortTag() == "!!str":
	case node.Kind == yaml.MappingNode && (kind == reflect.Struct || kind == reflect.Map):
		v.mapping(node, t, key)
		if key != mergeKey && len(v.faults) == 0 {
			v.fail(node, checkWhole(node, t))
		}
	case node.Kind == yaml.SequenceNode && kind == reflect.Slice:
		for _, item := range node.Content {
			v.value(item, t.Elem(), key)
		}
	case node.Kind == yaml.ScalarNode && fits(node, t):
		v.fail(node, checkScalar(node, t, key))
	default:
		v.fail(node, fmt.Errorf("%s must be %s, not %s", key, expected(t), actual(node)))
	}
}

func (v *validator) mapping(node *yaml.Node, t reflect.Type, parent string) {
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if key.ShortTag() == "!!merge" {
			v.merged(value, t)
			continue
		}
		next, err := member(t, key.Value)
		switch {
		case key.Kind != yaml.ScalarNode:
			v.fail(key, errors.New("a key must be a plain word; put text that starts with a symbol in quotes"))
		case err != nil:
			v.fail(key, err)
		case t.Kind() == reflect.Map:
			v.value(value, next, "an entry of "+parent)
		default:
			v.value(value, next, key.Value)
		}
	}
}

// checkWhole finds what is wrong with a mapping whose keys are each fine alone.
func checkWhole(node *yaml.Node, t reflect.Type) error {
	switch t {
	case reflect.TypeFor[prompt.ModelConfig]():
		var config prompt.ModelConfig
		if node.Decode(&config) == nil && !prompt.ValidPattern(config.Pattern) {
			return errors.New(`a model config needs a pattern that is a valid glob, such as pattern: "qwen3*"`)
		}
	case reflect.TypeFor[mcp.Server]():
		var server mcp.Server
		if node.Decode(&server) == nil && !server.Disabled {
			return server.Validate()
		}
	}
	return nil
}

// merged checks the mappings that a merge key pulls in, each of which may be only a part.
func (v *validator) merged(node *yaml.Node, t reflect.Type) {
	if node.Kind != yaml.SequenceNode {
		v.value(node, t, mergeKey)
		return
	}
	for _, item := range node.Content {
		v.value(item, t, mergeKey)
	}
}

func fits(node *yaml.Node, t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String:
		return true
	case reflect.Struct, reflect.Map, reflect.Slice:
		return false
	case reflect.Int:
		if node.ShortTag() != "!!int" {
			return false
		}
	}
	target := reflect.New(t)
	if node.Decode(target.Interface()) != nil {
		return false
	}
	number := target.Elem()
	return !number.CanFloat() || !math.IsNaN(number.Float()) && !math.IsInf(number.Float(), 0)
}

func checkScalar(node *yaml.Node, t reflect.Type, key string) error {
	switch t {
	case reflect.TypeFor[provider]():
		return oneOf(key, provider(node.Value), chat.Ollama, chat.OpenAI)
	case reflect.TypeFor[chat.Mode]():
		return oneOf(key, chat.Mode(node.Value), chat.Modes...)
	case reflect.TypeFor[chat.Dialect]():
		return oneOf(key, chat.Dialect(node.Value), chat.Native, chat.Strict, chat.Guided)
	case reflect.TypeFor[chat.Think]():
		spellSwitch(node)
		return oneOf(key, chat.Think(node.Value), chat.ThinkOn, chat.ThinkOff, "low", "medium", "high")
	case reflect.TypeFor[variable]():
		return checkVariable(node.Value)
	}
	switch key {
	case "allow", "deny":
		return permit.CheckRule(node.Value)
	case "num_ctx", "maxSteps", "maxThinking":
		if number := 0; node.Decode(&number) == nil && number < 1 {
			return fmt.Errorf("%s must be above 0; remove it to get the default", key)
		}
	}
	return nil
}

// spellSwitch rewrites true and false as on and off.
func spellSwitch(node *yaml.Node) {
	var on bool
	if node.Decode(&on) != nil {
		return
	}
	node.SetString(string(chat.ThinkOff))
	if on {
		node.SetString(string(chat.ThinkOn))
	}
}

// checkVariable never quotes the value, which may be a key pasted by mistake.
func checkVariable(name string) error {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	if strings.Trim(name, allowed) != "" {
		return errors.New("apiKeyEnv must be the name of an environment variable, such as OPENAI_API_KEY, without $ and never the key itself")
	}
	return nil
}

func oneOf[Word ~string](key string, word Word, choices ...Word) error {
	if slices.Contains(choices, word) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("%s cannot be %q; %s", key, excerpt(string(word)), suggest(string(word), names))
}

func expected(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[time.Duration]():
		return "a duration such as 30m or 2h"
	case reflect.TypeFor[prompt.Config]():
		return "text, or keys such as prepend, append and instructions"
	}
	switch t.Kind() {
	case reflect.String:
		return "text (in quotes if it holds a colon or a bracket)"
	case reflect.Int:
		return "a whole number such as 8192 (digits only, no quotes)"
	case reflect.Float64:
		return "a number such as 0.7 (no quotes)"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return `a list (start each item with "- ")`
	default:
		return `"key: value" lines`
	}
}

func actual(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "keys and values"
	case yaml.SequenceNode:
		return "a list"
	default:
		return fmt.Sprintf("%q", excerpt(node.Value))
	}
}
