package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// SummaryLength is the length of a Config's summary when none is asked for.
const SummaryLength = 50

// Config shapes a system prompt. In YAML it is a string, which sets Base, or an object of modifiers.
type Config struct {
	// Base replaces the base prompt and nothing else.
	Base string `yaml:"base,omitempty"`
	// Override replaces the base prompt and the provider's note. It wins over Base.
	Override     string   `yaml:"override,omitempty"`
	Prepend      string   `yaml:"prepend,omitempty"`
	Append       string   `yaml:"append,omitempty"`
	Instructions []string `yaml:"instructions,omitempty"`
	Include      Include  `yaml:"include,omitempty"`
}

// Include switches the automatic additions. A nil field is left to the layer below, and is on in the end.
type Include struct {
	// ToolDescriptions governs only the list of tools as text, never native schemas.
	ToolDescriptions    *bool `yaml:"toolDescriptions,omitempty"`
	WorkingDirectory    *bool `yaml:"workingDirectory,omitempty"`
	Commands            *bool `yaml:"commands,omitempty"`
	ProjectInstructions *bool `yaml:"projectInstructions,omitempty"`
}

// Flags is an Include with the defaults filled in.
type Flags struct {
	ToolDescriptions, WorkingDirectory, Commands, ProjectInstructions bool
}

// Flags fills in the defaults.
func (i Include) Flags() Flags {
	on := func(flag *bool) bool { return flag == nil || *flag }
	return Flags{on(i.ToolDescriptions), on(i.WorkingDirectory), on(i.Commands), on(i.ProjectInstructions)}
}

// UnmarshalYAML reads either form.
func (c *Config) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*c = Config{Base: node.Value}
		return nil
	}
	type modifiers Config
	return node.Decode((*modifiers)(c))
}

// Merge returns c with every modifier that over sets in place of c's own.
func (c Config) Merge(over Config) Config {
	// Base and Override compete for one place.
	if over.Base != "" || over.Override != "" {
		c.Base, c.Override = over.Base, over.Override
	}
	c.Prepend = cmp.Or(over.Prepend, c.Prepend)
	c.Append = cmp.Or(over.Append, c.Append)
	if over.Instructions != nil {
		c.Instructions = over.Instructions
	}
	c.Include = Include{
		ToolDescriptions:    cmp.Or(over.Include.ToolDescriptions, c.Include.ToolDescriptions),
		WorkingDirectory:    cmp.Or(over.Include.WorkingDirectory, c.Include.WorkingDirectory),
		Commands:            cmp.Or(over.Include.Commands, c.Include.Commands),
		ProjectInstructions: cmp.Or(over.Include.ProjectInstructions, c.Include.ProjectInstructions),
	}
	return c
}

// Resolve applies c to a base prompt. The automatic additions are left out.
func (c Config) Resolve(base string) string {
	own := c.parts("")
	core := own.core
	if len(core) == 0 {
		core = layer("", "", base)
	}
	return join(slices.Concat(own.before, core, own.after))
}

// Summary describes c on one line: the first limit characters of its text (SummaryLength if limit is 0),
// or the modifiers that it sets.
func (c Config) Summary(limit int) string {
	modifiers := c.modifiers()
	text := abbreviate(c.Base, cmp.Or(limit, SummaryLength))
	if len(modifiers) == 0 {
		return cmp.Or(text, "[default]")
	}
	return strings.TrimSpace(text + " [modifiers: " + strings.Join(modifiers, ", ") + "]")
}

func (c Config) modifiers() []string {
	var names []string
	add := func(set bool, name string) {
		if set {
			names = append(names, name)
		}
	}
	add(c.Override != "", "override")
	add(c.Prepend != "", "prepend")
	add(c.Append != "", "append")
	add(len(c.Instructions) == 1, "1 instruction")
	add(len(c.Instructions) > 1, fmt.Sprintf("%d instructions", len(c.Instructions)))
	add(c.Include != Include{}, "include")
	return names
}

func abbreviate(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:max(limit-1, 0)]) + "…"
}

// parts are a Config's layers: those before the core, those that replace it and those after it.
type parts struct{ before, core, after []Layer }

func (c Config) parts(source string) parts {
	core := layer("base", source, c.Base)
	if c.Override != "" {
		core = layer("override", source, c.Override)
	}
	return parts{
		before: layer("prepend", source, c.Prepend),
		core:   core,
		after:  slices.Concat(layer("instructions", source, bullets(c.Instructions)), layer("append", source, c.Append)),
	}
}

func (p parts) all() []Layer { return slices.Concat(p.before, p.core, p.after) }

func bullets(items []string) string {
	var list strings.Builder
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			list.WriteString("- " + item + "\n")
		}
	}
	return list.String()
}
