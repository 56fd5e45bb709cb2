package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"heddle/internal/termtext"
)

// Setting is one value in force.
type Setting struct {
	// Key is dotted, such as "options.num_ctx". Value is YAML on one line. Origin names the layers that set it.
	Key, Value, Origin string
}

// List returns the settings in force. What an MCP server gets as environment or headers is hidden.
func (c *Config) List() []Setting {
	origins := make(map[string][]string)
	for _, l := range c.layers {
		for _, setting := range flatten(document{values: l.values}) {
			if setting.Key != "models" && !strings.HasPrefix(setting.Key, "permissions.") {
				origins[setting.Key] = nil
			}
			origins[setting.Key] = append(origins[setting.Key], l.origin)
		}
	}
	settings := flatten(document{values: c.merged()})
	for i := range settings {
		settings[i].Origin = strings.Join(origins[settings[i].Key], ", ")
	}
	return forDisplay(settings)
}

// Get returns the settings at or under a dotted key: none when it is unset, and an error when it is unknown.
func (c *Config) Get(key string) ([]Setting, error) {
	path, _, err := keyPath(key)
	if err != nil {
		return nil, err
	}
	settings := c.List()
	if path[0] == "profiles" {
		settings = slices.Concat(profilesOf(c.user, c.Path(UserFile)), profilesOf(c.project, ProjectFile))
	}
	return slices.DeleteFunc(settings, func(s Setting) bool { return !strings.HasPrefix(s.Key+".", key+".") }), nil
}

func profilesOf(doc document, origin string) []Setting {
	settings := flatten(document{Profiles: doc.Profiles})
	for i := range settings {
		settings[i].Origin = origin
	}
	return forDisplay(settings)
}

func forDisplay(settings []Setting) []Setting {
	for i, s := range settings {
		_, server, _ := strings.Cut(s.Key, "mcpServers.")
		if strings.Contains(server, ".env.") || strings.Contains(server, ".headers.") {
			s.Value = "(hidden)"
		}
		settings[i] = Setting{termtext.Visible(s.Key), termtext.Visible(s.Value), termtext.Visible(s.Origin)}
	}
	return settings
}

// flatten lists what a document sets, in the order of its fields.
func flatten(doc document) []Setting {
	var root yaml.Node
	if err := root.Encode(doc); err != nil {
		panic(err)
	}
	return leaves(&root, "")
}

func leaves(mapping *yaml.Node, prefix string) []Setting {
	var settings []Setting
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := prefix+pair[0].Value, pair[1]
		if value.Kind == yaml.MappingNode {
			settings = append(settings, leaves(value, key+".")...)
		} else {
			settings = append(settings, Setting{Key: key, Value: dump(oneLine(value))})
		}
	}
	return settings
}

// oneLine restyles a node so that it is written without line breaks.
func oneLine(node *yaml.Node) *yaml.Node {
	switch {
	case node.Kind != yaml.ScalarNode:
		node.Style = yaml.FlowStyle
	case strings.ContainsAny(node.Value, lineBreaks):
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		oneLine(child)
	}
	return node
}

// lineBreaks are the characters that the YAML library takes for the end of a line.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// dump writes a document or a node, both of which always encode.
func dump[Value document | *yaml.Node](value Value) string {
	text, err := yaml.Dump(value, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err != nil {
		panic(err)
	}
	return strings.TrimSuffix(string(text), "\n")
}
