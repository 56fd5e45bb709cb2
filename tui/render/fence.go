package render

import "strings"

// Lexing is slow, so only so many bytes of a line, and of a whole text, are coloured.
const (
	maxHighlightedLine = 500
	maxHighlighted     = 64 << 10
)

// fence is an open block of code.
type fence struct {
	marker string
	indent int
	syntax syntax
	// filled says that a row has been written, and blanks counts the empty lines since.
	filled bool
	blanks int
}

func opensFence(text string) bool {
	if strings.HasPrefix(text, "```") {
		return !strings.Contains(strings.TrimLeft(text, "`"), "`") // with more backticks it is inline code
	}
	return strings.HasPrefix(text, "~~~")
}

func (d *document) openFence(line string) {
	d.separate()
	text := strings.TrimSpace(line)
	info := strings.TrimLeft(text, text[:1])
	d.fence = fence{marker: text[:len(text)-len(info)], indent: indentOf(line)}
	if !d.theme.NoColor {
		d.fence.syntax.lexer = lexerFor(info)
	}
}

func (d *document) fenced(line string) {
	f := &d.fence
	line = strings.TrimRight(line[min(f.indent, indentOf(line)):], " ")
	text := strings.TrimLeft(line, " ")
	switch {
	case text == "":
		if f.filled {
			f.blanks++
		}
		return
	case strings.HasPrefix(text, f.marker) && strings.Trim(text, f.marker[:1]) == "" && indentOf(line) < tabStop:
		d.separate()
		return
	case f.syntax.lexer != nil && len(line) <= maxHighlightedLine && d.highlighted < maxHighlighted:
		d.highlighted += len(line)
		line, f.syntax = d.highlighter.line(line, f.syntax)
	}
	d.code(line)
	f.filled = true
}

// code writes a line of code. It is set off by an indent alone, so that it can be selected and copied.
func (d *document) code(line string) {
	first, later, room := "  ", d.faint.On(continuation)+" ", d.room()-2
	if d.room() < minRoom {
		first, later, room = "", "", d.room()
	}
	for _, row := range wrap(line, room, anywhere) {
		d.write(strings.TrimRight(first+row, " "))
		first = later
	}
}
