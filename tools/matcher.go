package tools

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxNeedles is where scanning for each alternative stops being cheaper than running the expression.
const maxNeedles = 32

// matcher finds the lines that match an expression. Go's regexp is slow, so it only sees lines with a needle.
type matcher struct {
	expression *regexp.Regexp
	// needles holds texts of which every match has one.
	needles []needle
	// repair says how the pattern was read, if not as it was sent.
	repair string
}

// matchersFor returns the pattern's matcher, and perhaps a second reading of it for when the first finds nothing.
func matchersFor(pattern string) []*matcher {
	literal := newMatcher(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), "searched as plain text")
	first := newMatcher(pattern, "")
	switch {
	case first == nil:
		// No expression begins with a star, so that is a wildcard.
		if wild := newMatcher(strings.TrimLeft(pattern, "*"), "dropped the leading *"); wild != nil && strings.HasSuffix(pattern, "*") && strings.Trim(pattern, "*.") != "" {
			return []*matcher{literal, wild}
		}
		return []*matcher{literal}
	case strings.Contains(pattern, `\|`):
		if second := newMatcher(strings.ReplaceAll(pattern, `\|`, "|"), `read \| as |`); second != nil {
			return []*matcher{first, second}
		}
	case strings.ContainsAny(pattern, "([$*+?^") && !strings.Contains(pattern, `\`) && !strings.Contains(pattern, "(?"):
		return []*matcher{first, literal}
	}
	return []*matcher{first}
}

// newMatcher returns nil for an invalid pattern.
func newMatcher(pattern, repair string) *matcher {
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}
	parsed, _ := syntax.Parse(pattern, syntax.Perl)
	m := &matcher{expression: expression, repair: repair}
	for _, literal := range required(parsed) {
		m.needles = append(m.needles, newNeedle(string(literal.Rune), literal.Flags&syntax.FoldCase != 0))
	}
	return m
}

// required returns literals of which every match has one, or nil when there are none to be had.
func required(node *syntax.Regexp) (literals []*syntax.Regexp) {
	switch node.Op {
	case syntax.OpLiteral:
		if node.Flags&syntax.FoldCase == 0 && !slices.Contains(node.Rune, utf8.RuneError) || slices.Max(node.Rune) < utf8.RuneSelf {
			return []*syntax.Regexp{node}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if node.Op != syntax.OpRepeat || node.Min > 0 {
			return required(node.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range node.Sub {
			if found := required(part); shortest(found) > shortest(literals) {
				literals = found
			}
		}
	case syntax.OpAlternate:
		for _, choice := range node.Sub {
			found := required(choice)
			if literals = append(literals, found...); found == nil || len(literals) > maxNeedles {
				return nil
			}
		}
	}
	return literals
}

func shortest(literals []*syntax.Regexp) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b *syntax.Regexp) int { return len(a.Rune) - len(b.Rune) }).Rune)
}

// each calls visit with every matching line, its number and where the match starts, until visit returns false.
func (m *matcher) each(text []byte, visit func(number int, line []byte, at int) bool) {
	var room [maxNeedles]int
	ahead := room[:len(m.needles)]
	number, counted := 1, 0
	for from := 0; from < len(text); {
		hit := m.next(text, from, ahead)
		if hit == len(text) {
			return
		}
		start := from + bytes.LastIndexByte(text[from:hit], '\n') + 1
		line, _, _ := bytes.Cut(text[start:], []byte("\n"))
		from = start + len(line) + 1
		if line = bytes.TrimSuffix(line, []byte("\r")); m.expression.Match(line) {
			number, counted = number+bytes.Count(text[counted:start], []byte("\n")), start
			if !visit(number, line, m.expression.FindIndex(line)[0]) {
				return
			}
		}
	}
}

// next returns the first candidate at or after from. Remembering each needle's place in ahead keeps the scan linear.
func (m *matcher) next(text []byte, from int, ahead []int) int {
	if len(ahead) == 0 {
		return from
	}
	for i, needle := range m.needles {
		if from == 0 || ahead[i] < from {
			ahead[i] = needle.index(text, from)
		}
	}
	return slices.Min(ahead)
}
