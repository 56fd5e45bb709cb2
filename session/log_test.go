package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"heddle/internal/chat"
	"heddle/session/checkpoint"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func said(role chat.Role, text string) Message {
	return Message{Message: chat.Message{Role: role, Text: text}}
}

// everyKind has one entry of each kind, with every field set.
func everyKind() []Entry {
	view := chat.View{Path: "/home/me/loom/a.go", Digest: "d2", First: 1, Last: 3, Base: "d1", End: true}
	call := chat.Call{ID: "c1", Name: chat.EditFile, Args: json.RawMessage(`{"path":"a.go","old_string":"<a>","new_string":"b"}`), Repairs: []string{"from text"}}
	return []Entry{
		Setup{
			Model: "qwen3:8b", Host: "http://127.0.0.1:11434", Remote: true, Dialect: chat.Native, System: "You are Heddle.",
			Tools:   []chat.ToolSpec{{Name: chat.Bash, Description: "Run", Params: []chat.Param{{Name: "command", Type: "string", Required: true}}}},
			Options: chat.Options{NumCtx: new(8192), Temperature: new(0.6)}, Think: chat.ThinkOn,
		},
		Message{Message: chat.Message{Role: chat.User, Text: "Fix @a.go, 谢谢", Images: [][]byte{{1, 2, 255}}}, Planning: true},
		Message{
			Message: chat.Message{Role: chat.Assistant, Text: "Editing.", Thinking: "Hm.\nYes.", Calls: []chat.Call{call}},
			Count:   &Count{Usage: chat.Usage{Prompt: 600, Output: 40}, Size: chat.Size{Plain: 570, Wide: 2, PastThought: 5, Messages: 2}},
		},
		Checkpoint{Changes: []checkpoint.Change{{Path: view.Path, Before: checkpoint.State{Digest: "d1", Mode: 0o644}, After: checkpoint.State{Digest: "d2", Mode: 0o644}}}},
		ToolResult{CallID: "c1", Name: chat.EditFile, Elapsed: 3 * time.Millisecond, Result: chat.Result{
			Status: chat.OK, Text: "Edited.\n```go\nb\n```", Summary: "+1 -1", Diff: "-<a>\n+b\n", Repairs: []string{"indentation"}, View: &view, Images: [][]byte{{7}},
		}},
		Message{Message: chat.Message{Role: chat.User, Text: "Use a tool."}, Aside: true},
		Message{Message: chat.Message{Role: chat.User, Text: "Be brief."}, Steering: true},
		Message{Message: chat.Message{Role: chat.Assistant, Text: "Do"}, Partial: true, Unsent: true},
		ToolResult{CallID: "u1", Name: chat.Bash, Result: chat.Result{Status: chat.Failed, Text: "exit 1"}, Call: &chat.Call{ID: "u1", Name: chat.Bash, Args: json.RawMessage(`{"command":"false"}`)}},
		Prune{Before: 6},
		Compaction{Before: 7, Summary: "a.go was fixed.", Request: "Fix it", Files: []string{"a.go"}},
		said(chat.User, "Never mind."),
		Rewind{To: 12},
		Redo{},
	}
}

func newStore(t testing.TB) *Store { return NewStore(t.TempDir(), "/home/me/loom") }

// stored writes a conversation and closes it.
func stored(t testing.TB, store *Store, entries ...Entry) *Log {
	t.Helper()
	log := store.New()
	for _, entry := range entries {
		must(log.Append(entry))
	}
	check(t, log.Close())
	return log
}

// reopened returns a conversation's entries without the header.
func reopened(t testing.TB, store *Store, id string) []Entry {
	t.Helper()
	log, records, err := store.Open(id)
	check(t, err)
	check(t, log.Close())
	entries := []Entry{}
	for i, record := range records {
		if record.ID != i {
			t.Fatalf("record %d has ID %d", i, record.ID)
		}
		if i > 0 {
			entries = append(entries, record.Entry)
		}
	}
	return entries
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func TestEveryKindComesBackAsItWasWritten(t *testing.T) {
	store := newStore(t)
	equal(t, reopened(t, store, stored(t, store, everyKind()...).ID()), everyKind())
}

func TestAnyTextComesBack(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.String().Draw(r, "text")
		var line bytes.Buffer
		check(t, encode(&line, Record{Entry: said(chat.User, text)}))
		if record, err := decode(line.Bytes()); err != nil || !reflect.DeepEqual(record.Entry, said(chat.User, text)) {
			r.Fatalf("%q came back as %+v, %v", text, record.Entry, err)
		}
	})
}

func TestNothingIsWrittenBeforeTheFirstEntryAndThenOnlyForTheUser(t *testing.T) {
	data := t.TempDir()
	store := NewStore(data, "/p")
	unused := store.New()
	check(t, errors.Join(unused.Sync(), unused.Close(), store.MarkFresh()))
	equal(t, len(must(os.ReadDir(data))), 0)

	log := store.New()
	equal(t, must(log.Append(said(chat.User, "hi"))).ID, 1)
	check(t, errors.Join(log.Sync(), log.Close()))
	if runtime.GOOS != "windows" {
		equal(t, must(os.Stat(log.Path())).Mode().Perm(), 0o600)
		equal(t, must(os.Stat(filepath.Dir(log.Path()))).Mode().Perm(), 0o700)
	}
}

