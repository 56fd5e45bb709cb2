package render

import (
	"strings"
	"unicode/utf8"
)

const (
	// Past maxNesting, or when less than minRoom cells would be left, a container's mark stays as text.
	maxNesting = 10
	minRoom    = 8

	quoteMark = "│"
)

// container is an open quotation or list item.
type container struct {
	// mark is drawn before an item's first row and before every row of a quotation.
	mark string
	// markIndent and textIndent are the columns, in the source, of an item's mark and text.
	markIndent, textIndent int
	started                bool
}

func (c container) isQuote() bool { return c.mark == quoteMark }
func (c container) width() int    { return utf8.RuneCountInString(c.mark) + 1 }

// match strips the prefixes of the open containers that line continues, and counts them.
func (d *document) match(line string) (rest string, matched int) {
	for i, c := range d.containers {
		indent := indentOf(line)
		switch {
		case c.isQuote() && strings.HasPrefix(line[indent:], ">"):
			line = strings.TrimPrefix(line[indent+1:], " ")
		// Models indent by two under "1." too.
		case !c.isQuote() && (indent == len(line) || indent >= c.markIndent+2):
			line = line[min(indent, c.textIndent):]
		default:
			return line, i
		}
	}
	return line, len(d.containers)
}

// open starts the containers whose marks begin line, and returns the rest.
func (d *document) open(line string) string {
	for len(d.containers) < maxNesting && !isRule(strings.TrimSpace(line)) {
		c, rest := d.containerAt(line)
		if c.mark == "" || d.room()-c.width() < minRoom {
			break
		}
		d.flush()
		d.containers, line = append(d.containers, c), rest
	}
	return line
}

func (d *document) containerAt(line string) (c container, rest string) {
	indent := indentOf(line)
	if rest, quoted := strings.CutPrefix(line[indent:], ">"); quoted {
		return container{mark: quoteMark}, strings.TrimPrefix(rest, " ")
	}
	mark, rest, spaced := strings.Cut(line[indent:], " ")
	c = container{markIndent: indent, textIndent: indent + len(mark) + 1}
	const longestNumber = 9
	switch suffix := strings.TrimLeft(mark, "0123456789"); {
	case !spaced:
	case mark == "-" || mark == "*" || mark == "+":
		c.mark, rest = d.bullet(rest)
	case (suffix == "." || suffix == ")") && mark != suffix && len(mark) <= longestNumber:
		c.mark = mark
	}
	return c, rest
}

func (d *document) bullet(text string) (mark, rest string) {
	for _, box := range [][2]string{{"[ ] ", "[ ]"}, {"[x] ", "[✓]"}, {"[X] ", "[✓]"}} {
		if rest, found := strings.CutPrefix(text, box[0]); found {
			return box[1], rest
		}
	}
	return [...]string{"•", "◦"}[len(d.containers)%2], text
}

// room is the width left within the containers.
func (d *document) room() int {
	room := d.width
	for _, c := range d.containers {
		room -= c.width()
	}
	return room
}

// margin returns what goes before the next row.
func (d *document) margin() string {
	var margin string
	for i, c := range d.containers {
		if c.started || c.isQuote() {
			margin += d.hanging(c)
		} else {
			margin += d.accent.On(c.mark) + " "
		}
		d.containers[i].started = true
	}
	return margin
}

// hanging is a container's margin after its first row.
func (d *document) hanging(c container) string {
	if c.isQuote() {
		return d.faint.On(quoteMark) + " "
	}
	return strings.Repeat(" ", c.width())
}

func (d *document) blankRow() string {
	var row string
	for _, c := range d.containers {
		if c.started {
			row += d.hanging(c)
		}
	}
	return strings.TrimRight(row, " ")
}
