package guided

import (
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	// placesAmong matches an order that says where among the others an entry goes.
	placesAmong = words.Matcher(`(?i)\b(before|after|above|below|between|top|first|start|beginning)\b`)
	enumeration = words.Matcher(`^\pL[^.,]*: [^,]+, [^,]+, `)
	entryStart  = words.Pattern(`^[ \t]+(["'{(\[]|[A-Z]\w*[({]$|case\b)`)
	// remarks captures what an order has a document say.
	remarks  = words.Pattern(`(?is)\b(?:mention|note|say|saying|state|stating)(?: (?:in|to) (?:the )?\S+)? that (.*?)(?: (?:to|in) (?:the )?(?:readme|changelog|\S+\.md))?[.\s]*$`)
	dictates = words.Matcher("(?i)\\b(append|add|put)( (the|a|this))?( (line|item|text|sentence))?( (saying|reading))?:? [\"'“`]")
)

// listFor finds the list that a step adds an entry to. In a nested format it must be long: a short one is as easily rewritten.
func (s *solver) listFor(st step, f *source.File) (source.List, bool) {
	if !english.AddsEntry(words.Masked(st.order)) || placesAmong(words.Masked(st.order)) && !amend.NewestFirst(st.order) || english.Removes(st.order) || len(source.TrimBlank(f.Lines)) == 0 ||
		len(strings.Fields(f.Text)) == 1 && words.Has(strings.ToLower(st.order), "put") { // a file that is one value
		return source.List{}, false
	}
	said := words.Listen(source.WithoutNames(st.text, []*source.File{f}))
	if line := f.Lines[f.Whole().BestLine(said.Text)]; f.Language() == source.Markdown && enumeration(line) && words.HoldsAny(words.Stems(words.First(line)), words.Keywords(st.order)) {
		return source.List{}, false // the list is within that line
	}
	if f.IsNested() && !f.IsSeries() {
		return source.NestedList(f, said)
	}
	section, most := f.SectionFor(words.Listen(source.WithoutNames(words.Masked(st.text), []*source.File{f})))
	if most == 0 {
		section, most = f.SectionFor(said)
	}
	for most > 0 && section.End < len(f.Lines) && !source.Heading(f.Lines[section.End]) {
		section.End++
	}
	return source.FlatList(section, english.Appends(st.order)), most > 0 || english.Appends(st.order) || len(f.Sections()) < 2 || len(f.Lines) > shortFile
}

// entryWriter has the model continue a list, which it does more surely than it copies one with an entry added.
func (s *solver) entryWriter(l source.List, st step) drafter {
	const longestEntry = 100
	shown, last := l.Examples(), l.Entries[len(l.Entries)-1]
	f, end := shown.File, source.Block{File: shown.File, Start: shown.End, End: shown.End}
	var gap []string
	if len(l.Entries) > 1 && l.Entries[len(l.Entries)-2].End < last.Start || f.Language() == source.Markdown && strings.HasSuffix(last.Text(), ".\n") && !source.Bullet().MatchString(last.Text()) {
		gap = []string{""}
	}
	if said := words.Quotes(st.order); len(said) == 1 && dictates(st.order) && len(last.Lines()) == 1 && (f.IsProse() || words.Has(st.order, "line")) {
		return func(int) (string, error) {
			return amend.WithEntries(l, end, nil, []string{amend.LikeLast(last.Text(), said[0])}, st.text), nil
		}
	}
	if match := remarks().FindStringSubmatch(st.order); match != nil && f.Language() == source.Markdown {
		return func(int) (string, error) { return end.Replaced(amend.Remark(last, match[1])), nil }
	}
	example := s.excerpt(shown)
	if l.Head.End <= shown.Start {
		example.Text = l.Head.Text() + example.Text
	}
	// The entry before the new one needs the comma that the others have.
	if first := l.Entries[0]; strings.HasSuffix(first.Text(), ",\n") && !strings.HasSuffix(last.Text(), ",\n") {
		example.Text = strings.TrimSuffix(example.Text, "\n") + ",\n"
		end.Start, gap = end.Start-1, append([]string{f.Lines[end.Start-1] + ","}, gap...)
	}
	start := entryStart().FindString(last.Lines()[0]) // or the model closes the list
	return func(attempt int) (string, error) {
		messages := prompt.AddEntry(s.Custom, example, st.wording(f), source.Join(gap[end.End-end.Start:])+start)
		text, _, err := s.ask(Question{Messages: messages, Stop: []string{"```"}, Tokens: longestEntry, Attempt: attempt})
		lines := amend.NewEntries(last, source.TrimBlank(source.Split(start+text)), st.earlier+st.text)
		if len(lines) == 0 {
			return "", err
		}
		return amend.WithEntries(l, end, gap, lines, st.text+st.limits), nil
	}
}
