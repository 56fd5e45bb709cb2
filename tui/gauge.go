package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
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
		l.bar(share, 16, l.accent) + " " + numbers + " " + l.muted.on(percent),
		l.bar(share, 10, l.accent) + " " + numbers,
		l.bar(share, 4, l.accent) + " " + numbers,
		numbers,
	}
	if share > nearlyFull {
		words := (l.warn + bold).on("context nearly full") + " "
		numbers = l.warn.on(numbers)
		forms = []string{
			words + l.bar(share, 16, l.warn) + " " + numbers + " " + l.warn.on(percent),
			words + l.bar(share, 8, l.warn) + " " + numbers,
			words + numbers,
			l.warn.on("! ") + numbers,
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
func (l *look) bar(share float64, cells int, ink paint) string {
	halves := int(min(max(share, 0), 1) * float64(2*cells))
	if share > 0 {
		halves = max(halves, 1)
	}
	filled := strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
	return ink.on(filled) + l.faint.on(strings.Repeat("─", cells-(halves+1)/2))
}
