package guided

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	wantsProgram  = words.Matcher(`(?i)\b(program|script|cli|executable|prints?|printing|(have|make|func|a) main)\b`)
	dictation     = words.Matcher(`(?i)\b(containing|contains|with|says|saying|reads|holds)( (just|only|exactly))?( (the|a|one))?( (single|exact))?( (text|line|words?|contents?|string))?:? ["'“` + "`]")
	reuses        = words.Matcher(`(?i)\b(existing|already|reus\w+|our)\b`)
	bareExtension = words.Pattern(`(\s)(\.\w{1,4}) files?\b`)
	savesOutput   = english.StartsWith(`(?:save|write|put|store|redirect)(?: \w+)? (?:\w+ )?(?:output|results?)`)
)

// create has the model write a new file, with a neighbour or the files that the request draws on in sight.
func (s *solver) create(st step, name string) error {
	f := source.New(name, "")
	if last := s.lastRun(); last != nil && (!last.failed || english.AboutTests(last.command) || checkerName(last.command)) && !f.IsCode() && savesOutput(st.order) {
		return s.write(name, last.output+"\n")
	}
	if said := words.Quotes(st.text); len(said) > 0 && !f.IsCode() && dictation(st.text) {
		said = slices.DeleteFunc(said, func(quote string) bool { return strings.HasSuffix(name, quote) })
		if len(said) == 1 && strings.HasSuffix(strings.TrimRight(st.text, "\"'”`. \n"), strings.TrimRight(said[0], ".")) {
			return s.write(name, said[0]+"\n")
		}
	}
	var excerpts []prompt.Excerpt
	for _, b := range s.references(st, f) {
		if err := s.read(b); err != nil {
			return err
		}
		shown := s.excerpt(b)
		if f.Language() == source.JavaScript && b.File.Language() == source.JavaScript { // by the path that it is imported with
			shown.Path = amend.RelativePath(name, b.File.Path)
		}
		excerpts = append(excerpts, shown)
	}
	brief := amend.Brief(f, english.RequestedName(st.text), st.text)
	start := s.beginning(f, st.text, brief)
	request, tokens := st.wording(f), s.Room
	if !f.IsCode() && f.Language() != source.Markdown && f.Language() != "html" && len(excerpts) == 0 {
		tokens /= 3 // lists and settings are where a tiny model runs on
	}
	if strings.HasSuffix(name, "ignore") {
		request = bareExtension().ReplaceAllString(request, "$1*$2")
	}
	return s.settle(&goal{path: name, request: st.text, wanted: s.wanted(st, f), write: func(attempt int) (string, error) {
		text, err := s.fenced(prompt.CreateFile(s.Custom, excerpts, prompt.Excerpt{Path: name, Language: f.Language(), Text: start}, request), tokens, attempt)
		if text == "" {
			return "", err
		}
		return s.finished(source.New(name, strings.TrimLeft(strings.Replace(text, brief, "", 1), "\n")), st.text), nil
	}})
}

var argumentLine = map[string]string{source.Python: "import sys\n", source.JavaScript: "const args = process.argv.slice(2);\n"}

var readsArguments = words.Matcher("(?i)\\barguments?\\b|`(node|python3?) [^\\s`]+ [^`]")

var definesType = words.Matcher(`(?i)\b(class|struct|type|interface|method)\b`)

// beginning starts a new file for the model: with its package, and the signature if it is to hold one function.
func (s *solver) beginning(f *source.File, request, brief string) string {
	start, function := "", english.RequestedName(request)
	if f.Language() == source.Go {
		start = "package " + s.packageFor(f.Path, request) + "\n"
	}
	if wantsProgram(request) && readsArguments(request) && function == "" {
		return brief + start + argumentLine[f.Language()]
	}
	class := s.typeIn(request)
	method := f.Language() == source.Go && class.Name != "" && words.Has(request, "method")
	if !f.IsCode() || f.IsTest() || function == "" || !method && (s.project.occurs(function+"(") || s.offered(function) || wantsProgram(request) || definesType(request)) {
		return brief + start
	}
	if method {
		f = class.File
	}
	return strings.TrimLeft(start+"\n"+brief+amend.Opening(f, function, class, method)+amend.Parameters(f, function, request, false), "\n")
}

