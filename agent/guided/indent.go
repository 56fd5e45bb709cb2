package guided

import (
	"cmp"
	"strings"
)

// commonIndent is the shortest indentation among the lines that have text.
func commonIndent(lines []string) string {
	common, found := "", false
	for _, line := range lines {
		if !blank(line) && (!found || len(indentOf(line)) < len(common)) {
			common, found = indentOf(line), true
		}
	}
	return common
}

// reindent swaps one margin for another.
func reindent(lines []string, from, to string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		if !blank(line) {
			out[i] = to + strings.TrimPrefix(line, from)
		}
	}
	return out
}

// indentStep is the shortest indentation that some lines use, or empty.
func indentStep(lines []string) string {
	step := ""
	for _, line := range lines {
		if indent := indentOf(line); indent != "" && indent != " " && !blank(line) && (step == "" || len(indent) < len(step)) {
			step = indent
		}
	}
	return step
}

// matchIndent gives lines with no margin the file's own step of indentation.
func matchIndent(lines []string, f *file) []string {
	from, to := indentStep(lines), indentStep(f.lines)
	if f.language() == golang || f.path == "Makefile" {
		to = cmp.Or(to, "\t")
	}
	if from == "" || to == "" || from == to {
		return lines
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		depth := len(indentOf(line)) / len(from)
		out[i] = strings.Repeat(to, depth) + strings.TrimLeft(line, " \t")
	}
	return out
}
