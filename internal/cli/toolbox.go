package cli

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"heddle/internal/config"
	"heddle/tools"
	"heddle/tools/mcp"
)

// toolbox holds the built-in tools and the MCP servers of the config in use. It is safe for concurrent use.
type toolbox struct {
	// life ends the servers.
	life context.Context

	mutex   sync.Mutex
	builtin []tools.Tool
	hub     *mcp.Hub
	servers map[string]mcp.Server
	closed  bool
}

// Use follows a config. It does not wait for servers, and restarts them only when their settings changed.
func (t *toolbox) Use(cfg *config.Config) {
	project, hidden := cfg.Sources.Project, cfg.KeyVariables()
	t.mutex.Lock()
	t.builtin = tools.Builtin(project, hidden...)
	var replaced *mcp.Hub
	if !t.closed && (t.hub == nil || !reflect.DeepEqual(t.servers, cfg.MCP)) {
		replaced = t.hub
		t.hub, t.servers = mcp.Start(t.life, project, cfg.MCP, hidden...), cfg.MCP
	}
	t.mutex.Unlock()
	if replaced != nil {
		replaced.Close()
	}
}

func (t *toolbox) current() ([]tools.Tool, *mcp.Hub) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.builtin, t.hub
}

// Tools returns the built-in tools and those of the servers that are up.
func (t *toolbox) Tools() []tools.Tool {
	builtin, hub := t.current()
	if hub == nil {
		return builtin
	}
	return slices.Concat(builtin, hub.Tools())
}

// Servers describes the MCP servers.
func (t *toolbox) Servers() []mcp.Status {
	if _, hub := t.current(); hub != nil {
		return hub.Status()
	}
	return nil
}

// wait returns once every server is up or has failed, or ctx has ended.
func (t *toolbox) wait(ctx context.Context) {
	if _, hub := t.current(); hub != nil {
		hub.Wait(ctx)
	}
}

func (t *toolbox) close() {
	t.mutex.Lock()
	hub := t.hub
	t.closed = true
	t.mutex.Unlock()
	if hub != nil {
		hub.Close()
	}
}
