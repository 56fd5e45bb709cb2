package guided

import (
	"slices"
	"strings"
)

// swap is one value that a change put in the place of another.
type swap struct{ old, replacement string }

var valueToken = pattern(`[\pL\pN_@/](?:[\pL\pN_@./-]*[\pL\pN_])?`)

// swapped returns the value in which two texts differ, if that is their only difference.
func swapped(before, after string) (swap, bool) {
	old, replacement := smallestEdit(before, after)
	first, second := valueToken().FindAllString(old, -1), valueToken().FindAllString(replacement, -1)
	var found []swap
	for i := range min(len(first), len(second)) {
		if first[i] != second[i] {
			found = append(found, swap{first[i], second[i]})
		}
	}
	if len(first) != len(second) || len(found) != 1 {
		return swap{}, false
	}
	return found[0], true
}

// followSuit carries out "and update the README to match" by itself, when the step before changed one value.
func (s *solver) followSuit(st step) (done bool, err error) {
	if st.earlier == "" || s.goal == nil || strings.ContainsAny(withoutNames(st.order, s.open(st.files)), "0123456789\"") || restructures(st.order) {
		return false, nil
	}
	change, found := swapped(s.goal.before, s.textOf(s.goal.path))
	if !found {
		return false, nil
	}
	files := s.open(st.files)
	if len(files) == 0 {
		files = s.project.searchable()
	}
	files = slices.DeleteFunc(files, func(f *file) bool {
		return f.path == s.goal.path || s.request.protects(f.path) || len(valueIndexes(f.text, change.old)) == 0
	})
	if hits := rank(files, st.text); len(st.files) == 0 && len(hits) > 0 {
		files = []*file{hits[0].file}
	} else if len(st.files) == 0 && len(files) > 1 {
		return false, nil
	}
	for _, f := range files {
		if err := s.write(f.path, change.in(f, st.earlier)); err != nil {
			return true, err
		}
	}
	return len(files) > 0, nil
}

// valueIndexes finds where a value stands whole: 4 is no part of 1.4, though dist is one of dist/.
func valueIndexes(text, value string) []int {
	return slices.DeleteFunc(wordIndexes(text, value), func(at int) bool {
		return decimalEnd(text[max(at-2, 0):at]) || decimalStart(text[at+len(value):min(at+len(value)+2, len(text))])
	})
}

var (
	decimalEnd   = matcher(`\d\.$`)
	decimalStart = matcher(`^\.\d`)
)

// in makes the swap in a file. A short number may mean other things too, so it changes only on the line that is most about the subject.
func (c swap) in(f *file, subject string) string {
	const distinctive = 4
	holders := slices.DeleteFunc(slices.Clone(f.lines), func(line string) bool { return len(valueIndexes(line, c.old)) == 0 })
	if len(c.old) < distinctive {
		candidates := newFile(f.path, joinLines(holders))
		holders = []string{holders[candidates.whole().bestLine(subject)]}
	}
	lines := slices.Clone(f.lines)
	for i, line := range lines {
		if !slices.Contains(holders, line) {
			continue
		}
		for _, at := range slices.Backward(valueIndexes(line, c.old)) {
			lines[i] = lines[i][:at] + c.replacement + lines[i][at+len(c.old):]
		}
	}
	return f.whole().replaced(lines)
}
