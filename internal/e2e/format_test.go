//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heddle/internal/e2e/terminal"
	"heddle/session"
)

// restoreFormat1 gives the world the released data folder, moved to its own project, and the files as it left them.
func (w *world) restoreFormat1() {
	data := w.path("~/data/heddle")
	w.check(os.CopyFS(data, os.DirFS("../../session/testdata/format1")))
	w.check(os.Rename(filepath.Dir(w.logs()[0]), filepath.Dir(session.NewStore(data, w.project).New().Path())))
	w.check(os.WriteFile(w.logs()[0], []byte(strings.ReplaceAll(w.readLog(), "/home/me/loom", w.project)), 0o600))

	for name, text := range map[string]string{
		"notes.txt": "warp\r\ntwill 经纬\r\n", "docs/guide.md": "# Guide\n", "final.md": "draft\n", "run.sh": "#!/bin/sh\necho hi\n",
	} {
		w.write(name, text)
		w.check(os.Chmod(w.path(name), 0o644)) // whatever the umask
	}
	w.check(os.Chmod(w.path("run.sh"), 0o755))
	w.check(os.Symlink("final.md", w.path("latest")))
}

func TestAFormat1ConversationIsResumedRedoneAndRewound(t *testing.T) {
	w := newWorld(t, say("Carrying on."))
	w.restoreFormat1()
	s := w.open()
	s.sees("The notes name the twill.", "The folder is tidy.")
	s.enter("/redo")
	s.answer("y", "Redo", "extra.txt")
	s.sees("There is an extra file.")
	w.wantFile("extra.txt", "extra\n")
	s.idle()
	s.chat("go on", "Carrying on.")
	w.has(w.request(1).Prompt(), "The user had the loom's files tidied.", "There is an extra file.")

	s.enter("/rewind", "Type to search")
	s.press(strings.Repeat(terminal.Down, 4) + terminal.Enter)
	s.answer("y", "Undo the last 5 turns?")
	s.sees("Undone.")
	w.lacks(s.Screen(), "Left alone")
	for name, text := range map[string]string{
		"notes.txt": "warp\r\nweft\r\n", "old/data.bin": "\x00\x01\xff", "draft.md": "draft\n",
		"docs/guide.md": absent, "final.md": absent, "extra.txt": absent,
	} {
		w.wantFile(name, text)
	}
	script, err := os.Stat(w.path("run.sh"))
	w.check(err)
	if _, err := os.Lstat(w.path("latest")); err == nil || script.Mode() != 0o644 {
		t.Errorf("looking for the link gave %v, and run.sh has mode %v", err, script.Mode())
	}
}
