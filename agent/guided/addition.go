package guided

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

// newDefinition reports whether a step asks for a function that the file lacks, and its name if the step gives one.
func (s *solver) newDefinition(st step, f *source.File) (name string, adds bool) {
	if !f.IsCode() {
		return "", false
	}
	if english.AddsTest(st.order) {
		return "", f.IsTest() && slices.ContainsFunc(f.Blocks(), func(b source.Block) bool { return b.Name != "" })
	}
	otherThing := notAFunction(aside().ReplaceAllString(st.order, "")) && !words.Has(st.order, "helpers")
	oneMore := !otherThing && s.extendsSeries(st, f)
	name = s.newName(st, f, otherThing, oneMore)
	switch {
	case name != "" && strings.Contains(st.order, name+" = "):
		return "", false
	case name == "":
		return "", english.AddsDefinition(st.text) || oneMore
	case slices.ContainsFunc(f.Blocks(), func(b source.Block) bool { return b.Name == name }):
		// In "beside load(), add save()", the first name is only a landmark.
		if _, rest, _ := strings.Cut(st.text, name); english.AddsName().MatchString(rest) && english.AddsDefinition(rest) {
			st.text = rest
			return s.newDefinition(st, f)
		}
		if before, after, _ := strings.Cut(st.text, name+"("); inPassing(before) && (oneMore || english.AddsDefinition(before)) {
			st.text = before + "(" + after
			return s.newDefinition(st, f)
		}
		return "", false
	}
	before, _, _ := strings.Cut(st.text, name)
	callsIt := callWords(before) && (!oneMore || !asksOneMore(st.order)) || strings.HasSuffix(before, ".")
	// In "the unused function f", the word before "function" is no name.
	spelled := strings.Contains(st.text, name+"(") || wantsMore(st.text)
	if match := english.AddsName().FindStringSubmatch(st.order); match != nil && match[1] == name && !words.Has(f.Text, name) && strings.Contains(st.text, name+"(") {
		return name, true
	}
	return name, english.AddsDefinition(st.text) || (spelled || oneMore) && !words.Has(f.Text, name) && !callsIt && !english.Fixes(st.text)
}

// newName is the name that a step may give a function, by the surest sign of one, or "".
func (s *solver) newName(st step, f *source.File, otherThing, oneMore bool) string {
	name := english.RequestedName(st.text)
	if !strings.Contains(st.text, name+"(") && namesFamily(f, name) {
		name = s.unheardOf(st.text)
	}
	if name != "" || otherThing {
		return name
	}
	if match := english.AddsName().FindStringSubmatch(st.order); match != nil && words.CodeLike(match[1]) && match[1] != strings.ToUpper(match[1]) {
		return match[1]
	}
	switch {
	case oneMore && f.Language() == source.Go:
		return cmp.Or(s.unheardOf(st.text), s.plainName(st.text, f), s.unheardOfExported(st.text))
	case oneMore:
		return cmp.Or(s.unheardOf(st.text), s.plainName(st.text, f))
	case wantsMore(st.text):
		return s.unheardOf(st.text)
	}
	return ""
}

var undefinedName = words.Pattern(`(?:type \*?|')(\w+)'? (?:object )?has no (?:field or method|attribute) '?(\w+)` +
	`|undefined: (?:(\w+)\.)?(\w+)|(?:(\w+)\.)?(\w+)'? is not (?:defined|a function)|()cannot import name '(\w+)`)

var typeNeeds = words.Pattern(`\b([A-Z]\w*) (?:needs|lacks|is missing|should have)\b`)

// missingDefinition turns "Cart needs a Total()" and "x is undefined, add it" into an order. The error names the file that uses x,
// but x belongs with its type, its module or its namesakes.
func (s *solver) missingDefinition(st step) (*source.File, string) {
	if match, name := typeNeeds().FindStringSubmatch(st.text), english.RequestedName(st.text); match != nil && name != "" && len(st.files)+len(st.fresh) == 0 && !words.Has(st.text, "method") {
		if class := s.typeIn(match[1] + " method"); class.Name == match[1] && !words.Has(class.File.Text, name) {
			return class.File, prompt.Missing(name, class.Name)
		}
	}
	m := undefinedName().FindStringSubmatch(st.text)
	if m == nil || len(st.fresh) > 0 || !english.AddsName().MatchString(st.order) {
		return nil, ""
	}
	owner, name := cmp.Or(m[1], m[3], m[5]), cmp.Or(m[2], m[4], m[6], m[8])
	for _, f := range s.project.searchable() {
		if _, found := f.Definition(owner); found && owner != "" {
			return f, prompt.Missing(name, owner)
		}
		if f.IsCode() && source.BareName(f.Path) == owner {
			return f, prompt.Missing(name, "")
		}
	}
	for _, h := range s.candidates(name, "") {
		if h.Name != "" && !words.Has(h.Text(), name) {
			return h.File, prompt.Missing(name, "")
		}
	}
	return nil, ""
}

// unheardOf returns the first word that is spelled like a function's name and is nowhere in the project.
func (s *solver) unheardOf(text string) string {
	for _, token := range words.Tokens(words.Masked(strings.ReplaceAll(text, "`", " "))) {
		if (words.CodeLike(token) || numbered(token)) && token != strings.ToUpper(token) && words.First(token) == token && !s.project.occurs(token) {
			return token
		}
	}
	return ""
}

var (
	notAFunction = words.Matcher(`(?i)\b(an?|the|new)( \S+){0,2} (field|param\w*|argument|key(\W*$| (to|in|for|with|called|named)\b|\W \W| \W)|option|flag|constant|variable|property|attribute|setting|entry|import)\b|\bto the (\w+ )?(list|map|dict\w*|struct|array|set|config\w*|object)\b`)
	aside        = words.Pattern(` \([^()]*\)`)
	numbered     = words.Matcher(`^[a-z]{3,}\d+$`)
	wantsMore    = words.Matcher(`(?i)\b(add|give|needs?|lacks?|missing|want|had|have|new|write|implement|create)\b`)
	callWords    = words.Matcher(`(?i)\b(use|uses|using|call|calls|calling|with|via|through|raise|throw|return|of)\W+$`)
)

// anotherName captures the function that is listed after another, by its name right after that one's or by its signature.
var anotherName = words.Pattern("^`?(?:\\([^()]*\\))?`?(?:,| and|, and) `?(\\w*[a-z][A-Z_]\\w*)|(?:, and|\\band an?|\\b(?:add|function|method)) `?(\\w{4,})\\(")

var noFunction = words.Matcher(`(?i)(error|exception|case)$`)

// addNext adds the function that a step lists after the one just added, if the project still lacks it.
func (s *solver) addNext(st step, file, added string) error {
	_, rest, _ := strings.Cut(st.text, added)
	for _, match := range anotherName().FindAllStringSubmatch(rest, -1) {
		name := match[1] + match[2]
		if f := s.project.file(file); f != nil && added != "" && !s.project.occurs(name) && !english.BuiltIn(name) && !noFunction(name) {
			if err := s.settle(&goal{path: file, before: f.Text, request: st.text, write: s.inserter(s.model(st, f, name), st, name)}); err != nil {
				return err
			}
		}
	}
	return nil
}
