package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"heddle/internal/termtext"
)

// oneLineBytes is more than the widest terminal shows of a line.
const oneLineBytes = 1000

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// cut shortens styled text to a width.
func cut(text string, width int) string { return ansi.Truncate(text, max(width, 0), "…") }

// fit cuts or pads styled text to exactly a width.
func fit(text string, width int) string {
	have := ansi.StringWidth(text)
	if have > width {
		text = cut(text, width)
		have = ansi.StringWidth(text)
	}
	return text + spaces(width-have)
}

// spread puts left and right at the two ends of a row. Left gives way.
func spread(left, right string, width int) string {
	room := width - ansi.StringWidth(right) - 1
	if right == "" || room < 1 {
		return fit(left, width)
	}
	return fit(left, room) + " " + right
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	line := ""
	for _, part := range parts {
		if line != "" && part != "" {
			line += " · "
		}
		line += part
	}
	return line
}

// oneLine makes the start of untrusted text safe to show in a single row.
func oneLine(text string) string {
	return strings.Join(strings.Fields(termtext.Clean(termtext.Head(text, oneLineBytes))), " ")
}

// excerpt returns the start of a text, within a number of lines, and says how much it left out.
func excerpt(text string, lines int) (start, omitted string) {
	const bytesPerLine = 200 // a few huge lines cost no more than many short ones
	text = strings.TrimRight(text, "\n")
	end := 0
	for line := range strings.Lines(termtext.Head(text, lines*bytesPerLine)) {
		if lines--; lines < 0 {
			break
		}
		end += len(line)
	}
	if end == len(text) {
		return text, ""
	}
	return strings.TrimRight(text[:end], "\n"), "… " + count(strings.Count(text[end:], "\n")+1, "more line")
}
