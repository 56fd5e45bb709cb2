// Package config layers the config files, the environment, a profile and the flags into the settings of a run.
// It also keeps what Heddle remembers for the user, outside any project: trust, rules, model picks and history.
package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/tools/mcp"
)

// openAIKeyVariable holds the key of an OpenAI-compatible server unless apiKeyEnv names another.
const openAIKeyVariable = "OPENAI_API_KEY"

// Flags are the command line's settings. A zero field was not given.
type Flags struct {
	Model, Host, Profile string
	NumCtx               int
	Mode                 chat.Mode
}

// Sources are where a Config comes from.
type Sources struct {
	// Project is the working folder: absolute, with symlinks resolved.
	Project string
	Flags   Flags
	// Picked is the model that /model chose in this run. It wins over every layer.
	Picked string
	Getenv func(string) string
}

// Config is the outcome of all layers. It never changes: what alters it returns a new one.
type Config struct {
	Sources  Sources
	Folders  Folders
	Settings agent.Settings
	Mode     chat.Mode
	MCP      map[string]mcp.Server
	// Untrusted is nil unless settings of the project's file are being ignored for lack of trust.
	Untrusted *Untrusted
	// ModelUntrusted says that the project's file chose Settings.Model and the user has not trusted that.
	// If the server then calls the model remote, go on with WithholdModel.
	ModelUntrusted bool

	user, project document
	layers        []layer
	// pickKey says under which name a /model pick is remembered.
	pickKey string
}

// layer is one source of values. Later ones win.
type layer struct {
	origin    string
	inProject bool
	values
}

// Load reads the layers. It writes nothing. An error means that a file or a flag is wrong.
func Load(sources Sources) (*Config, error) { return load(sources, "") }

// load takes the name of a model that is known to be remote, if there is one.
func load(sources Sources, remoteModel string) (*Config, error) {
	folders, err := Locate(sources.Getenv)
	if err != nil {
		return nil, err
	}
	c := &Config{Sources: sources, Folders: folders}
	if c.user, err = c.source(UserFile).load(); err != nil {
		return nil, err
	}
	if c.project, err = c.source(InProject).load(); err != nil {
		return nil, err
	}
	if err := c.checkFlags(); err != nil {
		return nil, err
	}
	trusted := c.projectState().peek().Trust
	c.stack(c.screen(trusted, remoteModel))
	c.compose()
	for _, l := range c.layers {
		if l.Model != "" {
			c.ModelUntrusted = l.inProject && !slices.Contains(trusted.Models, l.Model)
		}
	}
	return c, nil
}

// WithProfile loads the config anew under another profile, or under none for "".
func (c *Config) WithProfile(name string) (*Config, error) {
	sources := c.Sources
	sources.Flags.Profile = name
	return Load(sources)
}

// Profiles returns the names of the profiles in both files, sorted.
func (c *Config) Profiles() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.user.Profiles)), maps.Keys(c.project.Profiles))
	slices.Sort(names)
	return slices.Compact(names)
}

// KeyVariables names every variable that holds an API key under any profile, to be kept from commands.
func (c *Config) KeyVariables() []string {
	scopes := c.user.scopes()
	if c.Untrusted == nil {
		scopes = append(scopes, c.project.scopes()...)
	}
	var names []string
	for _, scope := range append(scopes, c.merged()) {
		if name := keyVariable(scope); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// File is one of the two config files.
type File int

// The config files.
const (
	UserFile File = iota
	InProject
)

// Path returns where a config file is, or would be.
func (c *Config) Path(file File) string {
	if file == InProject {
		return filepath.Join(c.Sources.Project, ProjectFile)
	}
	return c.Folders.UserFile()
}

func (c *Config) source(file File) source { return source{c.Path(file), file == InProject} }

func (c *Config) checkFlags() error {
	flags, profiles := c.Sources.Flags, c.Profiles()
	switch {
	case flags.NumCtx < 0:
		return fmt.Errorf("--num-ctx must be above 0, not %d", flags.NumCtx)
	case flags.Profile != "" && len(profiles) == 0:
		return &Error{c.Path(UserFile), 0, fmt.Sprintf("unknown profile %q; there are none yet, so add it under profiles:", flags.Profile)}
	case flags.Profile != "" && !slices.Contains(profiles, flags.Profile):
		file := c.source(UserFile)
		if len(c.user.Profiles) == 0 {
			file = c.source(InProject)
		}
		return &Error{file.path, file.lineOf("profiles"), fmt.Sprintf("unknown profile %q; %s", flags.Profile, suggest(flags.Profile, profiles))}
	case flags.Mode != "":
		return oneOf("--mode", flags.Mode, chat.Modes...)
	}
	return nil
}

// stack orders the layers, given the part of the project's file that may apply.
func (c *Config) stack(project document) {
	flags, getenv := c.Sources.Flags, c.Sources.Getenv
	files := []layer{
		{"default", false, values{Provider: chat.Ollama, Mode: chat.ModeAsk}},
		{c.Path(UserFile), false, c.user.values},
		{ProjectFile, true, project.values},
	}
	above := []layer{{"HEDDLE_MODEL", false, values{Model: strings.TrimSpace(getenv("HEDDLE_MODEL"))}}}
	if name := flags.Profile; name != "" {
		above = append(above,
			layer{"profile " + name, false, c.user.Profiles[name]},
			layer{"profile " + name + " in " + ProjectFile, true, project.Profiles[name]})
	}
	given := values{Model: flags.Model, Host: flags.Host, Mode: flags.Mode}
	if flags.NumCtx > 0 {
		given.Options.NumCtx = &flags.NumCtx
	}
	above = append(above, layer{"flag", false, given}, layer{"/model", false, values{Model: c.Sources.Picked}})
	if merge(slices.Concat(files, above)).Provider == chat.Ollama {
		above = slices.Insert(above, 0, layer{"OLLAMA_HOST", false, values{Host: strings.TrimSpace(getenv("OLLAMA_HOST"))}})
	}

	// A pick holds for one server, and only until the files name another model than they did then.
	server := merge(slices.Concat(files, above))
	c.pickKey = fmt.Sprintf("%s %s %s", server.Provider, server.Host, merge(files).Model)
	pick := layer{"/model", false, values{Model: c.picks().peek().Models[c.pickKey]}}
	c.layers = slices.Concat(files, []layer{pick}, above)
}

func merge(layers []layer) values {
	var merged values
	for _, l := range layers {
		merged = merged.with(l.values)
	}
	return merged
}

func (c *Config) merged() values { return merge(c.layers) }

func (c *Config) compose() {
	v := c.merged()
	c.Mode, c.MCP = v.Mode, v.MCP
	c.Settings = agent.Settings{
		Endpoint:    chat.Endpoint{Provider: string(v.Provider), Host: v.Host, KeyVariable: keyVariable(v)},
		Model:       v.Model,
		Options:     v.Options,
		Think:       v.Think,
		Dialect:     v.Dialect,
		Prompt:      v.Prompt,
		Models:      v.Models,
		Allow:       v.Permissions.Allow,
		Deny:        v.Permissions.Deny,
		Check:       *cmp.Or(v.Check, new("")),
		MaxSteps:    v.MaxSteps,
		MaxThinking: v.MaxThinking,
		KeepAlive:   v.KeepAlive,
	}
}

func keyVariable(v values) string {
	if v.KeyVariable == "" && v.Provider == chat.OpenAI {
		return openAIKeyVariable
	}
	return string(v.KeyVariable)
}
