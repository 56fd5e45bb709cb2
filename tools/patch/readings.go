package patch

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	repairNumbers = "removed line numbers"
	repairEscapes = "undid escaping"
	repairFence   = "removed a code fence"
)

var (
	lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ \t]*L?(\d+)(\t|: ?| ?[|│] ?|→|$)`) })
	// escapeOrString takes triple quotes first, since those hold real line breaks.
	escapeOrString = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"""|'''|\\.|"(?:[^"\\]|\\.)*"|\B'(?:[^'\\]|\\.)*'\B`)
	})
	unescaper = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(`\\`, `\`, `\r\n`, "\n", `\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, `'`)
	})
)

// readings lists what the model may have meant, the most literal first.
func readings(sent request) []request {
	list := []request{sent.withPlainNew()}
	add := func(from request, old, text, repair string) {
		known := slices.ContainsFunc(list, func(r request) bool { return r.old == old })
		if _, elided := Placeholder(old, text); !known && !elided && !isBlank(old) {
			list = append(list, request{old, text, join(from.repair, repair), from.fromLineStart || repair == repairNumbers})
		}
	}
	if !strings.Contains(strings.TrimSpace(sent.old), "\n") {
		unescapes := []func(string) string{unescapeCode, unescaper().Replace}
		if both := sent.old + sent.new; strings.Contains(both, `\"`) && strings.Count(both, `"`) == strings.Count(both, `\"`) {
			slices.Reverse(unescapes) // every quote is escaped, so everything is
		}
		for _, unescape := range unescapes {
			text := sent.new
			if !strings.Contains(strings.TrimSpace(text), "\n") {
				text = unescape(text)
			}
			add(sent, unescape(sent.old), text, repairEscapes)
		}
	}
	last := list[len(list)-1]
	add(last, unfenced(last.old), unfenced(last.new), repairFence)
	if last = list[len(list)-1]; isNumbered(last.old) {
		add(last, unnumbered(last.old), unnumbered(last.new), repairNumbers)
	}
	last = list[len(list)-1].withoutDanglingIndent()
	old, text := trimNewlines(last.old, last.new)
	add(last, old, text, "ignored blank lines at the edges")
	return list
}

// Unwrapped returns a whole file's content without the fence, line numbers or escaping that a model may
// have put around it, and names the repair. Only a caller who can tell that content is broken should use it.
func Unwrapped(content string) (text, repair string) {
	switch bare := unfenced(content); {
	case bare != content:
		return bare + "\n", repairFence
	case !strings.Contains(strings.TrimSpace(content), "\n") && strings.Contains(content, `\n`):
		return unescapeCode(content), repairEscapes
	case isNumbered(content):
		return unnumbered(content), repairNumbers
	}
	return content, ""
}

// withPlainNew removes line numbers from a new text that repeats, numbered, a line which the old text has bare.
func (r request) withPlainNew() request {
	if isNumbered(r.old) || !strings.Contains(strings.TrimSpace(r.new), "\n") || !isNumbered(r.new) {
		return r
	}
	bare := unnumbered(r.new)
	// With every line kept, numbering them is the very edit.
	if old := strings.Split(r.old, "\n"); strings.TrimSpace(bare) != strings.TrimSpace(r.old) &&
		slices.ContainsFunc(strings.Split(bare, "\n"), func(line string) bool { return !isBlank(line) && slices.Contains(old, line) }) {
		r.new, r.repair = bare, repairNumbers
	}
	return r
}

// unescapeCode undoes escaping but for strings whose quotes were not escaped: a \n in those is the source's own.
func unescapeCode(text string) string {
	return escapeOrString().ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '\\' {
			return unescaper().Replace(token)
		}
		return strings.NewReplacer(`\\n`, `\n`, `\\t`, `\t`).Replace(token)
	})
}

func unfenced(text string) string {
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if body, closed := strings.CutSuffix(rest, "\n```"); closed && strings.HasPrefix(opening, "```") {
		return body
	}
	return text
}

// isNumbered reports whether the lines that are not blank all start with numbers that count up.
func isNumbered(text string) bool {
	offset, seen := 0, false
	for i, line := range strings.Split(text, "\n") {
		if isBlank(line) {
			continue
		}
		match := lineNumber().FindStringSubmatch(line)
		if match == nil {
			return false
		}
		number, _ := strconv.Atoi(match[1])
		if seen && number-i != offset {
			return false
		}
		offset, seen = number-i, true
	}
	return seen
}

// unnumbered removes the line numbers from a text that starts with one. Added lines may lack theirs.
func unnumbered(text string) string {
	lines := strings.Split(text, "\n")
	previous, padded := -1, false
	for i, line := range lines {
		match := lineNumber().FindStringSubmatch(line)
		if match == nil {
			if previous < 0 && !isBlank(line) {
				break
			}
			continue
		}
		rest := line[len(strings.TrimSuffix(match[0], " ")):]
		if previous < 0 {
			// Indentation comes in even widths, so an odd space belongs to the separator.
			padded = strings.HasSuffix(match[0], " ") && (len(rest)-len(strings.TrimLeft(rest, " ")))%2 == 1
		}
		if number, _ := strconv.Atoi(match[1]); number >= previous {
			if previous, lines[i] = number, rest; padded {
				lines[i] = strings.TrimPrefix(rest, " ")
			}
		}
	}
	return strings.Join(lines, "\n")
}

// trimNewlines takes the newlines from the edges of old, and as many from the edges of text.
func trimNewlines(old, text string) (string, string) {
	for strings.HasPrefix(old, "\n") {
		old, text = old[1:], strings.TrimPrefix(text, "\n")
	}
	for strings.HasSuffix(old, "\n\n") {
		old, text = old[:len(old)-1], strings.TrimSuffix(text, "\n")
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
	}
	return old, text
}
