package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// plant makes a tree under a home folder of its own. A file is "path" or "path=content".
func plant(t testing.TB, files ...string) string {
	t.Helper()
	home := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": filepath.Join(home, ".gitconfig")} {
		t.Setenv(name, value)
	}
	root := filepath.Join(home, "project")
	put(t, root, files...)
	return root
}

func put(t testing.TB, root string, files ...string) {
	t.Helper()
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return string(out)
}

func wantFiles(t *testing.T, root string, want ...string) {
	t.Helper()
	slices.Sort(want)
	if got, _, err := Files(t.Context(), root, 0); err != nil || !slices.Equal(got, want) {
		t.Fatalf("with %q\n got %q (%v)\nwant %q", readText(filepath.Join(root, ignoreName)), got, err, want)
	}
}

func wantAsGit(t *testing.T, root string) []string {
	t.Helper()
	want := strings.FieldsFunc(git(t, root, "ls-files", "-zco", "--exclude-standard"), func(r rune) bool { return r == 0 })
	wantFiles(t, root, want...)
	return want
}

func TestRandomPatternsAgreeWithGit(t *testing.T) {
	var files []string
	for _, dir := range []string{"", "a/", "b/", "a/b/", "a/a/b/", "b/c.d/"} {
		for _, name := range []string{"x", "x.o", "Y1", "#h", "!n", "[z]", "{p,q}", "s p", "é"} {
			files = append(files, dir+name)
		}
	}
	root := plant(t, files...)
	git(t, root, "init")
	globs := []string{"a", "b", "*", "**", "**", "x", "*.o", "x*", "?", "??", "[!a]", "[a-b]", "[^x]*", "[[:upper:]][[:digit:]]", `\#h`, "#h", `\!n`, `\[z]`, "[]z[]*", "[z", "{p,q}", `s\ p`, "c.d", "y1", `x\`}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for round := range 100 {
		if round == 70 {
			git(t, root, "config", "core.ignoreCase", "true")
			globs = slices.DeleteFunc(globs, func(glob string) bool { return strings.Contains(glob, "upper") || glob == `x\` })
		}
		for _, file := range []string{".gitignore", "a/.gitignore", ".git/info/exclude", "../.config/git/ignore"} {
			rules := pick("", "\ufeff")
			for range random.IntN(4) {
				rules += pick("", "", "!") + pick("", "", "/") + pick("", pick(globs...)+"/") + pick("", "", "**/") + pick(globs...) + pick("", "", "/", " ") + pick("\n", "\r\n")
			}
			put(t, root, file+"="+rules)
		}
		kept := wantAsGit(t, root)
		if file := pick(files...); Ignored(root, file) == slices.Contains(kept, file) {
			t.Fatalf("Ignored(%q) disagrees with git", file)
		}
	}
}

func TestTrackedFilesAreNeverIgnored(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		root := plant(t, ".gitignore=*.log\nout/", "a.log", "b.log", "c.log", "out/x/kept", "out/x/lost", "out/y/lost", "out.txt")
		git(t, root, "init", "--object-format="+format)
		git(t, root, "add", "-f", "a.log", "out/x/kept", "out.txt")
		wantAsGit(t, root)
		git(t, root, "add", "-fN", "b.log")
		wantAsGit(t, root)
		git(t, root, "update-index", "--index-version=4")
		wantAsGit(t, root)
	}
}

func TestConfigWorktreesAndSubfolders(t *testing.T) {
	root := plant(t, "../.gitconfig=[include]\n path = more", "../more=[Core]\n\texcludesFile = \"~/my ignore\" # mine", "../my ignore=*.swp",
		".gitignore=/sub/gone", "sub/gone", "sub/a.swp", "sub/kept", "node_modules/kept")
	git(t, root, "init")
	git(t, root, "commit", "--allow-empty", "-m", "Start")
	wantAsGit(t, root)
	wantAsGit(t, filepath.Join(root, "sub"))
	git(t, root, "worktree", "add", "../other")
	put(t, root, ".git/info/exclude=private", "../other/private", "../other/public")
	wantAsGit(t, filepath.Join(root, "../other"))
}

func TestWithoutGit(t *testing.T) {
	root := plant(t, ".gitignore=*.o\n!venv/", "a.o", "venv/x", "web/node_modules/m/i.js", "repo/.git/HEAD", "repo/a.o", "repo/.gitignore=out", "repo/out/x")
	wantFiles(t, root, ".gitignore", "venv/x", "repo/a.o", "repo/.gitignore")
	wantFiles(t, filepath.Join(root, "repo/out"), "x")
}

func TestLimitKeepsTheShallowest(t *testing.T) {
	got, truncated, err := Files(t.Context(), plant(t, "a/b/c", "a/y", "b/y", "z"), 2)
	if !slices.Equal(got, []string{"a/y", "z"}) || !truncated || err != nil {
		t.Errorf("Files = %q, %v, %v", got, truncated, err)
	}
}

func TestWalkStops(t *testing.T) {
	root := plant(t, "a/b")
	for _, skip := range []error{fs.SkipDir, fs.SkipAll} {
		visits := 0
		if err := Walk(t.Context(), root, func(Entry) error { visits++; return skip }); err != nil || visits != 1 {
			t.Errorf("%v: %d visits, %v", skip, visits, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Files(ctx, root, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if _, _, err := Files(t.Context(), filepath.Join(root, "none"), 0); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing root: %v", err)
	}
}

func FuzzGitFiles(f *testing.F) {
	f.Add("a/**/[!b-][[:alpha:]]\\ \n")
	f.Add("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + strings.Repeat("\x00", 140))
	f.Fuzz(func(t *testing.T, data string) {
		if paths := parseIndex(data, 20); len(paths) > len(data)/60 {
			t.Errorf("%d paths from %d bytes", len(paths), len(data))
		}
		if (scope{patterns: parsePatterns(data+"\n!ab", 0, false)}).matches([]string{"a", "ab"}, true) {
			t.Error("the last pattern did not win")
		}
	})
}

func BenchmarkFiles50000(b *testing.B) {
	files := []string{".gitignore=*.o\n/build\n**/tmp/*.log\n*.py[cod]"}
	for i := range 50_000 {
		files = append(files, fmt.Sprintf("d%d/e%d/f%d.go", i%50, i%2500, i))
	}
	root := plant(b, files...)
	for b.Loop() {
		if _, _, err := Files(b.Context(), root, 0); err != nil {
			b.Fatal(err)
		}
	}
}
