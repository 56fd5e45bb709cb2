package patch

import (
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"heddle/internal/termtext"
)

const (
	bom    = "\ufeff"
	blanks = " \t"
)

// Show returns a file's text as a model sees it: with LF endings, and with visible stand-ins for control
// characters and invalid UTF-8. Apply and Rewrite turn those back into the bytes that they stand for.
func Show(raw string) string { return project(raw, shown).text }

// A rule returns the next place at or after i where text is to be changed. At the end, start is len(text).
type rule func(text string, i int) (start, end int, with string)

func shown(text string, i int) (start, end int, with string) {
	for i < len(text) {
		if i = skipPlain(text, i); i == len(text) {
			break
		}
		if strings.HasPrefix(text[i:], "\r\n") {
			return i, i + 2, "\n"
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		if char := text[i : i+size]; termtext.Clean(char) != char {
			return i, i + size, termtext.Visible(char)
		}
		i += size
	}
	return i, i, ""
}

// plainBytes has a 1 for each byte that is always shown as it is.
var plainBytes = sync.OnceValue(func() *[256]byte {
	table := [256]byte{'\n': 1, '\t': 1}
	for c := ' '; c <= '~'; c++ {
		table[c] = 1
	}
	return &table
})

// skipPlain returns the end of the plain bytes at i. Taking eight to a branch is what keeps a large file quick.
func skipPlain(text string, i int) int {
	p := plainBytes()
	for ; i+8 <= len(text); i += 8 {
		if b := text[i : i+8]; p[b[0]]&p[b[1]]&p[b[2]]&p[b[3]]&p[b[4]]&p[b[5]]&p[b[6]]&p[b[7]] == 0 {
			break
		}
	}
	for i < len(text) && p[text[i]] == 1 {
		i++
	}
	return i
}

// projection is a changed copy of a text that can tell where each part came from.
type projection struct {
	text    string
	changes []change
}

// change says that text[start:end] stands for source that ends at sourceEnd.
type change struct{ start, end, sourceEnd int }

func project(source string, next rule) projection {
	var out strings.Builder
	var changes []change
	for i := 0; ; {
		start, end, with := next(source, i)
		if i == 0 && start == len(source) {
			return projection{text: source}
		}
		if i == 0 {
			out.Grow(len(source))
		}
		out.WriteString(source[i:start])
		if start == len(source) {
			return projection{out.String(), changes}
		}
		changes = append(changes, change{out.Len(), out.Len() + len(with), end})
		out.WriteString(with)
		i = end
	}
}

// source maps a span back, leaving out text that was dropped at its edges. It fails if the span cuts a change.
func (p projection) source(start, end int) (from, to int, ok bool) {
	first := sort.Search(len(p.changes), func(i int) bool { return p.changes[i].end > start })
	after := sort.Search(len(p.changes), func(i int) bool { return p.changes[i].start >= end })
	if first < len(p.changes) && p.changes[first].start < start || after > 0 && p.changes[after-1].end > end {
		return 0, 0, false
	}
	shift := func(count int) int {
		if count == 0 {
			return 0
		}
		return p.changes[count-1].sourceEnd - p.changes[count-1].end
	}
	return start + shift(first), end + shift(after), true
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func isBlank(text string) bool { return strings.Trim(text, blanks+"\n") == "" }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, blanks))] }

func lineStart(text string, i int) int { return strings.LastIndexByte(text[:i], '\n') + 1 }

func startsLine(text string, i int) bool { return i == 0 || text[i-1] == '\n' }

// endsLine reports whether i follows a newline, or only blanks lie between it and the next.
func endsLine(text string, i int) bool {
	rest := strings.TrimLeft(text[i:], blanks)
	return startsLine(text, i) || rest == "" || rest[0] == '\n'
}

// isWord leaves out the scripts that are written without spaces.
func isWord(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsUpper(r) || unicode.IsLower(r)
}

func splitsWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return isWord(before) && isWord(after)
}
