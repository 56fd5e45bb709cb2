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

func widthOf(line string) int { return columns(indentOf(line)) }

func styleOf(lines []string) style {
	tabs, previous := 0, ""
	var steps stepCounts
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
		if step := widthOf(line) - widthOf(previous); previous != "" {
			steps.add(max(step, -step))
		}
		previous = line
	}
	if tabs > 0 {
		return style{true, tabWidth}
	}
	return style{false, cmp.Or(blockStep(lines), steps.commonest())}
}

// blockStep returns the usual step into a block, or 0. That is surely a level, where another step may be alignment.
func blockStep(lines []string) int {
	var steps stepCounts
	for i := 1; i < len(lines); i++ {
		if step := widthOf(lines[i]) - widthOf(lines[i-1]); opensBlock(lines[i-1]) && !isBlank(lines[i]) {
			steps.add(step)
		}
	}
	return steps.commonest()
}

// stepCounts counts steps in indentation by their size.
type stepCounts [2*tabWidth + 1]int

func (s *stepCounts) add(size int) {
	if size > 1 && size < len(s) {
		s[size]++
	}
}

func (s *stepCounts) commonest() int { return slices.Index(s[:], slices.Max(s[:])) }

// indent spells a width.
func (s style) indent(width int) string {
	if s.tabs {
		return strings.Repeat("\t", width/tabWidth) + strings.Repeat(" ", width%tabWidth)
	}
	return strings.Repeat(" ", width)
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

// opensBlock reports whether the line after this one is expected to be deeper.
func opensBlock(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && strings.Contains("{([:", line[len(line)-1:])
}

// closesBlock reports whether the line is expected to be shallower than the one before.
func closesBlock(line string) bool {
	line = strings.TrimSpace(line)
	return strings.IndexAny(line, "})]") == 0 || strings.HasPrefix(line, "</") ||
		slices.Contains([]string{"end", "fi", "done", "esac", "else", "else:", "finally:"}, line)
}

// isItem reports whether the line starts an item of a list or a switch, which styles indent in several ways.
func isItem(line string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return slices.Contains([]string{"-", "*", "case", "default:"}, first)
}

// misfit counts what is amiss in the way that lines nest.
type misfit struct {
	// broken steps go the wrong way, and odd ones go the right way by another distance than a level.
	broken, odd int
}

func misfitOf(lines []string, unit int) (m misfit) {
	previous := ""
	for _, line := range lines {
		// Directives and comments may stand at the margin anywhere.
		if isBlank(line) || line[0] == '#' {
			continue
		}
		if previous != "" {
			m.add(previous, line, unit)
		}
		previous = line
	}
	return m
}

func (m *misfit) add(previous, line string, unit int) {
	step, want := widthOf(line)-widthOf(previous), 0
	opens, closes := opensBlock(previous), closesBlock(line)
	if opens {
		want++
	}
	if closes {
		want--
	}
	switch {
	case step == want*unit, step == 0 && isItem(line), step == unit && isItem(previous):
	case step < 0 && step%unit == 0 && !opens && !closes:
	case step*want > 0, step < 0 && !opens:
		m.odd++
	default:
		m.broken++
	}
}
