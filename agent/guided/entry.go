package guided

import (
	"slices"
	"strings"

	"heddle/prompt"
)

var (
	addsEntry = startsWith(`(?:[^,]*, )?(?:add|append|put|insert|include|mention|note|record)`)
	appends   = matcher(`(?i)\bappend\b|\b(at|to) the (end|bottom) of\b`)
	// placesAmong matches an order that says where among the others an entry goes.
	placesAmong = matcher(`(?i)\b(before|after|above|below|between|top|first|start|beginning|alphabeti\w+|sorted)\b`)
	dictates    = matcher("(?i)\\b(append|add)( (the|a|this))?( (line|item|text|sentence))?( (saying|reading))?:? [\"'“`]")
	bullet      = pattern(`^\s*[-*] (\[[ x]\] )?`)
)

// list returns the lines that a step adds an entry to: the section that it names, else the whole file.
// Nested formats have no such run of lines, and a short file is as easily rewritten.
func (s *solver) list(st step, f *file) (block, bool) {
	nested := f.isCode() || slices.Contains([]string{"json", "yaml", "yml", "html", "xml", "css"}, f.language()) || strings.HasSuffix(strings.TrimSpace(f.text), "}")
	if nested || len(trimBlank(f.lines)) == 0 || !addsEntry(st.order) || placesAmong(masked(st.order)) {
		return block{}, false
	}
	said, list, most := listen(withoutNames(st.text, []*file{f})), f.whole(), 0
	for _, section := range f.sections() {
		if hits, misses := said.covers(section.lines()[0]); hits > max(most, misses) {
			list, most = section, hits
		}
	}
	for most > 0 && list.end < len(f.lines) && !heading(f.lines[list.end]) {
		list.end++
	}
	for blank(f.lines[list.end-1]) {
		list.end--
	}
	return list, most > 0 || appends(st.order) || len(f.sections()) == 0 || len(f.lines) > shortFile
}

// entryWriter has the model continue a list, which it does more surely than it copies one with a line added.
func (s *solver) entryWriter(list block, st step) (shown block, write drafter) {
	const examples, longestEntry = 4, 100
	f, end := list.file, block{file: list.file, start: list.end, end: list.end}
	tail := block{file: f, start: list.end, end: list.end}
	for tail.start > max(list.start, list.end-2*examples) && !blank(f.lines[tail.start-1]) {
		tail.start--
	}
	// Where entries have several lines and stand apart, the last is the example.
	var gap []string
	if apart := tail.start > list.start && blank(f.lines[tail.start-1]); apart && indentOf(f.lines[list.end-1]) != "" && !bullet().MatchString(f.lines[list.end-1]) {
		gap = []string{""}
	} else {
		tail.start = max(tail.start, list.end-examples)
	}
	if said := quotes(st.order); len(said) == 1 && dictates(st.order) && gap == nil && (f.isProse() || hasWord(st.order, "line")) {
		return tail, func(int) (string, error) { return end.replaced([]string{likeLast(f.lines[list.end-1], said[0])}), nil }
	}
	example := s.excerpt(tail)
	if first := f.lines[list.start]; list.start < tail.start && (gap == nil || heading(first)) {
		example.Text = first + "\n" + example.Text // the heading, or the names of the columns
	}
	return tail, func(attempt int) (string, error) {
		messages := prompt.AddEntry(s.Custom, example, st.wording(f), joinLines(gap))
		text, _, err := s.host.Ask(Question{Messages: messages, Stop: []string{"```"}, Tokens: longestEntry, Attempt: attempt})
		lines := newEntry(f, trimBlank(splitLines(text)), st.text, gap != nil)
		if len(lines) == 0 {
			return "", err
		}
		return end.replaced(append(slices.Clone(gap), matchIndent(lines, f)...)), nil
	}
}

// newEntry cuts a continuation off where the model goes on to entries that nobody asked for.
func newEntry(f *file, lines []string, request string, several bool) []string {
	unused := keywords(withoutNames(request, []*file{f}))
	for i, line := range lines {
		set, before := stems(line), len(unused)
		unused = slices.DeleteFunc(unused, func(term string) bool { return holds(set, term) })
		belongs := several && i > 0 && indentOf(line) != ""
		if blank(line) || !belongs && (len(unused) == before || slices.Contains(f.lines, line)) {
			return lines[:i]
		}
	}
	return lines
}

// likeLast makes a dictated line a list item if the line before it is one.
func likeLast(last, line string) string {
	if bullet().MatchString(line) {
		return line
	}
	return strings.Replace(bullet().FindString(last), "[x]", "[ ]", 1) + line
}
