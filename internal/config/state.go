package config

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
)

// projectState is what the user decided about one project.
type projectState struct {
	Trust trust    `json:"trust,omitzero"`
	Rules []string `json:"rules,omitempty"`
}

// picks are the models chosen with /model, by Config.pickKey.
type picks struct {
	Models map[string]string `json:"models"`
}

func (c *Config) stateFolder() string { return filepath.Join(c.Folders.Data, "state") }

// projectPath names a file of this project's in the user's data folder.
func (c *Config) projectPath(suffix string) string {
	digest := sha256.Sum256([]byte(c.Sources.Project))
	return filepath.Join(c.stateFolder(), fmt.Sprintf("%x%s", digest[:16], suffix))
}

func (c *Config) projectState() store[projectState] {
	return store[projectState](c.projectPath(".json"))
}

func (c *Config) picks() store[picks] {
	return store[picks](filepath.Join(c.stateFolder(), "picks.json"))
}

// RememberModel makes name the model of later launches on this server, or forgets the pick for "".
// It gives way to HEDDLE_MODEL, a profile, a flag, and a later change of model in a config file.
func (c *Config) RememberModel(name string) error {
	return c.picks().update(func(p *picks) {
		if p.Models == nil {
			p.Models = make(map[string]string)
		}
		p.Models[c.pickKey] = name
		if name == "" {
			delete(p.Models, c.pickKey)
		}
	})
}

// Rules are the permissions that the user granted for good in one project.
type Rules struct{ store store[projectState] }

// Rules returns this project's remembered permissions.
func (c *Config) Rules() *Rules { return &Rules{c.projectState()} }

// List reads the rules afresh, so that one removed in another Heddle stops applying here too.
func (r *Rules) List() []string { return r.store.peek().Rules }

// Add remembers a rule.
func (r *Rules) Add(rule string) error {
	return r.store.update(func(state *projectState) {
		if !slices.Contains(state.Rules, rule) {
			state.Rules = append(state.Rules, rule)
		}
	})
}

// Remove forgets a rule.
func (r *Rules) Remove(rule string) error {
	return r.store.update(func(state *projectState) {
		state.Rules = slices.DeleteFunc(state.Rules, func(kept string) bool { return kept == rule })
	})
}