func (s *solver) offered(function string) bool {
	return slices.ContainsFunc(s.project.searchable(), func(f *source.File) bool { return f.IsCode() && words.Has(f.Text, function) && f.Offers(function) })
}

// typeIn finds a class or type of the project that a request names.
func (s *solver) typeIn(request string) source.Block {
	for _, f := range source.Likeliest(s.project.searchable(), words.Keywords(request)) {
		if class, found := source.Owner(f, request); found && class.End > 0 && words.Has(request, class.Name) {
			return class
		}
	}
	return source.Block{}
}

// packageFor names a new Go file's package as its neighbours do.
func (s *solver) packageFor(name, request string) string {
	folder := path.Dir(name)
	for _, other := range s.open(s.project.withExtension(".go")) {
		if match := source.GoPackage().FindStringSubmatch(other.Text); match != nil && path.Dir(other.Path) == folder && !other.IsTest() {
			return match[1]
		}
	}
	if match := words.Pattern("\\bpackage `?([a-z]\\w*)")().FindStringSubmatch(request); match != nil && !words.Common(match[1]) {
		return match[1]
	}
	if path.Base(name) == "main.go" || wantsProgram(request) || folder == "." {
		return "main"
	}
	return strings.Join(words.All(strings.ToLower(path.Base(folder))), "")
}

var (
	alphabetical  = words.Matcher(`(?i)\balphabetical(ly\b| order\b|[,.]|\s*$)`)
	notPlainList  = words.Matcher(`(?i)\b(reverse|title|heading|header|explain\w*|by)\b`)
	asksModern    = words.Matcher(`(?i)\b(es ?modules?|esm|export (function|default|const)|default export)\b`)
	exportKeyword = words.Pattern(`(?m)^export (?:default )?(function|const|class|async)\b`)
)

// finished takes the demonstration out of a new module, and exports its functions the way the project does.
func (s *solver) finished(f *source.File, request string) string {
	if f.Language() == source.Go {
		f = source.New(f.Path, source.Join(amend.MatchIndent(f.Lines, source.New(f.Path, ""))))
		if main, found := f.Definition("main"); found && (!strings.HasPrefix(f.Text, "package main") || s.hasMain(path.Dir(f.Path))) {
			return strings.TrimRight(main.Replaced(nil), "\n") + "\n"
		}
	}
	if f.Language() == source.Text && alphabetical(request) && !notPlainList(strings.ReplaceAll(request, "no header", "")) {
		return cmp.Or(amend.Sorted(f), f.Text)
	}
	if f.Language() == source.Markdown {
		return source.Join(amend.WithoutInventions(f.Lines, request))
	}
	if f.Language() != source.Python && f.Language() != source.JavaScript || wantsProgram(request) || f.IsTest() {
		return f.Text
	}
	var names []string
	end := 0
	for _, b := range f.Blocks() {
		if b.Name != "" && source.IndentOf(b.Lines()[0]) == "" {
			names = append(names, b.Name)
		}
		if b.Name != "" {
			end = b.End
		}
	}
	if len(names) == 0 {
		return f.Text
	}
	text := source.Join(f.Lines[:end])
	modern := path.Ext(f.Path) != ".js" && path.Ext(f.Path) != ".cjs" || strings.Contains(s.textOf("package.json"), `"module"`) || asksModern(request) ||
		slices.ContainsFunc(s.open(s.project.filesIn(path.Dir(f.Path))), func(other *source.File) bool {
			return other.Path != f.Path && path.Ext(other.Path) == ".js" && exportKeyword().MatchString(other.Text)
		})
	if !modern && !strings.Contains(text, "import ") {
		text = exportKeyword().ReplaceAllString(text, "$1")
	}
	if f.Language() == source.Python || strings.Contains(text, "export ") || strings.Contains(text, "exports.") {
		return text
	}
	if modern {
		return text + "\nexport { " + strings.Join(names, ", ") + " };\n"
	}
	return text + "\nmodule.exports = { " + strings.Join(names, ", ") + " };\n"
}

func (s *solver) hasMain(folder string) bool {
	return slices.ContainsFunc(s.open(s.project.withExtension(".go")), func(f *source.File) bool {
		return path.Dir(f.Path) == folder && strings.Contains(f.Text, "\nfunc main(") && !slices.Contains(s.changed, f.Path)
	})
}
