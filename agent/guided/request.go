package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// request is a user's message, taken apart. The patterns read English; for the rest, the model picks the step.
type request struct {
	text    string
	clauses []clause
}

// clause is a part of a request, with the project's files that it names and the file names that do not exist yet.
type clause struct {
	english.Clause
	files, fresh []string
}

const extensions = `bash|c|cfg|cjs|conf|cpp|cs|css|csv|env|go|h|html|ini|java|jpg|js|json|jsx|kt|log|lua|md|mjs|pdf|php|png|properties|py|rb|rs|rst|sh|sql|svg|swift|toml|ts|tsv|tsx|txt|xml|yaml|yml`

var (
	fileName   = words.Matcher(`^(?:[\w.-]+/)*(?:[\w-][\w.-]*\.(?:` + extensions + `)|\.[a-z][\w.-]{2,}|Makefile|Dockerfile|Procfile|LICEN[CS]E|CODEOWNERS|AUTHORS|VERSION)$`)
	dotFile    = words.Matcher(`(?i)^(gitignore|dockerignore|editorconfig|npmrc|nvmrc|gitattributes)$`)
	usualNames = map[string]string{"readme": "README.md", "changelog": "CHANGELOG.md"}
	// shouted matches a name such as NOTICE, and no format such as JSON.
	shouted  = words.Matcher(`^[A-Z][A-Z_]{5,}$`)
	hasDigit = words.Matcher(`\pL\d`)
	notAFile = words.Set(`node.js next.js vue.js express.js process.env console.log math.log`)
)

func (s *solver) parse(text string) request {
	r := request{text: s.markCommands(text)}
	for _, token := range slices.Concat(words.Quotes(text), slices.DeleteFunc(words.All(text), func(word string) bool { return !words.CodeLike(word) && !hasDigit(word) })) {
		s.project.lookFor(token)
	}
	for _, c := range english.Clauses(r.text) {
		files, fresh := s.project.named(c.Text)
		r.clauses = append(r.clauses, clause{c, files, fresh})
	}
	return r
}

// named finds the file names in a text: those of the project, by any tail of their path, and new ones.
func (p *project) named(text string) (files, fresh []string) {
	for _, token := range slices.Concat(words.Quotes(text), words.Tokens(text)) {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(token, "@"), "./"), ":")
		if strings.Contains(text, token+"(") { // Door.go() is a call
			continue
		}
		if dotFile(name) {
			name = "." + strings.ToLower(name)
		} else if name == "__init__" && words.Has(text, "package") {
			name += ".py"
		}
		found := p.lookUp(name)
		if usual, known := usualNames[strings.ToLower(name)]; known && found == "" {
			name = usual
		}
		if found != name && fileName(name) && (strings.HasPrefix(token, "./") || createdAs(text, token)) {
			found = "" // a namesake in another folder is not meant
		}
		switch {
		case found != "":
			files = words.AppendNew(files, found)
		case p.fitsFolder(name), p.hasKindOf(name), fileName(name) && !notAFile(strings.ToLower(name)) && !isExtension(name), shouted(name) && strings.Contains(text, name+" file"):
			fresh = words.AppendNew(fresh, name)
		}
	}
	return files, fresh
}

// hasKindOf reports whether a name has an extension that some of the project's files have.
func (p *project) hasKindOf(name string) bool {
	return plainWord(name) && source.BareName(name) != "" && letters(path.Ext(name)) && p.index().extensions[path.Ext(name)] && !notAFile(strings.ToLower(name)) && (strings.Contains(name, "/") || !p.occurs(name))
}

// fitsFolder reports whether a name without an extension lies in a folder whose files have none.
func (p *project) fitsFolder(name string) bool {
	if !strings.Contains(name, "/") || !plainWord(name) || path.Ext(name) != "" || p.folderIn(name) != "" || p.folderIn(path.Dir(name)) != path.Dir(name) {
		return false
	}
	others := p.filesIn(path.Dir(name))
	return len(others) > 0 && !strings.HasSuffix(name, "/") && !slices.ContainsFunc(others, func(other string) bool { return path.Ext(other) != "" })
}

var byBareName = words.Pattern(`(?i)\b(?:in|into|to|from|off|update) (?:the|our|my) ([\w-]+)(?: file)?(?:$|[.,:;]| (?:and|too|as|with)\b)|^(?:the|our|my) ([\w-]+) (?:needs|lacks|is missing)\b`)

// calledIn finds the documents and data files that a text names as the place for something, without their extension: "in the glossary".
func (p *project) calledIn(text string) []string {
	var found []string
	for _, match := range byBareName().FindAllStringSubmatch(strings.TrimSpace(text), -1) {
		names := p.index().byBareName[strings.ToLower(match[1]+match[2])]
		if len(names) == 1 && !source.New(names[0], "").IsCode() {
			found = append(found, names[0])
		}
	}
	return found
}

var createsNext = words.Matcher("(?i)\\bcreate( an?)?( new| empty)?( file)?( called| named)? [`\"']?$")

func createdAs(text, name string) bool {
	before, _, _ := strings.Cut(text, name)
	return createsNext(before)
}

// isExtension tells ".log" from ".babelrc".
func isExtension(name string) bool { return name == path.Ext(name) && len(name) <= 5 && name != ".env" }

func (r request) has(wanted english.Kind) bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.Kind == wanted })
}

var forbidsRunning = words.Matcher(`(?i)\b(run|running|execute|executing)( (it|that|them|anything))?\W*(yet\W*)?$`)

// mayRun reports whether the request leaves Heddle free to run a command that it has not plainly been told to.
func (r request) mayRun() bool {
	return !slices.ContainsFunc(r.clauses, func(c clause) bool { return c.Kind == english.Forbidding && forbidsRunning(c.Text) })
}

// allowed is the request without what it forbids.
func (r request) allowed() string {
	var text strings.Builder
	for _, c := range r.clauses {
		if c.Kind != english.Forbidding {
			text.WriteString(c.Joint + c.Text)
		}
	}
	return text.String()
}

// protects reports whether the request says to leave a file alone.
func (r request) protects(name string) bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.Kind == english.Forbidding && slices.Contains(c.files, name) })
}

// spared lists the keywords that a request uses only for what is to be left alone.
func (r request) spared() []string {
	var forbidden, rest string
	for _, c := range r.clauses {
		if c.Kind == english.Forbidding {
			forbidden += c.Text + " "
		} else {
			rest += c.Text + " "
		}
	}
	others := words.Stems(rest)
	return slices.DeleteFunc(words.Keywords(forbidden), func(term string) bool { return others[term] })
}

// describesAsKept reports whether a request says to leave a document alone, by words of its title.
func (r request) describesAsKept(f *source.File) bool {
	return f.IsProse() && len(f.Lines) > 0 && source.Heading(f.Lines[0]) && words.HoldsAny(words.Stems(f.Path+" "+f.Lines[0]), r.spared())
}

// all is the whole request as one change.
func (r request) all() step {
	whole := step{kind: english.Changing, text: r.text, order: r.text}
	for _, c := range r.clauses {
		whole.files, whole.fresh = words.AppendNew(whole.files, c.files...), words.AppendNew(whole.fresh, c.fresh...)
	}
	return whole
}
