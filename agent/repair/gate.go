package repair

import (
	"strings"

	"heddle/internal/chat"
)

// Gate decides what of a streaming reply can be shown at once. Recover has the last word on the whole reply.
type Gate struct {
	scanner *scanner
	content strings.Builder
	// proseStart is where the prose before the next call begins.
	proseStart int
	// retryAt is the length at which an undecided stretch is read again.
	retryAt int
	// holding says that a call seems to be arriving, and shut that one has arrived.
	holding, shut bool
}

// NewGate returns a gate for one reply.
func NewGate(tools []chat.ToolSpec) *Gate {
	return &Gate{scanner: newScanner("", tools)}
}

// Holding reports whether the model seems to be writing a call.
func (g *Gate) Holding() bool { return g.holding }

// Pass takes the next piece of the reply's text and returns what to show. It holds back what may be a call,
// and all that follows a call, and it returns inline thinking as Thinking.
func (g *Gate) Pass(piece string) (shown chat.Delta) {
	if g.shut {
		return shown
	}
	g.content.WriteString(piece)
	if g.content.Len() < g.retryAt {
		return shown
	}
	s := g.scanner
	s.text = g.content.String()
	var text, thinking strings.Builder
	for s.pos < len(s.text) {
		p, ok := g.step()
		if !ok {
			break
		}
		switch p.role {
		case prose:
			text.WriteString(s.text[p.start:p.end])
		case attempt:
			text.WriteString(s.text[p.start:p.end])
			g.proseStart = p.end
		case thought:
			thinking.WriteString(s.text[p.start:p.end])
		case markup, thoughtEnd, result:
			g.proseStart = p.end
		}
	}
	return chat.Delta{Text: text.String(), Thinking: thinking.String()}
}

// step consumes the next piece, unless it must be held back.
func (g *Gate) step() (piece, bool) {
	s := g.scanner
	before := *s
	s.starved, s.called = false, false
	p := s.next()
	// The prose before a call that is being held has not changed, so it is not judged again.
	g.holding = p.role == attempt && (g.holding ||
		framing{before: s.text[max(g.proseStart, p.start-nearby):p.start], form: p.form}.judge() == meant)
	g.shut = g.holding && p.err == nil && !s.starved
	if !s.starved && !g.shut {
		return p, true
	}
	*s = before
	// Reading a long stretch again only once it has grown by a share keeps the whole stream linear.
	const short = 256
	if held := len(s.text) - s.pos; held > short {
		g.retryAt = len(s.text) + held/4
	}
	return p, false
}
