package guided

import (
	"go/ast"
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
	// otherStandard are more of Go's, which do nothing until they are called.
	otherStandard = words.Set(`bufio context encoding flag io log net os path reflect sync testing`)
	// reachesOut matches the built-in ways to do so.
	reachesOut   = words.Matcher(`\b(open|eval|exec|compile|input|getattr|globals|fetch|Function|import|breakpoint)\(|\b(process|globalThis|global|Deno|Bun)\b|__(import|builtins|class)__|\brequire\([^'"]|\.constructor\b`)
	pythonImport = words.Pattern(`(?m)(?:^|[;:])\s*(?:from (\S+) import|import (.+))`)
	// inertCalls are those that package-level variables are commonly made with.
	inertCalls = words.Set(`make errors.New fmt.Errorf regexp.MustCompile`)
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
		if f.IsCode() && (reachesOut(f.Text) || f.RunsOnLoad()) {
			return false
		}
		if parent := s.parentPackage(f); parent != nil && !slices.Contains(files, parent) {
			files = append(files, parent)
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

// parentPackage is the __init__.py that Python runs before it loads a file, or nil.
func (s *solver) parentPackage(f *source.File) *source.File {
	for folder := path.Dir(f.Path); folder != "." && f.Language() == source.Python; folder = path.Dir(folder) {
		if name := folder + "/__init__.py"; name != f.Path && s.project.has(name) {
			return s.project.file(name)
		}
	}
	return nil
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
	if slices.ContainsFunc(files, actsOnStart) {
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

// actsOnStart reports whether a Go file may do something as its package starts: itself, or by importing more than the standard library.
func actsOnStart(f *source.File) (acts bool) {
	tree, err := parser.ParseFile(token.NewFileSet(), "", f.Text, 0)
	if err != nil {
		return true
	}
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			root, _, _ := strings.Cut(words.Unquoted(node.Path.Value), "/")
			acts = acts || !calmModules(root) && !otherStandard(root)
		case *ast.FuncDecl:
			acts = acts || node.Name.Name == "init" || node.Name.Name == "TestMain"
			return false
		case *ast.CallExpr:
			acts = acts || !inertCalls(f.Text[node.Fun.Pos()-tree.FileStart:node.Fun.End()-tree.FileStart])
		}
		return true
	})
	return acts
}

// module finds the project's file that a Python or JavaScript file loads by a name.
func (s *solver) module(f *source.File, name string) *source.File {
	for _, found := range s.open(slices.DeleteFunc(modulePaths(f, name), func(name string) bool { return !s.project.has(name) })) {
		return found
	}
	return nil
}

// modulePaths are the paths that such a name may stand for, the likeliest first.
func modulePaths(f *source.File, name string) []string {
	switch near := path.Join(path.Dir(f.Path), name); {
	case f.Language() == source.Python:
		name, relative := strings.CutPrefix(name, ".")
		if name = strings.ReplaceAll(name, ".", "/") + ".py"; relative {
			name = path.Join(path.Dir(f.Path), name)
		}
		return []string{name}
	case f.Language() == source.JavaScript && strings.HasPrefix(name, "."):
		if source.LanguageOf(near) == source.JavaScript {
			return []string{near}
		}
		return []string{near + ".js", near, near + ".json", near + "/index.js"}
	}
	return nil
}
