package guided

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"heddle/prompt"
)

var (
	goPackage     = pattern(`(?m)^package (\w+)`)
	wantsProgram  = matcher(`(?i)\b(program|script|cli|executable|prints?|printing|main)\b`)
	placesIn      = pattern(`(?i)\b(?:in|into|under|inside) (?:the |a |an )?(?:new )?(?:([\w./-]+) (?:folder|directory|dir|package)|([\w./-]+/)(?:\s|$|[.,]))`)
	dictation     = matcher(`(?i)\b(containing|contains|with|says|saying|reads|holds)( (just|only|exactly))?( (the|a|one))?( (single|exact))?( (text|line|words?|contents?|string))?:? ["'“` + "`]")
	bareExtension = pattern(`(\s)(\.\w{1,4}) files?\b`)
	missingModule = pattern(`Cannot find module '\./([\w/-]+)'|No module named '(\w+)'`)
	lacksFile     = matcher(`(?i)\b(no|missing|have an?|lacks an?)( \S+){0,2} file\b.*\b(make|create|add|write|set) (one|it)\b`)
	npmScript     = matcher(`(?i)\bnpm script\b|\bpackage\.json\b`)
)

// newPath returns the file that a step asks to create, or "" when it is about files that exist.
func (s *solver) newPath(st step) (string, error) {
	existing := slices.DeleteFunc(slices.Clone(st.files), func(name string) bool { return drawnOn(st.text, name) })
	ordered, _ := s.project.named(st.order)
	for _, name := range st.fresh {
		at := strings.Index(st.text, name)
		// In "add x.log to .gitignore" and "make a.py write b.txt", the new name is only content.
		isContent := slices.ContainsFunc(existing, func(other string) bool {
			return slices.Contains(ordered, other) && (strings.Index(st.text, path.Base(other)) < at || strings.Contains(st.text, " to "+other))
		})
		if !drawnOn(st.text, name) && (!isContent || wantsNew(st.order)) && filepath.IsLocal(name) {
			return s.locate(name, st.text), nil
		}
	}
	if s.meansOtherFile(st, st.files) && !slices.ContainsFunc(s.project.paths(), testPath) {
		if tested := s.open(slices.Concat(st.files, s.changed)); len(tested) > 0 {
			return testFileFor(tested[0].path), nil
		}
	}
	if match := missingModule().FindStringSubmatch(st.text); match != nil && strings.Contains(strings.ToLower(st.text), "create") {
		if match[1] != "" {
			return match[1] + ".js", nil
		}
		return match[2] + ".py", nil
	}
	if len(existing) > 0 || !wantsNew(st.order) && !lacksFile(st.text) || npmScript(st.text) {
		return "", nil
	}
	const longestPath = 24
	text, _, err := s.host.Ask(Question{Messages: prompt.NameFile(s.project.listing(), st.text), Stop: []string{"`", "\n"}, Tokens: longestPath})
	if name := strings.TrimSpace(text); fileName(name) && filepath.IsLocal(name) && !s.project.has(name) {
		return name, err
	}
	return "", err
}

func testFileFor(name string) string {
	folder, base := path.Split(name)
	extension := path.Ext(base)
	switch languageOf(name) {
	case python:
		return folder + "test_" + base
	case golang:
		return strings.TrimSuffix(name, extension) + "_test.go"
	}
	return strings.TrimSuffix(name, extension) + ".test" + extension
}

// locate puts a bare file name into the folder that the request speaks of.
func (s *solver) locate(name, request string) string {
	if strings.Contains(name, "/") {
		return name
	}
	if match := placesIn().FindStringSubmatch(request); match != nil {
		folder := cmp.Or(match[1:]...)
		if known := s.project.folderIn(folder); known != "" {
			return path.Join(known, name)
		}
		if !slices.Contains([]string{"root", "current", "same", "project", "this", "top", "top-level", "main", "working"}, folder) && filepath.IsLocal(folder) {
			return path.Join(folder, name)
		}
	}
	for _, marker := range []string{" in ", " under ", " to ", " into "} {
		for _, after := range strings.Split(request, marker)[1:] {
			if folder := s.project.folderIn(tokenPattern().FindString(after)); folder != "" {
				return path.Join(folder, name)
			}
		}
	}
	if named, _ := s.project.named(request); len(named) > 0 && (strings.Contains(request, "next to") || strings.Contains(request, "beside") || testPath(name)) {
		return path.Join(path.Dir(named[0]), name)
	}
	if class := s.typeIn(request); class.name != "" && languageOf(name) == golang && class.file.language() == golang {
		return path.Join(path.Dir(class.file.path), name) // a method must be in its type's package
	}
	return name
}

