package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"heddle/internal/chat"
	"heddle/internal/termtext"
	"heddle/tools"
)

const (
	// startTimeout leaves time for npx or uvx to download a server.
	startTimeout = 2 * time.Minute
	// farewell is how long a server gets to end by itself.
	farewell = 300 * time.Millisecond
	maxTools = 1000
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

// link is the connection to one server.
type link struct {
	server Server

	mutex  sync.Mutex
	status Status
	tools  []tool
}

// serve holds the connection until ctx or the server ends, and returns why it ended.
func (l *link) serve(ctx context.Context, project string, hidden []string, started func()) (err error) {
	if err := l.server.Validate(); err != nil {
		return err
	}
	server, err := l.server.expanded(hidden)
	if err != nil {
		return err
	}
	wire, err := dial(server, project, hidden)
	if err != nil {
		return err
	}
	defer func() { err = wire.close(err) }()

	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	// Hanging up also frees whatever is stuck writing to a server that does not read.
	context.AfterFunc(ctx, wire.hangUp)
	slow := time.AfterFunc(startTimeout, func() { end(fmt.Errorf("no answer in %v", startTimeout)) })
	defer slow.Stop()
	changed := make(chan struct{}, 1)
	session, err := newClient(changed).Connect(ctx, wire.transport, nil)
	if err != nil {
		return errors.Join(context.Cause(ctx), err)
	}
	defer closeSoon(session)
	go func() { end(errors.Join(errors.New("the server stopped"), session.Wait())) }()
	for {
		if err := l.list(ctx, session); err != nil {
			return errors.Join(context.Cause(ctx), err)
		}
		slow.Stop()
		started()
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// newClient offers the server nothing: no sampling, and no roots that would override its configured folders.
func newClient(changed chan<- struct{}) *sdk.Client {
	return sdk.NewClient(&sdk.Implementation{Name: "heddle", Version: "1"}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			select {
			case changed <- struct{}{}:
			default:
			}
		},
	})
}

// closeSoon does not let a stalled server hold up Heddle's exit.
func closeSoon(session *sdk.ClientSession) {
	closed := make(chan struct{})
	go func() {
		_ = session.Close()
		close(closed)
	}()
	pause(closed)
}

func pause(until <-chan struct{}) {
	select {
	case <-until:
	case <-time.After(farewell):
	}
}

func (l *link) list(ctx context.Context, session *sdk.ClientSession) error {
	status := Status{Name: l.status.Name, State: Ready}
	var enabled []tool
	absent := slices.Clone(l.server.Tools)
	for remote, err := range session.Tools(ctx, nil) {
		if err != nil {
			return fmt.Errorf("cannot list its tools: %w", err)
		}
		if len(enabled)+len(status.Unused) == maxTools {
			return fmt.Errorf("it has more than %d tools", maxTools)
		}
		absent = slices.DeleteFunc(absent, func(glob string) bool { return matches(glob, remote.Name) })
		if l.server.enables(remote.Name) {
			enabled = append(enabled, newTool(status.Name, l.server, session, remote))
		} else {
			status.Unused = append(status.Unused, termtext.Clean(remote.Name))
		}
	}
	slices.SortFunc(enabled, func(a, b tool) int { return strings.Compare(a.remote, b.remote) })
	if len(absent) > 0 {
		status.Problem = "it has no tool named " + strings.Join(absent, ", ")
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.status, l.tools = status, enabled
	return nil
}

func (l *link) fail(err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.status, l.tools = Status{Name: l.status.Name, State: Failed, Problem: strings.ReplaceAll(termtext.Clean(err.Error()), "\n", ": ")}, nil
}
