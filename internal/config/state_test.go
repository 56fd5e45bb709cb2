package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestSeveralHeddlesAtOnce(t *testing.T) {
	const heddles = 8
	w := newWorld(t, "", "")
	var group sync.WaitGroup
	for i := range heddles {
		c := w.load()
		group.Go(func() {
			name := fmt.Sprint("n", i)
			_, err := c.Set(UserFile, "profiles."+name+".model", name)
			equal(t, []error{err, c.Rules().Add(name), c.Rules().Add(name), c.History().Append(name), c.RememberModel(name)}, make([]error, 5))
		})
	}
	group.Wait()

	c := w.load()
	equal(t, c.Rules().Remove("n3"), nil)
	entries, err := c.History().Load()
	equal(t, err, nil)
	equal(t, []int{len(c.Rules().List()), len(entries), len(c.Profiles())}, []int{heddles - 1, heddles, heddles})
	equal(t, filepath.WalkDir(c.Folders.Data, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(path)
		if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}), nil)
}

func TestDamagedStateGrantsNothingAndIsKept(t *testing.T) {
	w := newWorld(t, "", "check: make")
	path := string(w.must(w.load().Trust()).projectState())
	const damaged = `{"rules": ["bash(make *)"], "trust": 1}`
	w.write(path, damaged)
	c := w.load()
	equal(t, c.Settings.Check, "")
	equal(t, c.Rules().List(), nil)
	if err := c.Rules().Add("x"); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	data, _ := os.ReadFile(path)
	equal(t, string(data), damaged)
}

func TestPickGivesWay(t *testing.T) {
	w := newWorld(t, "model: first", "")
	equal(t, w.load().RememberModel("pick"), nil)
	w.flags.Host = "other"
	equal(t, w.load().Settings.Model, "first")
	w.flags.Host = ""
	w.write(w.user, "model: edited")
	equal(t, w.load().Settings.Model, "edited")
	equal(t, w.must(w.load().Set(UserFile, "model", "first")).Settings.Model, "first")
}

func TestHistory(t *testing.T) {
	w := newWorld(t, "", "")
	history := w.load().History()
	w.write(history.path, "\"old\"\n\"torn")
	for _, entry := range []string{"two\n\tlines", " ", "again", "again", strings.Repeat("x", longestEntry+1)} {
		equal(t, history.Append(entry), nil)
	}
	entries, _ := history.Load()
	equal(t, entries, []string{"old", "two\n\tlines", "again"})

	w.write(history.path, strings.Repeat("\"a\"\n\"b\"\n", largestHistory/8))
	equal(t, history.Append("last"), nil)
	entries, _ = history.Load()
	equal(t, entries[historyEntries-2:], []string{"b", "last"})
	if info, err := os.Stat(history.path); err != nil || info.Size() > largestHistory/2 {
		t.Errorf("the file was not cut: %v", err)
	}
}
