package patch

import (
	"cmp"
	"slices"
	"strings"
)

// settled returns the new text for the one exact hit. It is the text as sent, unless that is plainly indented
// for another file or another margin.
func (d *document) settled(r request, h hit) string {
	if !strings.Contains(r.new, "\n") || slices.Equal(strings.Fields(r.old), strings.Fields(r.new)) || d.mayBeInString(r, h) {
		return r.new
	}
	literal := d.retabbed(r, h)
	if moved, ok := d.moved(r, h); ok && d.assumesOtherMargin(r, h, literal, moved) {
		return moved
	}
	return literal
}

// mayBeInString reports whether the new text may hold, or lie in, a string of several lines, whose spaces count.
func (d *document) mayBeInString(r request, h hit) bool {
	return slices.ContainsFunc([]string{"`", `"""`, "'''", "<<"}, func(opener string) bool {
		return strings.Contains(r.new, opener) || strings.Count(d.text[:h.start], opener)%2 == 1
	})
}

// moved returns the new text for a model that took the hit, which starts within a line's margin, for the whole line.
func (d *document) moved(r request, h hit) (string, bool) {
	margin := d.text[lineStart(d.text, h.start):h.start]
	if !isBlank(margin) || margin+indentOf(r.old) == "" {
		return "", false
	}
	q := d.quotation(r, h.start-len(margin), h.end)
	lines, verdict := choose(q.readings(false))
	text, whole := strings.CutPrefix(strings.Join(lines, "\n"), margin)
	return text, verdict == fits && whole
}

// assumesOtherMargin reports whether the moved text is meant rather than the literal one.
func (d *document) assumesOtherMargin(r request, h hit, literal, moved string) bool {
	margin := d.text[lineStart(d.text, h.start):h.start]
	// Further lines that matched exactly show that the model knows the real margin.
	if margin == "" || strings.Contains(strings.TrimSpace(r.old), "\n") {
		return false
	}
	q := d.quotation(r, h.start, h.end)
	gain := q.misfit(strings.Split(literal, "\n")).broken - q.misfit(strings.Split(moved, "\n")).broken
	if indentOf(r.old) != "" || slices.Contains(q.new[1:], q.old[0]) {
		return gain >= 0
	}
	// Text that goes further left after a blank line is most likely meant to leave the block.
	left := slices.IndexFunc(q.new[1:], func(line string) bool { return !isBlank(line) && widthOf(line) < columns(margin) })
	return gain > 0 && left >= 0 && !isBlank(q.new[left])
}

// retabbed gives new text the file's tabs or spaces when the old text had no indentation to show the model's habit.
func (d *document) retabbed(r request, h hit) string {
	lines := strings.Split(r.new, "\n")
	oldTabs, oldSpaces := indentsOf(strings.Split(r.old, "\n"))
	tabs, spaces := indentsOf(lines[1:])
	nearby := d.around(h.start, h.end)
	fileTabs, fileSpaces := indentsOf(nearby)
	if oldTabs || oldSpaces || tabs == spaces || fileTabs != spaces || fileSpaces != tabs {
		return r.new
	}
	from, to := "\t", strings.Repeat(" ", cmp.Or(styleOf(nearby).unit, tabWidth))
	if spaces {
		from, to = strings.Repeat(" ", tabWidth), "\t"
		if styleOf(lines).unit == 2 {
			from = "  "
		}
	}
	for i, line := range lines {
		if indent := indentOf(line); i > 0 || startsLine(d.text, h.start) {
			lines[i] = strings.ReplaceAll(indent, from, to) + line[len(indent):]
		}
	}
	return strings.Join(lines, "\n")
}

// guesses covers the slips that only show in the new text, where nothing proves them.
func (d *document) guesses(r request, h hit) (edits []Edit) {
	guess := func(text, why string) {
		if text != r.new {
			r.new, r.repair = text, join(r.repair, why)
			edits = append(edits, d.splice([]hit{{start: h.start, end: h.end, text: text}}, r.repair))
		}
	}
	if !strings.Contains(r.new, "\n") && strings.Contains(r.new, `\n`) {
		guess(unescapeCode(r.new), repairEscapes)
	}
	if text, ok := d.moved(r, h); ok {
		guess(text, indentation.repair())
	}
	return edits
}
