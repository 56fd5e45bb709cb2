//go:build unix

package checkpoint

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

func (s *Store) skipAhead(d time.Duration) { s.now = func() time.Time { return time.Now().Add(d) } }

func (f *fixture) objects() int {
	paths, err := filepath.Glob(f.dir + "/objects/*/*")
	must(f.t, err)
	return len(paths)
}

func TestTheStoreIsPrivateAndKeepsOneCopy(t *testing.T) {
	f := newFixture(t, "echo same | tee a b c")
	f.command("cp a d")
	if f.objects() != 1 {
		t.Errorf("%d objects", f.objects())
	}
	must(t, filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAStoreInsideTheProjectDoesNotSaveItself(t *testing.T) {
	f := newFixture(t, "echo 0 > a")
	f.Store = Open(f.project+"/store", f.project)
	if f.command("echo 1 > a"); len(f.changes) != 1 {
		t.Errorf("%+v", f.changes)
	}
}

func TestAStampFromTheSameTickIsNotTrusted(t *testing.T) {
	now := time.Unix(1000, 500_000_001)
	for changed, want := range map[time.Time]bool{
		now.Add(-time.Millisecond): false, now.Add(time.Hour): false, now.Add(-time.Second): true,
		time.Unix(999, 0): false, time.Unix(997, 0): true, // A file system with whole seconds.
	} {
		if got := (stamp{Changed: changed.UnixNano()}).settled(now); got != want {
			t.Errorf("%v before: %v", now.Sub(changed), got)
		}
	}
}

func TestSettledRecordsStillShowEveryChange(t *testing.T) {
	f := newFixture(t, "mkdir -p a/b/c x/y; echo 0 | tee a/b/c/f x/y/f x/y/g; touch -t 202001010000 x/y/f")
	time.Sleep(100 * time.Millisecond) // On most file systems that settles them. The test holds either way.
	before := f.picture()
	f.command(":")
	f.command("mkdir a/b/c/n; echo 1 | tee a/b/c/n/f x/y/f; touch -t 202001010000 x/y/f; chmod 600 x/y/g")
	if len(f.changes) != 4 {
		t.Errorf("%+v", f.changes)
	}
	f.undo()
	f.looksLike(before)
}

func TestTheCacheSurvivesARestartAndDamage(t *testing.T) {
	f := newFixture(t, fmt.Sprintf("for i in $(seq %d); do echo 0 > $i; done", saveAfter))
	f.skipAhead(time.Minute)
	f.command(":")
	f.Store = Open(f.dir, f.project)
	must(t, f.loadCache())
	scan := f.newScan(f.cache.records)
	listing, err := f.listAll(t.Context())
	must(t, err)
	must(t, scan.note(t.Context(), listing))
	if len(scan.stale) != 0 {
		t.Errorf("%d files would be read again", len(scan.stale))
	}
	must(t, os.WriteFile(f.cachePath(), []byte("junk"), 0o600))
	f.Store = Open(f.dir, f.project)
	if f.command("echo 1 > 1"); len(f.changes) != 1 {
		t.Errorf("%+v", f.changes)
	}
}

func TestAHomeFolderIsNotCopied(t *testing.T) {
	f := newFixture(t, "echo 0 > a")
	t.Setenv("HOME", f.project)
	if uncovered := f.command("echo 1 > a"); !strings.Contains(uncovered, "home folder") || f.objects() != 0 || f.changes != nil {
		t.Errorf("%q, %d objects", uncovered, f.objects())
	}
	f.record([]string{f.project + "/a"}, func() { f.user("echo 2 > a") })
	f.undo()
	f.user(`test "$(cat a)" = 1`)
}

func TestTreeLimits(t *testing.T) {
	f := newFixture(t, "echo 0 > a; echo 0123456789 > b")
	f.limits.entries, f.limits.tree = 4, 5
	if uncovered := f.command("rm a; touch 1 2 3 4 5"); !strings.Contains(uncovered, "cover b:") {
		t.Errorf("uncovered: %q", uncovered)
	}
	if uncovered := f.command(":"); !strings.Contains(uncovered, "over 4 files") {
		t.Errorf("uncovered: %q", uncovered)
	}
	f.undo()
	f.user(`test "$(cat a)" = 0`)
}

func TestPruningByAnotherProcess(t *testing.T) {
	f := newFixture(t, "echo 0 > a")
	f.skipAhead(time.Minute)
	other := Open(f.dir, f.project)
	other.skipAhead(2 * other.limits.age)
	f.record(nil, func() { must(t, other.Prune()) })
	if f.objects() != 1 {
		t.Fatal("pruned in the middle of a command")
	}
	must(t, other.Prune())
	if f.objects() != 0 {
		t.Fatal("an old object is kept")
	}
	f.command("rm a")
	f.undo()
	f.user(`test "$(cat a)" = 0`)
}

func TestTheStoreStaysWithinItsLimit(t *testing.T) {
	f := newFixture(t, "echo first > a")
	f.limits.store = 4 * diskSize(0)
	for i := range 10 {
		f.changes = nil
		f.skipAhead(time.Duration(i) * time.Hour)
		f.command(fmt.Sprintf("echo %d > a", i))
	}
	if f.objects() > 5 {
		t.Errorf("%d objects", f.objects())
	}
	f.undo()
	f.user(`test "$(cat a)" = 8`)
}

func TestTwoProcessesShareAStore(t *testing.T) {
	f := newFixture(t, "for i in $(seq 50); do echo $i > $i; done")
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			snapshot, err := Open(f.dir, f.project).Snapshot(t.Context(), nil)
			if err == nil {
				_, err = snapshot.Changes(t.Context())
			}
			return err
		})
	}
	must(t, group.Wait())
	before := f.picture()
	f.command("rm ./*")
	f.undo()
	f.looksLike(before)
}

func TestAnUnwritableStoreIsAnError(t *testing.T) {
	f := newFixture(t, "touch ../store")
	if _, err := f.Snapshot(t.Context(), nil); err == nil || !strings.Contains(err.Error(), f.dir) {
		t.Error(err)
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkCommand times the pair of snapshots around a command that changes one file.
func BenchmarkCommand(b *testing.B) {
	for _, files := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			f := newFixture(b, "printf '*.o\nbuild/\n' > .gitignore")
			for i := range files {
				folder := fmt.Sprintf("%s/pkg%d/sub%d", f.project, i/1000, i/25)
				must(b, os.MkdirAll(folder, 0o755))
				must(b, os.WriteFile(fmt.Sprintf("%s/file%d.go", folder, i), fmt.Appendf(nil, "package p%d", i), 0o644))
			}
			start := time.Now()
			f.record(nil, func() {})
			cold := time.Since(start)
			f.record(nil, func() {})
			spent := cpuTime(b)
			for b.Loop() {
				f.record(nil, func() { must(b, os.WriteFile(f.project+"/changed", []byte(time.Now().String()), 0o644)) })
			}
			b.ReportMetric(float64((cpuTime(b)-spent).Milliseconds())/float64(b.N), "cpu-ms/op")
			b.ReportMetric(cold.Seconds(), "cold-s")
		})
	}
}
