package amend

import (
	"regexp"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// codeInText matches what is code although it stands in a string, a comment or a document.
var codeInText = words.Pattern("\\{[^{}\n]*\\}|`[^`\n]+`|\\w+\\(|^// \\w+")

// RenameSymbol renames a function or variable whose name is also an English word, and leaves that word alone in text
// and as a member of some libraries.
func RenameSymbol(f *source.File, language, old, replacement string, libraries []string) string {
	inCode := func(text string) string {
		own := slices.DeleteFunc(words.Indexes(text, old), func(at int) bool {
			return slices.ContainsFunc(libraries, func(name string) bool { return strings.HasSuffix(text[:at], name+".") })
		})
		return words.ReplaceAt(text, own, old, replacement)
	}
	inText := func(text string) string {
		if len(text) > 1 && text[0] == '`' && f.IsCode() { // a template or raw string, and no quoted code
			return "`" + codeInText().ReplaceAllStringFunc(text[1:], inCode)
		}
		return codeInText().ReplaceAllStringFunc(text, inCode)
	}
	if f.Language() != language {
		return inText(f.Text)
	}
	var out strings.Builder
	from := 0
	for _, span := range source.NotCode[language]().FindAllStringIndex(f.Text, -1) {
		before, text := f.Text[from:span[0]], f.Text[span[0]:span[1]]
		if line := f.Text[strings.LastIndex(f.Text[:span[0]], "\n")+1:]; strings.HasPrefix(line, "__all__") {
			text = inCode(text)
		}
		out.WriteString(inCode(before) + inText(text))
		from = span[1]
	}
	return out.String() + inCode(f.Text[from:])
}

// RenameKeyword renames a keyword argument in the calls of a Python function, by its own name or its module's.
func RenameKeyword(text string, function source.Block, old, replacement string) string {
	callee := `(?:^|[^\w.]|\b` + regexp.QuoteMeta(source.BareName(function.File.Path)) + `\.)` + regexp.QuoteMeta(function.Name)
	call := regexp.MustCompile(`(` + callee + `\((?:(?:[^()]|\([^()]*\))*?[,\s])??)` + regexp.QuoteMeta(old) + `=([^=])`)
	return call.ReplaceAllString(text, "${1}"+replacement+"=$2")
}

// Namesakes are the types that have a member of one name. It is renamed only in the owner.
type Namesakes struct {
	Owner, Member string
	Others        []string
}

// Spared makes a change to a file, except within the other types and the functions that deal only with them.
func (n Namesakes) Spared(f *source.File, change func(*source.File) string) string {
	lines := source.Split(change(f))
	onlyOthers := func(text string) bool {
		return !words.Has(text, n.Owner) && slices.ContainsFunc(n.Others, func(name string) bool { return words.Has(text, name) })
	}
	for _, b := range slices.Concat(f.Types(), f.Blocks()) {
		if slices.Contains(n.Others, b.Name) || f.IsCode() && b.Name != "" && onlyOthers(b.Text()) {
			copy(lines[b.Start:], b.Lines())
		}
	}
	for i, line := range f.Lines { // a variable is often named after its type
		if slices.ContainsFunc(n.Others, func(name string) bool { return n.reachedThrough(name, line) }) && !n.reachedThrough(n.Owner, line) {
			lines[i] = line
		}
	}
	return f.Whole().Replaced(lines)
}

func (n Namesakes) reachedThrough(owner, line string) bool {
	return strings.Contains(strings.ToLower(strings.ReplaceAll(line, "()", "")), strings.ToLower(owner+"."+n.Member))
}

var parsedFlags = words.Pattern(`(\w+) = .*\.parse_args\(`)

// RenameFlag renames a command's option, and the attribute that Python's argparse keeps its value in.
func RenameFlag(f *source.File, old, replacement string) string {
	text := words.Replace(f.Text, old, replacement)
	if match := parsedFlags().FindStringSubmatch(f.Text); match != nil && text != f.Text && !strings.Contains(f.Text, "dest=") {
		attribute := func(flag string) string { return match[1] + "." + strings.ReplaceAll(flag[len("--"):], "-", "_") }
		return words.Replace(text, attribute(old), attribute(replacement))
	}
	return text
}
