package repair

import (
	"strings"

	"heddle/internal/chat"
)

type role int

const (
	prose role = iota
	thought
	markup
	// thoughtEnd closes a thinking block that the chat template opened, so all before it was thinking.
	thoughtEnd
	// result starts what a model made up after its call.
	result
	attempt
)

// piece is a stretch of a reply.
type piece struct {
	role       role
	start, end int
	// The rest describes an attempt: a run of calls, or the error that ended it.
	drafts []draft
	err    error
	form   form
}

// form is how strongly the way in which a call is written says that it is meant.
type form int

const (
	// quotedForm could as well be source code or an answer.
	quotedForm form = iota
	// dataForm could as well be a configuration.
	dataForm
	plainForm
	markedForm
)

// scanState is what a scanner carries from one piece to the next.
type scanState struct {
	// thoughtClosers end the open thinking block.
	thoughtClosers []string
	// fence is the open code fence; a Markdown one counts the fences open within it.
	fence       string
	markdown    bool
	innerFences int
	// verbatim says that the rest of the line is code or a quotation.
	verbatim bool
	// final says that the rest is an answer or the echo of a result, and so no place for a call.
	final          bool
	spoken, called bool
}

// scanner cuts a reply into pieces, left to right, so markup within a call's strings is never seen as markup.
type scanner struct {
	parser
	scanState
}

func newScanner(text string, tools []chat.ToolSpec) *scanner {
	return &scanner{parser: parser{cursor: cursor{text: text}, tools: newToolset(tools)}}
}

// next consumes one piece. There must be text left.
func (s *scanner) next() piece {
	start := s.pos
	p := s.read()
	p.start, p.end = start, s.pos
	s.spoken = s.spoken || p.role == prose && strings.TrimSpace(s.text[start:s.pos]) != ""
	s.called = s.called || p.role == attempt
	return p
}

func (s *scanner) read() piece {
	b := s.peek()
	switch {
	case s.thoughtClosers != nil:
		return s.thinking()
	case b == '\n':
		s.verbatim = false
		s.pos++
		return piece{}
	case s.verbatim:
		return s.plain(func(b byte) bool { return b != '\n' })
	case b == ' ' || b == '\t' || b == '\r':
		return s.plain(func(b byte) bool { return b == ' ' || b == '\t' || b == '\r' })
	case s.fence != "":
		return s.fencedLine()
	case b == '>' && s.startsLine():
		s.verbatim = true
		return s.read()
	case s.called && s.seesResult():
		s.exhaust()
		return piece{role: result}
	case b == '<' && s.startsLine() && s.take("<tool_response>", "<tool_result>"):
		s.final = true
		return piece{}
	case b == '`' || b == '~':
		return s.code()
	}
	if b == '<' || b == '[' || b == '{' || s.mayStartWithWord() {
		if p, ok := s.attempt(false); ok {
			return p
		}
		if p, ok := s.misopened(); ok {
			return p
		}
		if role, ok := s.channel(); ok {
			return piece{role: role}
		}
	}
	if s.spent > s.pos {
		s.pos = s.spent
		return piece{}
	}
	if !isWord(b) {
		s.pos++
		return piece{}
	}
	return s.plain(isWord)
}

// misopened reads a call that begins the reply behind the wrong tag: <code>, or the one that should close it.
func (s *scanner) misopened() (p piece, found bool) {
	found = !s.spoken && !s.called && s.try(func() bool {
		t, ok := s.tag()
		if !ok || t.name != "code" && (!t.closing || !t.wraps()) {
			return false
		}
		s.skipSpace()
		p, ok = s.attempt(false)
		s.try(func() bool { s.skipSpace(); return s.take("</code>") })
		return ok
	})
	return p, found
}

// plain consumes prose that needs no waiting for: whatever follows, it stays prose.
func (s *scanner) plain(belongs func(byte) bool) piece {
	starved := s.starved
	s.run(belongs)
	s.starved = starved
	return piece{}
}

func (s *scanner) mayStartWithWord() bool {
	if s.spoken && isWord(s.text[s.pos-1]) {
		return false
	}
	if s.startsLine() || !s.spoken {
		return s.seesKeyword() || s.sees("analysis", "assistantfinal", "◁")
	}
	// Within a line, prose is not held up for a word that is still arriving.
	starved := s.starved
	sees := strings.IndexByte(".:!>", s.previous(s.pos)) >= 0 && s.seesKeyword() || s.sees("functools[", "to=functions.")
	s.starved = starved
	return sees
}

func (s *scanner) seesResult() bool {
	return s.sees("```tool_output", "```tool_result", "Observation:", "<|start|>functions.") || s.peekTag().startsResult()
}

// attempt reads a run of calls. One that is not whole takes the rest of the reply, which may be its content.
func (s *scanner) attempt(marked bool) (piece, bool) {
	drafts, err := s.calls(marked)
	p := piece{role: attempt, drafts: drafts, err: err, form: plainForm}
	switch {
	case s.final:
		p.form = quotedForm
	case s.wrapped || strings.HasSuffix(s.text[:s.pos], ">"):
		p.form = markedForm
	case s.ambiguous:
		p.form = dataForm
	}
	if err != nil {
		s.exhaust()
	}
	return p, drafts != nil
}
