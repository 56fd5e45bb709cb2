package guided

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	placesIn      = words.Pattern(`(?i)\b(?:in|into|under|inside|to) (?:the |a |an )?(?:new )?(?:([\w./-]+) (?:folder|directory|dir|package)|([\w./-]+/)(?:\s|$|[.,]))`)
	missingModule = words.Pattern(`Cannot find module '\./([\w/-]+)'|No module named '(\w+)'`)
	lacksFile     = words.Matcher(`(?i)\b(no|missing|(have|is|there\Ws|lacks) an?)( \S+){0,2} (file|module|script)\b.*\b(make|create|add|write|set) (an? \w+ )?(one|it)\b`)
	likeOthers    = words.Matcher(`(?i)\b(like|same|next to|beside|alongside|similar|existing)\b`)
	npmScript     = words.Matcher(`(?i)\b(npm|package) script\b|\bpackage\.json\b`)
)

var (
	asksForFile = words.Matcher(`(?i)\b(create|make|write|generate|add|need|want|start|set up)\b( me)? (an?|one)( [\w.+()-]+){0,3}? ` +
		`(file|script|module|program|command under|page|readme|makefile|dockerfile|(config\w*|one|copy) (next to|alongside|beside))\b`)
	impliesFile = words.Matcher(`(?i)\b((in|into|as) (a new|a separate)|own)( \w+)? (file|module)\b|\bcreate (it|(the|that) (\w+ )?(file|module))\b` +
		`|\b(make|create|add|write) (its|the next) (\w+ )?(file|migration)\b`)
)

func wantsNew(order string) bool { return asksForFile(order) || impliesFile(order) }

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
			if name = s.locate(name, st.text); !s.project.has(name) {
				return name, nil
			}
		}
	}
	if s.meansOtherFile(st, st.files) && !slices.ContainsFunc(s.project.paths(), source.TestPath) {
		if tested := s.open(slices.Concat(st.files, s.changed)); len(tested) > 0 {
			return testFileFor(tested[0].Path), nil
		}
	}
	if name := s.awaitedPath(st); name != "" {
		return name, nil
	}
	if match := missingModule().FindStringSubmatch(st.text); match != nil && strings.Contains(strings.ToLower(st.text), "create") {
		if match[1] != "" {
			return match[1] + ".js", nil
		}
		return match[2] + ".py", nil
	}
	existing = slices.DeleteFunc(existing, func(name string) bool { return !slices.Contains(ordered, name) && english.Creates(st.order) })
	if len(existing) > 0 || !wantsNew(st.order) && !lacksFile(st.text) || npmScript(st.text) {
		return "", nil
	}
	return s.inventPath(st)
}

var (
	loadsFrom     = words.Pattern(`(?:require\(|from )["'](\.[\w./-]+)["']|^from (\w[\w.]*) import`)
	missingImport = words.Matcher(`(?i)\b(module|file)( that)? (it|we|the \w+) (requires?|imports?|loads?)\b.*\b(write|create) it\b`)
)

// awaitedPath is the missing file that the project already loads, if a step asks for that or for a function in it. Else it is "".
func (s *solver) awaitedPath(st step) string {
	clue := english.RequestedName(st.text)
	if clue == "" && missingImport(st.text) {
		clue = "require"
	}
	if clue == "" || len(st.files) > 1 || s.project.defines(clue) {
		return ""
	}
	for _, f := range slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool { return !f.IsCode() || !words.Has(f.Text, clue) }) {
		for _, line := range f.Lines {
			match := loadsFrom().FindStringSubmatch(line)
			if match == nil || !words.Has(line, clue) || s.module(f, match[1]+match[2]) != nil {
				continue
			}
			// A Python module is the project's own only if its package is.
			if name := modulePaths(f, match[1]+match[2]); len(name) > 0 && filepath.IsLocal(name[0]) && (match[1] != "" || path.Dir(name[0]) == s.project.folderIn(path.Dir(name[0]))) {
				return name[0]
			}
		}
	}
	return ""
}

// inventPath has the model name the new file that a step asks for.
func (s *solver) inventPath(st step) (string, error) {
	const attempts = 4
	for attempt := range attempts {
		name, err := s.askPath(s.project.listing(), st.text, "", attempt)
		if name == "" {
			return "", err
		}
		if name = s.locate(name, st.text); s.project.has(name) && english.RequestedName(st.text) != "" {
			name = path.Join(path.Dir(name), strings.ToLower(english.RequestedName(st.text))+path.Ext(name))
		}
		if !s.project.has(name) {
			return name, nil
		}
		if !impliesFile(st.order) {
			return "", nil // "add a page" may mean a part of that file
		}
	}
	s.giveUp("The model found no name for the new file. Give one.")
	return "", nil
}

// askPath has the model name a new file, from a given start. It returns "" for what is no path in the project.
func (s *solver) askPath(listing, request, start string, attempt int) (string, error) {
	const longestPath = 24
	text, _, err := s.ask(Question{Messages: prompt.NameFile(listing, request, start), Stop: []string{"`", "\n"}, Tokens: longestPath, Attempt: attempt})
	if name := start + strings.TrimSpace(text); (fileName(name) || s.project.hasKindOf(name)) && filepath.IsLocal(name) {
		return name, err
	}
	return "", err
}

func testFileFor(name string) string {
	folder, base := path.Split(name)
	extension := path.Ext(base)
	switch source.LanguageOf(name) {
	case source.Python:
		return folder + "test_" + base
	case source.Go:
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
			return s.inFolder(known, name)
		}
		for _, other := range s.open(s.project.withExtension(".go")) { // a package need not be named after its folder
			if path.Ext(name) == ".go" && source.GoPackage().FindString(other.Text) == "package "+folder && folder != "main" {
				return path.Join(path.Dir(other.Path), name)
			}
		}
		if !slices.Contains([]string{"root", "current", "same", "project", "this", "top", "top-level", "main", "working"}, folder) && !words.Common(folder) && filepath.IsLocal(folder) {
			return path.Join(folder, name)
		}
	}
	for _, marker := range []string{" in ", " under ", " to ", " into "} {
		for _, after := range strings.Split(request, marker)[1:] {
			if folder := s.project.folderIn(strings.Split(after, " ")[0]); folder != "" {
				return s.inFolder(folder, name)
			}
		}
	}
	if named, _ := s.project.named(request); len(named) > 0 && (strings.Contains(request, "next to") || strings.Contains(request, "beside") || source.TestPath(name)) {
		return path.Join(path.Dir(named[0]), name)
	}
	if alike := s.project.withExtension(path.Ext(name)); likeOthers(request) && len(alike) > 0 && path.Ext(name) != "" &&
		!slices.ContainsFunc(alike, func(other string) bool { return path.Dir(other) != path.Dir(alike[0]) }) {
		return path.Join(path.Dir(alike[0]), name)
	}
	if class := s.typeIn(request); class.Name != "" && source.LanguageOf(name) == source.Go && class.File.Language() == source.Go {
		return path.Join(path.Dir(class.File.Path), name) // a method must be in its type's package
	}
	return name
}

// inFolder puts a file into a folder, unless it is a program and the folder is only where its data lies.
func (s *solver) inFolder(folder, name string) string {
	isCode := func(name string) bool { return source.New(name, "").IsCode() }
	said := slices.ContainsFunc(s.request.clauses, func(c clause) bool { return c.Kind == english.Changing && words.Has(c.Text, path.Base(folder)) })
	if !said && isCode(name) && !slices.ContainsFunc(s.project.filesIn(folder), isCode) {
		return name
	}
	return path.Join(folder, name)
}