func TestALogCutAtAnyByteKeepsItsWholeLinesAndGoesOn(t *testing.T) {
	store := newStore(t)
	entries := []Entry{said(chat.User, "一"), said(chat.Assistant, "two")}
	log := stored(t, store, entries...)
	whole := must(os.ReadFile(log.Path()))
	for cut := range whole {
		check(t, os.WriteFile(log.Path(), whole[:cut], 0o600))
		resumed, _, err := store.Open(log.ID())
		check(t, err)
		must(resumed.Append(said(chat.User, "next")))
		check(t, resumed.Close())
		kept := max(0, bytes.Count(whole[:cut+1], []byte("\n"))-1)
		equal(t, reopened(t, store, log.ID()), append(entries[:kept:kept], said(chat.User, "next")))
	}
}

func TestALogSavedByAnEditorReadsTheSame(t *testing.T) {
	store := newStore(t)
	log := stored(t, store, everyKind()...)
	text := "\uFEFF" + strings.ReplaceAll(string(must(os.ReadFile(log.Path()))), "\n", "\r\n") + "\r\n"
	check(t, os.WriteFile(log.Path(), []byte(text), 0o600))
	equal(t, reopened(t, store, log.ID()), everyKind())
}

func TestAnUnreadableLogIsReportedAndLeftAlone(t *testing.T) {
	const header, message = `{"header":{"version":1}}` + "\n", `{"message":{"role":"user","text":"hi"}}` + "\n"
	for name, test := range map[string]struct {
		text, says string
		want       error
	}{
		"broken line":      {header + "{\"mess\n" + message, "line 2", ErrDamaged},
		"broken last line": {header + message + "\x00\x00\n", "line 3", ErrDamaged},
		"unknown kind":     {header + `{"poem":{}}` + "\n", "line 2", ErrDamaged},
		"no header":        {message, "line 1", ErrDamaged},
		"two headers":      {header + header, "line 2", ErrDamaged},
		"points ahead":     {header + `{"rewind":{"to":9}}` + "\n", "line 2", ErrDamaged},
		"newer":            {`{"header":{"version":2,"project":[]}}` + "\nanything", "update Heddle", ErrNewer},
	} {
		t.Run(name, func(t *testing.T) {
			store := newStore(t)
			log := stored(t, store, Redo{})
			check(t, os.WriteFile(log.Path(), []byte(test.text), 0o600))
			_, _, err := store.Open(log.ID())
			if !errors.Is(err, test.want) || !strings.Contains(err.Error(), test.says) || !strings.Contains(err.Error(), log.Path()) {
				t.Fatalf("Open: %v", err)
			}
			equal(t, string(must(os.ReadFile(log.Path()))), test.text)
			check(t, store.Delete(log.ID()))
		})
	}
}

// smallDisk takes what fits of a write, as a filling disk does.
type smallDisk struct {
	logFile
	capacity int64
}

func (d *smallDisk) WriteAt(data []byte, offset int64) (int, error) {
	n, err := d.logFile.WriteAt(data[:min(int64(len(data)), d.capacity-offset)], offset)
	if n < len(data) {
		return n, syscall.ENOSPC
	}
	return n, err
}

func TestAFullDiskLosesNothingOnceThereIsRoom(t *testing.T) {
	store := newStore(t)
	log := store.New()
	entries := []Entry{said(chat.User, "one"), said(chat.Assistant, "two"), said(chat.User, "three")}
	must(log.Append(entries[0]))
	before := must(os.ReadFile(log.Path()))
	disk := &smallDisk{log.file, log.size + 10}
	log.file = disk
	for i, entry := range entries[1:] {
		record, err := log.Append(entry)
		if !errors.Is(err, syscall.ENOSPC) || record.ID != i+2 {
			t.Fatalf("Append = record %d, %v", record.ID, err)
		}
	}
	equal(t, must(os.ReadFile(log.Path())), before)
	disk.capacity = 1 << 20
	check(t, errors.Join(log.Sync(), log.Close()))
	equal(t, reopened(t, store, log.ID()), entries)
}

func TestAnUnwritableHomeLosesNothingOnceItIsMended(t *testing.T) {
	blocked := filepath.Join(t.TempDir(), "data")
	check(t, os.WriteFile(blocked, nil, 0o600))
	store := NewStore(blocked, "/p")
	equal(t, must(store.Latest()), "")
	log := store.New()
	if record, err := log.Append(said(chat.User, "hi")); err == nil || record.ID != 1 {
		t.Fatalf("Append = record %d, %v", record.ID, err)
	}
	check(t, errors.Join(os.Remove(blocked), log.Close()))
	equal(t, reopened(t, store, log.ID()), []Entry{said(chat.User, "hi")})
}

func FuzzParse(f *testing.F) {
	f.Add(must(os.ReadFile(stored(f, newStore(f), everyKind()...).Path())))
	f.Add([]byte(`{"header":{"version":1}}` + "\n" + `{"redo":{}}` + "\n" + `{"rewind":{"to":0}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		records, sound, err := parse(data)
		if err != nil {
			return
		}
		again, _, err := parse(data[:sound])
		if err != nil || len(again) != len(records) {
			t.Fatalf("the sound part has %d of %d records: %v", len(again), len(records), err)
		}
		var history History
		for _, record := range records {
			history.Add(record)
			titleOf(record.Entry)
		}
	})
}

func BenchmarkOpen10000Messages(b *testing.B) {
	store := newStore(b)
	entries := make([]Entry, 10_000)
	for i := range entries {
		entries[i] = said(chat.Assistant, strings.Repeat("A line of a reply, with \"quotes\" and `code` in it.\n", 20))
	}
	id := stored(b, store, entries...).ID()
	b.ReportAllocs()
	for b.Loop() {
		log, records, err := store.Open(id)
		check(b, errors.Join(err, log.Close()))
		var history History
		for _, record := range records {
			history.Add(record)
		}
	}
}
