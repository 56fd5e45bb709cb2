package cli

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
	"heddle/internal/config"
	"heddle/internal/setup"
	"heddle/session"
	"heddle/session/checkpoint"
	"heddle/tools"
	"heddle/tools/mcp"
)

// serversWait is how long a command without a screen waits for MCP servers before it goes on without them.
const serversWait = 10 * time.Second

// wiring is what the commands that talk to a model share.
type wiring struct {
	flags   *flags
	config  *config.Config
	server  command.Server
	toolbox *toolbox
	// model is set by findModel.
	model    chat.Model
	debugLog *os.File
}

// wired loads the config for a command, and cleans up after it. It contacts and starts nothing.
func (f *flags) wired(run func(*cobra.Command, *wiring, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := f.load()
		if err != nil {
			return err
		}
		if _, err := setup.Connect(cfg.Settings.Endpoint, nil); err != nil {
			return usage(err)
		}
		w := &wiring{flags: f, config: cfg, toolbox: &toolbox{life: cmd.Context()}}
		if err := w.openDebugLog(); err != nil {
			return err
		}
		defer w.close()
		return run(cmd, w, args)
	}
}

func (w *wiring) openDebugLog() (err error) {
	if w.flags.debug == "" {
		return nil
	}
	if w.debugLog, err = os.OpenFile(w.flags.debug, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return usage(fmt.Errorf("--debug: %w", err))
	}
	w.server.Transport = newDebugTransport(http.DefaultTransport, w.debugLog)
	return nil
}

func (w *wiring) close() {
	w.toolbox.close()
	if w.debugLog != nil {
		_ = w.debugLog.Close()
	}
}

// findModel settles the model for a command without a screen, which ignores untrusted settings and says so.
func (w *wiring) findModel(ctx context.Context, provide func(setup.Options) (chat.Model, error)) (err error) {
	w.config, w.model, err = w.server.Find(ctx, w.config, command.Steps{Provide: provide})
	if w.config.Untrusted != nil {
		remark(w.config.Untrusted.Notice())
	}
	return err
}

// ready returns the settings with an installed model. It may start Ollama, and never installs or downloads.
func (w *wiring) ready(ctx context.Context) (agent.Settings, error) {
	err := w.findModel(ctx, func(options setup.Options) (chat.Model, error) { return setup.Ready(ctx, options, remark) })
	settings := w.config.Settings
	settings.Model = w.model.Name
	return settings, err
}

// awaitServers gives the MCP servers a moment, since a turn keeps the tools that it began with.
func (w *wiring) awaitServers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, serversWait)
	defer cancel()
	w.toolbox.wait(ctx)
	for _, server := range w.toolbox.Servers() {
		if server.State == mcp.Starting {
			server.Problem = fmt.Sprintf("not ready after %s, so its tools are left out", serversWait)
		}
		if server.Problem != "" {
			remark("MCP server " + server.Name + ": " + server.Problem)
		}
	}
}

// environment is that of an agent without a user, which works in project and keeps its data in dataDir.
func (w *wiring) environment(project, dataDir string, offered func() []tools.Tool) agent.Environment {
	return agent.Environment{
		Project: project, Private: w.config.Folders.Private(),
		Connect: w.connect, Tools: offered, Hints: command.Hints(),
		Sessions:    session.NewStore(dataDir, project),
		Checkpoints: checkpoint.Open(filepath.Join(dataDir, "checkpoints"), project),
		Mode:        w.config.Mode, Unconfined: w.flags.unconfined,
	}
}

// ownEnvironment is the environment for the user's own folder, data and remembered rules.
func (w *wiring) ownEnvironment() agent.Environment {
	env := w.environment(w.config.Sources.Project, w.config.Folders.Data, w.toolbox.Tools)
	env.Rules = w.config.Rules()
	// Pruning that fails or is cut short by the exit is tried again at the next start.
	go func() { _ = env.Checkpoints.Prune() }()
	return env
}

func (w *wiring) connect(at chat.Endpoint) (agent.Provider, error) {
	server, err := setup.Connect(at, w.server.Transport)
	// The other adapter must ask again: the answer tells it which fields its server takes.
	if err != nil || w.model.Name == "" || at.Provider != chat.Ollama {
		return server, err
	}
	return described{server, w.model}, nil
}

// described spares Ollama a second question about the model that findModel settled on.
type described struct {
	agent.Provider
	model chat.Model
}

func (d described) Describe(ctx context.Context, name string) (chat.Model, error) {
	if name == d.model.Name {
		return d.model, nil
	}
	return d.Provider.Describe(ctx, name)
}
