// Package render turns Markdown, diffs and plain text into styled lines of a given width. It is pure.
// Whatever the input, the only escape sequences in its output are its own colours and text attributes.
package render

import (
	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Theme describes the terminal. With NoColor, bold and italic remain, and punctuation stands in for colour.
type Theme struct{ Dark, NoColor bool }

// hue is a colour for a light and for a dark background.
type hue struct{ light, dark string }

// The greys are pure: with 256 colours, a tinted one turns purple.
var (
	accent = hue{"#0B7A63", "#2BB596"}
	muted  = hue{"#686868", "#949494"}
	faint  = hue{"#B8B8B8", "#555555"}
	blue   = hue{"#2A62B8", "#79AEF2"}
	amber  = hue{"#9A5B00", "#E5B25D"}
	violet = hue{"#7A4BB5", "#BFA0F0"}
	green  = hue{"#22742F", "#8CCB7E"}
	red    = hue{"#B91C27", "#F07178"}
)

// color returns nil when there is to be none.
func (t Theme) color(h hue) *string {
	switch {
	case t.NoColor:
		return nil
	case t.Dark:
		return &h.dark
	}
	return &h.light
}

// Pen is a text style as its escape sequence, which costs a frame far less than a Lip Gloss style. Pens add up.
type Pen string

// The attributes, which need no colour.
const (
	Bold    Pen = "\x1b[1m"
	Italic  Pen = "\x1b[3m"
	Reverse Pen = "\x1b[7m"
)

// Palette is the colours of everything around the text.
type Palette struct{ Accent, Muted, Faint, Info, Warn, Bad Pen }

// Palette returns empty pens when there is to be no colour.
func (t Theme) Palette() Palette {
	return Palette{t.pen(accent), t.pen(muted), t.pen(faint), t.pen(blue), t.pen(amber), t.pen(red)}
}

func (t Theme) pen(h hue) Pen {
	if t.NoColor {
		return ""
	}
	return Pen(ansi.Style{}.ForegroundColor(lipgloss.Color(*t.color(h))).String())
}

// On returns text in the style.
func (p Pen) On(text string) string {
	if p == "" || text == "" {
		return text
	}
	return string(p) + text + ansi.ResetStyle
}

// OnEach styles the lines in place.
func (p Pen) OnEach(lines []string) []string {
	for i, line := range lines {
		lines[i] = p.On(line)
	}
	return lines
}

// voice is the style of a block's ordinary text.
type voice int

const (
	bodyVoice voice = iota
	strongVoice
	headingVoice
	quoteVoice
	voices
)

// styles is Heddle's Glamour style. Body text keeps the terminal's own colour.
func (t Theme) styles(v voice) glamour.StyleConfig {
	type style = glamour.StylePrimitive
	on := new(true)
	code := style{Color: t.color(amber)}
	if t.NoColor {
		code = style{Prefix: "`", Suffix: "`"}
	}
	return glamour.StyleConfig{
		Text: [voices]style{
			strongVoice:  {Bold: on},
			headingVoice: {Bold: on, Color: t.color(accent)},
			quoteVoice:   {Color: t.color(muted)},
		}[v],
		Emph:          style{Italic: on},
		Strong:        style{Bold: on},
		Strikethrough: style{CrossedOut: on},
		Code:          glamour.StyleBlock{StylePrimitive: code},
		LinkText:      style{Color: t.color(accent)},
		Link:          style{Color: t.color(blue), Underline: on},
		ImageText:     style{Color: t.color(muted), Prefix: "Image: "},
		Image:         style{Color: t.color(blue), Underline: on},
	}
}
