package amend

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	asksOrder = words.Matcher(`(?i)\b(alphabeti\w+|sorted|in (\w+ )?order|(proper|right) place)\b`)
	// NewestFirst matches a request that says so.
	NewestFirst = words.Matcher(`(?i)\b(newest|latest)( \w+){0,2} (first|on top|at the top)\b`)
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
		slices.IsSortedFunc(entries, func(a, b source.Block) int { return cmp.Compare(b.Lines()[0], a.Lines()[0]) }) || NewestFirst(request) {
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
