package guided

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	// calmModules are the standard modules that reach neither files, programs nor the network.
	calmModules = words.Set(`__future__ bisect bytes calendar cmp collections dataclasses datetime decimal enum errors fmt fractions functools heapq itertools maps
		math math/bits operator re regexp slices sort statistics strconv string strings textwrap time typing unicode unicode/utf8 unicodedata`)
	// reachesOut matches the built-in ways to do so.
	reachesOut    = words.Matcher(`\b(open|eval|exec|compile|input|getattr|globals|fetch|Function|import|breakpoint)\(|\b(process|globalThis|global|Deno|Bun)\b|__(import|builtins|class)__|\brequire\([^'"]|\.constructor\b`)
	pythonImport  = words.Pattern(`(?m)(?:^|[;:])\s*(?:from (\S+) import|import (.+))`)
	runsWithTests = words.Matcher(`(?m)^(func (init|TestMain)\(|(var )?\w+ = [\w.]+\()`)
)

// pure reports whether a function can be called without any effect, going by what its file and all that it draws on could reach.
func (s *solver) pure(function source.Block) bool {
	if !function.File.IsCode() || function.File.Language() == source.Shell {
		return false
	}
	files := []*source.File{function.File}
	if function.File.Language() == source.Go {
		var ok bool
		if files, ok = s.goFilesUsedBy(function); !ok {
			return false
		}
	}
	for i := 0; i < len(files); i++ {
		f := files[i]
		if f.IsCode() && reachesOut(f.Text) {
			return false
		}
		for _, name := range importsOf(f) {
			own := s.module(f, name)
			if own == nil && !calmModules(name) {
				return false
			}
			if own != nil && !slices.Contains(files, own) {
				files = append(files, own)
			}
		}
	}
	return true
}

func importsOf(f *source.File) (names []string) {
	switch f.Language() {
	case source.Python:
		for _, match := range pythonImport().FindAllStringSubmatch(f.Text, -1) {
			names = append(names, match[1]+match[2])
		}
	case source.JavaScript:
		for _, match := range importedModule().FindAllStringSubmatch(f.Text, -1) {
			names = append(names, match[1])
		}
	case source.Go:
		tree, _ := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.ImportsOnly) // a malformed file cannot be run anyway
		for _, spec := range tree.Imports {
			names = append(names, words.Unquoted(spec.Path.Value))
		}
	}
	return names
}

// goFilesUsedBy follows a function's names through its package. It fails if testing the package would itself run something.
func (s *solver) goFilesUsedBy(function source.Block) (used []*source.File, ok bool) {
	files := slices.DeleteFunc(s.open(s.project.filesIn(path.Dir(function.File.Path))), func(f *source.File) bool { return f.Language() != source.Go })
	if slices.ContainsFunc(files, func(f *source.File) bool {
		return runsWithTests(strings.NewReplacer("errors.New(", "", "regexp.MustCompile(", "").Replace(f.Text))
	}) {
		return nil, false
	}
	used = []*source.File{function.File}
	for i := 0; i < len(used); i++ {
		for _, f := range files {
			uses := func(b source.Block) bool {
				return slices.ContainsFunc(b.Names(), func(name string) bool { return name != "main" && words.Has(used[i].Text, name) })
			}
			if !f.IsTest() && !slices.ContainsFunc(used, func(other *source.File) bool { return other.Path == f.Path }) && slices.ContainsFunc(f.Blocks(), uses) {
				used = append(used, f)
			}
		}
	}
	return used, true
}

// module finds the project's file that a Python or JavaScript file loads by a name.
func (s *solver) module(f *source.File, name string) *source.File {
	var paths []string
	switch near := path.Join(path.Dir(f.Path), name); {
	case f.Language() == source.Python:
		file := strings.ReplaceAll(strings.TrimPrefix(name, "."), ".", "/") + ".py"
		paths = []string{path.Join(path.Dir(f.Path), file), file}
	case f.Language() == source.JavaScript && strings.HasPrefix(name, "."):
		paths = []string{near, near + ".js", near + ".json", near + "/index.js"}
	}
	for _, found := range s.open(slices.DeleteFunc(paths, func(name string) bool { return !s.project.has(name) })) {
		return found
	}
	return nil
}

var (
	quoted  = words.Pattern(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`)
	inert   = words.Matcher(`^[\w\s,.:=*&\[\]{}+-]*$`)
	aMember = words.Matcher(`[A-Za-z_]\w*\.[a-z_]|__`)
)

// literalCall takes the arguments from the rest of a call that the model wrote, if they are nothing but data.
func literalCall(rest string) (arguments string, ok bool) {
	masked := quoted().ReplaceAllStringFunc(rest, func(text string) string { return strings.Repeat("0", len(text)) })
	end := strings.IndexByte(masked, ')')
	if end < 0 || !inert(masked[:end]) || aMember(masked[:end]) || !source.Balanced(masked[:end]) || fString(rest[:end]) {
		return "", false
	}
	return rest[:end], true
}

var fString = words.Matcher(`(?i)(^|[^\w"'])r?fr?["']`)
