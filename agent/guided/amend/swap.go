package amend

import (
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// Swap is one value that a change put in the place of another.
type Swap struct{ Old, New string }

var valueToken = words.Pattern(`[\pL\pN_@/](?:[\pL\pN_@./-]*[\pL\pN_])?`)

// Swaps lists the values in which two texts differ, if those are their only differences.
func Swaps(before, after string) (found []Swap) {
	old, replacement := SmallestEdit(before, after)
	first, second := valueToken().FindAllString(old, -1), valueToken().FindAllString(replacement, -1)
	if len(first) != len(second) {
		return nil
	}
	for i := range first {
		if swap := (Swap{first[i], second[i]}); swap.Old != swap.New && !slices.Contains(found, swap) {
			found = append(found, swap)
		}
	}
	return found
}

// valueIndexes finds where a value stands whole: 4 is no part of 1.4, though dist is one of dist/.
func valueIndexes(text, value string) []int {
	return slices.DeleteFunc(words.Indexes(text, value), func(at int) bool {
		return decimalEnd(text[max(at-2, 0):at]) || decimalStart(text[at+len(value):min(at+len(value)+2, len(text))])
	})
}

var (
	decimalEnd   = words.Matcher(`\d\.$`)
	decimalStart = words.Matcher(`^\.\d`)
)

// Fits reports whether a file holds the old value.
func (c Swap) Fits(f *source.File) bool { return len(valueIndexes(f.Text, c.Old)) > 0 }

// In makes the swap in a file. A short number may mean other things too, so it changes only on the line that is most about the subject.
func (c Swap) In(f *source.File, subject string) string {
	const distinctive = 4
	holders := slices.DeleteFunc(slices.Clone(f.Lines), func(line string) bool { return len(valueIndexes(line, c.Old)) == 0 })
	if len(c.Old) < distinctive {
		candidates := source.New(f.Path, source.Join(holders))
		holders = []string{holders[candidates.Whole().BestLine(subject)]}
	}
	lines := slices.Clone(f.Lines)
	for i, line := range lines {
		if slices.Contains(holders, line) {
			lines[i] = words.ReplaceAt(line, valueIndexes(line, c.Old), c.Old, c.New)
		}
	}
	return f.Whole().Replaced(lines)
}

// SmallestEdit returns the fewest whole lines that occur once in a text and whose replacement gives another.
func SmallestEdit(before, after string) (old, replacement string) {
	a, b := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for step := 1; ; step *= 2 {
		old, replacement = strings.Join(a[head:len(a)-tail], ""), strings.Join(b[head:len(b)-tail], "")
		if head+tail == 0 || (!source.Blank(old) && strings.Index(before, old) == strings.LastIndex(before, old)) {
			return old, replacement
		}
		head, tail = max(head-step, 0), max(tail-step, 0)
	}
}

// Reflects reports whether a change brings in one of a request's words, or takes lines out as it asks.
func Reflects(before, after, request string) bool {
	old, replacement := SmallestEdit(before, after)
	had := words.Stems(old)
	news := slices.DeleteFunc(words.Keywords(request), func(term string) bool { return words.Holds(had, term) })
	return words.HoldsAny(words.Stems(replacement), news) || english.Removes(request) && len(after) < len(before)
}
