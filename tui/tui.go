// Package tui is the full-screen front end. It draws an agent's events, sends it operations and carries out
// the outcomes of commands; it knows nothing of models, servers or files.
package tui

import (
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/command"
)

// Agent is the conversation that the screen shows.
type Agent interface {
	Send(agent.Op)
	Events() <-chan agent.Event
}

// History stores what the user has typed, oldest first.
type History interface {
	Load() ([]string, error)
	Append(string) error
}

// Options are what the screen is wired to. Startup, Files and History may be nil.
type Options struct {
	Agent    Agent
	Commands *command.Registry
	// Startup is carried out first. If its job fails or is cancelled, the next message starts it again.
	Startup          command.Outcome
	Project, Version string
	// Files lists the paths that an @ mention completes to.
	Files   func(ctx context.Context) ([]string, error)
	History History
}

// Run shows the screen until the user quits, the agent's events end or ctx ends, which is how the caller
// passes on signals. The terminal is restored in every case, a panic included.
func Run(ctx context.Context, options Options) error {
	work, stop := context.WithCancel(ctx)
	m := newModel(work, options, os.Getenv("NO_COLOR") != "")
	defer func() {
		stop()
		m.jobs.wait()
	}()

	// The renderer's rate only bounds how soon a key is echoed: listen paces what the agent causes.
	const rendererRate = 90
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(rendererRate)).Run()
	if errors.Is(err, tea.ErrProgramPanic) {
		// Bubble Tea prints a command's panic from that command's goroutine, after Run has been told to return.
		time.Sleep(time.Second / 2)
	} else if ctx.Err() != nil {
		return nil
	}
	return err
}
