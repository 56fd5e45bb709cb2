// Package termtext keeps text from models, files and commands from acting on a terminal.
package termtext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	bell   = '\a'
	escape = '\x1b'
)

// Clean removes escape sequences, bidirectional overrides and every control character but newline and tab.
// Each byte of invalid UTF-8 becomes U+FFFD. A sequence that is never terminated ends with its line.
func Clean(text string) string {
	var s Stream
	return s.filter(text)
}

// Stream cleans text that arrives in pieces, which may split a character or a sequence. The zero value is ready.
type Stream struct {
	state   state
	partial string
}

// Clean returns what the piece adds to the cleaned text.
func (s *Stream) Clean(piece string) string {
	text := s.partial + piece
	whole := len(text)
	for i := max(0, len(text)-utf8.UTFMax+1); i < len(text); i++ {
		if !utf8.FullRuneInString(text[i:]) {
			whole = i
			break
		}
	}
	s.partial = strings.Clone(text[whole:])
	return s.filter(text[:whole])
}

func (s *Stream) filter(text string) string {
	if s.state == inText && !strings.ContainsFunc(text, suspect) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		var isText bool
		if s.state, isText = s.state.next(r); isText && !acts(r) {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func suspect(r rune) bool { return r == utf8.RuneError || acts(r) }

// acts reports whether a terminal would obey r instead of drawing it.
func acts(r rune) bool {
	if r < '\u00a0' {
		return r != '\n' && r != '\t' && unicode.IsControl(r)
	}
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// state is a position in the grammar of escape sequences (ECMA-48).
type state uint8

const (
	inText state = iota
	afterEscape
	inIntermediates
	inParameters
	inString
)

// next consumes r and reports whether it lies outside any sequence.
func (s state) next(r rune) (state, bool) {
	switch {
	case r == escape:
		return afterEscape, false
	case s == inText || r == '\n':
		return inText, true
	case s == inString && r != bell && r != '\u009c':
		return inString, false
	case r < ' ' || r > '~':
		return inText, true
	case s == afterEscape && r == '[', s == inParameters && r < '@':
		return inParameters, false
	case s == afterEscape && strings.ContainsRune("]PX^_", r):
		return inString, false
	case r < '0':
		return inIntermediates, false
	}
	return inText, false
}
