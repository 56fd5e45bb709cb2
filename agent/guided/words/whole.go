package words

import (
	"strings"
	"unicode"
)

// IsLetter reports whether a rune can be part of an identifier.
func IsLetter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Indexes finds where a text stands whole, and not as part of a longer word.
func Indexes(text, word string) []int {
	var found []int
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if !joins(text[:start], word) && !joins(word, text[end:]) {
			found = append(found, start)
		}
		from = end
	}
	return found
}

func joins(left, right string) bool {
	return len(strings.TrimRightFunc(left, IsLetter)) < len(left) && len(strings.TrimLeftFunc(right, IsLetter)) < len(right)
}

// Has reports whether a word stands whole in a text.
func Has(text, word string) bool { return len(Indexes(text, word)) > 0 }

// Replace replaces a word wherever it stands whole.
func Replace(text, old, replacement string) string {
	return ReplaceAt(text, Indexes(text, old), old, replacement)
}

// ReplaceAt replaces a word at some of the places where it begins, which are in order.
func ReplaceAt(text string, places []int, old, replacement string) string {
	var out strings.Builder
	from := 0
	for _, at := range places {
		out.WriteString(text[from:at] + replacement)
		from = at + len(old)
	}
	return out.String() + text[from:]
}
