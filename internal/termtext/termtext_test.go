package termtext

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var cases = []struct{ name, text, clean, visible string }{
	{"plain", "a\tb\n世界 ❤️", "a\tb\n世界 ❤️", "a\tb\n世界 ❤️"},
	{"colour", "\x1b[1;31mred\x1b[m", "red", "␛[1;31mred␛[m"},
	{"clipboard", "a\x1b]52;c;eA==\ab", "ab", "a␛]52;c;eA==␇b"},
	{"hyperlink", "\x1b]8;;x\x1b\\b", "b", "␛]8;;x␛\\b"},
	{"unterminated", "a\x1b]0;title\nb", "a\nb", "a␛]0;title\nb"},
	{"charset", "\x1b(Ba\x1bcb", "ab", "␛(Ba␛cb"},
	{"controls", "a\r\n\b\x7f\u009b", "a\n", "a␍\n␈<U+007F><U+009B>"},
	{"bidi", "a\u202eb\u2066", "ab", "a<U+202E>b<U+2066>"},
	{"zero width", "a\u200bb", "a\u200bb", "a<U+200B>b"},
	{"invalid", "a\xff\xe4b", "a\ufffd\ufffdb", `a\xFF\xE4b`},
}

func TestCleanAndVisible(t *testing.T) {
	for _, c := range cases {
		if got := Clean(c.text); got != c.clean {
			t.Errorf("%s: Clean = %q, want %q", c.name, got, c.clean)
		}
		if got := Visible(c.text); got != c.visible {
			t.Errorf("%s: Visible = %q, want %q", c.name, got, c.visible)
		}
	}
}

func FuzzClean(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text, uint8(0))
		f.Add(c.text, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		text += "\n"
		for _, safe := range []string{Clean(text), Visible(text)} {
			if !utf8.ValidString(safe) || strings.ContainsFunc(safe, acts) {
				t.Fatalf("%q is not safe", safe)
			}
		}
		var s Stream
		var got strings.Builder
		for i := 0; i < len(text); i += int(size) + 1 {
			got.WriteString(s.Clean(text[i:min(len(text), i+int(size)+1)]))
		}
		if got.String() != Clean(text) {
			t.Fatalf("in pieces %q, whole %q", got.String(), Clean(text))
		}
	})
}

func TestEndsAreWholeCharacters(t *testing.T) {
	for limit, want := range []string{"|", "a|b", "a|b", "aé|éb", "aéb|aéb", "aéb|aéb"} {
		if got := Head("aéb", limit) + "|" + Tail("aéb", limit); got != want {
			t.Errorf("with %d bytes: got %q, want %q", limit, got, want)
		}
	}
}
