package amend

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// NewEntries cuts a continuation off where the model goes on to entries that nobody asked for.
func NewEntries(last source.Block, lines []string, request string) []string {
	f, margin := last.File, source.IndentOf(last.Lines()[0])
	lines = Reindent(lines, source.IndentOf(strings.Join(lines, "\n")), margin)
	// A paragraph with no indentation ends only at a blank line.
	flat := len(last.Lines()) > 1 && !slices.ContainsFunc(last.Lines()[1:], func(line string) bool { return source.IndentOf(line) != margin })
	unused := words.Keywords(source.WithoutNames(request, []*source.File{f}))
	kept := 0
	for kept < len(lines) && !source.Blank(lines[kept]) && !source.Closer(lines[kept]) && !source.Fallback(lines[kept]) {
		end := kept + 1
		for len(last.Lines()) > 1 && end < len(lines) && !source.Blank(lines[end]) &&
			(flat || source.IndentOf(lines[end]) != margin || source.Closer(last.Lines()[len(last.Lines())-1]) && source.Closer(lines[end]) && !closed(lines[kept:end], margin) ||
				strings.HasPrefix(lines[end-1], ".PHONY")) {
			end++
		}
		entry := source.Join(lines[kept:end])
		set, before := words.Stems(entry), len(unused)
		if unused = slices.DeleteFunc(unused, func(term string) bool { return words.Holds(set, term) }); len(unused) == before || strings.Contains("\n"+f.Text, "\n"+entry) {
			break
		}
		kept = end
	}
	return lines[:kept]
}

func closed(entry []string, margin string) bool {
	last := entry[len(entry)-1]
	return source.Closer(last) && source.IndentOf(last) == margin
}

// LikeLast makes a dictated line a list item if the line before it is one.
func LikeLast(last, line string) string {
	if source.Bullet().MatchString(line) {
		return line
	}
	return strings.Replace(source.Bullet().FindString(last), "[x]", "[ ]", 1) + line
}

// Remark makes a sentence of some words, to follow an entry: as one more item of a list, or else as a paragraph.
func Remark(last source.Block, text string) []string {
	if first := words.First(text); !words.CodeLike(first) && strings.HasPrefix(text, first+" ") {
		letter, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(letter)) + text[size:]
	}
	if source.Bullet().MatchString(last.Text()) {
		return []string{LikeLast(last.Text(), text)}
	}
	return []string{"", text + "."}
}

// WithoutInventions drops the lines of prose that are not the request's, when it dictates both heading and text.
func WithoutInventions(lines []string, request string) []string {
	if len(words.Quotes(request)) < 2 {
		return lines
	}
	said := words.Stems(request)
	lines = slices.DeleteFunc(lines, func(line string) bool {
		terms := words.Keywords(line)
		return len(terms) > 0 && 2*len(slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !said[term] })) <= len(terms)
	})
	return source.TrimBlank(slices.Compact(lines))
}

var (
	asksOrder   = words.Matcher(`(?i)\b(alphabeti\w+|sorted|in (\w+ )?order|(proper|right) place)\b`)
	newestFirst = words.Matcher(`(?i)\b(newest|latest)( \w+){0,2} (first|on top|at the top)\b`)
	sortable    = words.Pattern(`[\pL\pN][\pL\pN ]*`)
)

// sortKey pads a leading number, so that 10 comes after 9.
func sortKey(text string) string {
	const width = 20
	key := strings.ToLower(sortable().FindString(text))
	if digits := len(key) - len(strings.TrimLeft(key, "0123456789")); digits > 0 && (digits == len(key) || key[digits] == ' ') {
		return strings.Repeat("0", max(width-digits, 0)) + key
	}
	return key
}

// SortedPlace is the entry before which a new one goes, in a list that is in order or is to be kept so.
func SortedPlace(entries []source.Block, entry, request string) (next source.Block, found bool) {
	const noAccident = 6
	inOrder := len(entries) >= noAccident && slices.IsSortedFunc(entries, func(a, b source.Block) int { return cmp.Compare(sortKey(a.Text()), sortKey(b.Text())) })
	if len(entries) >= noAccident && entry > entries[0].Lines()[0] && !english.Appends(request) &&
		slices.IsSortedFunc(entries, func(a, b source.Block) int { return cmp.Compare(b.Lines()[0], a.Lines()[0]) }) || newestFirst(request) {
		return source.Block{File: entries[0].File, Start: entries[0].Start, End: entries[0].Start}, true
	}
	at := slices.IndexFunc(entries, func(b source.Block) bool {
		return !source.CommentLine(b.Text()) == !source.CommentLine(entry) && sortKey(b.Text()) > sortKey(entry)
	})
	if at < 0 || english.Appends(request) || !inOrder && !asksOrder(request) {
		return source.Block{}, false
	}
	return source.Block{File: entries[at].File, Start: entries[at].Start, End: entries[at].Start}, true
}

// WithEntries puts new lines at the end of a list, after a gap, or each in its place if the list is a sorted one of single lines.
func WithEntries(l source.List, end source.Block, gap, lines []string, request string) string {
	f := end.File
	if len(gap) > 0 || f.IsNested() || len(l.Entries[0].Lines()) > 1 {
		return end.Replaced(slices.Concat(gap, lines))
	}
	before := map[int][]string{}
	for _, line := range lines {
		at := end.Start
		if next, found := SortedPlace(l.Entries[l.Titles():], line, request); found {
			at = next.Start
		}
		before[at] = append(before[at], line)
	}
	var all []string
	for i, line := range f.Lines {
		all = append(append(all, before[i]...), line)
	}
	return f.Whole().Replaced(append(all, before[len(f.Lines)]...))
}
