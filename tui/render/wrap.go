package render

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"heddle/internal/termtext"
)

const (
	tabStop       = 4
	widestCluster = 2
)

// Plain returns text cleaned of escapes, with tabs expanded, wrapped at spaces. A final newline adds no line.
func Plain(text string, width int) []string {
	return eachLine(text, func(line string) []string { return wrap(line, width, atSpaces) })
}

// Columns is Plain for text that is lined up with spaces: what overflows a row goes on under its last column.
func Columns(text string, width int) []string {
	return eachLine(text, func(line string) []string {
		gap := strings.LastIndex(line[:fit(line, width/2, anywhere)], "  ")
		if gap < 0 || fit(line, width, anywhere) == len(line) {
			return wrap(line, width, atSpaces)
		}
		lead := line[:gap+2]
		hang := ansi.StringWidth(lead)
		rows := wrap(line[len(lead):], width-hang, atSpaces)
		for i := range rows {
			rows[i], lead = lead+rows[i], strings.Repeat(" ", hang)
		}
		return rows
	})
}

func eachLine(text string, layOut func(line string) []string) (rows []string) {
	for line := range strings.SplitSeq(strings.TrimSuffix(termtext.Clean(text), "\n"), "\n") {
		rows = append(rows, layOut(expandTabs(line))...)
	}
	return rows
}

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var out strings.Builder
	for {
		cell, rest, found := strings.Cut(line, "\t")
		if out.WriteString(cell); !found {
			return out.String()
		}
		out.WriteString(strings.Repeat(" ", tabStop-ansi.StringWidth(cell)%tabStop))
		line = rest
	}
}

// breaking says where a line may be broken.
type breaking bool

const (
	// atSpaces drops the spaces at each break, and splits only a word that is wider than a row.
	atSpaces breaking = true
	// anywhere keeps every character.
	anywhere breaking = false
)

// wrap breaks one styled line into rows that each open and close their own style, so that any can be drawn alone.
// Lip Gloss does the same through a parser with a buffer of megabytes, which is too dear for every frame.
func wrap(line string, width int, how breaking) []string {
	width = max(width, 1)
	var rows []string
	for style := ""; ; {
		end := fit(line, width, how)
		row, rest := line[:end], line[end:]
		if rest != "" && width < widestCluster && fit(row, 0, anywhere) == len(row) { // the next character is wider than the row
			cluster, _ := firstCluster(rest)
			row, rest = row+"…", rest[len(cluster):]
		}
		if how == atSpaces {
			row, rest = strings.TrimRight(row, " "), strings.TrimLeft(rest, " ")
		}
		row = style + row
		if style = openStyle(row); style != "" {
			row += ansi.ResetStyle
		}
		if rows = append(rows, row); strings.TrimPrefix(rest, ansi.ResetStyle) == "" {
			return rows
		}
		line = rest
	}
}

// fit returns how many bytes of line go into one row.
func fit(line string, width int, how breaking) int {
	lastBreak, used, inText := 0, 0, false
	for i := 0; i < len(line); {
		if line[i] == ansi.ESC {
			i += strings.IndexByte(line[i:], 'm') + 1
			continue
		}
		cluster, cells := firstCluster(line[i:])
		// Scripts of wide characters have no spaces, and break between any two.
		if how == atSpaces && inText && (cluster == " " || cells > 1) {
			lastBreak = i
		}
		if used += cells; used > width {
			if lastBreak > 0 {
				return lastBreak
			}
			return i
		}
		inText = cluster != " "
		i += len(cluster)
	}
	return len(line)
}

func firstCluster(text string) (cluster string, cells int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], 1
	}
	cluster, cells = ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return cluster, min(cells, widestCluster)
}

// openStyle returns the sequence in force at the end of a row. Styles never nest: each span sets all of its own.
func openStyle(row string) string {
	start := strings.LastIndexByte(row, ansi.ESC)
	if start < 0 || strings.HasPrefix(row[start:], ansi.ResetStyle) {
		return ""
	}
	return row[start : start+strings.IndexByte(row[start:], 'm')+1]
}

// wrapLines wraps styled prose in which a style may run over a newline.
func wrapLines(styled string, width int) []string {
	var rows []string
	style := ""
	for line := range strings.SplitSeq(styled, "\n") {
		line = style + line
		rows, style = append(rows, wrap(line, width, atSpaces)...), openStyle(line)
	}
	return rows
}
