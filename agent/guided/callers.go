package guided

import (
	"fmt"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// asksForCallers captures the function in "which functions call audit" and "who uses audit".
var asksForCallers = words.Pattern("(?i)\\b(?:who|what|which (?:\\w+ )?(?:functions?|methods?|files?|code))(?: in \\S+)? (?:still )?(?:calls?|uses?) (?:the )?(?:function )?`?(\\w+)")

var asksIfCalled = words.Matcher(`(?i)\b(any\w*|who|what|which)( \w+){0,2} (calls?|calling|uses?|using) (it\b|` + "`" + `?\w*[a-z](?-i:[A-Z_]))|\bstill (being )?(called|used)\b|\bcallers of\b`)

// callers lists the places that call the function which a question is about, or "" if it asks something else.
func (s *solver) callers(question step) string {
	const mostListed = 20
	match := asksForCallers().FindStringSubmatch(question.text)
	if asksIfCalled(question.text) && (match == nil || words.Common(match[1])) {
		named := slices.DeleteFunc(words.All(question.text), func(word string) bool { return !words.CodeLike(word) || !s.project.defines(word) })
		if len(named) == 1 {
			match = []string{"", named[0]}
		}
	}
	if match == nil {
		return ""
	}
	name := match[1]
	s.project.lookFor(name)
	files := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool { return !f.IsCode() || !words.Has(f.Text, name+"(") })
	if !slices.ContainsFunc(files, func(f *source.File) bool { return source.Defines(f, name) }) {
		return ""
	}
	var found []string
	for _, f := range files {
		for _, b := range f.Blocks() {
			if b.Name != name && words.Has(b.Text(), name+"(") && (!strings.Contains(match[0], " in ") || slices.Contains(question.files, f.Path)) {
				found = append(found, fmt.Sprintf("    %s:%d  %s", f.Path, b.Start+1, b.Name))
			}
		}
	}
	if len(found) > mostListed {
		found = append(found[:mostListed], fmt.Sprintf("    and %d more", len(found)-mostListed))
	}
	if len(found) == 0 {
		return ""
	}
	return "`" + name + "` is called from:\n\n" + strings.Join(found, "\n")
}
