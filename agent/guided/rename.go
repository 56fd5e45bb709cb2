package guided

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"heddle/internal/chat"
)

var everywhere = matcher(`(?i)\b(everywhere|throughout|across|all|every|callers?|call sites?|uses?|usages?|references?|imports?|wherever|other)\b`)

// rename does a renaming or a replacement by itself: it is exact work that a model could only get wrong.
func (s *solver) rename(st step) (done bool, err error) {
	old, replacement := s.renamed(st.text)
	switch {
	case old == "":
		return false, nil
	case s.project.lookUp(old) != "" && (path.Ext(old) == path.Ext(replacement) || strings.HasSuffix(replacement, "/") || fileName(replacement)):
		return true, s.move(s.project.lookUp(old), replacement)
	}
	files := s.project.searchable()
	if named := s.open(st.files); len(named) > 0 && !everywhere(st.text) &&
		(hasWord(st.text, "only") || !slices.ContainsFunc(named, func(f *file) bool { return declares(f, old) })) {
		files = named
	}
	change := func(f *file) string { return replaceWord(f.text, old, replacement) }
	if at := slices.IndexFunc(files, func(f *file) bool { return !f.isTest() && defines(f, old) }); at >= 0 && old == strings.ToLower(old) && !codeLike(old) {
		language := files[at].language()
		change = func(f *file) string { return renameSymbol(f, language, old, replacement) }
	}
	return true, s.replaceIn(files, change, old, replacement)
}

func defines(f *file, name string) bool {
	return f.isCode() && hasWord(f.text, name) && slices.ContainsFunc(f.blocks(), func(b block) bool { return slices.Contains(b.names(), name) })
}

// declares reports whether a file may define a name that other files could use.
func declares(f *file, name string) bool {
	return defines(f, name) || f.isCode() && (codeLike(name) || strings.ToLower(name) != name)
}

var (
	// notCode matches comments, strings and the module of a Python import.
	notCode = map[string]func() *regexp.Regexp{
		golang:     pattern("//.*|(?s:/\\*.*?\\*/)|\"(?:\\\\.|[^\"\\\\\n])*\"|`[^`]*`"),
		javascript: pattern("//.*|(?s:/\\*.*?\\*/)|\"(?:\\\\.|[^\"\\\\\n])*\"|'(?:\\\\.|[^'\\\\\n])*'|`[^`]*`"),
		python:     pattern(`#.*|(?s:""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?m:^\s*from [\w.]+)`),
		shell:      pattern(`(?m:(?:^|\s)#.*)`),
	}
	// codeInText matches what is code although it stands in a string, a comment or a document.
	codeInText = pattern("\\{[^{}\n]*\\}|`[^`\n]+`|\\w+\\(|^// \\w+")
)

// renameSymbol renames a function or variable whose name is also an English word, and leaves that word alone in text.
func renameSymbol(f *file, language, old, replacement string) string {
	inCode := func(text string) string { return replaceWord(text, old, replacement) }
	inText := func(text string) string {
		if len(text) > 1 && text[0] == '`' && f.isCode() { // a template or raw string, and no quoted code
			return "`" + codeInText().ReplaceAllStringFunc(text[1:], inCode)
		}
		return codeInText().ReplaceAllStringFunc(text, inCode)
	}
	if f.language() != language {
		return inText(f.text)
	}
	var out strings.Builder
	from := 0
	for _, span := range notCode[language]().FindAllStringIndex(f.text, -1) {
		before, text := f.text[from:span[0]], f.text[span[0]:span[1]]
		if line := f.text[strings.LastIndex(f.text[:span[0]], "\n")+1:]; strings.HasPrefix(line, "__all__") {
			text = inCode(text)
		}
		out.WriteString(inCode(before) + inText(text))
		from = span[1]
	}
	return out.String() + inCode(f.text[from:])
}

// replaceIn edits each file whose text a function changes, as one replacement where that comes to the same.
func (s *solver) replaceIn(files []*file, change func(*file) string, old, replacement string) error {
	for _, f := range files {
		after := change(f)
		if after == f.text || s.request.protects(f.path) {
			continue
		}
		if s.breaks(f.path, f.text, after) {
			s.giveUp("`%s` is as it was, because replacing `%s` would break its syntax.", f.path, old)
			continue
		}
		var err error
		if after == strings.ReplaceAll(f.text, old, replacement) {
			args := append(fields("path", f.path, "old_string", old, "new_string", replacement), chat.Field{Name: "replace_all", Value: chat.JSON(true)})
			err = s.apply(f.path, chat.EditFile, args)
		} else {
			err = s.write(f.path, after)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
