package repair

import (
	"errors"
	"strings"
)

// code reads what starts with a backtick or tilde: a fence, a code span or neither.
func (s *scanner) code() piece {
	start, alone := s.pos, s.startsLine()
	ticks := s.skip(s.text[start : start+1])
	inside := s.pos
	isFence := len(ticks) >= len("```")
	language := ""
	if isFence {
		language = strings.ToLower(s.run(isName))
	}
	if isFence || alone && ticks[0] == '`' {
		if p, ok := s.enclosed(ticks, language); ok {
			return p
		}
	}
	s.wasted += s.pos - inside
	s.pos = inside
	if ticks[0] == '`' && s.codeSpan(ticks) {
		return piece{}
	}
	if isFence && (alone || language != "") {
		s.fence, s.verbatim, s.markdown, s.innerFences = ticks, true, among(language, "markdown md"), 0
	}
	return piece{}
}

func (s *scanner) codeSpan(ticks string) bool {
	const longest = 4096
	return s.try(func() bool {
		for limit := s.pos + longest; s.pos < limit && !s.atEnd() && !s.sees("\n"); s.pos++ {
			if s.take(ticks) {
				return true
			}
		}
		return false
	})
}

// enclosed reads a fence or code span that holds nothing but calls.
func (s *scanner) enclosed(ticks, language string) (piece, bool) {
	marked := strings.HasPrefix(language, "tool") || strings.HasPrefix(language, "function")
	s.skipSpace()
	if !marked && !s.sees("{", "[", "<") && !s.seesKeyword() {
		return piece{}, false
	}
	start := s.pos
	s.toolFence = marked
	p, ok := s.attempt(marked)
	s.toolFence = false
	if !ok {
		s.spent = min(s.spent, start)
		return p, false
	}
	switch {
	case marked && !s.final:
		p.form = markedForm
	case language == "" || among(language, "json json5 jsonc jsonl xml"):
		p.form = min(p.form, plainForm)
	default:
		p.form = quotedForm
	}
	if errors.Is(p.err, errBroken) && len(ticks) < len("```") {
		return p, false
	}
	s.skipSpace()
	return p, s.atEnd() || s.take(ticks) || s.seesResult()
}

// fencedLine starts a line within a fence of ordinary code.
func (s *scanner) fencedLine() piece {
	s.verbatim = true
	if !s.take(s.fence) {
		return s.plain(func(b byte) bool { return b != '\n' })
	}
	s.skip(s.fence[:1])
	switch bare := s.endsLine(); {
	case !bare && s.markdown:
		s.innerFences++
	case bare && s.innerFences > 0:
		s.innerFences--
	case bare || s.sees("<", "["):
		s.fence, s.verbatim = "", false
	}
	return piece{}
}
