package session

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"heddle/internal/chat"
)

// Export writes a conversation as Markdown, without what was undone. It works on one that is open elsewhere.
// Of a damaged log it writes the part before the damage, and then returns the error.
func (s *Store) Export(w io.Writer, id string) error {
	if err := s.find(id); err != nil {
		return err
	}
	data, err := os.ReadFile(s.path(id, logSuffix))
	if err != nil {
		return err
	}
	records, _, damage := parse(data)
	if damage != nil {
		damage = fmt.Errorf("%s is %w", s.path(id, logSuffix), damage)
	}
	if len(records) == 0 {
		return damage
	}
	var history History
	for _, record := range records {
		history.Add(record)
	}
	page := exporter{out: bufio.NewWriter(w)}
	page.printf("# Conversation %s\n\nStarted %s in `%s`.\n", id, records[0].Time.Format(time.DateTime), s.project)
	for _, record := range history.Records() {
		page.entry(record.Entry)
	}
	return errors.Join(page.out.Flush(), damage)
}

type exporter struct {
	out            *bufio.Writer
	model, speaker string
}

// printf leaves errors to the final Flush, which reports the first.
func (e *exporter) printf(format string, args ...any) { _, _ = fmt.Fprintf(e.out, format, args...) }

func (e *exporter) entry(entry Entry) {
	switch entry := entry.(type) {
	case Setup:
		e.model = entry.Model
	case Message:
		if !entry.Aside {
			e.message(entry)
		}
	case ToolResult:
		if entry.Call != nil {
			e.call(*entry.Call)
		}
		e.printf("\nResult of `%s`: %s\n", entry.Name, entry.Status)
		e.fenced("text", entry.Text)
		e.fenced("diff", entry.Diff)
	case Compaction:
		e.heading("Summary of the turns above")
		e.printf("\n%s\n", entry.Summary)
	}
}

func (e *exporter) message(message Message) {
	if message.Role == chat.User {
		e.heading("You")
	} else {
		e.heading(strings.TrimSuffix("Heddle ("+e.model+")", " ()"))
	}
	if thinking := strings.TrimSpace(message.Thinking); thinking != "" {
		e.printf("\n> %s\n", strings.ReplaceAll(thinking, "\n", "\n> "))
	}
	if message.Text != "" {
		e.printf("\n%s\n", strings.TrimRight(message.Text, "\n"))
	}
	if message.Partial {
		e.printf("\n*(cut short)*\n")
	}
	for _, call := range message.Calls {
		e.call(call)
	}
}

func (e *exporter) heading(speaker string) {
	if speaker != e.speaker {
		e.speaker = speaker
		e.printf("\n## %s\n", speaker)
	}
}

func (e *exporter) call(call chat.Call) {
	e.printf("\nCall to `%s`:\n", call.Name)
	e.fenced("json", string(call.Args))
}

// fenced uses a fence longer than any run of backticks in the text, so that the text cannot close it.
func (e *exporter) fenced(language, text string) {
	if text == "" {
		return
	}
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	e.printf("\n%s%s\n%s\n%s\n", fence, language, strings.TrimSuffix(text, "\n"), fence)
}
