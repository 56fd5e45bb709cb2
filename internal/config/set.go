package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v4"

	"heddle/internal/atomicfile"
	"heddle/prompt"
)

// Set writes one value into a config file and loads the config anew. An empty value removes the key.
// The rest of the file stays as it was, and nothing is written unless the result is valid.
func (c *Config) Set(file File, key, value string) (*Config, error) {
	path, t, err := keyPath(key)
	if err != nil {
		return nil, err
	}
	node, err := valueNode(strings.TrimSpace(value), t)
	if err != nil {
		return nil, fmt.Errorf("cannot set %s: %w", key, err)
	}
	err = withLock(filepath.Join(c.stateFolder(), "config"), func() error { return c.source(file).set(path, node) })
	if err != nil {
		return nil, err
	}
	changed, err := Load(c.Sources)
	if err != nil || key != "model" {
		return changed, err
	}
	// An earlier /model pick would hide the value just set.
	if err := changed.RememberModel(""); err != nil {
		return nil, err
	}
	return Load(c.Sources)
}

func (s source) set(path []string, value *yaml.Node) error {
	before, err := s.read()
	if err != nil {
		return err
	}
	after, err := edit(s.path, before, path, value)
	if err != nil {
		return err
	}
	if len(after) > largestFile {
		return &Error{s.path, 0, fmt.Sprintf("would grow past %d KiB; nothing was changed", largestFile>>10)}
	}
	if _, err := decode(s.path, after); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if s.inProject {
		return atomicfile.Write(s.path, after, 0o644)
	}
	return atomicfile.Write(s.path, after, 0o600)
}

// valueNode reads what the user typed. Where text is expected it needs no quotes, whatever it holds.
func valueNode(text string, t reflect.Type) (*yaml.Node, error) {
	if text == "" {
		return nullNode(), nil
	}
	parsed, err := parse("", []byte(text))
	wantsText := t.Kind() == reflect.String || t == reflect.TypeFor[prompt.Config]() && text[0] != '{'
	switch {
	case t == reflect.TypeFor[[]string]() && text[0] != '[':
		item, err := valueNode(text, t.Elem())
		return &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{item}}, err
	case wantsText && (parsed == nil || parsed.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0):
		return oneLine(textNode(text)), nil
	case err != nil:
		return nil, errors.New("the value must be " + expected(t) + ", as YAML on one line")
	case parsed == nil:
		return nullNode(), nil
	}
	return oneLine(parsed), nil
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
}
