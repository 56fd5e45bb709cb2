package render

import (
	"strings"

	"heddle/internal/termtext"
)

// continuation starts a row that continues a line of code.
const continuation = "↪"

// Diff colours a unified diff. Long lines are wrapped, never cut, and hidden characters are made visible.
func Diff(theme Theme, unified string, width int) []string {
	if unified == "" {
		return nil
	}
	signs := map[string]Pen{"+": theme.pen(green), "-": theme.pen(red), " ": ""}
	hunk, remark := theme.pen(blue), theme.pen(muted)
	lines := strings.Split(strings.TrimSuffix(termtext.Visible(unified), "\n"), "\n")
	var rows []string
	for i, line := range lines {
		sign := line[:min(len(line), 1)]
		ink, signed := signs[sign]
		switch {
		case startsFile(lines[i:]) || startsFile(lines[max(i-1, 0):]):
			ink, signed = remark, false
		case sign == "@":
			ink = hunk
		case !signed:
			ink = remark
		}
		if !signed || width <= widestCluster {
			rows = append(rows, wrap(ink.On(expandTabs(line)), width, anywhere)...)
			continue
		}
		for _, row := range wrap(expandTabs(line[1:]), width-1, anywhere) {
			rows, sign = append(rows, ink.On(sign+row)), continuation
		}
	}
	return rows
}

// startsFile tells a file's header from a removed "-- " line followed by an added "++ " one.
func startsFile(lines []string) bool {
	return len(lines) >= 3 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@")
}
