package render

import "github.com/charmbracelet/x/ansi"

// style is the look of a span of prose. The zero value keeps the terminal's own.
type style struct {
	color                           hue
	bold, italic, underline, struck bool
}

// The styles of a block's ordinary text.
var (
	bodyStyle    = style{}
	strongStyle  = style{bold: true}
	headingStyle = style{bold: true, color: accent}
	quoteStyle   = style{color: muted}
)

func (s style) in(color hue) style {
	s.color = color
	return s
}

func (s style) asAddress() style {
	s.underline = true
	return s.in(blue)
}

// penFor returns a style as a single sequence, which is what wrap can carry over to the next row.
func (t Theme) penFor(s style) Pen {
	var sequence ansi.Style
	if s.color != (hue{}) && !t.NoColor {
		sequence = sequence.ForegroundColor(t.color(s.color))
	}
	if s.bold {
		sequence = sequence.Bold()
	}
	if s.italic {
		sequence = sequence.Italic(true)
	}
	if s.underline {
		sequence = sequence.Underline(true)
	}
	if s.struck {
		sequence = sequence.Strikethrough(true)
	}
	if len(sequence) == 0 {
		return ""
	}
	return Pen(sequence.String())
}
