package prompt

import (
	"cmp"
	_ "embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v4"

	"heddle/internal/chat"
)

//go:embed models.yaml
var builtinYAML []byte

var builtins = sync.OnceValue(func() []ModelConfig {
	var configs []ModelConfig
	if err := yaml.Load(builtinYAML, &configs, yaml.WithKnownFields()); err != nil {
		panic(err)
	}
	for i := range configs {
		configs[i].Builtin = true
	}
	return configs
})

// Registry holds the built-in model configs and the user's own. The zero value holds the built-in ones.
type Registry struct{ own []ModelConfig }

// NewRegistry returns a registry with the user's own configs registered.
func NewRegistry(own ...ModelConfig) *Registry {
	registry := new(Registry)
	for _, config := range own {
		registry.Register(config)
	}
	return registry
}

// Register adds a config of the user's. Of two equally specific patterns, the later one wins.
func (r *Registry) Register(config ModelConfig) {
	config.Builtin = false
	r.own = slices.Insert(r.own, 0, config)
}

// List returns the user's configs, latest first, and then the built-in ones.
func (r *Registry) List() []ModelConfig { return slices.Concat(r.own, builtins()) }

// Options returns the options that the configs give a model.
func (r *Registry) Options(model string) chat.Options { return r.match(model).options() }

// Applied is a system prompt and a user message after a model's config has changed them.
type Applied struct {
	System, User string
	// Pattern names the config that applied, and is empty when none did.
	Pattern string
}

// Apply applies a model's config to a system prompt and a user message.
func (r *Registry) Apply(model, system, user string, toolsOn bool) Applied {
	config := r.match(model).speaker()
	own := config.parts()
	if len(own.core) == 0 {
		own.core = layer("", "", system)
	}
	return Applied{
		System:  join(slices.Concat(own.all(), config.explanation())),
		User:    config.UserPrefix.apply(user, toolsOn),
		Pattern: config.Pattern,
	}
}

// match is the most specific config of each kind for a model. Either may be zero.
type match struct{ builtin, own ModelConfig }

func (r *Registry) match(model string) match {
	return match{mostSpecific(builtins(), model), mostSpecific(r.own, model)}
}

func mostSpecific(configs []ModelConfig, model string) ModelConfig {
	var best ModelConfig
	for _, config := range configs {
		if config.matches(model) && (best.Pattern == "" || bySpecificity(config, best) > 0) {
			best = config
		}
	}
	return best
}

func (m match) options() chat.Options { return m.builtin.Options.With(m.own.Options) }
func (m match) dialect() chat.Dialect { return cmp.Or(m.own.Dialect, m.builtin.Dialect) }
func (m match) think() chat.Think     { return cmp.Or(m.own.Think, m.builtin.Think) }

// speaker is the config whose texts are used. Unlike settings, texts are never mixed, as they could contradict.
func (m match) speaker() ModelConfig {
	if m.own.speaks() || m.own.Pattern != "" && !m.builtin.speaks() {
		return m.own
	}
	return m.builtin
}
