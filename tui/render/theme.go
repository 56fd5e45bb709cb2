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

var (
	accent = hue{"#0B7A63", "#2BB596"}
	muted  = hue{"#636A70", "#8E959B"}
	faint  = hue{"#B4B9BD", "#50565B"}
	blue   = hue{"#2A62B8", "#79AEF2"}
	amber  = hue{"#9A5B00", "#E5B25D"}
	violet = hue{"#7A4BB5", "#BFA0F0"}
	green  = hue{"#22742F", "#8CCB7E"}
	red    = hue{"#C0303A", "#F07178"}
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

// pen is the escape sequence of a style.
type pen string

const bold pen = "\x1b[1m"

func (t Theme) pen(h hue) pen {
	if t.NoColor {
		return ""
	}
	return pen(ansi.Style{}.ForegroundColor(lipgloss.Color(*t.color(h))).String())
}

func (p pen) on(text string) string {
	if p == "" || text == "" {
		return text
	}
	return string(p) + text + ansi.ResetStyle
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
