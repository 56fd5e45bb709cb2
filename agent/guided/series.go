package guided

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	// asksOneMore matches the words for something that joins others of its kind.
	asksOneMore = words.Matcher(`(?i)\b(others?|the rest|alongside|next to|beside|one more|another|add one|following|friends|same (style|shape|way|pattern)|extend \S+ with)\b`)
	// inPassing matches the words before a function that is only said to use the new one.
	inPassing = words.Matcher("(?i)\\b(by|so|so that) `?$")
	// insideIt captures the definition that an addition goes into.
	insideIt = words.Pattern("(?i)\\b(?:in|into|inside|to|of|for) (?:the )?`?(\\w+)(?:[^\\w./]|\\.?$|\\. )")
)

// extendsSeries reports whether a step adds to a file that is a series of functions, and to no one of them.
// There, whatever is added is another function, though the request may call it a filter or an accessor.
func (s *solver) extendsSeries(st step, f *source.File) bool {
	const fewest = 3
	additive := english.AddsEntry(st.order) || wantsMore(st.order) || asksOneMore(st.order) || words.Has(st.order, "could use")
	if !additive || !asksOneMore(st.text) && cmp.Or(s.unheardOf(st.text), s.plainName(st.text, f)) == "" && !lacksOne(st.text) || english.AboutComments(st.order) || english.Fixes(st.text) || english.InEveryFile(st.order) {
		return false
	}
	blocks := f.Blocks()
	functions := slices.DeleteFunc(slices.Clone(blocks), func(b source.Block) bool { return b.Name == "" })
	if list, tabled := s.listFor(st, f); tabled && !exportsAll(list.Head.Text()) || len(functions) < fewest || 2*len(functions) <= len(blocks) {
		return false
	}
	return !slices.ContainsFunc(insideIt().FindAllStringSubmatch(st.order, -1), func(match []string) bool { return f.Offers(match[1]) })
}

var (
	lacksOne   = words.Matcher(`(?i)\b(has no|lacks|is missing) \w+\W.*\badd (it|one)\b`)
	exportsAll = words.Matcher(`^(module\.exports|export|__all__)\b`)
	addsToFile = words.Pattern(`(?i:^|\W)[Aa]dd ([a-z]+) to \S+\.\w+`)
	// aboutCode are the things that are added to functions, and not beside them.
	aboutCode  = words.Set(`logging logs types typing validation checks caching comments docs docstrings tests annotations hints timing retries locking support imports`)
	namedAKind = words.Pattern("\\ban? (?:new )?[`\"']?([a-z]\\w*)[`\"']? (\\w+)")
)

// plainName finds a new name that is spelled like any word: "add shuffle to deck.js", or "a 'nonblank' filter" for a file of filters.
func (s *solver) plainName(text string, f *source.File) string {
	if match := addsToFile().FindStringSubmatch(aside().ReplaceAllString(text, "")); match != nil && !words.Common(match[1]) && !aboutCode(match[1]) && !s.project.occurs(match[1]) {
		return match[1]
	}
	for _, match := range namedAKind().FindAllStringSubmatch(text, -1) {
		if slices.Contains(words.Quotes(text), match[1]) && words.Stem(match[2]) == words.Stem(source.BareName(f.Path)) && !s.project.occurs(match[1]) {
			return match[1]
		}
	}
	return ""
}

// namesFamily reports whether a word is what several functions' names have in common, as in "a freight function".
func namesFamily(f *source.File, word string) bool {
	family := slices.DeleteFunc(f.Blocks(), func(b source.Block) bool {
		return b.Name == word || !strings.Contains(strings.ToLower(b.Name), strings.ToLower(word))
	})
	return word != "" && len(family) > 2
}

var capitalisedWord = words.Pattern(`[a-z,:] ([A-Z][a-z]+)\b`)

// unheardOfExported returns the first capitalised word within a sentence that is nowhere in the project.
func (s *solver) unheardOfExported(text string) string {
	for _, match := range capitalisedWord().FindAllStringSubmatch(words.Masked(text), -1) {
		if !s.project.occurs(match[1]) {
			return match[1]
		}
	}
	return ""
}
