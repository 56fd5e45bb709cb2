package main

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// The picture's measures, in pixels, and the terminal's own colours.
const (
	cellWidth, cellHeight, baseline = 9, 18, 14
	padding, titleBar               = 14, 36
	paper, ink                      = "#15181B", "#DDE1E4"
)

// span is neighbouring cells of one style.
type span struct {
	x, cells int
	text     string
	style    uv.Style
}

func svg(screen *vt.Emulator, caption string) string {
	width, height := screen.Width()*cellWidth+2*padding, screen.Height()*cellHeight+titleBar+padding
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="Menlo,'DejaVu Sans Mono',Consolas,monospace" font-size="15" xml:space="preserve">`+"\n", width, height)
	fmt.Fprintf(&out, "<title>%s</title>\n"+`<rect width="100%%" height="100%%" rx="10" fill="%s"/>`+"\n", html.EscapeString(caption), paper)
	fmt.Fprintf(&out, `<text x="%d" y="22" font-size="12" text-anchor="middle" fill="#8E959B">%s</text>`+"\n", width/2, html.EscapeString(caption))
	for y := range screen.Height() {
		for _, s := range spans(screen, y) {
			s.write(&out, padding+s.x*cellWidth, titleBar+y*cellHeight)
		}
	}
	return out.String() + "</svg>\n"
}

// spans splits a row by style. A symbol, which a viewer may take from a font of another width, starts a new span.
func spans(screen *vt.Emulator, y int) []span {
	var row []span
	previous := ""
	for x := range screen.Width() {
		cell := screen.CellAt(x, y)
		if cell == nil || cell.Width == 0 {
			continue
		}
		alike := cell.Content == previous || len(cell.Content) == 1 && len(previous) == 1
		if last := len(row) - 1; alike && last >= 0 && row[last].style.Equal(&cell.Style) {
			row[last].text += cell.Content
			row[last].cells += cell.Width
		} else {
			row = append(row, span{x, cell.Width, cell.Content, cell.Style})
		}
		previous = cell.Content
	}
	return row
}

func (s span) write(out *strings.Builder, x, y int) {
	fill, back := cmp.Or(hex(s.style.Fg), ink), hex(s.style.Bg)
	if s.style.Attrs&uv.AttrReverse != 0 {
		fill, back = cmp.Or(back, paper), fill
	}
	if back != "" {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", x, y, s.cells*cellWidth, cellHeight, back)
	}
	text := strings.Trim(s.text, " ")
	if text == "" {
		return
	}
	x += strings.Index(s.text, text) * cellWidth
	attributes := ""
	if utf8.RuneCountInString(text) > 1 {
		attributes = fmt.Sprintf(` textLength="%d"`, (s.cells-len(s.text)+len(text))*cellWidth)
	}
	if s.style.Attrs&uv.AttrBold != 0 {
		attributes += ` font-weight="bold"`
	}
	if s.style.Attrs&uv.AttrItalic != 0 {
		attributes += ` font-style="italic"`
	}
	// Viewers collapse ordinary spaces.
	text = strings.ReplaceAll(html.EscapeString(text), " ", "\u00a0")
	fmt.Fprintf(out, `<text x="%d" y="%d" fill="%s"%s>%s</text>`+"\n", x, y+baseline, fill, attributes, text)
}

func hex(c color.Color) string {
	if c == nil {
		return ""
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02X%02X%02X", r>>8, g>>8, b>>8)
}
