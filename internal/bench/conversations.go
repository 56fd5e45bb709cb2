package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"heddle/internal/chat"
	"heddle/internal/e2e/terminal"
	"heddle/internal/ollamatest"
	"heddle/session"
)

var (
	firstFrame = measure{name: "Resume, exec to the last message on screen (ms)"}
	keyPress   = measure{name: "Key press (ms)", decimals: 1}
	scroll     = measure{name: "Page up (ms)", decimals: 1}
	resize     = measure{name: "Resize (ms)", decimals: 1}
	picking    = measure{name: "/sessions to its list (ms)", decimals: 1}
)

const (
	lastWords  = "That is all."
	firstWords = "Question number"
	// compactEvery is the number of messages that fill a default window.
	compactEvery = 100
)

// store writes a conversation of questions and Markdown answers, compacted as often as a real one would be.
func (t trial) store(messages int) error {
	log := session.NewStore(filepath.Join(t.home, "data", "heddle"), t.project).New()
	for n := range messages {
		message := chat.Message{Role: chat.User, Text: fmt.Sprintf("%s %d: how does this part work?", firstWords, n/2+1)}
		if n%2 == 1 {
			message = chat.Message{Role: chat.Assistant, Text: strings.Join(prose(uint64(n), 120), "")}
		}
		if n == messages-1 {
			message.Text += "\n\n" + lastWords
		}
		record, err := log.Append(session.Message{Message: message})
		if err == nil && n > 0 && n%compactEvery == 0 {
			_, err = log.Append(session.Compaction{Before: record.ID, Summary: "The user asked how each part works."})
		}
		if err != nil {
			return errors.Join(err, log.Close())
		}
	}
	return log.Close()
}

func (t trial) resume(ctx context.Context) error {
	if err := t.store(t.size); err != nil {
		return err
	}
	return times(t.repeat, func() error {
		s, err := t.launch(ctx)
		if err != nil {
			return err
		}
		defer s.close()
		if err := s.WaitFor(lastWords); err != nil {
			return err
		}
		t.addTime(firstFrame, time.Since(s.started))
		if err := s.WaitFor(ollamatest.ModelName); err != nil {
			return err
		}
		return t.react(ctx, s)
	})
}

// react times the screen's answers to a key, a scroll and a resize.
func (t trial) react(ctx context.Context, s *screen) error {
	for _, step := range []struct {
		measure
		act func() error
	}{
		{keyPress, func() error { return s.Type("x") }},
		{scroll, func() error { return s.Type(terminal.PageUp) }},
		{resize, func() error { return s.Resize(width-20, height) }},
	} {
		if err := s.awaitQuiet(ctx); err != nil {
			return err
		}
		written, start := len(s.Output()), time.Now()
		if err := step.act(); err != nil {
			return err
		}
		if err := s.WaitUntil(func(string) bool { return len(s.Output()) > written }); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		t.addTime(step.measure, time.Since(start))
	}
	return nil
}

// awaitQuiet waits until the program writes nothing, so that its next output answers the next key.
func (s *screen) awaitQuiet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	for written := -1; written != len(s.Output()); {
		written = len(s.Output())
		if err := pause(ctx, settle); err != nil {
			return fmt.Errorf("the screen never came to rest: %w", err)
		}
	}
	return nil
}

func (t trial) picker(ctx context.Context) error {
	if err := times(t.size, func() error { return t.store(10) }); err != nil {
		return err
	}
	return t.timeKeys(ctx, picking, "/sessions", terminal.Enter, firstWords)
}

// timeKeys types a text into a fresh screen, and then times how long further keys take to show a result.
func (t trial) timeKeys(ctx context.Context, m measure, text, keys, result string) error {
	return times(t.repeat, func() error {
		s, err := t.launch(ctx, t.screen...)
		if err != nil {
			return err
		}
		defer s.close()
		if err := s.WaitFor(ollamatest.ModelName); err != nil {
			return err
		}
		if err := s.compose(ctx, text, settle); err != nil {
			return err
		}
		took, err := s.timeUntil(keys, result)
		if err == nil {
			t.addTime(m, took)
		}
		return err
	})
}
