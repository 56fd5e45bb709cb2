package session

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heddle/session/checkpoint"
)

// The fixture is never regenerated: a log that version 1 wrote has to stay readable.
func TestAVersion1LogStillReads(t *testing.T) {
	records, _, err := parse(must(os.ReadFile("testdata/version1.jsonl")))
	check(t, err)
	var entries []Entry
	for _, record := range records {
		entries = append(entries, record.Entry)
	}
	equal(t, entries, append([]Entry{Header{Version: 1, Project: "/home/me/loom"}}, everyKind()...))
}

func TestAFormat1DataFolderOpensWhole(t *testing.T) {
	const project, id = "/home/me/loom", "20270102-121940-bv6vzuku"
	data := t.TempDir()
	check(t, os.CopyFS(data, os.DirFS("testdata/format1")))
	store := NewStore(data, project)
	equal(t, must(store.Latest()), id)
	equal(t, must(store.List())[0].Title, "Name the twill in the notes, with a guide")
	log, records, err := store.Open(id)
	check(t, err)
	check(t, log.Close())
	equal(t, len(must(os.ReadDir(log.SpillDir()))), 1)

	// A record that is written back as it was stored has lost no field.
	lines := slices.Collect(bytes.Lines(must(os.ReadFile(log.Path()))))
	equal(t, len(records), len(lines))
	var changes []checkpoint.Change
	for i, record := range records {
		var again bytes.Buffer
		check(t, encode(&again, record))
		var got, want any
		check(t, json.Unmarshal(again.Bytes(), &got))
		check(t, json.Unmarshal(lines[i], &want))
		equal(t, got, want)
		if entry, ok := record.Entry.(Checkpoint); ok {
			changes = append(changes, entry.Changes...)
		}
	}

	diff := must(checkpoint.Open(filepath.Join(data, "checkpoints"), project).Diff(changes))
	for _, want := range []string{"-weft\r\n+twill 经纬\r\n", "+# Guide", "+final.md", "+extra", "3 bytes become 0"} {
		if !strings.Contains(diff, want) {
			t.Errorf("%q is missing from the diff:\n%s", want, diff)
		}
	}
}
