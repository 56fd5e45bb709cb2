package amend

import (
	"cmp"
	"strings"

	"heddle/agent/guided/source"
)

// CommonIndent is the shortest indentation among the lines that have text.
func CommonIndent(lines []string) string {
	common, found := "", false
	for _, line := range lines {
		if !source.Blank(line) && (!found || len(source.IndentOf(line)) < len(common)) {
			common, found = source.IndentOf(line), true
		}
	}
	return common
}

// Reindent swaps one margin for another.
func Reindent(lines []string, from, to string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		if !source.Blank(line) {
			out[i] = to + strings.TrimPrefix(line, from)
		}
	}
	return out
}

// indentStep is the shortest indentation that some lines use, or empty.
func indentStep(lines []string) string {
	step := ""
	for _, line := range lines {
		if indent := source.IndentOf(line); indent != "" && indent != " " && !source.Blank(line) && (step == "" || len(indent) < len(step)) {
			step = indent
		}
	}
	return step
}

// MatchIndent gives lines with no margin the file's own step of indentation.
func MatchIndent(lines []string, f *source.File) []string {
	from, to := indentStep(lines), indentStep(f.Lines)
	if f.Language() == source.Go || f.Language() == source.Makefile {
		to = cmp.Or(to, "\t")
	}
	if from == "" || to == "" || from == to {
		return lines
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		depth := len(source.IndentOf(line)) / len(from)
		out[i] = strings.Repeat(to, depth) + strings.TrimLeft(line, " \t")
	}
	return out
}
