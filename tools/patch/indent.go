package patch

import (
	"cmp"
	"slices"
	"strings"
)

const (
	tabWidth = 4
	// sampleBytes is how far around a match the file's style of indentation is looked for.
	sampleBytes = 4000
)

// style is how a text indents: with tabs or not, and by how many columns a level, 0 when unknown.
type style struct {
	tabs bool
	unit int
}

func columns(indent string) int { return len(indent) + (tabWidth-1)*strings.Count(indent, "\t") }

func styleOf(lines []string) style {
	tabs, previous := 0, -1
	var steps [9]int
	for _, line := range lines {
		// The stars of a block comment are aligned, not indented.
		if isBlank(line) || strings.HasPrefix(strings.TrimLeft(line, blanks), "*") {
			continue
		}
		switch line[0] {
		case '\t':
			tabs++
		case ' ':
			tabs--
		}
		width := columns(indentOf(line))
		if step := max(width-previous, previous-width); previous >= 0 && step > 1 && step < len(steps) {
			steps[step]++
		}
		previous = width
	}
	if tabs > 0 {
		return style{true, tabWidth}
	}
	return style{false, slices.Index(steps[:], slices.Max(steps[:]))}
}

// around returns the lines near a span.
func (d *document) around(start, end int) []string {
	from := max(0, start-sampleBytes)
	lines := strings.Split(d.text[from:min(len(d.text), end+sampleBytes)], "\n")
	return lines[min(from, 1):]
}

// indentsOf reports which characters the lines are indented with.
func indentsOf(lines []string) (tabs, spaces bool) {
	for _, line := range lines {
		if !isBlank(line) {
			tabs, spaces = tabs || line[0] == '\t', spaces || strings.HasPrefix(line, "  ")
		}
	}
	return tabs, spaces
}

// retabbed gives new text the file's tabs or spaces after an exact match that had no indentation to show
// the model's habit. Text that may hold a string of several lines is left alone.
func (d *document) retabbed(r request, h hit) string {
	lines := strings.Split(r.new, "\n")
	oldTabs, oldSpaces := indentsOf(strings.Split(r.old, "\n"))
	tabs, spaces := indentsOf(lines[1:])
	if oldTabs || oldSpaces || tabs == spaces || slices.Equal(strings.Fields(r.old), strings.Fields(r.new)) {
		return r.new
	}
	nearby := d.around(h.start, h.end)
	fileTabs, fileSpaces := indentsOf(nearby)
	quotes := func(opener string) bool {
		return strings.Contains(r.new, opener) || strings.Count(d.text[:h.start], opener)%2 == 1
	}
	if fileTabs != spaces || fileSpaces != tabs || slices.ContainsFunc([]string{"`", `"""`, "'''", "<<"}, quotes) {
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

// level pairs an indentation as the model sent it, in columns, with the file's.
type level struct {
	sent int
	file string
}

// levelsOf pairs up the indentation of matching lines. It fails unless they nest alike, as nesting has a meaning.
func levelsOf(old, found []string) (levels []level, ok bool) {
	for i, line := range old {
		if !isBlank(line) {
			levels = append(levels, level{columns(indentOf(line)), indentOf(found[i])})
		}
	}
	slices.SortStableFunc(levels, func(a, b level) int { return a.sent - b.sent })
	for i := 1; i < len(levels); i++ {
		a, b := levels[i-1], levels[i]
		if cmp.Compare(a.sent, b.sent) != cmp.Compare(columns(a.file), columns(b.file)) {
			return nil, false
		}
	}
	return slices.CompactFunc(levels, func(a, b level) bool { return a.sent == b.sent }), len(levels) > 0
}

// reindent moves new lines from the indentation of old to that of found, the file's lines that old matched.
func reindent(old, found, lines []string, fromLineStart bool, file style) ([]string, bool) {
	levels, ok := levelsOf(old, found)
	sample := slices.Concat(old, lines)
	out := slices.Clone(lines)
	first := 0
	if !fromLineStart || firstIndentOmitted(old, found, lines, ok) {
		if levels, ok = levelsOf(old[1:], found[1:]); !ok {
			return out, !fromLineStart && isBlank(strings.Join(old[1:], "")) && isBlank(strings.Join(lines[1:], ""))
		}
		sample = slices.Concat(old[1:], lines[1:])
		if indentOf(lines[0]) == "" || !fromLineStart {
			if first = 1; lines[0] != "" {
				out[0] = indentOf(found[0]) + lines[0]
			}
		}
	}
	if !ok {
		return flattened(old, found, lines)
	}
	ruler := newRuler(levels, styleOf(sample), file)
	for i := first; i < len(out); i++ {
		if isBlank(out[i]) {
			out[i] = ""
			continue
		}
		indent, ok := ruler.indent(columns(indentOf(out[i])))
		if !ok {
			return nil, false
		}
		out[i] = indent + strings.TrimLeft(out[i], blanks)
	}
	return out, true
}

// firstIndentOmitted tells a quotation that starts at its first word from one that was moved left as a whole.
func firstIndentOmitted(old, found, lines []string, nestsAlike bool) bool {
	if indentOf(old[0]) != "" || indentOf(found[0]) == "" {
		return false
	}
	atMargin := func(line string) bool { return !isBlank(line) && indentOf(line) == "" }
	rest, ok := levelsOf(old[1:], found[1:])
	if !ok || rest[0].sent == 0 {
		return false
	}
	moved := slices.ContainsFunc(rest, func(l level) bool { return l.sent != columns(l.file) })
	return !nestsAlike || !moved && !slices.ContainsFunc(lines[1:], atMargin)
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

// ruler converts indentation: sentUnit columns of the model's are fileUnit columns in the file.
type ruler struct {
	levels             []level
	sentUnit, fileUnit int
	tabs               bool
}

func newRuler(levels []level, sent, file style) ruler {
	r := ruler{levels: levels, sentUnit: 1, fileUnit: 1, tabs: file.tabs}
	if deepest := levels[len(levels)-1].file; deepest != "" {
		r.tabs = deepest[0] == '\t'
	}
	if r.tabs {
		file.unit = tabWidth
	}
	// Other steps than these are more likely alignment than nesting.
	if file.unit > 0 && (sent.unit == 2 || sent.unit == 4 || sent.unit == 8 && r.tabs) {
		r.sentUnit, r.fileUnit = sent.unit, file.unit
	}
	// What the matched lines show beats any guess.
	for i := 1; i < len(levels); i++ {
		if step := levels[i].sent - levels[i-1].sent; step > 1 {
			r.sentUnit, r.fileUnit = step, columns(levels[i].file)-columns(levels[i-1].file)
			break
		}
	}
	return r
}

func (r ruler) indent(sent int) (string, bool) {
	base := r.levels[0]
	for _, l := range r.levels {
		if l.sent <= sent {
			base = l
		}
	}
	extra := sent - base.sent
	if extra == 0 {
		return base.file, true
	}
	// A single column is alignment at any scale.
	width := columns(base.file) + (extra-extra%2)*r.fileUnit/r.sentUnit + extra%2
	if extra%r.sentUnit == 0 {
		width = columns(base.file) + extra/r.sentUnit*r.fileUnit
	}
	switch {
	case width < 0:
		return "", false
	case r.tabs:
		return strings.Repeat("\t", width/tabWidth) + strings.Repeat(" ", width%tabWidth), true
	}
	return strings.Repeat(" ", width), true
}
