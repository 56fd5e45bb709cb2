package render

import (
	"slices"
	"strings"

	"heddle/internal/termtext"
)

// maxLine is the most bytes of one line that are read as Markdown. The rest follows as plain text, in parts of this size.
const maxLine = 4096

// Markdown renders for one theme and width. It is not safe for concurrent use.
type Markdown struct {
	theme         Theme
	width         int
	accent, faint Pen
	stylers       [voices]*styler
	highlighter   highlighter
}

// NewMarkdown returns a renderer. It is cheap: styles and lexers are made on first use.
func NewMarkdown(theme Theme, width int) *Markdown {
	return &Markdown{theme: theme, width: max(width, 1), accent: theme.pen(accent), faint: theme.pen(faint), highlighter: newHighlighter(theme)}
}

// Render returns styled lines of at most the width, with no margin, padding or blank line at either end.
func (m *Markdown) Render(text string) []string {
	s := m.Stream()
	s.Append(text)
	frozen, tail := s.Lines()
	return append(frozen, tail...)
}

// Stream renders a text that is still arriving. At every moment its lines are those that Render gives for the text so far.
type Stream struct {
	cleaner  termtext.Stream
	document document
	// partial is the unfinished line; continued says that its start was too long to wait for.
	partial   string
	continued bool
	tail      []string
	stale     bool
}

// Stream starts an empty stream.
func (m *Markdown) Stream() *Stream { return &Stream{document: document{Markdown: m}} }

// Append adds a piece, which may end anywhere.
func (s *Stream) Append(piece string) {
	s.stale = s.stale || piece != ""
	text := s.partial + s.cleaner.Clean(piece)
	for {
		end := strings.IndexByte(text[:min(len(text), maxLine+1)], '\n')
		switch {
		case end >= 0:
			s.document.add(text[:end], s.continued)
			text, s.continued = text[end+1:], false
		case len(text) > maxLine:
			end = cutPoint(text)
			s.document.add(text[:end], s.continued)
			text, s.continued = text[end:], true
		default:
			s.partial = text
			return
		}
	}
}

func cutPoint(text string) int {
	if space := strings.LastIndexByte(text[:maxLine], ' '); space > maxLine/2 {
		return space + 1
	}
	return len(termtext.Head(text, maxLine))
}

// Lines returns the lines that can no longer change, which only ever grow, and those of the unfinished block.
// Only the latter are rendered anew. The caller must not change either.
func (s *Stream) Lines() (frozen, tail []string) {
	if s.stale {
		draft := s.document.fork()
		if s.partial != "" {
			draft.add(s.partial, s.continued)
		}
		draft.flush()
		s.tail, s.stale = draft.rows, false
	}
	return slices.Clip(s.document.rows), s.tail
}