// create has the model write a new file, with a neighbour or the files that the request draws on in sight.
func (s *solver) create(st step, name string) error {
	f := newFile(name, "")
	if said := quotes(st.text); len(said) > 0 && !f.isCode() && dictation(st.text) {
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
		excerpts = append(excerpts, s.excerpt(b))
	}
	start := s.beginning(f, st.text)
	request, tokens := st.wording(f), s.Room
	if languageOf(name) == "gitignore" || languageOf(name) == "text" {
		tokens /= 3 // lists are where a tiny model runs on
	}
	if strings.HasSuffix(name, "ignore") {
		request = bareExtension().ReplaceAllString(request, "$1*$2")
	}
	return s.settle(&goal{path: name, request: st.text, wanted: s.wanted(st, f), write: func(attempt int) (string, error) {
		text, err := s.fenced(prompt.CreateFile(s.Custom, excerpts, prompt.Excerpt{Path: name, Language: f.language(), Text: start}, request), tokens, attempt)
		if text == "" {
			return "", err
		}
		return s.finished(newFile(name, text), st.text), nil
	}})
}

var definesType = matcher(`(?i)\b(class|struct|type|interface|method)\b`)

// beginning starts a new file for the model: with its package, and the signature if it is to hold one function.
func (s *solver) beginning(f *file, request string) string {
	start, function := "", requestedName(request)
	if f.language() == golang {
		start = "package " + s.packageFor(f.path, request) + "\n"
	}
	class := s.typeIn(request)
	method := f.language() == golang && class.name != "" && hasWord(request, "method")
	if !f.isCode() || f.isTest() || function == "" || !method && (s.occurs(function+"(") || wantsProgram(request) || definesType(request)) {
		return start
	}
	if method {
		f = class.file
	}
	return strings.TrimLeft(start+"\n"+opening(f, function, class, method)+parameters(f, function, request, false), "\n")
}

// typeIn finds a class or type of the project that a request names.
func (s *solver) typeIn(request string) block {
	for _, f := range likeliest(s.project.searchable(), keywords(request)) {
		if class, found := owner(f, request); found && hasWord(request, class.name) {
			return class
		}
	}
	return block{}
}

func (s *solver) references(st step, f *file) []block {
	const mostFiles = 2
	names := appendNew(slices.Clone(st.files), s.changed...)
	for _, h := range rank(s.project.searchable(), st.text) {
		sibling := path.Ext(h.file.path) == path.Ext(f.path) && !f.isCode() && stems(st.text)[stem(strings.TrimSuffix(path.Base(h.file.path), path.Ext(f.path)))]
		if sibling || h.name != "" && codeLike("x"+h.name) && hasWord(st.text, h.name) {
			names = appendNew(names, h.file.path)
		}
	}
	var blocks []block
	for _, other := range s.open(names) {
		if len(blocks) < mostFiles {
			blocks = append(blocks, s.within(other.whole(), st.text, s.evidenceRoom()/mostFiles))
		}
	}
	return blocks
}

// packageFor names a new Go file's package as its neighbours do.
func (s *solver) packageFor(name, request string) string {
	folder := path.Dir(name)
	for _, other := range s.open(s.project.withExtension(".go")) {
		if match := goPackage().FindStringSubmatch(other.text); match != nil && path.Dir(other.path) == folder && !other.isTest() {
			return match[1]
		}
	}
	if match := pattern("\\bpackage `?([a-z]\\w*)")().FindStringSubmatch(request); match != nil && !stopWords()[match[1]] {
		return match[1]
	}
	if path.Base(name) == "main.go" || wantsProgram(request) || folder == "." {
		return "main"
	}
	return strings.Join(wordPattern().FindAllString(strings.ToLower(path.Base(folder)), -1), "")
}

// finished takes the demonstration out of a new module, and exports its functions the way the project does.
func (s *solver) finished(f *file, request string) string {
	if f.language() == golang {
		f = newFile(f.path, joinLines(matchIndent(f.lines, newFile(f.path, ""))))
		if main, found := f.definition("main"); found && (!strings.HasPrefix(f.text, "package main") || s.hasMain(path.Dir(f.path))) {
			return strings.TrimRight(main.replaced(nil), "\n") + "\n"
		}
	}
	if f.language() != python && f.language() != javascript || wantsProgram(request) || f.isTest() {
		return f.text
	}
	var names []string
	end := 0
	for _, b := range f.blocks() {
		if b.name != "" && indentOf(b.lines()[0]) == "" {
			names = append(names, b.name)
		}
		if b.name != "" {
			end = b.end
		}
	}
	if len(names) == 0 {
		return f.text
	}
	text := joinLines(f.lines[:end])
	if f.language() == python || strings.Contains(text, "export ") || strings.Contains(text, "exports.") {
		return text
	}
	if path.Ext(f.path) == ".mjs" || strings.Contains(s.textOf("package.json"), `"module"`) || strings.Contains(strings.ToLower(request), "es module") {
		return text + "\nexport { " + strings.Join(names, ", ") + " };\n"
	}
	return text + "\nmodule.exports = { " + strings.Join(names, ", ") + " };\n"
}

func (s *solver) hasMain(folder string) bool {
	return slices.ContainsFunc(s.open(s.project.withExtension(".go")), func(f *file) bool {
		return path.Dir(f.path) == folder && strings.Contains(f.text, "\nfunc main(") && !slices.Contains(s.changed, f.path)
	})
}
