package guided

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"heddle/prompt"
)

// newDefinition reports whether a step asks for a function that the file lacks, and its name if the step gives one.
func (s *solver) newDefinition(st step, f *file) (name string, adds bool) {
	if !f.isCode() {
		return "", false
	}
	if addsTest(st.order) {
		return "", f.isTest() && slices.ContainsFunc(f.blocks(), func(b block) bool { return b.name != "" })
	}
	name = requestedName(st.text)
	if match := addsName().FindStringSubmatch(st.order); name == "" && match != nil && codeLike(match[1]) && match[1] != strings.ToUpper(match[1]) &&
		!notAFunction(st.order) {
		name = match[1]
	}
	if name == "" && wantsMore(st.text) && !notAFunction(st.order) {
		name = s.unheardOf(st.text)
	}
	switch {
	case name == "":
		return "", addsDefinition(st.text)
	case slices.ContainsFunc(f.blocks(), func(b block) bool { return b.name == name }):
		// In "beside load(), add save()", the first name is only a landmark.
		if _, rest, _ := strings.Cut(st.text, name); addsName().MatchString(rest) && addsDefinition(rest) {
			st.text = rest
			return s.newDefinition(st, f)
		}
		return "", false
	}
	before, _, _ := strings.Cut(st.text, name)
	callsIt := callWords(before) || strings.HasSuffix(before, ".")
	// In "the unused function f", the word before "function" is no name.
	spelled := strings.Contains(st.text, name+"(") || wantsMore(st.text)
	return name, addsDefinition(st.text) || spelled && !hasWord(f.text, name) && !callsIt && !fixes(st.text)
}

var undefinedName = pattern(`(?:type \*?|')(\w+)'? (?:object )?has no (?:field or method|attribute) '?(\w+)` +
	`|undefined: (?:(\w+)\.)?(\w+)|(?:(\w+)\.)?(\w+)'? is not (?:defined|a function)|()cannot import name '(\w+)`)

// missingDefinition turns "x is undefined, add it" into an order. The error names the file that uses x,
// but x belongs with its type, its module or its namesakes.
func (s *solver) missingDefinition(st step) (*file, string) {
	m := undefinedName().FindStringSubmatch(st.text)
	if m == nil || len(st.fresh) > 0 || !addsName().MatchString(st.order) {
		return nil, ""
	}
	owner, name := cmp.Or(m[1], m[3], m[5]), cmp.Or(m[2], m[4], m[6], m[8])
	for _, f := range s.project.searchable() {
		if _, found := f.definition(owner); found && owner != "" {
			return f, prompt.Missing(name, owner)
		}
		if f.isCode() && strings.TrimSuffix(path.Base(f.path), path.Ext(f.path)) == owner {
			return f, prompt.Missing(name, "")
		}
	}
	for _, h := range s.candidates(name, "") {
		if h.name != "" && !hasWord(h.text(), name) {
			return h.file, prompt.Missing(name, "")
		}
	}
	return nil, ""
}

// unheardOf returns the first word that is spelled like a function's name and is nowhere in the project.
func (s *solver) unheardOf(text string) string {
	for _, token := range tokenPattern().FindAllString(masked(strings.ReplaceAll(text, "`", " ")), -1) {
		if codeLike(token) && token != strings.ToUpper(token) && wordPattern().FindString(token) == token && !s.occurs(token) {
			return token
		}
	}
	return ""
}

// requestedName is the name that a request gives a function. The ways of giving one are tried from the surest down.
func requestedName(text string) string {
	for _, form := range nameForms {
		for _, match := range form().FindAllStringSubmatch(text, -1) {
			if name, lower := match[1], strings.ToLower(match[1]); !stopWords()[lower] && !describingWord()[lower] || strings.Contains(text, name+"(") {
				return name
			}
		}
	}
	return ""
}

const definitionKinds = `(?:function|func|method|helper|class)`

var nameForms = []func() *regexp.Regexp{
	pattern("(?:^|[^\\w.]|[A-Z]\\w*\\.)(\\w+)\\("),
	pattern("\\b" + definitionKinds + " [`\"']?(\\w*[a-z][A-Z_]\\w*)"),
	pattern("\\b(?:an?|new) [`\"']?([A-Z]\\w*|\\w*[a-z][A-Z_]\\w*)[`\"']? " + definitionKinds + "\\b"),
	pattern("\\b(?:called|named) [`\"']?(\\w+)"),
	pattern("\\b" + definitionKinds + "\\b[^.]*?[,:] `?(\\w*[a-z][A-Z_]\\w*)`?(?:,|\\.?$|\\. )"),
	pattern("\\b" + definitionKinds + " [`\"']?(\\w+)"),
	pattern("(\\w+)[`\"']? " + definitionKinds + "\\b"),
}
