package tui

import (
	"heddle/tui/render"
)

const (
	// gutterWidth is the columns left of a block's text, for its mark.
	gutterWidth = 2
	// keptDrawings bounds the cache, so that memory does not grow with what has been scrolled past.
	keptDrawings = 256
)

// block is a piece of a scroller. It is drawn only when it comes into view.
type block interface{ draw(c *canvas) drawing }

// drawing is a block at one width.
type drawing struct {
	// gap puts an empty row first.
	gap bool
	// mark stands left of the first line, and gutter left of the others.
	mark, gutter string
	lines        []string
}

func (d drawing) height() int {
	if d.gap && len(d.lines) > 0 {
		return len(d.lines) + 1
	}
	return len(d.lines)
}

func (d drawing) row(i int) (gutter, line string) {
	if d.gap {
		i--
	}
	switch {
	case i < 0:
		return "", ""
	case i == 0:
		return d.mark, d.lines[0]
	default:
		return d.gutter, d.lines[i]
	}
}

// canvas is what blocks are drawn with.
type canvas struct {
	look
	// width is that of the text, without the gutter.
	width int
	// unfolded opens every fold.
	unfolded bool
	renderer *render.Markdown
}

func (c *canvas) markdown() *render.Markdown {
	if c.renderer == nil {
		c.renderer = render.NewMarkdown(c.Theme, c.width)
	}
	return c.renderer
}

// place is a row of a block.
type place struct{ block, row int }

func (p place) before(q place) bool {
	return p.block < q.block || p.block == q.block && p.row < q.row
}

// scroller is a window on a list of blocks. Its position is a place, not a row number, so no operation
// costs more than the blocks in view, and the view stays put while blocks grow or arrive.
type scroller struct {
	blocks []block
	// follow keeps the end in view.
	follow bool
	top    place
	height int
	// margin is the columns for gutters: gutterWidth, or 0 to leave them out.
	margin    int
	canvas    canvas
	drawings  map[block]drawing
	shown     []place
	selection selection
}

func (s *scroller) resize(l *look, width, height int) {
	s.height = max(height, 0)
	width = max(width-s.margin, 1)
	if width != s.canvas.width || l.Theme != s.canvas.Theme {
		s.canvas = canvas{look: *l, width: width, unfolded: s.canvas.unfolded}
		s.redrawAll()
	}
}

func (s *scroller) show(blocks ...block) {
	s.blocks, s.top, s.shown = blocks, place{}, nil
	s.redrawAll()
}

func (s *scroller) redraw(b block) { delete(s.drawings, b) }

func (s *scroller) redrawAll() {
	s.drawings, s.selection = nil, selection{}
}

func (s *scroller) drawing(index int) drawing {
	b := s.blocks[index]
	d, ok := s.drawings[b]
	if !ok {
		if s.drawings == nil || len(s.drawings) >= keptDrawings {
			s.drawings = map[block]drawing{}
		}
		d = b.draw(&s.canvas)
		s.drawings[b] = d
	}
	return d
}

// moved returns the place that lies a number of rows below, or above, another.
func (s *scroller) moved(p place, rows int) place {
	p.row += rows
	for p.row < 0 && p.block > 0 {
		p.block--
		p.row += s.drawing(p.block).height()
	}
	for p.block < len(s.blocks) && p.row >= s.drawing(p.block).height() {
		p.row -= s.drawing(p.block).height()
		p.block++
	}
	return place{p.block, max(p.row, 0)}
}

// lastPage is the top of the view that shows the end.
func (s *scroller) lastPage() place { return s.moved(place{block: len(s.blocks)}, -s.height) }

func (s *scroller) atEnd() bool { return !s.top.before(s.lastPage()) }

func (s *scroller) scroll(rows int) {
	s.top = s.moved(s.top, rows)
	s.follow = s.atEnd()
}

// scrollKey handles the keys that scroll any view, and reports whether key is one.
func (s *scroller) scrollKey(key string) bool {
	page := max(s.height-2, 1)
	switch key {
	case "pgup":
		s.scroll(-page)
	case "pgdown":
		s.scroll(page)
	case "shift+up":
		s.scroll(-1)
	case "shift+down":
		s.scroll(1)
	case "home", "ctrl+home":
		s.top = place{}
		s.scroll(0)
	case "end", "ctrl+end":
		s.follow = true
	default:
		return false
	}
	return true
}

// rows returns the rows in view: at most the height.
func (s *scroller) rows() []string {
	if s.follow || s.atEnd() {
		s.top = s.lastPage()
	}
	s.shown = s.shown[:0]
	rows := make([]string, 0, s.height)
	for at := s.moved(s.top, 0); at.block < len(s.blocks) && len(rows) < s.height; at = s.moved(at, 1) {
		gutter, line := s.drawing(at.block).row(at.row)
		line = s.selection.highlight(at, line)
		if s.margin > 0 && gutter+line != "" {
			line = fit(gutter, s.margin) + line
		}
		rows = append(rows, line)
		s.shown = append(s.shown, at)
	}
	return rows
}

// more says in which directions there is more to see.
func (s *scroller) more() string {
	above, below := s.moved(place{}, 0).before(s.top), !s.atEnd()
	switch {
	case above && below:
		return "↑↓ more"
	case above:
		return "↑ more"
	case below:
		return "↓ more"
	default:
		return ""
	}
}

// drawn is a block made of a function.
type drawn struct{ lines func(c *canvas) []string }

func (d *drawn) draw(c *canvas) drawing { return drawing{lines: d.lines(c)} }
