package repair

import (
	"errors"
	"slices"
	"strings"
)

// The ways in which reading a call fails.
var (
	errCut    = errors.New("it was cut off before its end")
	errBroken = errors.New("its syntax is broken")
)

// cursor is a position in a reply. Every parser reads through one.
type cursor struct {
	text string
	pos  int
	// starved records that a decision met the end of the text, so more text could change it.
	starved bool
}

func (c *cursor) rest() string { return c.text[c.pos:] }

func (c *cursor) atEnd() bool {
	if c.pos < len(c.text) {
		return false
	}
	c.starved = true
	return true
}

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.atEnd() {
		return 0
	}
	return c.text[c.pos]
}

// sees reports whether one of the options comes next.
func (c *cursor) sees(options ...string) bool {
	return slices.ContainsFunc(options, func(option string) bool {
		rest := c.rest()
		if len(rest) < len(option) && strings.HasPrefix(option, rest) {
			c.starved = true
		}
		return strings.HasPrefix(rest, option)
	})
}

// take consumes the first option that comes next.
func (c *cursor) take(options ...string) bool {
	for _, option := range options {
		if c.sees(option) {
			c.pos += len(option)
			return true
		}
	}
	return false
}

// run consumes the bytes that belong.
func (c *cursor) run(belongs func(byte) bool) string {
	start := c.pos
	for !c.atEnd() && belongs(c.text[c.pos]) {
		c.pos++
	}
	return c.text[start:c.pos]
}

func (c *cursor) skip(set string) string {
	return c.run(func(b byte) bool { return strings.IndexByte(set, b) >= 0 })
}

func (c *cursor) skipSpace() { c.skip(" \t\r\n") }

// line consumes the rest of the line, without its newline.
func (c *cursor) line() string { return c.run(func(b byte) bool { return b != '\n' }) }

// until consumes up to and including end, and returns what came before it.
func (c *cursor) until(end string) (string, error) {
	before, _, found := strings.Cut(c.rest(), end)
	if !found {
		c.exhaust()
		return before, errCut
	}
	c.pos += len(before) + len(end)
	return before, nil
}

func (c *cursor) exhaust() { c.pos, c.starved = len(c.text), true }

// try runs read and steps back if it fails.
func (c *cursor) try(read func() bool) bool {
	start := c.pos
	if read() {
		return true
	}
	c.pos = start
	return false
}

// ahead runs read and always steps back.
func (c *cursor) ahead(read func() bool) bool {
	start := c.pos
	defer func() { c.pos = start }()
	return read()
}

// fault explains why the expected thing does not come next.
func (c *cursor) fault() error {
	const partialToken = 16
	rest := c.rest()
	if c.atEnd() || len(rest) < partialToken && rest[0] == '<' && !strings.Contains(rest, ">") {
		c.starved = true
		return errCut
	}
	return errBroken
}

// previous returns the last byte before pos that is not a blank, or a newline at the start of the text.
func (c *cursor) previous(pos int) byte {
	before := strings.TrimRight(c.text[:pos], " \t")
	if before == "" {
		return '\n'
	}
	return before[len(before)-1]
}

func (c *cursor) startsLine() bool { return c.previous(c.pos) == '\n' }

func (c *cursor) endsLine() bool {
	return c.ahead(func() bool { c.skip(" \t\r"); return c.atEnd() || c.sees("\n") })
}

func isLetter(b byte) bool { return 'a' <= b|' ' && b|' ' <= 'z' }
func isWord(b byte) bool   { return isLetter(b) || '0' <= b && b <= '9' || b == '_' }
func isName(b byte) bool   { return isWord(b) || b == '.' || b == '-' }

// fold reduces a name to its lower-case letters and digits, so that spellings of one name compare equal.
func fold(name string) string {
	folded := make([]byte, 0, len(name))
	for _, b := range []byte(name) {
		if isWord(b) && b != '_' {
			folded = append(folded, b|' ')
		}
	}
	return string(folded)
}

// among reports whether word is in a list separated by spaces.
func among(word, list string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}
