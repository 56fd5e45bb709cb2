package permit

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxFields bounds what the globs and braces of one command line may expand to.
const maxFields = 20_000

// word is one argument. When its value is not known before the command runs, text is its source.
type word struct {
	text    string
	unknown bool
}

func texts(words []word) []string {
	out := make([]string, len(words))
	for i, w := range words {
		out[i] = w.text
	}
	return out
}

func anyUnknown(words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.unknown })
}

// spell joins words into the line that rules are matched against.
func spell(words []word) string {
	out := texts(words)
	for i, w := range words {
		if !w.unknown && (w.text == "" || strings.ContainsAny(w.text, " \t\n'$`")) {
			out[i] = "'" + strings.ReplaceAll(w.text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(out, " ")
}

func (s *script) sourceOf(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.source))
	return s.source[min(int(node.Pos().Offset()), end):end]
}

// expand gives the arguments that the shell would make of words in a folder, with ~, braces and globs.
func (s *script) expand(dir string, words ...*syntax.Word) []word {
	var out []word
	for _, w := range words {
		if fields, ok := s.fields(dir, w); ok {
			out = append(out, fields...)
		} else {
			out = append(out, word{text: s.sourceOf(w), unknown: true})
		}
	}
	return out
}

func (s *script) fields(dir string, w *syntax.Word) ([]word, bool) {
	if first, ok := w.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "~") {
		if user, _, _ := strings.Cut(first.Value, "/"); user != "~" || s.variable(dir, "HOME") == "" {
			return nil, false
		}
	}
	// Braces can bring a tilde to the front of a word.
	source := s.sourceOf(w)
	if strings.Contains(source, "{~") || strings.Contains(source, ",~") || strings.Contains(source, "}~") || !s.predictable(dir, w.Parts) {
		return nil, false
	}
	config := &expand.Config{Env: expand.FuncEnviron(func(name string) string { return s.variable(dir, name) })}
	if dir != unknownDir {
		config.ReadDir2 = s.readDir
	}
	var out []word
	for field, err := range expand.FieldsSeq(config, w) {
		if s.expanded++; err != nil || s.expanded > maxFields || s.visits > maxVisits {
			return nil, false
		}
		out = append(out, word{text: field})
	}
	return out, true
}

func (s *script) predictable(dir string, parts []syntax.WordPart) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			if !s.predictable(dir, part.Parts) {
				return false
			}
		case *syntax.ParamExp:
			if s.variable(dir, strings.Trim(s.sourceOf(part), "${}")) == "" {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// variable returns the value of the few variables that can be known, or "".
func (l *line) variable(dir, name string) string {
	if l.assigned[name] {
		return ""
	}
	switch name {
	case "HOME":
		return l.Home
	case "PWD":
		return dir
	case "TMPDIR":
		return l.sandbox.Temp
	case "?":
		return "0"
	}
	return ""
}

var errTooMany = errors.New("too many files to look through")

func (r *review) readDir(path string) ([]fs.DirEntry, error) {
	if r.visits > maxVisits {
		return nil, errTooMany
	}
	entries, err := r.Files.ReadDir(path)
	r.visits += len(entries) + 1
	return entries, err
}
