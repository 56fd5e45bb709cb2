package tui

import (
	"fmt"
	"strings"
	"time"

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

// paragraphs puts an empty row between the parts that have any rows.
func paragraphs(parts ...[]string) []string {
	var rows []string
	for _, part := range parts {
		if len(rows) > 0 && len(part) > 0 {
			rows = append(rows, "")
		}
		rows = append(rows, part...)
	}
	return rows
}

// oneLine makes the start of untrusted text safe to show in a single row.
func oneLine(text string) string {
	return strings.Join(strings.Fields(termtext.Clean(termtext.Head(text, oneLineBytes))), " ")
}

func lastRows(rows []string, n int) []string { return rows[max(len(rows)-n, 0):] }

// excerpt returns the start of a text, within a number of lines, and says how much it left out.
func excerpt(text string, lines int) (start, omitted string) {
	text = strings.TrimRight(text, "\n")
	end := 0
	for line := range strings.Lines(termtext.Head(text, lines*200)) {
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

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// took writes a finished duration.
func took(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return d.Truncate(time.Millisecond).String()
	case d < 10*time.Second:
		return d.Truncate(100 * time.Millisecond).String()
	default:
		return clock(d)
	}
}

// clock writes a duration that is still running.
func clock(d time.Duration) string { return max(d, 0).Truncate(time.Second).String() }

func byteSize(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	default:
		return fmt.Sprintf("%d B", n)
	}
}
