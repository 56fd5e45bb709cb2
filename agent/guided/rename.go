package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
)

var everywhere = words.Matcher(`(?i)\b(everywhere|throughout|across|all|every|callers?|call sites?|uses?|usages?|references?|imports?|wherever|other)\b`)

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
		(words.Has(st.text, "only") || !slices.ContainsFunc(named, func(f *source.File) bool { return declares(f, old) })) {
		files = named
	}
	change := func(f *source.File) string { return words.Replace(f.Text, old, replacement) }
	if at := slices.IndexFunc(files, func(f *source.File) bool { return !f.IsTest() && source.Defines(f, old) }); at >= 0 && old == strings.ToLower(old) && !words.CodeLike(old) {
		language := files[at].Language()
		change = func(f *source.File) string { return amend.RenameSymbol(f, language, old, replacement) }
	}
	return true, s.replaceIn(files, change, old, replacement)
}

// declares reports whether a file may define a name that other files could use.
func declares(f *source.File, name string) bool {
	return source.Defines(f, name) || f.IsCode() && (words.CodeLike(name) || strings.ToLower(name) != name)
}

// replaceIn edits each file whose text a function changes, as one replacement where that comes to the same.
func (s *solver) replaceIn(files []*source.File, change func(*source.File) string, old, replacement string) error {
	for _, f := range files {
		after := change(f)
		if after == f.Text || s.request.protects(f.Path) {
			continue
		}
		if s.breaks(f.Path, f.Text, after) {
			s.giveUp("`%s` is as it was, because replacing `%s` would break its syntax.", f.Path, old)
			continue
		}
		var err error
		if after == strings.ReplaceAll(f.Text, old, replacement) {
			args := append(fields("path", f.Path, "old_string", old, "new_string", replacement), chat.Field{Name: "replace_all", Value: chat.JSON(true)})
			err = s.apply(f.Path, chat.EditFile, args)
		} else {
			err = s.write(f.Path, after)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
