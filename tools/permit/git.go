package permit

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// splitGit parts git's own options from the subcommand and its arguments.
func splitGit(args []word) (global arguments, rest []word) {
	global = parseArguments(args, "-C -c --git-dir --work-tree --namespace --config-env", true)
	return global, global.operands
}

func (l *line) git(c invocation) usage {
	global, rest := splitGit(c.args[1:])
	if len(rest) == 0 {
		return usage{}
	}
	plain := true
	for _, o := range global.options {
		switch {
		case o.name == "-C" && !o.value.unknown && c.dir != unknownDir:
			l.touch(c, lists, o.value)
			c.dir = l.Files.Resolve(c.join(o.value.text))
		case !listed(o.name, "--no-pager -P --no-optional-locks --literal-pathspecs"):
			plain = false
			l.touch(c, mentions, o.value)
		}
	}
	name := rest[0].text
	a := parseArguments(rest[1:], gitTextOptions(name), false)
	if !gitOnlyLooks(name, a) {
		a = parseArguments(rest[1:], "-m --message", false)
		for _, w := range a.operands {
			l.gitOperand(c, w, name == "add")
		}
		return gitChange(name, a)
	}
	l.gitReads(c, name, a)
	if !plain && !l.sandbox.Git {
		return usage{caution: "options before a git subcommand can make it run any program"}
	}
	const unsafe = "--output --ext-diff --textconv --filters --open-files-in-pager --show-signature --batch --batch-command --help"
	return usage{readOnly: plain && !a.has(unsafe) && (name != "grep" || !a.has("-O -f")) && !l.gitRunsPrograms(c.dir)}
}

// gitTextOptions lists the options of a subcommand whose value is not a path.
func gitTextOptions(name string) string {
	switch name {
	case "grep":
		return "-e -A -B -C"
	case "log", "show", "diff":
		return "-S -G --grep --author"
	}
	return ""
}

func gitOnlyLooks(name string, a arguments) bool {
	only := func(list string) bool {
		return !slices.ContainsFunc(a.options, func(o option) bool { return !listed(o.name, list) })
	}
	switch name {
	case "branch", "tag":
		const selecting = "-l --list --contains --merged --no-merged --points-at"
		return only(selecting+" -a -r -v -n --all --remotes --verbose --show-current --sort --format --no-color") &&
			(len(a.operands) == 0 || a.has(selecting))
	case "remote":
		return len(a.operands) == 0 || a.first() == "get-url"
	case "stash", "worktree":
		return listed(a.first(), "list show")
	case "reflog":
		return len(a.operands) == 0 || a.first() == "show"
	case "config":
		return only("--get --global --local") && len(a.operands) == 1 && hasAnyPrefix(a.first(), "user.", "core.", "branch.", "init.")
	}
	return listed(name, "status diff log show blame grep shortlog describe ls-files ls-tree cat-file rev-parse rev-list "+
		"merge-base show-ref for-each-ref name-rev check-ignore count-objects diff-tree diff-files diff-index version")
}

func (l *line) gitReads(c invocation, name string, a arguments) {
	operands := a.operands
	if name == "grep" {
		if !a.has("-e") {
			operands = a.rest()
		}
		everything := a.has("--no-index --untracked --no-exclude-standard")
		for _, root := range orHere(slices.DeleteFunc(slices.Clone(operands), func(w word) bool { return !l.exists(c.join(w.text)) })) {
			l.search(c, root, filter{unignored: !everything})
		}
	}
	for _, w := range slices.Concat(operands, a.otherValues(gitTextOptions(name)+" --format --pretty")) {
		if name == "diff" && a.has("--no-index") {
			l.touch(c, searches, w)
		}
		l.gitOperand(c, w, !listed(name, "status ls-files check-ignore"))
	}
	// In "git log -L1,5:file" the path hides in a cluster of short options.
	for _, w := range c.args {
		if strings.HasPrefix(w.text, "-L") {
			l.gitOperand(c, w, true)
		}
	}
}

// gitOperand judges a path, a pathspec or a revision:path.
func (l *line) gitOperand(c invocation, w word, content bool) {
	if !content {
		l.touch(c, lists, w)
		return
	}
	if strings.HasPrefix(w.text, ":!") || strings.HasPrefix(w.text, ":(exclude") {
		return
	}
	l.touch(c, reads, w)
	// git expands a quoted glob itself, also against files that are only in its history.
	inner := strings.ReplaceAll(w.text[strings.LastIndexAny(w.text, ":)")+1:], "*", "")
	if inner != w.text && !w.unknown {
		l.touch(c, reads, word{text: strings.TrimLeft(inner, "/")})
	}
}

func gitChange(name string, a arguments) usage {
	if name == "apply" && !a.has("--index --cached --3way -3") {
		return usage{}
	}
	use := usage{caution: "git " + name + " may change the repository, which undo does not cover", unconfined: true}
	forced := a.has("-f --force --force-with-lease -D -B -M --discard-changes")
	switch {
	case listed(name, "clean restore filter-branch filter-repo prune gc update-ref reflog"),
		name == "reset" && a.has("--hard --merge"),
		name == "stash" && listed(a.first(), "drop clear"),
		name == "checkout" && !a.has("-b"),
		name == "push" && (a.has("-d --delete --mirror") || slices.ContainsFunc(a.operands, func(w word) bool { return hasAnyPrefix(w.text, "+", ":") })),
		forced && name != "add":
		use.danger = "git " + name + " can discard work that undo cannot restore"
	case name == "config" || strings.ContainsAny(name, "$`"):
		use.danger = "it can change git's settings"
	}
	return use
}

// gitProgramKeys finds the settings by which status, diff and log start another program.
var gitProgramKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(^|\])\s*(fsmonitor|external|textconv|command|clean|smudge|process|program|pager|promisor|partialclone)\s*=|\[\s*(include|pager|hook)`)
})

// gitRunsPrograms reports whether a repository at or above a folder has settings of its own that run programs.
// They may have come in an archive. The user's global settings are the user's business.
func (l *line) gitRunsPrograms(dir string) bool {
	if dir == unknownDir {
		return true
	}
	for dir = l.Files.Resolve(dir); ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if pointer, err := l.Files.ReadFile(gitDir); err == nil {
			gitDir = invocation{dir: dir}.join(strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")))
		}
		// A folder with a HEAD may be a bare repository.
		if l.gitDirRunsPrograms(gitDir) || l.gitDirRunsPrograms(dir) {
			return true
		}
		if l.exists(gitDir+"/HEAD") || dir == filepath.Dir(dir) {
			return false
		}
	}
}

func (l *line) gitDirRunsPrograms(gitDir string) bool {
	if !l.exists(gitDir + "/HEAD") {
		return false
	}
	configs := []string{gitDir + "/config.worktree"}
	if common, err := l.Files.ReadFile(gitDir + "/commondir"); err == nil {
		gitDir = invocation{dir: gitDir}.join(strings.TrimSpace(string(common)))
	}
	configs = append(configs, gitDir+"/config")
	l.walk(l.Files.Resolve(gitDir+"/modules"), func(file string, entry fs.DirEntry) bool {
		if entry.Name() == "config" {
			configs = append(configs, file)
		}
		return !listed(entry.Name(), "objects refs logs")
	})
	return l.exists(gitDir+"/hooks/post-index-change") || slices.ContainsFunc(configs, func(file string) bool {
		text, _ := l.Files.ReadFile(file)
		return gitProgramKeys().Match(text)
	})
}
