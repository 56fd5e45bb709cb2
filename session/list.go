package session

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"heddle/internal/chat"
)

// titleLength is the most characters that a title has.
const titleLength = 200

// Info describes a stored conversation.
type Info struct {
	ID string `json:"id"`
	// Title is the start of the first thing that the user typed, on one line. It is untrusted text.
	Title string `json:"title"`
	// Used is when the conversation was last opened or written.
	Used  time.Time `json:"used"`
	Bytes int64     `json:"bytes"`
}

// Latest names the conversation used last. It returns "" when there is none, or after MarkFresh.
func (s *Store) Latest() (string, error) {
	if _, err := os.Stat(filepath.Join(s.dir, freshMarker)); err == nil {
		return "", nil
	}
	infos, err := s.scan()
	if len(infos) == 0 {
		return "", err
	}
	return infos[0].ID, nil
}

// List returns the conversations, the one used last first. It reads only the start of each.
func (s *Store) List() ([]Info, error) {
	infos, err := s.scan()
	reader := bufio.NewReaderSize(nil, 8<<10)
	for i := range infos {
		infos[i].Title = readTitle(reader, s.path(infos[i].ID, logSuffix))
	}
	return infos, err
}

func (s *Store) scan() ([]Info, error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the conversations: %w", err)
	}
	var infos []Info
	for _, entry := range entries {
		id, isLog := strings.CutSuffix(entry.Name(), logSuffix)
		if !isLog || !entry.Type().IsRegular() {
			continue
		}
		// A file that another process has just deleted is no longer part of the list.
		if stat, err := entry.Info(); err == nil && stat.Size() > 0 {
			infos = append(infos, Info{ID: id, Used: stat.ModTime(), Bytes: stat.Size()})
		}
	}
	slices.SortFunc(infos, func(a, b Info) int { return cmp.Or(b.Used.Compare(a.Used), cmp.Compare(b.ID, a.ID)) })
	return infos, nil
}

func readTitle(reader *bufio.Reader, path string) string {
	file, err := os.Open(path)
	if err != nil {
		return "(unreadable)"
	}
	defer file.Close()
	reader.Reset(file)
	for {
		text, err := reader.ReadBytes('\n')
		// The setup is the longest line before the title, and holds none.
		if !bytes.HasPrefix(text, []byte(`{"setup"`)) {
			record, _ := decode(text)
			if title := titleOf(record.Entry); title != "" {
				return title
			}
		}
		if err != nil {
			return "(no messages)"
		}
	}
}

// titleOf returns the start of what the user typed, if the entry holds that.
func titleOf(entry Entry) string {
	var typed string
	switch entry := entry.(type) {
	case Message:
		if entry.Role == chat.User && !entry.Aside {
			typed = entry.Text
		}
	case ToolResult:
		var args struct{ Command string }
		if entry.Call != nil && json.Unmarshal(entry.Call.Args, &args) == nil && args.Command != "" {
			typed = "!" + args.Command
		}
	}
	return strings.Join(strings.Fields(fmt.Sprintf("%.*s", titleLength, strings.TrimSpace(typed))), " ")
}
