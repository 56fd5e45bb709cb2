package guided

import (
	"slices"
	"strings"

	"heddle/prompt"
)

var (
	addsSection = matcher(`(?i)\b(add|create|write|append|put)\b( an?| the)( [^ ]+){0,3}? (section|heading)\b|\badd\b.*\b(entry|release|version)( for)?( version)? v?\d+\.\d|\badd an? v?\d+\.\d\S* (entry|release)`)
	release     = matcher(`^#+ \W*(?i:v|version )?\d+\.\d`)
)

// sections returns the blocks of a file that begin with a heading, without a document's title.
func (f *file) sections() []block {
	if f.isCode() {
		return nil
	}
	sections := slices.DeleteFunc(f.blocks(), func(b block) bool { return !heading(b.lines()[0]) })
	if len(sections) > 1 && f.isProse() {
		sections = sections[1:]
	}
	if first := slices.IndexFunc(sections, func(b block) bool { return release(b.lines()[0]) }); first > 0 {
		sections = sections[first:]
	}
	return sections
}

// sectionWriter has the model write one section like the first. It goes last, except that the newest release goes first.
func (s *solver) sectionWriter(sections []block, st step) drafter {
	const longestSection = 200
	first := sections[0]
	f, title := first.file, first.lines()[0]
	mark := title[:max(len(title)-len(strings.TrimLeft(title, "#")), 1)]
	if mark == "#" && len(sections) == 1 {
		mark = "##"
	}
	example := s.excerpt(s.within(first, title, smallFile))
	return func(attempt int) (string, error) {
		text, err := s.fenced(prompt.AddSection(s.Custom, example, strings.TrimSpace(st.text), mark), longestSection, attempt)
		lines := splitLines(text)
		if len(lines) == 0 || slices.Contains(f.lines, lines[0]) {
			return "", err
		}
		if next := slices.IndexFunc(lines[1:], func(line string) bool {
			return strings.HasPrefix(line, strings.TrimSuffix(mark+" ", "[ ")) && heading(line)
		}); next >= 0 {
			lines = lines[:next+1]
		}
		if f.isProse() { // what it copied from the example is not news
			lines = slices.DeleteFunc(lines, func(line string) bool { return !blank(line) && line[0] != '#' && slices.Contains(f.lines, line) })
		}
		if lines = trimBlank(lines); release(title) {
			return block{file: f, start: first.start, end: first.start}.replaced(append(lines, "")), nil
		}
		return block{file: f, start: len(f.lines), end: len(f.lines)}.replaced(append([]string{""}, lines...)), nil
	}
}
