package guided

import (
	"path"
	"slices"
	"strings"
)

// request is a user's message, taken apart. The patterns read English; for the rest, the model picks the step.
type request struct {
	text    string
	clauses []clause
}

const extensions = `bash|c|cfg|cjs|conf|cpp|cs|css|csv|env|go|h|html|ini|java|js|json|jsx|kt|lua|md|mjs|php|properties|py|rb|rs|rst|sh|sql|swift|toml|ts|tsv|tsx|txt|xml|yaml|yml`

var (
	fileName = matcher(`^(?:[\w.-]+/)*(?:[\w-][\w.-]*\.(?:` + extensions + `)|\.[a-z][\w.-]{2,}|Makefile|Dockerfile|Procfile|LICEN[CS]E|CODEOWNERS|AUTHORS|CONTRIBUTORS|NOTICE|VERSION)$`)
	dotFile  = matcher(`(?i)^(gitignore|dockerignore|editorconfig|npmrc|nvmrc|gitattributes)$`)
	notAFile = wordSet(`node.js next.js vue.js express.js process.env`)
)

func (s *solver) parse(text string) request {
	r := request{text: s.markCommands(text)}
	r.clauses = clauses(r.text)
	for i, c := range r.clauses {
		r.clauses[i].files, r.clauses[i].fresh = s.project.named(c.text)
	}
	return r
}

// named finds the file names in a text: those of the project, by any tail of their path, and new ones.
func (p *project) named(text string) (files, fresh []string) {
	for _, token := range slices.Concat(quotes(text), tokenPattern().FindAllString(text, -1)) {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(token, "@"), "./"), ":")
		if dotFile(name) {
			name = "." + strings.ToLower(name)
		}
		switch found := p.lookUp(name); {
		case found != "":
			files = appendNew(files, found)
		case fileName(name) && !notAFile()[strings.ToLower(name)] && !isExtension(name) && !strings.Contains(text, "("+name+")"):
			fresh = appendNew(fresh, name)
		}
	}
	return files, fresh
}

// isExtension tells ".log" from ".babelrc".
func isExtension(name string) bool { return name == path.Ext(name) && len(name) <= 5 && name != ".env" }

func (r request) has(wanted kind) bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.kind == wanted })
}

// protects reports whether the request says to leave a file alone.
func (r request) protects(name string) bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.kind == forbidding && slices.Contains(c.files, name) })
}

// all is the whole request as one change.
func (r request) all() step {
	whole := step{kind: changing, text: r.text, order: r.text}
	for _, c := range r.clauses {
		whole.files, whole.fresh = appendNew(whole.files, c.files...), appendNew(whole.fresh, c.fresh...)
	}
	return whole
}
