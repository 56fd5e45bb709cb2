package main

import (
	"context"
	"os"
	"slices"
	"time"

	"heddle/internal/e2e/terminal"
)

const (
	width, height = 120, 40
	// probe is typed to learn whether the input works. No program shows it by itself.
	probe = "Hey, "
	// settle is a pause after which a program has finished reacting, and takes Enter as a key and not as part of a paste.
	settle = 300 * time.Millisecond
)

// screen is a program running on a terminal.
type screen struct {
	*terminal.Terminal
	process *os.Process
	started time.Time
}

func (u *user) launch(ctx context.Context, args ...string) (*screen, error) {
	cmd := u.command(ctx, args...)
	started := time.Now()
	term, err := terminal.Start(cmd, width, height)
	if err != nil {
		return nil, err
	}
	return &screen{term, cmd.Process, started}, nil
}

func (s *screen) close() {
	_ = killTree(s.process) // It may have ended by itself.
	s.Close()
}

// onScreen starts the interface and calls work once it shows typed text, with the time that this took.
func (u *user) onScreen(ctx context.Context, work func(s *screen, ready time.Duration) error) error {
	s, err := u.launch(ctx, u.screen...)
	if err != nil {
		return err
	}
	defer s.close()
	ready, err := s.awaitInput()
	if err != nil {
		return err
	}
	return work(s, ready)
}

func (s *screen) awaitInput() (time.Duration, error) {
	var ready time.Duration
	shown := make(chan error, 1)
	go func() {
		err := s.WaitFor(probe[:len(probe)-1])
		ready = time.Since(s.started)
		shown <- err
	}()
	for wait := time.Duration(0); ; {
		select {
		case err := <-shown:
			return ready, err
		case <-time.After(wait):
		}
		// Before raw mode the terminal itself would echo the probe. It is typed again in case it was discarded.
		if wait = time.Millisecond; slices.Contains(s.Unrestored(), "raw mode") {
			wait = 50 * time.Millisecond
			_ = s.Type(probe) // A program that has ended shows in the wait.
		}
	}
}

// compose types a message and waits, as a user would, before it may be sent.
func (s *screen) compose(ctx context.Context, message string, wait time.Duration) error {
	if err := s.Type(message); err != nil {
		return err
	}
	return pause(ctx, wait)
}

// timeUntil types keys and times how long it takes for a text to show.
func (s *screen) timeUntil(keys, text string) (time.Duration, error) {
	start := time.Now()
	if err := s.Type(keys); err != nil {
		return 0, err
	}
	err := s.WaitFor(text)
	return time.Since(start), err
}
