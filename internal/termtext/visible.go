package termtext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible replaces what Clean would remove, and characters that draw nothing, by stand-ins:
// ␛ for a control character, <U+202E> for any other, and \xFF for a byte of invalid UTF-8.
func Visible(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02X`, text[0])
		case !acts(r) && !blank(r):
			out.WriteRune(r)
		case r < ' ':
			out.WriteRune('␀' + r)
		default:
			fmt.Fprintf(&out, "<%U>", r)
		}
		text = text[size:]
	}
	return out.String()
}

// blank reports whether r draws nothing. The selector that makes a symbol an emoji has a visible effect.
func blank(r rune) bool {
	const emojiSelector = '\ufe0f'
	return r >= utf8.RuneSelf && r != emojiSelector &&
		unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
