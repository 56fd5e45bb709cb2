package repair

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted reads a string, if one comes next.
func (r valueReader) quoted() (text string, found bool, err error) {
	for _, pair := range [][2]string{{`<|"|>`, `<|"|>`}, {"<escape>", "<escape>"}, {"“", "”"}} {
		if r.take(pair[0]) {
			text, err = r.until(pair[1])
			return text, true, err
		}
	}
	raw := r.sees(`r"`, `r'`) && r.take("r")
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if r.take(quote) {
			if text, err = r.body(quote); !raw {
				text = unescape(text, r.python, quote[0] == '\'')
			}
			return text, true, err
		}
	}
	return "", false, nil
}

// body returns the source of a string up to its closing quote.
func (r valueReader) body(quote string) (string, error) {
	for start := r.pos; !r.atEnd(); r.pos++ {
		if end := r.pos; r.text[end] == quote[0] && r.take(quote) {
			return r.text[start:end], nil
		}
		if r.text[r.pos] == '\\' && r.pos+1 < len(r.text) {
			r.pos++
		}
	}
	return "", errCut
}

var windowsPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([A-Za-z]:|[\w.-]+)(\\\w[\w.-]*)*\\[\w-]+\.\w+$|^[A-Za-z]:(\\\w[\w .-]*)+$`)
})

// unescape decodes a string's source. An escape that the language lacks keeps its backslash. It also shows that
// the model was not escaping backslashes, so there \b is a regular expression's and C:\temp\data is a path.
func unescape(source string, python, singleQuoted bool) string {
	if !strings.Contains(source, `\`) {
		return source
	}
	letters := `"\/bfnrtu`
	if python {
		letters = "\"\\abfnrtuvxU0\n"
	}
	// Beside bare apostrophes, an escaped one belongs to the code that the string holds.
	if python || singleQuoted || strings.Count(source, `'`) == strings.Count(source, `\'`) {
		letters += `'`
	}
	text, lawful := decode(source, letters)
	switch {
	case lawful:
		return text
	case windowsPath().MatchString(source):
		return source
	}
	text, _ = decode(source, strings.NewReplacer("a", "", "b", "", "f", "", "v", "", "0", "", "/", "").Replace(letters))
	return text
}

// decode resolves the escapes that start with one of letters, and reports whether there were no others.
func decode(source, letters string) (text string, lawful bool) {
	var out strings.Builder
	lawful = true
	for {
		i := strings.IndexByte(source, '\\')
		if i < 0 || i == len(source)-1 {
			return out.String() + source, lawful
		}
		out.WriteString(source[:i])
		decoded, rest, ok := escape(source[i:])
		if !ok || strings.IndexByte(letters, source[i+1]) < 0 {
			decoded, rest, lawful = `\`, source[i+1:], false
		}
		out.WriteString(decoded)
		source = rest
	}
}

func escape(source string) (decoded, rest string, ok bool) {
	switch source[1] {
	case '"', '\'', '/':
		return source[1:2], source[2:], true
	case '\n':
		return "", source[2:], true
	case 'u':
		first, ok := codeUnit(source)
		if !ok {
			return "", "", false
		}
		second, _ := codeUnit(source[6:])
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return string(pair), source[12:], true
		}
		return string(first), source[6:], true
	}
	r, _, rest, err := strconv.UnquoteChar(source, 0)
	return string(r), rest, err == nil
}

func codeUnit(source string) (rune, bool) {
	if len(source) < 6 || source[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(source[2:6], 16, 16)
	return rune(unit), err == nil
}
