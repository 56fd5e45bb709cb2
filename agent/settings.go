package agent

import (
	"context"
	"time"

	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/session"
	"heddle/session/checkpoint"
	"heddle/tools"
)

// Provider is a model server. Its errors are *chat.Failure values or the context's error.
type Provider interface {
	Describe(ctx context.Context, model string) (chat.Model, error)
	// Chat calls stream with each piece of the reply. Beside an error it returns what had arrived.
	Chat(ctx context.Context, request chat.Request, stream func(chat.Delta)) (chat.Reply, error)
	Residence(ctx context.Context, model string) (chat.Residence, error)
	// Unload frees the model, which also ends a prefill that a cancelled request left running.
	Unload(ctx context.Context, model string) error
}

// Rules are the permissions that the user granted for good, in the syntax of package permit.
type Rules interface {
	List() []string
	Add(rule string) error
}

// Environment is what stays the same for an agent's whole life.
type Environment struct {
	// Project is the working folder: absolute, with symlinks resolved.
	Project string
	// Private lists Heddle's own config and data folders, which no call may change unasked.
	Private []string
	Connect func(chat.Endpoint) (Provider, error)
	// Tools returns the tools on offer now. It is called before each turn, and must not block.
	Tools       func() []tools.Tool
	Hints       []prompt.Hint
	Sessions    *session.Store
	Checkpoints *checkpoint.Store
	// Rules may be nil, and then nothing is remembered.
	Rules Rules
	Mode  chat.Mode
	// Unconfined lets auto mode run commands without a sandbox.
	Unconfined bool
	// Interactive says that a user is there. Without one, whatever would ask is denied and nothing is warmed up.
	Interactive bool
}

// Settings are what the user can change while the agent runs.
type Settings struct {
	Endpoint chat.Endpoint
	Model    string
	// Options, Think and Dialect are the user's own, and win over the model's config.
	Options chat.Options
	Think   chat.Think
	Dialect chat.Dialect
	Prompt  prompt.Config
	Models  []prompt.ModelConfig
	// Allow and Deny are permission rules from the config.
	Allow, Deny []string
	// Check is a command to run before a turn that changed files may end.
	Check string
	// MaxSteps caps the requests of a turn, MaxThinking the tokens of thought in a reply. 0 means the default.
	MaxSteps, MaxThinking int
	// KeepAlive is how long the server keeps the model loaded after a request. 0 means the default.
	KeepAlive time.Duration
}
