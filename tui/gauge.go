package tui

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"
)

// nearlyFull is the share of the window past which the gauge warns.
const nearlyFull = 0.8

// gauge shows how much of the model's window is in use.
type gauge struct{ used, window int }

// view returns the fullest form that fits the spare width. Rather than lose its bar or its warning, it takes up to most.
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
	const essential = 2 // the first of the forms that may take more than is spare
	for i, form := range forms {
		if width := ansi.StringWidth(form); width <= spare || i >= essential && width <= most {
			return form
		}
	}
	return percent
}
