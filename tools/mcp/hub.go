package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"heddle/internal/chat"
	"heddle/tools"
)

// State is how a server is doing.
type State string

// The states of a server.
const (
	Starting State = "starting"
	Ready    State = "ready"
	Failed   State = "failed"
	Disabled State = "disabled"
)

// Status describes one server.
type Status struct {
	Name  string
	State State
	// Problem says why the server failed, or which of the tools to enable it does not have.
	Problem string
	// Tools are those offered to the model. Unused holds the server's names for the others.
	Tools  []chat.ToolSpec
	Unused []string
}

// Hub holds the connections to the configured servers. It is safe for concurrent use.
type Hub struct {
	links []*link
	stop  context.CancelFunc
	// started counts the servers that are still starting, and running those not yet shut down.
	started, running sync.WaitGroup
}

// Start connects to the servers in the background. They do not get the hidden environment variables.
func Start(ctx context.Context, project string, servers map[string]Server, hiddenVariables ...string) *Hub {
	ctx, stop := context.WithCancel(ctx)
	h := &Hub{stop: stop}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		l := &link{server: servers[name], status: Status{Name: name, State: Starting}}
		h.links = append(h.links, l)
		if l.server.Disabled {
			l.status.State = Disabled
			continue
		}
		h.started.Add(1)
		h.running.Go(func() {
			started := sync.OnceFunc(h.started.Done)
			defer started()
			l.fail(l.serve(ctx, project, hiddenVariables, started))
		})
	}
	return h
}

// Wait returns once every server is ready or has failed, or when ctx ends.
func (h *Hub) Wait(ctx context.Context) {
	done := make(chan struct{})
	go func() {
		h.started.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// Tools returns the enabled tools of the servers that are ready, in a fixed order.
func (h *Hub) Tools() (all []tools.Tool) {
	_, offered := h.snapshot()
	for _, t := range offered {
		all = append(all, t)
	}
	return all
}

// Status describes the servers, sorted by name.
func (h *Hub) Status() []Status {
	statuses, _ := h.snapshot()
	return statuses
}

// Close ends the connections and the servers' processes.
func (h *Hub) Close() {
	h.stop()
	h.running.Wait()
}

// snapshot also settles the names, which must differ across servers.
func (h *Hub) snapshot() (statuses []Status, offered []tool) {
	taken := map[string]bool{}
	for _, builtin := range []string{chat.ReadFile, chat.WriteFile, chat.EditFile, chat.ListFiles, chat.SearchFiles} {
		taken[builtin] = true
	}
	for _, l := range h.links {
		l.mutex.Lock()
		status, own := l.status, l.tools
		l.mutex.Unlock()
		for _, t := range own {
			for base, n := t.spec.Name, 2; taken[t.spec.Name]; n++ {
				t.spec.Name = fmt.Sprint(base, "_", n)
			}
			taken[t.spec.Name] = true
			status.Tools, offered = append(status.Tools, t.spec), append(offered, t)
		}
		statuses = append(statuses, status)
	}
	return statuses, offered
}
