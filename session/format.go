package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	fastjson "github.com/segmentio/encoding/json"
)

// ErrNewer is returned for a log in a format that this build does not know yet.
var ErrNewer = errors.New("written by a newer Heddle")

// ErrDamaged is returned for a log with a broken line anywhere but at its very end.
var ErrDamaged = errors.New("damaged")

// line is a record as stored: the entry under the name of its kind, so that one pass decodes it, and the time.
type line struct {
	Header     *Header     `json:"header"`
	Setup      *Setup      `json:"setup"`
	Message    *Message    `json:"message"`
	Result     *ToolResult `json:"result"`
	Prune      *Prune      `json:"prune"`
	Compaction *Compaction `json:"compaction"`
	Checkpoint *Checkpoint `json:"checkpoint"`
	Rewind     *Rewind     `json:"rewind"`
	Redo       *Redo       `json:"redo"`
	Time       time.Time   `json:"time"`
}

func (l *line) entry() Entry {
	switch {
	case l.Header != nil:
		return *l.Header
	case l.Setup != nil:
		return *l.Setup
	case l.Message != nil:
		return *l.Message
	case l.Result != nil:
		return *l.Result
	case l.Prune != nil:
		return *l.Prune
	case l.Compaction != nil:
		return *l.Compaction
	case l.Checkpoint != nil:
		return *l.Checkpoint
	case l.Rewind != nil:
		return *l.Rewind
	case l.Redo != nil:
		return *l.Redo
	}
	return nil
}

// encode adds the record's line to out, or nothing when it fails.
func encode(out *bytes.Buffer, record Record) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	// Keys are sorted, and every kind comes before "time".
	return encoder.Encode(map[string]any{record.Entry.kind(): record.Entry, "time": record.Time})
}

// decode reads one line. The faster decoder is what keeps the resume of a long conversation within a blink.
func decode(text []byte) (Record, error) {
	var stored line
	if err := fastjson.Unmarshal(text, &stored); err != nil {
		return Record{}, errors.New("is not valid")
	}
	entry := stored.entry()
	if entry == nil {
		return Record{}, errors.New("is of no known kind")
	}
	return Record{Time: stored.Time, Entry: entry}, nil
}

var byteOrderMark = []byte("\uFEFF")

// parse reads a whole log. Sound is the number of bytes before a torn last line, or all of them.
func parse(data []byte) (records []Record, sound int, err error) {
	body := bytes.TrimPrefix(data, byteOrderMark)
	if version := versionOf(body); version > Version {
		return nil, 0, fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewer, version, Version)
	}
	records = make([]Record, 0, bytes.Count(body, []byte{'\n'})+1)
	number := 0
	for text := range bytes.Lines(body) {
		number++
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		record, err := decode(text)
		if err != nil && !bytes.HasSuffix(text, []byte{'\n'}) {
			return records, len(data) - len(text), nil
		}
		if err == nil {
			record.ID = len(records)
			err = checkPlace(record)
		}
		if err != nil {
			return records, 0, fmt.Errorf("%w: line %d %w", ErrDamaged, number, err)
		}
		records = append(records, record)
	}
	return records, len(data), nil
}

// versionOf reads only the version, which is all that a later format has to keep.
func versionOf(body []byte) int {
	first, _, _ := bytes.Cut(body, []byte{'\n'})
	var stored struct{ Header struct{ Version int } }
	// A first line that does not decode is reported by the caller.
	_ = json.Unmarshal(first, &stored)
	return stored.Header.Version
}

// checkPlace verifies that the header comes first and only there, and that a record points only backwards.
func checkPlace(record Record) error {
	header, isHeader := record.Entry.(Header)
	if record.ID == 0 && header.Version < 1 {
		return errors.New("is not a header")
	}
	if record.ID > 0 && isHeader {
		return errors.New("is a second header")
	}
	target := 0
	switch entry := record.Entry.(type) {
	case Prune:
		target = entry.Before
	case Compaction:
		target = entry.Before
	case Rewind:
		target = entry.To
	}
	if target < 0 || target > record.ID {
		return errors.New("points to a record that does not exist")
	}
	return nil
}
