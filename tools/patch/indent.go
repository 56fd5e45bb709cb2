package patch

import (
	"cmp"
	"slices"
	"strings"
)

// contextBytes bounds how much of the lines beside a match is looked at.
const contextBytes = 400

// fitness says whether new text could be indented for a place.
type fitness int

const (
	// differs is a place that nests otherwise than the old text, and so is no match.
	differs fitness = iota
	// unclear is a match for which the new text could be indented in several ways, or in none.
	unclear
	fits
)

// quotation is a match, line by line.
type quotation struct {
	// found are the file's lines that old matched.
	old, new, found []string
	// head is what precedes the match on its line, and tail what follows it, up to the end of the next line of text.
	head, tail string
	file       style
}

func (d *document) quotation(r request, start, end int) quotation {
	if d.style == nil {
		d.style = new(styleOf(d.around(start, end)))
	}
	before, after := d.text[max(0, start-contextBytes):start], d.text[end:min(len(d.text), end+contextBytes)]
	rest, next, _ := strings.Cut(after, "\n")
	if startsLine(d.text, end) {
		rest, next = "", after
	}
	next, _, _ = strings.Cut(next[lineStart(next, len(next)-len(strings.TrimLeft(next, blanks+"\n"))):], "\n")
	q := quotation{
		old: strings.Split(r.old, "\n"), new: strings.Split(r.new, "\n"), found: strings.Split(d.text[start:end], "\n"),
		head: before[lineStart(before, len(before)):], tail: rest + "\n" + next, file: *d.style,
	}
	// The matched lines know better than their neighbours.
	if tabs, spaces := indentsOf(q.found); tabs && !spaces {
		q.file = style{true, tabWidth}
	} else if spaces && !tabs && q.file.tabs {
		q.file = styleOf(q.found)
	}
	return q
}

// misfit judges lines in the place of the match.
func (q quotation) misfit(lines []string) misfit {
	return misfitOf(strings.Split(q.head+strings.Join(lines, "\n")+q.tail, "\n"), cmp.Or(q.file.unit, tabWidth))
}

// reindent moves the new lines from the model's indentation to the file's.
func (q quotation) reindent() ([]string, fitness) {
	var readings []reading
	if q.head == "" {
		readings = q.readings(false)
	}
	// A quotation often starts at its first word.
	if q.head != "" || indentOf(q.old[0]) == "" && !isBlank(q.old[0]) {
		readings = append(readings, q.readings(true)...)
	}
	if readings != nil {
		return choose(readings)
	}
	if lines, ok := flattened(q.old, q.found, q.new); ok && q.head == "" {
		return lines, fits
	}
	return nil, differs
}

// reading is one account of how the model indented. It has no lines if it cannot place them all.
type reading struct {
	lines []string
	// slips counts the mistakes that it takes the model to have made.
	slips int
	misfit
}

// beats reports whether r is the better reading beyond doubt: it nests no worse, and assumes no more.
func (r reading) beats(other reading) bool {
	nesting := cmp.Or(r.broken-other.broken, r.odd-other.odd)
	return nesting <= 0 && r.slips <= other.slips && (nesting < 0 || r.slips < other.slips)
}

// choose returns the lines on which all the unbeaten readings agree.
func choose(readings []reading) ([]string, fitness) {
	readings = slices.DeleteFunc(readings, func(r reading) bool { return r.lines == nil })
	var best []string
	for _, r := range readings {
		if slices.ContainsFunc(readings, func(other reading) bool { return other.beats(r) }) {
			continue
		}
		if best != nil && !slices.Equal(best, r.lines) {
			return nil, unclear
		}
		best = r.lines
	}
	if best == nil {
		return nil, unclear
	}
	return best, fits
}

// readings tries each size that the model's levels may have. With skipFirst, the first line's indentation is no evidence.
func (q quotation) readings(skipFirst bool) (readings []reading) {
	first := 0
	if skipFirst {
		first = 1
	}
	levels, alike := levelsOf(q.old[first:], q.found[first:])
	// Nothing but the first line may be flattened, since nesting has a meaning.
	if !alike || skipFirst && q.head == "" && len(levels) > 0 && levels[0].sent == 0 {
		return nil
	}
	// The blank line keeps the end of the old text from passing for the start of a block in the new.
	sent := slices.Concat(q.old[first:], []string{""}, q.new[first:])
	for _, r := range rulers(levels, sent, q.file) {
		lines := q.indented(r, skipFirst)
		readings = append(readings, reading{lines, r.slips, q.misfit(lines)})
	}
	return readings
}

func (q quotation) indented(r ruler, skipFirst bool) []string {
	lines := make([]string, len(q.new))
	for i, line := range q.new {
		indent, ok := r.indent(widthOf(line))
		switch {
		case i == 0 && q.head != "":
			lines[i] = line
		case isBlank(line):
		case i == 0 && skipFirst && indentOf(line) == "":
			lines[i] = indentOf(q.found[0]) + line
		case !ok:
			return nil
		default:
			lines[i] = indent + strings.TrimLeft(line, blanks)
		}
	}
	return lines
}

// flattened accepts text that lost all its indentation when just one line changes, so that no nesting is guessed.
func flattened(old, found, lines []string) ([]string, bool) {
	if len(lines) != len(old) {
		return nil, false
	}
	out, changed := make([]string, len(lines)), 0
	for i, line := range lines {
		if indentOf(line)+indentOf(old[i]) != "" {
			return nil, false
		}
		if line != old[i] {
			changed++
		}
		if line != "" {
			out[i] = indentOf(found[i]) + line
		}
	}
	return out, changed <= 1
}
