package repair

import "strings"

// thinkingTags lists, for each way to open a thinking block, the ways to close it.
var thinkingTags = [][]string{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"<seed:think>", "</seed:think>"},
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|START_THINKING|>", "<|END_THINKING|>"},
	{"<|channel>thought", "<channel|>"},
	{"<|channel|>analysis<|message|>", "<|end|>"},
}

// tokenlessHeaders follow the thinking of a Harmony reply whose special tokens the server has stripped.
var tokenlessHeaders = []string{"assistantcommentary", "assistantanalysis", "assistantfinal", "assistant to="}

// channel consumes markup that says what kind of text follows.
func (s *scanner) channel() (role, bool) {
	for _, tags := range thinkingTags {
		if (!s.spoken || s.startsLine()) && s.try(func() bool { return s.take(tags[0]) && (!s.spoken || s.endsLine()) }) {
			s.thoughtClosers = tags[1:]
			return markup, true
		}
	}
	switch {
	case s.pos == 0 && s.try(func() bool { return s.take("analysis") && isLetter(s.peek()) }):
		s.thoughtClosers = tokenlessHeaders
	case s.try(s.orphanCloser):
		s.spoken, s.called = false, false
		return thoughtEnd, true
	case s.take("<|channel|>final<|message|>", "assistantfinal"):
		s.final = true
	case s.take("<|start|>assistant", "<|channel|>commentary<|message|>", "<|START_RESPONSE|>", "<|END_RESPONSE|>"):
	case !s.spoken && s.take("assistantcommentary"):
	default:
		return markup, s.try(s.terminator)
	}
	return markup, true
}

// terminator consumes a token that ends a message, unless the prose is merely naming it.
func (s *scanner) terminator() bool {
	attached := s.pos == 0 || s.text[s.pos-1] != ' '
	t, ok := s.tag()
	isToken := t.special && t.ends() || among(t.name, "end_of_turn eos")
	return ok && attached && isToken && (s.endsLine() || s.sees("<|"))
}

// thinking consumes a stretch of the open thinking block, or its end.
func (s *scanner) thinking() piece {
	if s.sees(s.thoughtClosers...) {
		if !s.sees(tokenlessHeaders...) {
			s.take(s.thoughtClosers...)
		}
		s.thoughtClosers = nil
		return piece{role: markup}
	}
	s.pos++
	if next := strings.IndexByte(s.rest(), s.thoughtClosers[0][0]); next >= 0 {
		s.pos += next
	} else {
		s.pos = len(s.text)
	}
	return piece{role: thought}
}

// orphanCloser consumes the end of a thinking block that has no start, unless the prose is merely naming it.
func (s *scanner) orphanCloser() bool {
	before := s.previous(s.pos)
	return s.take("</think>") && (before == '\n' || before == '.' || s.endsLine() || s.sees("<", "{", "["))
}
