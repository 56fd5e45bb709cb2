package tui

import (
	"strings"

	"heddle/internal/command"
	"heddle/internal/termtext"
	"heddle/tui/render"
)

const (
	// messageLines is how much of a long user message shows while it is folded.
	messageLines = 12
	// unfoldedLines is the most that one fold or one part of the tool pane shows.
	unfoldedLines = 2000
	// glimpseRows is the tail of live thinking or output that shows while it is folded.
	glimpseRows = 3
)

// entry is a block of the transcript.
type entry interface {
	block
	// source is the text that a search looks through.
	source() string
}

// fold is the state of a block that opens and closes, relative to the canvas's setting for all of them.
type fold struct{ flipped bool }

type foldable interface{ folding() *fold }

func (f *fold) folding() *fold      { return f }
func (f *fold) open(c *canvas) bool { return f.flipped != c.unfolded }

func (f *fold) arrow(c *canvas) string {
	if f.open(c) {
		return "▾"
	}
	return "▸"
}

// wrapped lays out untrusted text as it is.
func wrapped(text string, width int) []string {
	if text == "" {
		return nil
	}
	return render.Plain(text, width)
}

// wrappedExcerpt lays out the start of untrusted text, and says what it left out.
func (c *canvas) wrappedExcerpt(text string, lines, width int, with render.Pen) []string {
	start, omitted := excerpt(text, lines)
	return c.noted(with.OnEach(wrapped(start, width)), omitted, width)
}

func (c *canvas) noted(lines []string, omitted string, width int) []string {
	if omitted == "" {
		return lines
	}
	return append(lines, c.Muted.On(cut(omitted, width)))
}

// glimpse lays out the last rows of text that is still arriving.
func glimpse(text string, width int) []string {
	text = strings.TrimRight(termtext.Tail(text, 16<<10), " \n")
	// Starting at a line break keeps the wrapping still as the text grows.
	if cutoff := len(text) - glimpseRows*width; cutoff > 0 {
		text = text[strings.LastIndexByte(text[:cutoff], '\n')+1:]
	}
	return lastRows(wrapped(text, width), glimpseRows)
}

// message is what the user said.
type message struct {
	fold
	text string
}

func (m *message) source() string { return m.text }

func (m *message) draw(c *canvas) drawing {
	limit := messageLines
	if m.open(c) {
		limit = unfoldedLines
	}
	bar := c.Accent.On("┃")
	return drawing{gap: true, mark: bar, gutter: bar, lines: c.wrappedExcerpt(m.text, limit, c.width, bold)}
}

// growing is text that arrives in pieces and is then replaced by its final form.
type growing struct {
	text   string
	live   bool
	pieces strings.Builder
}

func (g *growing) source() string { return g.text }

func (g *growing) add(piece string) {
	g.pieces.WriteString(piece)
	g.text, g.live = g.pieces.String(), true
}

func (g *growing) finish(text string) { *g = growing{text: text} }

// thought is a model's thinking.
type thought struct {
	fold
	growing
}

func (t *thought) draw(c *canvas) drawing {
	text := strings.TrimSpace(t.text)
	if text == "" {
		return drawing{}
	}
	title := "Thinking"
	if !t.live {
		title = dotted("Thought", count(len(strings.Fields(text)), "word"))
	}
	lines := []string{c.Muted.On(cut(title, c.width))}
	switch {
	case t.open(c):
		lines = append(lines, c.wrappedExcerpt(text, unfoldedLines, c.width, c.Muted+italic)...)
	case t.live:
		lines = append(lines, (c.Muted + italic).OnEach(glimpse(text, c.width))...)
	}
	return drawing{gap: true, mark: c.Muted.On(t.arrow(c)), gutter: c.Faint.On("┊"), lines: lines}
}

// reply is a model's answer, in Markdown.
type reply struct {
	growing
	// stream has been given fed bytes of the text, and was made by renderer.
	stream   *render.Stream
	renderer *render.Markdown
	fed      int
	lines    []string
}

func (r *reply) finish(text string) { *r = reply{growing: growing{text: text}} }

func (r *reply) draw(c *canvas) drawing {
	if strings.TrimSpace(r.text) == "" {
		return drawing{}
	}
	if !r.live {
		return drawing{gap: true, lines: c.markdown().Render(r.text)}
	}
	if r.renderer != c.markdown() {
		r.renderer, r.stream, r.fed = c.markdown(), c.markdown().Stream(), 0
	}
	r.stream.Append(r.text[r.fed:])
	r.fed = len(r.text)
	frozen, tail := r.stream.Lines()
	r.lines = append(append(r.lines[:0], frozen...), tail...)
	return drawing{gap: true, lines: r.lines}
}

// severity is how much a notice matters.
type severity int

const (
	remark severity = iota
	warning
	failure
)

// notice is a word from Heddle itself. Its detail is folded.
type notice struct {
	fold
	severity     severity
	text, detail string
}

func (n *notice) source() string { return n.text + "\n" + n.detail }

func (n *notice) draw(c *canvas) drawing {
	mark, ink := "•", c.Muted
	switch {
	case n.severity == warning:
		mark, ink = "!", c.Warn
	case n.severity == failure:
		mark, ink = "✗", c.Bad
	case n.detail != "":
		mark = n.arrow(c)
	}
	lines := c.wrappedExcerpt(n.text, unfoldedLines, c.width, ink)
	if n.open(c) {
		lines = append(lines, wrapped(n.detail, c.width)...)
	}
	return drawing{gap: true, mark: (ink + bold).On(mark), lines: lines}
}

// report is what a command shows.
type report struct{ command.Show }

func (r *report) source() string { return r.Title + "\n" + r.Text }

func (r *report) draw(c *canvas) drawing {
	lines := (c.Accent + bold).OnEach(wrapped(r.Title, c.width))
	switch r.Format {
	case command.Markdown:
		lines = append(lines, c.markdown().Render(r.Text)...)
	case command.Diff:
		lines = paragraphs(append(lines, render.DiffIndex(c.Theme, r.Text, c.width)...), render.Diff(c.Theme, r.Text, c.width))
	case command.Plain:
		if text := strings.TrimRight(r.Text, "\n"); text != "" {
			lines = append(lines, render.Columns(text, c.width)...)
		}
	}
	bar := c.Faint.On("│")
	return drawing{gap: true, mark: bar, gutter: bar, lines: lines}
}
