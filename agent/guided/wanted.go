package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	newValue     = words.Pattern(`(?i)\b(?:to|be|it|default|for|at) v?(\d[\d.]*)[a-zA-Z]{0,2}\b`)
	spelledToken = words.Pattern(`[\pL\pN_$@#~./:-]*[\pL\pN_/]`)
	givenText    = words.Pattern(`\bwith the (?:text|value|label|title) (\pL[\pL ]*?)(?: (?:to|in|under|at)\b|[,.]|$)`)
	dictatedText = words.Pattern(`\b(?:defined as|reading|saying|reads|text): (\pL[^\n]*?)\s*$`)
	// jargon is spelled like a name or value and is neither.
	jargon     = words.Set(`e.g i.e CommonJS JavaScript TypeScript GitHub Node.js`)
	printsWord = words.Pattern(`\bprints (\w+)[.!]?\s*$`)
	literal    = words.Matcher(`^(\d[\d.]*|[/@#]?[\w-]+([.:/@]+[\w-]+)+/?|[/@#][\w-]+/?|\d+[a-z]{1,2})$`)
)

// wanted lists what a request spells out and a file does not hold yet.
func (s *solver) wanted(st step, f *source.File) []string {
	var found []string
	for _, match := range newValue().FindAllStringSubmatch(st.earlier+st.order, -1) {
		found = words.AppendNew(found, strings.TrimRight(match[1], "."))
	}
	if match := printsWord().FindStringSubmatch(st.text); match != nil && f.Text == "" {
		found = append(found, match[1])
	}
	if match := givenText().FindStringSubmatch(st.text); match != nil && !f.IsCode() {
		found = append(found, match[1])
	}
	if match := dictatedText().FindStringSubmatch(st.text); match != nil && f.IsProse() {
		found = append(found, strings.TrimSuffix(match[1], "."))
	}
	// The values in examples and bug reports do not belong in the code.
	text := arrowExample().ReplaceAllString(calledExample().ReplaceAllString(st.text, ""), "")
	if f.IsCode() && english.Fixes(text) {
		return nil
	}
	if f.IsCode() && f.Text != "" && s.guessed {
		return found
	}
	if f.IsCode() {
		text, _, _ = strings.Cut(strings.NewReplacer("e.g.", "\x00", "for example", "\x00", "For example", "\x00", " like ", "\x00").Replace(text), "\x00")
	}
	for _, token := range slices.Concat(words.Quotes(text), spelledToken().FindAllString(words.Masked(text), -1)) {
		named, fresh := s.project.named(token)
		spelled := words.CodeLike(token) || literal(token) || slices.Contains(words.Quotes(text), token)
		abbreviation := token == strings.ToUpper(token) && !strings.ContainsAny(token, "_0123456789") || jargon(token)
		if spelled && !abbreviation && len(named)+len(fresh) == 0 && !words.Has(f.Text, token) && !strings.Contains(token, "(") {
			found = words.AppendNew(found, token)
		}
	}
	return found
}
