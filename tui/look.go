package tui

import (
	"strings"
	"time"

	"heddle/tui/render"
)

const bold, italic, reverse = render.Bold, render.Italic, render.Reverse

// look is a theme with its colours. Body text keeps the terminal's own, and no meaning rests on colour alone.
type look struct {
	render.Theme
	render.Palette
}

func newLook(theme render.Theme) look { return look{theme, theme.Palette()} }

// rule draws a faint line.
func (l *look) rule(cells int) string { return l.Faint.On(strings.Repeat("─", max(cells, 0))) }

// bar draws a share in half cells. Any use at all shows.
func (l *look) bar(share float64, cells int, ink render.Pen) string {
	halves := int(min(max(share, 0), 1) * float64(2*cells))
	if share > 0 {
		halves = max(halves, 1)
	}
	filled := strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
	return ink.On(filled) + l.rule(cells-(halves+1)/2)
}

func (l *look) spinner(now time.Time) string {
	frames := [...]string{"⠋", "⠙", "⠸", "⢰", "⣠", "⣄", "⡆", "⠇"}
	return l.Accent.On(frames[uint64(now.UnixNano()/int64(tickEvery))%uint64(len(frames))])
}

// option draws one row of a list, with a pointer on the chosen one.
func (l *look) option(label string, chosen bool) string {
	if chosen {
		return (l.Accent + bold).On("› " + label)
	}
	return "  " + label
}
