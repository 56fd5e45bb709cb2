package render

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	// continuation starts a row that continues a line of code.
	continuation = "↪"
	// numberedFrom is the least width at which a diff has room for line numbers.
	numberedFrom = 40
)

// Diff lays out a unified diff with a heading for each file, and with line numbers where there is room.
// Long lines are wrapped, never cut, and hidden characters are made visible.
func Diff(theme Theme, unified string, width int) []string {
	var rows []string
	for i, file := range parseDiff(unified) {
		if i > 0 {
			rows = append(rows, "")
		}
		if file.name != "" {
			rows = append(rows, file.heading(theme, width)...)
		}
		rows = append(rows, file.body(theme, width)...)
	}
	return rows
}

// DiffIndex lists the files of a unified diff, or nothing if there is only one.
func DiffIndex(theme Theme, unified string, width int) []string {
	var rows []string
	if files := parseDiff(unified); len(files) > 1 {
		for _, file := range files {
			rows = append(rows, file.heading(theme, width)...)
		}
	}
	return rows
}

func (f fileDiff) heading(theme Theme, width int) []string {
	heading := Bold.On(expandTabs(f.name))
	if f.fate != "" {
		heading += "  " + theme.pen(muted).On(f.fate)
	}
	if f.added+f.removed > 0 {
		heading += "  " + theme.pen(green).On(fmt.Sprint("+", f.added)) + " " + theme.pen(red).On(fmt.Sprint("-", f.removed))
	}
	return wrap(heading, width, anywhere)
}

func (f fileDiff) body(theme Theme, width int) []string {
	inks, remark := map[string]Pen{"+": theme.pen(green), "-": theme.pen(red)}, theme.pen(muted)
	gutter := 0
	if width >= numberedFrom && f.lastNumber > 0 {
		gutter = len(strconv.Itoa(f.lastNumber)) + 1
	}
	blank := strings.Repeat(" ", gutter)
	var rows []string
	for _, line := range f.lines {
		text, ink := expandTabs(line.text), inks[line.sign]
		switch {
		case line.startsHunk && gutter > 0:
			if len(rows) > 0 {
				rows = append(rows, remark.On(blank[2:]+"⋮"))
			}
		case line.sign == "":
			rows = append(rows, wrap(remark.On(text), width, anywhere)...)
		case width <= widestCluster:
			rows = append(rows, wrap(ink.On(line.sign+text), width, anywhere)...)
		default:
			margin, sign := blank, line.sign
			if gutter > 0 && line.number > 0 {
				margin = remark.On(fmt.Sprintf("%*d ", gutter-1, line.number))
			}
			for _, row := range wrap(text, width-gutter-1, anywhere) {
				rows = append(rows, margin+ink.On(sign+row))
				margin, sign = blank, continuation
			}
		}
	}
	return rows
}
