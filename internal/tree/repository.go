package tree

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // Only the size of git's object names is used.
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	maxGitFile      = 256 << 20
	maxIncludeDepth = 3
)

// repository is what a git repository says about ignoring, its .gitignore files aside.
type repository struct {
	excludes  string
	foldsCase bool
	// tracked is sorted. It is read only once something matches a pattern.
	tracked func() []string
}

// openRepository returns the repository whose top is dir, or nil.
func openRepository(dir string) *repository {
	gitDir := filepath.Join(dir, gitName)
	// In a worktree or submodule, .git is a file that points to the real folder.
	if target, ok := strings.CutPrefix(readText(gitDir), "gitdir:"); ok {
		gitDir = locate(dir, strings.TrimSpace(target))
	}
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil
	}
	common := locate(gitDir, strings.TrimSpace(readText(filepath.Join(gitDir, "commondir"))))
	userDir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git")
	settings := config{"core.excludesfile": filepath.Join(userDir, "ignore")}
	for _, file := range append(configFiles(userDir), filepath.Join(common, "config")) {
		settings.read(locate(dir, file), 0)
	}
	hashSize := sha1.Size
	if settings["extensions.objectformat"] == "sha256" {
		hashSize = sha256.Size
	}
	return &repository{
		excludes:  readText(locate(dir, settings["core.excludesfile"])) + "\n" + readText(filepath.Join(common, "info", "exclude")),
		foldsCase: slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(settings["core.ignorecase"])),
		tracked:   sync.OnceValue(func() []string { return parseIndex(readText(filepath.Join(gitDir, "index")), hashSize) }),
	}
}

func (r *repository) scope() scope {
	return scope{repository: r, patterns: parsePatterns(r.excludes, 0, r.foldsCase)}
}

// tracks reports whether the path, or something in it, is in the index. Git never ignores those.
func (r *repository) tracks(path string, isDir bool) bool {
	tracked := r.tracked()
	if _, found := slices.BinarySearch(tracked, path); found || !isDir {
		return found
	}
	i, _ := slices.BinarySearch(tracked, path+"/")
	return i < len(tracked) && strings.HasPrefix(tracked[i], path+"/")
}

func configFiles(userDir string) (files []string) {
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		files = append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		return append(files, global)
	}
	return append(files, filepath.Join(userDir, "config"), "~/.gitconfig")
}

// config holds git's settings by "section.key" in lower case.
type config map[string]string

func (c config) read(file string, depth int) {
	section := ""
	for line := range strings.Lines(readText(file)) {
		line = strings.TrimSpace(line)
		if rest, ok := strings.CutPrefix(line, "["); ok {
			section, line, _ = strings.Cut(rest, "]")
		}
		key, value, hasValue := strings.Cut(line, "=")
		key = strings.ToLower(section + "." + strings.TrimSpace(key))
		switch {
		case !hasValue:
			c[key] = "true"
		case key == "include.path" && depth < maxIncludeDepth:
			c.read(locate(filepath.Dir(file), configValue(value)), depth+1)
		default:
			c[key] = configValue(value)
		}
	}
}

// configValue drops quotes, escapes and a trailing comment.
func configValue(raw string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(raw) && (quoted || raw[i] != '#' && raw[i] != ';'); i++ {
		if raw[i] == '"' {
			quoted = !quoted
			continue
		}
		c, width := literalAt(raw[i:])
		value, i = append(value, c), i+width-1
	}
	return strings.TrimSpace(string(value))
}

// locate makes a path from one of git's files absolute.
func locate(base, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// readText returns "" for anything but a readable regular file: a repository may name a FIFO or a device.
func readText(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxGitFile {
		return ""
	}
	data, _ := os.ReadFile(file)
	return strings.TrimPrefix(string(data), "\ufeff")
}
