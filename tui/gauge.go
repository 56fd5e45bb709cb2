package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"heddle/tui/render"
)

// nearlyFull is the share of the window past which the gauge warns.
const nearlyFull = 0.8

// gauge shows how much of the model's window is in use.
type gauge struct{ used, window int }

// view returns the fullest form that fits the spare width. For its bar or its warning it takes up to the most.
func (g gauge) view(l *look, spare, most int) string {
	if g.window <= 0 {
		return ""
	}
	share := float64(g.used) / float64(g.window)
	numbers := fmt.Sprintf("%d/%d", g.used, g.window)
	percent := fmt.Sprintf("%d%%", int(share*100))
	forms := []string{
		l.bar(share, 16, l.Accent) + " " + numbers + " " + l.Muted.On(percent),
		l.bar(share, 10, l.Accent) + " " + numbers,
		l.bar(share, 4, l.Accent) + " " + numbers,
		numbers,
	}
	if share > nearlyFull {
		words := (l.Warn + bold).On("context nearly full") + " "
		numbers = l.Warn.On(numbers)
		forms = []string{
			words + l.bar(share, 16, l.Warn) + " " + numbers + " " + l.Warn.On(percent),
			words + l.bar(share, 8, l.Warn) + " " + numbers,
			words + numbers,
			l.Warn.On("! ") + numbers,
		}
	}
	const essential = 2
	for i, form := range forms {
		if width := ansi.StringWidth(form); width <= spare || i >= essential && width <= most {
			return form
		}
	}
	return percent
}

// bar draws a share in half cells. Any use at all shows.
func (l *look) bar(share float64, cells int, ink render.Pen) string {
	halves := int(min(max(share, 0), 1) * float64(2*cells))
	if share > 0 {
		halves = max(halves, 1)
	}
	filled := strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
	return ink.On(filled) + l.Faint.On(strings.Repeat("─", cells-(halves+1)/2))
}
