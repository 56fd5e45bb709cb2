package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"heddle/internal/atomicfile"
	"heddle/internal/chat"
)

const (
	historyEntries = 1000
	// longestEntry leaves large pastes to the conversation's log.
	longestEntry = 64 << 10
	// largestHistory is the size at which the file is cut to its newer half.
	largestHistory = 2 << 20
)

// History is what the user typed in one project, one JSON string a line.
type History struct{ path string }

// History returns this project's input history.
func (c *Config) History() *History { return &History{c.projectPath(".history")} }

// Load returns the latest entries, oldest first, without damaged lines and immediate repeats.
func (h *History) Load() ([]string, error) {
	data, err := os.ReadFile(h.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []string
	for line := range bytes.Lines(data) {
		var entry string
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	entries = slices.Compact(entries)
	return entries[max(len(entries)-historyEntries, 0):], nil
}

// Append adds an entry, unless it is blank or very long.
func (h *History) Append(entry string) error {
	if strings.TrimSpace(entry) == "" || len(entry) > longestEntry {
		return nil
	}
	return withLock(h.path, func() error {
		file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		// The newline comes first, so that a line torn by a crash cannot swallow this one.
		_, err = file.WriteString("\n" + string(chat.JSON(entry)))
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		return h.trim()
	})
}

func (h *History) trim() error {
	if info, err := os.Stat(h.path); err != nil || info.Size() <= largestHistory {
		return err
	}
	data, err := os.ReadFile(h.path)
	if err != nil {
		return err
	}
	_, newer, _ := bytes.Cut(data[max(len(data)-largestHistory/2, 0):], []byte("\n"))
	return atomicfile.Write(h.path, newer, 0o600)
}
