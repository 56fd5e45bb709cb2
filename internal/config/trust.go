package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"heddle/agent/ollama"
	"heddle/internal/chat"
	"heddle/internal/termtext"
)

// Untrusted describes the settings of a project's file that wait for the user's trust.
type Untrusted struct {
	Path string
	// Keys are the settings being ignored.
	Keys []string
	// Detail is what the user must see, whole, before Trust: those settings and the file's models, as YAML.
	Detail string

	grant trust
}

// Notice tells a user who cannot be asked what is being ignored.
func (u *Untrusted) Notice() string {
	return termtext.Visible(fmt.Sprintf("Ignoring untrusted settings in %s: %s. Start heddle in that folder to review and trust them.",
		u.Path, strings.Join(u.Keys, ", ")))
}

// trust is what the user agreed to in a project's file.
type trust struct {
	// Digest covers the guarded settings together, since a key is only as safe as the host beside it.
	Digest string `json:"digest,omitempty"`
	// Models are apart, because a change of local model needs no consent.
	Models []string `json:"models,omitempty"`
}

// Trust remembers that the user accepts Untrusted.Detail, and loads the config anew.
// If the file changed meanwhile, the result is untrusted again.
func (c *Config) Trust() (*Config, error) {
	if c.Untrusted != nil {
		err := c.projectState().update(func(state *projectState) { state.Trust = c.Untrusted.grant })
		if err != nil {
			return nil, err
		}
	}
	return Load(c.Sources)
}

// WithholdModel loads the config anew, knowing that Settings.Model is remote: where the project's file chose it
// without trust, it is ignored and listed in Untrusted.
func (c *Config) WithholdModel() (*Config, error) { return load(c.Sources, c.Settings.Model) }

// screen returns the part of the project's file that may apply, and reports the rest in c.Untrusted.
func (c *Config) screen(trusted trust, remoteModel string) document {
	_, guarded := c.divide(func(string) bool { return false })
	grant := trust{Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(dump(guarded))))}
	remote := func(model string) bool {
		return (model == remoteModel || ollama.CloudName(model)) && !slices.Contains(trusted.Models, model)
	}
	safe, withheld := c.divide(remote)
	if grant.Digest == trusted.Digest {
		safe, withheld = c.project.split(func(_ string, v values) (values, values) { return splitModel(v, values{}, remote) })
	}
	settings := flatten(withheld)
	if len(settings) == 0 {
		return safe
	}

	_, shown := c.divide(func(string) bool { return true })
	for _, scope := range shown.scopes() {
		if scope.Model != "" {
			grant.Models = append(grant.Models, scope.Model)
		}
	}
	c.Untrusted = &Untrusted{Path: c.Path(InProject), Detail: termtext.Visible(dump(shown)), grant: grant}
	for _, setting := range settings {
		c.Untrusted.Keys = append(c.Untrusted.Keys, setting.Key)
	}
	return safe
}

// divide parts the project's file into what anyone may set and what needs trust.
func (c *Config) divide(guardModel func(string) bool) (safe, guarded document) {
	return c.project.split(func(profile string, v values) (values, values) {
		safe, guarded := splitGuarded(v, cmp.Or(c.user.Profiles[profile].Mode, c.user.Mode, chat.ModeAsk))
		return splitModel(safe, guarded, guardModel)
	})
}

func splitGuarded(v values, usersMode chat.Mode) (safe, guarded values) {
	guarded.Provider, v.Provider = v.Provider, ""
	guarded.Host, v.Host = v.Host, ""
	guarded.KeyVariable, v.KeyVariable = v.KeyVariable, ""
	guarded.Permissions.Allow, v.Permissions.Allow = v.Permissions.Allow, nil
	guarded.Check, v.Check = v.Check, nil
	guarded.MCP, v.MCP = v.MCP, nil
	if slices.Index(chat.Modes, v.Mode) > slices.Index(chat.Modes, usersMode) {
		guarded.Mode, v.Mode = v.Mode, ""
	}
	return v, guarded
}

func splitModel(safe, guarded values, guard func(string) bool) (values, values) {
	if guard(safe.Model) {
		guarded.Model, safe.Model = safe.Model, ""
	}
	return safe, guarded
}

// split parts the top level, whose profile name is "", and every profile in the same way.
func (d document) split(part func(profile string, v values) (safe, guarded values)) (safe, guarded document) {
	safe.Profiles, guarded.Profiles = make(map[string]values), make(map[string]values)
	safe.values, guarded.values = part("", d.values)
	for name, profile := range d.Profiles {
		kept, held := part(name, profile)
		safe.Profiles[name] = kept
		if !reflect.ValueOf(held).IsZero() {
			guarded.Profiles[name] = held
		}
	}
	return safe, guarded
}
