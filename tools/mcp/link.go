package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"heddle/internal/termtext"
)

const (
	// startTimeout leaves time for npx or uvx to download a server.
	startTimeout = 2 * time.Minute
	// farewell is how long a server gets to end by itself.
	farewell = 300 * time.Millisecond
	maxTools = 1000
)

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
