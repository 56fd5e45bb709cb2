package amend

import (
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// Rewritten returns a file's text with a model's rewrite of a place worked in, or "" if the rewrite would do harm.
func Rewritten(place source.Block, rewrite, request string) string {
	f := place.File
	for _, b := range source.New(f.Path, rewrite).Blocks() {
		// A new function that the request names is an addition, whatever else the model did around it.
		if b.Name != "" && words.Has(request, b.Name) && !words.Has(f.Text, b.Name) && !words.Has(request, place.Name) {
			return Insert(f, source.Block{}, source.New(f.Path, b.Text()), b.Name, request)
		}
	}
	lines := source.Split(rewrite)
	lines = MatchIndent(Reindent(lines, CommonIndent(lines), ""), f)
	merged := merge(place, Reindent(lines, "", CommonIndent(place.Lines())), request)
	text := unasked(f, place.Replaced(merged), request)
	if displaces(f, text, request) || source.TableRules(text) < source.TableRules(f.Text) && !english.Removes(request) {
		return ""
	}
	return text
}

// unasked takes back the changes that a rewrite made to settings beside the ones that the request means.
func unasked(f *source.File, text, request string) string {
	after := source.New(f.Path, text)
	if len(after.Lines) != len(f.Lines) {
		return text
	}
	said := words.Listen(source.WithoutNames(request, []*source.File{f}))
	changed := slices.DeleteFunc(f.Settings(), func(s source.Setting) bool { return after.Lines[s.Line] == f.Lines[s.Line] })
	meant := map[int]bool{}
	for _, s := range changed {
		if source.Rate(said, s) > 0 {
			meant[s.Line] = true
		}
	}
	if len(meant) == 0 {
		return text
	}
	for _, s := range changed {
		if !meant[s.Line] && strings.HasPrefix(after.Lines[s.Line], s.Head) {
			after.Lines[s.Line] = f.Lines[s.Line]
		}
	}
	return f.Whole().Replaced(after.Lines)
}

// displaces reports whether a rewrite moved a setting that the request does not mention to another section or object.
func displaces(f *source.File, text, request string) bool {
	if f.IsCode() || f.IsProse() {
		return false
	}
	said, after := words.Listen(source.WithoutNames(request, []*source.File{f})), source.New(f.Path, text).Settings()
	return slices.ContainsFunc(f.Settings(), func(s source.Setting) bool {
		named, _ := said.Covers(s.Key + " " + s.Value)
		return named == 0 && !english.Removes(request) && !english.Renaming(request) && !english.Fixes(request) && !slices.ContainsFunc(after, func(other source.Setting) bool {
			return other.Key == s.Key && slices.Equal(other.Parents, s.Parents)
		})
	})
}
