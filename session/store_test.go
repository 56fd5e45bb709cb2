package session

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heddle/internal/chat"
)

func TestAConversationIsOpenInOnePlaceAtATime(t *testing.T) {
	store := newStore(t)
	log := store.New()
	must(log.Append(said(chat.User, "hi")))
	if _, _, err := store.Open(log.ID()); !errors.Is(err, ErrLocked) {
		t.Errorf("Open: %v", err)
	}
	if err := store.Delete(log.ID()); !errors.Is(err, ErrLocked) {
		t.Errorf("Delete: %v", err)
	}
	check(t, store.Export(new(strings.Builder), log.ID()))
	check(t, log.Close())
	equal(t, len(reopened(t, store, log.ID())), 1)
}

func TestLatestFollowsUseAndClear(t *testing.T) {
	store := newStore(t)
	equal(t, must(store.Latest()), "")
	first := stored(t, store, said(chat.User, "first"))
	check(t, os.Chtimes(first.Path(), time.Time{}, time.Now().Add(-2*time.Hour)))
	second := stored(t, store, said(chat.User, "second"))
	check(t, os.Chtimes(second.Path(), time.Time{}, time.Now().Add(-time.Hour)))
	equal(t, must(store.Latest()), second.ID())

	check(t, store.MarkFresh())
	equal(t, must(store.Latest()), "")
	equal(t, len(must(store.List())), 2)

	reopened(t, store, first.ID())
	equal(t, must(store.Latest()), first.ID())
}

func TestFoldersWithOneNameKeepTheirOwnConversations(t *testing.T) {
	data := t.TempDir()
	stored(t, NewStore(data, "/a/app"), said(chat.User, "hi"))
	equal(t, len(must(NewStore(data, "/b/app").List())), 0)
}

func TestATitleIsTheStartOfWhatTheUserTyped(t *testing.T) {
	kinds := everyKind()
	for want, entries := range map[string][]Entry{
		"Fix @a.go, 谢谢":                  kinds,
		"two lines":                      {kinds[5], said(chat.User, "\n two\n\tlines ")},
		"!false":                         {kinds[8]},
		strings.Repeat("长", titleLength): {said(chat.User, strings.Repeat("长", 100_000))},
		"(no messages)":                  {kinds[0]},
	} {
		store := newStore(t)
		stored(t, store, entries...)
		equal(t, must(store.List())[0].Title, want)
	}
}

func TestDeleteLeavesNothingAndReachesNothingElse(t *testing.T) {
	data := t.TempDir()
	store, other := NewStore(data, "/a"), NewStore(data, "/b")
	log, kept := stored(t, store, said(chat.User, "hi")), stored(t, other, said(chat.User, "hi"))
	check(t, os.MkdirAll(filepath.Join(log.SpillDir(), "1"), 0o700))
	check(t, store.Delete(log.ID()))
	equal(t, len(must(os.ReadDir(store.dir))), 0)
	for _, id := range []string{log.ID(), "", "../" + folderName("/b") + "/" + kept.ID()} {
		if err := store.Delete(id); !errors.Is(err, ErrNotFound) {
			t.Errorf("Delete(%q): %v", id, err)
		}
	}
}

func TestExportShowsTheChatWithoutAsidesOrWhatWasUndone(t *testing.T) {
	store := newStore(t)
	kinds := everyKind()
	log := stored(t, store, kinds[:len(kinds)-1]...)
	var page strings.Builder
	check(t, store.Export(&page, log.ID()))
	for _, want := range []string{
		"## You\n\nFix @a.go", "## Heddle (qwen3:8b)\n\n> Hm.\n> Yes.\n\nEditing.", "````text\nEdited.\n```go\nb\n```\n````",
		"```diff\n-<a>\n+b\n```", `{"command":"false"}`, "*(cut short)*", "a.go was fixed.",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the export lacks %q:\n%s", want, &page)
		}
	}
	for _, hidden := range []string{"Use a tool.", "Never mind."} {
		if strings.Contains(page.String(), hidden) {
			t.Errorf("the export shows %q", hidden)
		}
	}
}

func TestExportRescuesWhatPrecedesDamage(t *testing.T) {
	store := newStore(t)
	log := stored(t, store, said(chat.User, "precious"))
	check(t, os.WriteFile(log.Path(), append(must(os.ReadFile(log.Path())), "junk\n"...), 0o600))
	var page strings.Builder
	if err := store.Export(&page, log.ID()); !errors.Is(err, ErrDamaged) || !strings.Contains(page.String(), "precious") {
		t.Errorf("Export: %v\n%s", err, &page)
	}
}

func BenchmarkList2000Conversations(b *testing.B) {
	store := newStore(b)
	for range 2000 {
		stored(b, store, Setup{System: strings.Repeat("A rule. ", 400)}, said(chat.User, "Fix the build"), said(chat.Assistant, strings.Repeat("Done. ", 3000)))
	}
	b.ReportAllocs()
	for b.Loop() {
		equal(b, len(must(store.List())), 2000)
	}
}
