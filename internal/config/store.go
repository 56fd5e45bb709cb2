package config

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"heddle/internal/atomicfile"
)

const (
	lockPatience = 10 * time.Second
	lockRetry    = 5 * time.Millisecond
)

// store is the path of a private JSON file. Writers take turns; readers see the old content or the new.
type store[State any] string

func (s store[State]) read() (State, error) {
	var state, nothing State
	data, err := os.ReadFile(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nothing, nil
	}
	if err != nil {
		return nothing, err
	}
	if err := json.Unmarshal(data, &state); err != nil {
		return nothing, fmt.Errorf("%s is damaged (%w); mend or delete it", s, err)
	}
	return state, nil
}

// peek takes an unreadable file for an empty one, which grants nothing. The next update reports it.
func (s store[State]) peek() State {
	state, _ := s.read()
	return state
}

func (s store[State]) update(change func(*State)) error {
	return withLock(string(s), func() error {
		state, err := s.read()
		if err != nil {
			return err
		}
		change(&state)
		data, err := json.MarshalIndent(state, "", "  ")
		if err != nil {
			return err
		}
		return atomicfile.Write(string(s), append(data, '\n'), 0o600)
	})
}

// withLock keeps other Heddles, and other goroutines, from changing path during work.
func withLock(path string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	return errors.Join(work(), lock.Unlock())
}
