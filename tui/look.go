package tui

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"heddle/tui/render"
)

// paint is a text style as its escape sequence, which costs a frame far less than a Lip Gloss style.
type paint string

func (p paint) on(text string) string {
	if p == "" || text == "" {
		return text
	}
	return string(p) + text + ansi.ResetStyle
}

// onEach paints the lines in place.
func (p paint) onEach(lines []string) []string {
	for i, line := range lines {
		lines[i] = p.on(line)
	}
	return lines
}

const (
	bold    paint = "\x1b[1m"
	italic  paint = "\x1b[3m"
	reverse paint = "\x1b[7m"
)

// look is the palette. Body text keeps the terminal's own colours, and no meaning rests on colour alone.
type look struct {
	render.Theme
	accent, muted, faint, info, warn, bad paint
}

func newLook(theme render.Theme) look {
	if theme.NoColor {
		return look{Theme: theme}
	}
	choose := lipgloss.LightDark(theme.Dark)
	ink := func(light, dark string) paint {
		return foreground(choose(lipgloss.Color(light), lipgloss.Color(dark)))
	}
	return look{
		Theme:  theme,
		accent: ink("#0B7A63", "#2BB596"),
		muted:  ink("#636A70", "#8E959B"),
		faint:  ink("#B4B9BD", "#50565B"),
		info:   ink("#2A62B8", "#79AEF2"),
		warn:   ink("#9A5B00", "#E5B25D"),
		bad:    ink("#C0303A", "#F07178"),
	}
}

func foreground(c color.Color) paint {
	return paint(ansi.Style{}.ForegroundColor(c).String())
}
