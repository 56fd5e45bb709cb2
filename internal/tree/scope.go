package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	gitName    = ".git"
	ignoreName = ".gitignore"
)

// dependencies are ignored where there is no repository to say what matters. A .gitignore can bring them back.
const dependencies = `node_modules/
bower_components/
__pycache__/
.venv/
venv/
.tox/
.mypy_cache/
.pytest_cache/
.ruff_cache/
.gradle/
.next/
.terraform/
.hg/
.svn/
`

// scope is what decides about the entries of one folder.
type scope struct {
	// repository is nil outside one.
	repository *repository
	// segments lead from the top of the repository, or else from the root, to the folder.
	segments []string
	// patterns are in rising order of precedence.
	patterns []pattern
	// excluded marks an ignored folder that is entered only for the files tracked in it.
	excluded bool
}

// rootScope gathers the rules that reach root from the repository around it.
func rootScope(root string) scope {
	root, _ = filepath.Abs(root)
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	for top := root; ; top = filepath.Dir(top) {
		if found := openRepository(top); found != nil {
			s := found.scope().load(top, false, true)
			if top == root {
				return s
			}
			relative, _ := filepath.Rel(top, root)
			if inner, ignored := s.descend(top, filepath.ToSlash(relative)); !ignored && !inner.excluded {
				return inner
			}
			break
		}
		if top == filepath.Dir(top) {
			break
		}
	}
	return scope{patterns: parsePatterns(dependencies, 0, false)}.load(root, false, true)
}

// load adds the folder's own rules. A nested repository starts afresh.
func (s scope) load(dir string, mayBeRepository, mayHaveRules bool) scope {
	if mayBeRepository {
		if nested := openRepository(dir); nested != nil {
			s = nested.scope()
		}
	}
	if !mayHaveRules {
		return s
	}
	// Git does not follow a link here.
	file := filepath.Join(dir, ignoreName)
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
		s.patterns = slices.Concat(s.patterns, parsePatterns(readText(file), len(s.segments), s.foldsCase()))
	}
	return s
}

func (s scope) foldsCase() bool { return s.repository != nil && s.repository.foldsCase }

// judge decides about one entry. For a folder it also returns the scope inside, not yet loaded.
func (s scope) judge(name string, isDir bool) (inner scope, ignored bool) {
	if name == gitName {
		return s, true
	}
	var room [16]string
	segments := append(append(room[:0], s.segments...), name)
	excluded := s.excluded || s.matches(segments, isDir)
	if excluded && (s.repository == nil || !s.repository.tracks(strings.Join(segments, "/"), isDir)) {
		return s, true
	}
	if isDir {
		s.segments, s.excluded = slices.Concat(s.segments, []string{name}), excluded
	}
	return s, false
}

func (s scope) matches(segments []string, isDir bool) bool {
	if s.foldsCase() {
		segments = strings.Split(strings.ToLower(strings.Join(segments, "/")), "/")
	}
	for i := len(s.patterns) - 1; i >= 0; i-- {
		if p := &s.patterns[i]; p.matches(segments, isDir) {
			return !p.negated
		}
	}
	return false
}

// descend follows a relative path down from dir, whose scope s is.
func (s scope) descend(dir, relative string) (inner scope, ignored bool) {
	names := strings.Split(relative, "/")
	for i, name := range names {
		dir = filepath.Join(dir, name)
		info, err := os.Lstat(dir)
		isDir := i < len(names)-1 || err == nil && info.IsDir()
		if s, ignored = s.judge(name, isDir); ignored {
			return s, true
		}
		s = s.load(dir, isDir, isDir)
	}
	return s, false
}
