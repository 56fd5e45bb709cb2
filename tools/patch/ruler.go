package patch

import (
	"cmp"
	"slices"
)

// level pairs an indentation as the model sent it, in columns, with the file's.
type level struct {
	sent int
	file string
}

// levelsOf pairs up the indentation of matching lines. It fails unless they nest alike, as nesting has a meaning.
func levelsOf(old, found []string) (levels []level, ok bool) {
	for i, line := range old {
		if !isBlank(line) {
			levels = append(levels, level{widthOf(line), indentOf(found[i])})
		}
	}
	slices.SortStableFunc(levels, func(a, b level) int { return a.sent - b.sent })
	for i := 1; i < len(levels); i++ {
		a, b := levels[i-1], levels[i]
		if cmp.Compare(a.sent, b.sent) != cmp.Compare(columns(a.file), columns(b.file)) {
			return nil, false
		}
	}
	return slices.CompactFunc(levels, func(a, b level) bool { return a.sent == b.sent }), true
}

// ruler converts indentation: sentUnit columns of the model's are a level of the file, moved by shift.
type ruler struct {
	levels          []level
	sentUnit, shift int
	file            style
	slips           int
}

// rulers returns one for each size that a level of the sent lines may have.
func rulers(levels []level, sent []string, file style) []ruler {
	units, usual := sentUnits(sent, file)
	file.unit = max(file.unit, 1)
	rulers := make([]ruler, len(units))
	for i, unit := range units {
		r := ruler{levels: levels, sentUnit: unit, file: file}
		if len(levels) > 0 {
			r.shift = columns(levels[0].file) - r.width(levels[0].sent)
		}
		for _, slipped := range []bool{r.shift != 0, r.shift%file.unit != 0, unit != file.unit && !file.tabs, unit != usual} {
			if slipped {
				r.slips++
			}
		}
		rulers[i] = r
	}
	return rulers
}

// sentUnits returns the sizes that a level of the sent lines may have, and the one that their widths suggest.
func sentUnits(sent []string, file style) (units []int, usual int) {
	units, usual = []int{file.unit, 2, tabWidth}, tabWidth
	if file.tabs {
		units = append(units, 2*tabWidth)
	}
	if slices.ContainsFunc(sent, func(line string) bool { return !isBlank(line) && widthOf(line)%tabWidth > 1 }) {
		usual = 2
	}
	tabs, _ := indentsOf(sent)
	switch shown := blockStep(sent); {
	case file.unit == 0:
		return []int{1}, 1
	case tabs:
		return []int{tabWidth}, tabWidth
	case slices.Contains(units, shown):
		return []int{shown}, shown
	case file.tabs && styleOf(sent).unit == 2*tabWidth:
		return units, 2 * tabWidth
	}
	return units, usual
}

// width leaves alone what is less than a level, which is alignment.
func (r ruler) width(sent int) int { return sent/r.sentUnit*r.file.unit + sent%r.sentUnit + r.shift }

// indent returns the file's indentation for the model's. One that the matched lines do not show is worked out
// only by a ruler that explains all those that they do.
func (r ruler) indent(sent int) (string, bool) {
	if i := slices.IndexFunc(r.levels, func(l level) bool { return l.sent == sent }); i >= 0 {
		return r.levels[i].file, true
	}
	if r.width(sent) < 0 || slices.ContainsFunc(r.levels, func(l level) bool { return r.width(l.sent) != columns(l.file) }) {
		return "", false
	}
	return r.file.indent(r.width(sent)), true
}
