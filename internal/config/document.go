package config

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/tools/mcp"
)

// document is the shape of a config file. A zero field is left to the layer below.
type document struct {
	values   `yaml:",inline"`
	Profiles map[string]values `yaml:"profiles,omitempty"`
}

// values are the keys that work both at the top level and in a profile.
type values struct {
	Provider    provider              `yaml:"provider,omitempty"`
	Host        string                `yaml:"host,omitempty"`
	KeyVariable variable              `yaml:"apiKeyEnv,omitempty"`
	Model       string                `yaml:"model,omitempty"`
	Options     chat.Options          `yaml:"options,omitempty"`
	Think       chat.Think            `yaml:"think,omitempty"`
	Dialect     chat.Dialect          `yaml:"toolCalls,omitempty"`
	Prompt      prompt.Config         `yaml:"systemPrompt,omitempty"`
	Models      []prompt.ModelConfig  `yaml:"models,omitempty"`
	Mode        chat.Mode             `yaml:"mode,omitempty"`
	Permissions permissions           `yaml:"permissions,omitempty"`
	Check       *string               `yaml:"check,omitempty"`
	MaxSteps    int                   `yaml:"maxSteps,omitempty"`
	MaxThinking int                   `yaml:"maxThinking,omitempty"`
	KeepAlive   time.Duration         `yaml:"keepAlive,omitempty"`
	MCP         map[string]mcp.Server `yaml:"mcpServers,omitempty"`
}

type (
	provider string
	// variable is the name of an environment variable.
	variable string
)

type permissions struct {
	Allow []string `yaml:"allow,omitempty"`
	Deny  []string `yaml:"deny,omitempty"`
}

// with lays over on top of v. Rules and model configs add up, so that no layer can lift a deny rule.
func (v values) with(over values) values {
	servers := make(map[string]mcp.Server)
	maps.Copy(servers, v.MCP)
	for name, server := range over.MCP {
		// A name with nothing under it is unset, like any other key.
		if !reflect.ValueOf(server).IsZero() {
			servers[name] = server
		}
	}
	return values{
		Provider:    cmp.Or(over.Provider, v.Provider),
		Host:        cmp.Or(over.Host, v.Host),
		KeyVariable: cmp.Or(over.KeyVariable, v.KeyVariable),
		Model:       cmp.Or(over.Model, v.Model),
		Options:     v.Options.With(over.Options),
		Think:       cmp.Or(over.Think, v.Think),
		Dialect:     cmp.Or(over.Dialect, v.Dialect),
		Prompt:      v.Prompt.Merge(over.Prompt),
		Models:      slices.Concat(v.Models, over.Models),
		Mode:        cmp.Or(over.Mode, v.Mode),
		Permissions: permissions{
			Allow: slices.Concat(v.Permissions.Allow, over.Permissions.Allow),
			Deny:  slices.Concat(v.Permissions.Deny, over.Permissions.Deny),
		},
		Check:       cmp.Or(over.Check, v.Check),
		MaxSteps:    cmp.Or(over.MaxSteps, v.MaxSteps),
		MaxThinking: cmp.Or(over.MaxThinking, v.MaxThinking),
		KeepAlive:   cmp.Or(over.KeepAlive, v.KeepAlive),
		MCP:         servers,
	}
}

// scopes returns the top level and every profile.
func (d document) scopes() []values {
	return slices.AppendSeq([]values{d.values}, maps.Values(d.Profiles))
}
