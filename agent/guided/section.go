package guided

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var addsSection = words.Matcher(`(?i)\b(add|create|write|append|put)\b( an?| the)( [^ ]+){0,3}? (section|heading)\b|\badd\b.*\b(entry|release|version)( for)?( version)? v?\d+\.\d|\badd an? v?\d+\.\d\S* (entry|release)`)

// wantsSection reports whether an order adds a section: it says so, or it adds to a file that is a series of sections and names none.
func wantsSection(order string, sections []source.Block) bool {
	const fewest, many = 3, 8
	f, said, last := sections[0].File, words.Listen(words.Masked(order)), sections[len(sections)-1]
	named := func(b source.Block) bool {
		isTitle := f.IsProse() && strings.HasPrefix(b.Text(), "# ")
		return !isTitle && (f.IsProse() && b.TitleSaid(said) > 0 || words.Has(said.Text, b.Title()) || slices.Contains(words.Quotes(order), b.Title()))
	}
	paragraphs := f.Language() == source.Markdown && len(words.Quotes(order)) == 2 && !slices.ContainsFunc(last.Lines(), source.Bullet().MatchString)
	return addsSection(order) || english.AddsEntry(order) && !slices.ContainsFunc(f.Headed(), named) && (len(sections) >= many || len(sections) >= fewest && paragraphs)
}

// sectionWriter has the model write one section like the first. It goes last, or in its place among sorted ones, and the newest release goes first.
func (s *solver) sectionWriter(sections []source.Block, st step) drafter {
	const longestSection = 200
	first := sections[0]
	f, title := first.File, first.Lines()[0]
	mark := title[:max(len(title)-len(strings.TrimLeft(title, "#")), 1)]
	if mark == "#" && len(sections) == 1 {
		mark = "##"
	}
	example := s.excerpt(s.within(first, title, smallFile))
	return func(attempt int) (string, error) {
		text, err := s.fenced(prompt.AddSection(s.Custom, example, strings.TrimSpace(st.text), mark), longestSection, attempt)
		lines := source.Split(text)
		if len(lines) == 0 || slices.Contains(f.Lines, lines[0]) {
			return "", err
		}
		if next := slices.IndexFunc(lines[1:], func(line string) bool {
			return strings.HasPrefix(line, strings.TrimSuffix(mark+" ", "[ ")) && source.Heading(line)
		}); next >= 0 {
			lines = lines[:next+1]
		}
		if match := dictatedText().FindStringSubmatch(st.text); match != nil && f.IsProse() && len(source.TrimBlank(first.Lines()[1:])) == 1 {
			body := first.Lines()[1:]
			lines = slices.Concat(lines[:1], body[:len(body)-1], []string{amend.LikeLast(body[len(body)-1], match[1])})
		} else if f.IsProse() { // what it copied from the example is not news
			said := words.Listen(st.text)
			lines = slices.DeleteFunc(lines, func(line string) bool {
				label, value, _ := strings.Cut(line, ": ")
				_, unsaid := said.Covers(cmp.Or(value, label))
				return unsaid > 0 && line[0] != '#' && slices.Contains(f.Lines, line)
			})
			lines = amend.WithoutInventions(lines, st.text)
		}
		if lines = source.TrimBlank(lines); source.Release(title) {
			return source.Block{File: f, Start: first.Start, End: first.Start}.Replaced(append(lines, "")), nil
		}
		if next, found := amend.SortedPlace(sections, lines[0], st.text+st.limits); found {
			return next.Replaced(append(lines, "")), nil
		}
		return source.Block{File: f, Start: len(f.Lines), End: len(f.Lines)}.Replaced(append([]string{""}, lines...)), nil
	}
}
