package guided

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// The standard modules that a tiny model uses and forgets to import.
const (
	goModules = `bufio bytes cmp context encoding/csv encoding/hex encoding/json errors flag fmt io log maps math math/rand net/http net/url os os/exec
		path/filepath reflect regexp slices sort strconv strings sync testing time unicode unicode/utf8`
	pythonModules = `argparse collections csv functools glob hashlib itertools json logging math os pathlib random re shutil statistics string sys time unittest`
)

// tidied does the bookkeeping that a tiny model forgets: standard imports, and the commas of JSON.
func tidied(name, before, text string) string {
	switch languageOf(name) {
	case golang:
		return withGoImports(text)
	case python:
		return withPythonImports(before, text)
	case "json":
		mended := missingComma().ReplaceAllString(spareComma().ReplaceAllString(text, "$1"), "$1,$2")
		if !json.Valid([]byte(text)) && json.Valid([]byte(mended)) {
			return mended
		}
	}
	return text
}

var (
	spareComma   = pattern(`,([ \t]*\n\s*[}\]])`)
	missingComma = pattern(`([\w"}\]])([ \t]*\n\s*["{])`)
)

func withPythonImports(before, text string) string {
	for module := range strings.FieldsSeq(pythonModules) {
		if !strings.Contains(text, module+".") {
			continue
		}
		uses := pattern(`(?m)^[^#"'\n]*(?:^|[^\w.])` + module + `\.\w`)()
		bound := pattern(`(?m)^\s*(import .*\b` + module + `\b|from .* import .*\b` + module + `\b|def .*\b` + module + `\b|` + module + ` =|for .*\b` + module + `\b.* in)`)
		if !uses.MatchString(text) || uses.MatchString(before) || bound().MatchString(text) {
			continue
		}
		f := newFile("", text)
		line := []string{"import " + module}
		at := slices.IndexFunc(f.lines, func(line string) bool {
			return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") && !strings.Contains(line, "__future__")
		})
		if at < 0 {
			head := pattern(`^(?s)(#[^\n]*\n)*(""".*?"""\n)?\n*(from __future__[^\n]*\n+)?`)().FindString(text)
			at, line = strings.Count(head, "\n"), append(line, "")
		}
		text = block{file: f, start: at, end: at}.replaced(line)
	}
	return text
}

func withGoImports(text string) string {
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
	f, known := newFile("", text), strings.Fields(goModules)
	line := func(at token.Pos) int { return positions.Position(at).Line - 1 }
	for _, spec := range tree.Imports {
		module, _ := strconv.Unquote(spec.Path.Value)
		if at := line(spec.Pos()); spec.Name == nil && !used[path.Base(module)] && !strings.Contains(module, ".") && !strings.Contains(module, "/v") && strings.Count(f.lines[at], `"`) == 2 && !strings.ContainsAny(f.lines[at], "(;") {
			shorter := strings.Replace(block{file: f, start: at, end: at + 1}.replaced(nil), "import (\n)\n", "", 1)
			return withGoImports(strings.Replace(shorter, "\n\n\n", "\n\n", 1))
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
			return withGoImports(addGoImport(f, line(tree.Name.Pos()), strconv.Quote(module)))
		}
	}
	return text
}

func addGoImport(f *file, packageLine int, quoted string) string {
	at := slices.IndexFunc(f.lines, func(line string) bool { return strings.HasPrefix(line, "import ") })
	switch {
	case at >= 0 && f.lines[at] == "import (":
		for at++; strings.HasPrefix(strings.TrimSpace(f.lines[at]), `"`) && strings.TrimSpace(f.lines[at]) < quoted; {
			at++
		}
		return block{file: f, start: at, end: at}.replaced([]string{"\t" + quoted})
	case at >= 0 && strings.HasSuffix(f.lines[at], `"`):
		specs := []string{"\t" + strings.TrimPrefix(f.lines[at], "import "), "\t" + quoted}
		slices.Sort(specs)
		return block{file: f, start: at, end: at + 1}.replaced(slices.Concat([]string{"import ("}, specs, []string{")"}))
	}
	return block{file: f, start: packageLine + 1, end: packageLine + 1}.replaced([]string{"", "import " + quoted})
}
