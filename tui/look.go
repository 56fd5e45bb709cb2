package tui

import "heddle/tui/render"

const bold, italic, reverse = render.Bold, render.Italic, render.Reverse

// look is a theme with its colours. Body text keeps the terminal's own, and no meaning rests on colour alone.
type look struct {
	render.Theme
	render.Palette
}

func newLook(theme render.Theme) look { return look{theme, theme.Palette()} }
