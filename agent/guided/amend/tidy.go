package amend

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// The standard modules that a tiny model uses and forgets to import.
const (
	goModules = `bufio bytes cmp context encoding/csv encoding/hex encoding/json errors flag fmt io log maps math math/rand net/http net/url os os/exec
		path/filepath reflect regexp slices sort strconv strings sync testing time unicode unicode/utf8`
	pythonModules = `argparse collections csv functools glob hashlib itertools json logging math os pathlib random re shutil statistics string sys time unittest`
	// pythonMembers are modules, each with a name that is called without it.
	pythonMembers = `collections Counter collections defaultdict collections deque datetime timedelta decimal Decimal fractions Fraction math gcd math sqrt pathlib Path`
)

// Tidied does the bookkeeping that a tiny model forgets: standard imports, the tabs of a Makefile and the commas of JSON.
func Tidied(name, before, text string) string {
	switch source.LanguageOf(name) {
	case source.Go:
		return WithGoImports(text, nil)
	case source.Python:
		return withPythonImports(before, text)
	case source.Makefile:
		if !spacedRecipe().MatchString(before) {
			return spacedRecipe().ReplaceAllStringFunc(text, func(rule string) string { return leadingSpaces().ReplaceAllString(rule, "\t") })
		}
	case "json":
		mended := missingComma().ReplaceAllString(spareComma().ReplaceAllString(text, "$1"), "$1,$2")
		if !json.Valid([]byte(text)) && json.Valid([]byte(mended)) {
			return mended
		}
	}
	return text
}

var (
	spacedRecipe  = words.Pattern(`(?m)^[\w./%-]+:([^=\n].*)?\n(\t.*\n)* +\S.*(\n[ \t]+\S.*)*`)
	leadingSpaces = words.Pattern(`(?m)^ +`)
	spareComma    = words.Pattern(`,([ \t]*\n\s*[}\]])`)
	missingComma  = words.Pattern(`([\w"}\]])([ \t]*\n\s*["{])`)
)

func withPythonImports(before, text string) string {
	for module := range strings.FieldsSeq(pythonModules) {
		if !strings.Contains(text, module+".") {
			continue
		}
		uses := words.Pattern(`(?m)^[^#"'\n]*(?:^|[^\w.])` + module + `\.\w`)()
		bound := words.Pattern(`(?m)^\s*(import .*\b` + module + `\b|from .* import .*\b` + module + `\b|def .*\b` + module + `\b|` + module + ` =|for .*\b` + module + `\b.* in)`)
		if !uses.MatchString(text) || uses.MatchString(before) || bound().MatchString(text) {
			continue
		}
		text = withImportLine(source.New("", text), "import "+module)
	}
	for pair := range slices.Chunk(strings.Fields(pythonMembers), 2) {
		module, name := pair[0], pair[1]
		if calls := len(words.Indexes(text, name+"(")); calls > 0 && calls == len(words.Indexes(text, name)) && !words.Has(before, name) &&
			!strings.Contains(text, "."+name+"(") && !strings.Contains(text, "def "+name) && !strings.Contains(text, "class "+name) {
			text = withImportLine(source.New("", text), "from "+module+" import "+name)
		}
	}
	return text
}

var preface = words.Pattern(`^(?s)(#[^\n]*\n)*(""".*?"""\n)?(['"]use strict['"];?\n)?\n*(from __future__[^\n]*\n+)?`)

// withImportLine puts a line ahead of a script's imports, or else after its opening comments.
func withImportLine(f *source.File, line string) string {
	lines := []string{line}
	at := slices.IndexFunc(f.Lines, func(line string) bool {
		return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") && !strings.Contains(line, "__future__") ||
			strings.HasPrefix(line, "const ") && strings.Contains(line, "= require(")
	})
	if at < 0 {
		at, lines = strings.Count(preface().FindString(f.Text), "\n"), append(lines, "")
	}
	return source.Block{File: f, Start: at, End: at}.Replaced(lines)
}

// Importing returns the text of a Python or JavaScript file that loads a function from another, as that one exports it.
func Importing(f, home *source.File, function string) string {
	relative := RelativePath(f.Path, home.Path)
	switch {
	case f.Language() == source.Python:
		return withImportLine(f, "from "+moduleOf(home.Path)+" import "+function)
	case strings.Contains(home.Text, "exports"):
		return withImportLine(f, "const { "+function+" } = require('"+strings.TrimSuffix(relative, ".js")+"');")
	}
	return withImportLine(f, "import { "+function+" } from '"+relative+"';")
}

// WithGoImports imports the packages that a file uses, standard ones and some others, and drops the standard ones that it does not use.
func WithGoImports(text string, others []string) string {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, "", text, 0)
	if err != nil {
		return text
	}
	used := map[string]bool{}
	ast.Inspect(tree, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				used[name.Name] = true
			}
		}
		return true
	})
	standard := strings.Fields(goModules)
	f, known := source.New("", text), slices.Concat(others, standard)
	line := func(at token.Pos) int { return positions.PositionFor(at, false).Line - 1 }
	for _, spec := range tree.Imports {
		module, _ := strconv.Unquote(spec.Path.Value)
		if at := line(spec.Pos()); spec.Name == nil && !used[path.Base(module)] && slices.Contains(standard, module) && soleImport(f.Lines[at]) {
			shorter := strings.Replace(f.Line(at).Replaced(nil), "import (\n)\n", "", 1)
			return WithGoImports(strings.Replace(shorter, "\n\n\n", "\n\n", 1), others)
		}
	}
	for _, spec := range tree.Imports {
		module, _ := strconv.Unquote(spec.Path.Value)
		if delete(used, path.Base(module)); spec.Name != nil {
			delete(used, spec.Name.Name)
		}
	}
	for _, module := range known {
		if used[path.Base(module)] {
			first := -1
			if len(tree.Imports) > 0 {
				first = line(tree.Decls[0].Pos())
			}
			if !packageClause(f.Lines[line(tree.Name.Pos())]) {
				return text // there is no line to put it on
			}
			return WithGoImports(addGoImport(f, line(tree.Name.Pos()), first, strconv.Quote(module)), others)
		}
	}
	return text
}

var packageClause = words.Matcher(`^package \w+\s*(//.*)?$`)

var soleImport = words.Matcher(`^(import |\s+)"[^"]+"$`)

// addGoImport joins the import declaration at a line, or makes one if that is -1.
func addGoImport(f *source.File, packageLine, at int, quoted string) string {
	switch {
	case at >= 0 && f.Lines[at] == "import (":
		for at++; strings.HasPrefix(strings.TrimSpace(f.Lines[at]), `"`) && strings.TrimSpace(f.Lines[at]) < quoted; {
			at++
		}
		return source.Block{File: f, Start: at, End: at}.Replaced([]string{"\t" + quoted})
	case at >= 0 && soleImport(f.Lines[at]):
		specs := []string{"\t" + strings.TrimPrefix(f.Lines[at], "import "), "\t" + quoted}
		slices.Sort(specs)
		return f.Line(at).Replaced(slices.Concat([]string{"import ("}, specs, []string{")"}))
	}
	return source.Block{File: f, Start: packageLine + 1, End: packageLine + 1}.Replaced([]string{"", "import " + quoted})
}
