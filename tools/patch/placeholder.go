package patch

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const (
	maxPlaceholderLength = 160

	things = `(?:code|file|contents?|functions?|methods?|class(?:es)?|imports?|fields?|implementation|logic|body|lines|tests?|cases|` +
		`config(?:uration)?|settings|options|props|properties|routes|handlers|styles|rules|sections?|text|document|script|module|component|entries|items|stuff)`
	untouched = `(?:unchanged|unmodified|untouched|(?:the )?same(?: as (?:before|above))?|as (?:before|above|is|it was)|omitted(?: for brevity)?)`
	stays     = `(?:(?:is|are|remains?|stays?|goes|go|continues?|left|kept) )?`
	leftOut   = `(?:keep |your |the |all )*(?:(?:rest|remainder) of (?:the |your )?|(?:existing|previous|other|remaining|original|unchanged|more) )(?:\w+ ){0,2}` + things
)

type phrases struct{ certain, likely, dotted *regexp.Regexp }

var placeholderPhrases = sync.OnceValue(func() phrases {
	return phrases{
		certain: regexp.MustCompile(`^(?:(?:the )?(?:rest|remainder|everything else)(?: of(?: \w+){1,4})?|` + leftOut + `) ` + stays + untouched + `$|omitted for brevity`),
		likely: regexp.MustCompile(`^(?:` + leftOut + `(?: ` + stays + `(?:here|below|above|follows))?|(?:(?:\w+ ){0,2}` + things + ` )?` + stays + untouched +
			`|no changes?(?: \w+){0,3})$`),
		dotted: regexp.MustCompile(`^(?:keep |the |your )*(?:rest|remainder|existing|previous|other|remaining|original)\b|\b` + untouched + `$`),
	}
})

// PlaceholderError refuses text that has the given placeholder line.
func PlaceholderError(line string) error {
	return fmt.Errorf("nothing changed: %q is a placeholder and would be written as it is. Write out the real lines, or edit a smaller part", line)
}

// Placeholder finds a line of after that stands for text left out, like "// ... rest unchanged", and that before lacks.
func Placeholder(before, after string) (line string, found bool) {
	lines := strings.Split(after, "\n")
	had := sync.OnceValue(func() map[string]bool { return lineSet(before) })
	shrank := sync.OnceValue(func() bool {
		kept, lost := lineSet(after), 0
		for line := range had() {
			if !kept[line] {
				lost++
			}
		}
		// A line that was merely changed is one lost and one gained, beside the suspect.
		return lost > 0 && len(kept) <= len(had())
	})
	for i, line := range lines {
		if line = strings.TrimSpace(line); len(line) > maxPlaceholderLength {
			continue
		}
		certain, likely := suspect(line)
		if (certain || likely && !isStub(lines, i) && shrank()) && !had()[line] {
			return line, true
		}
	}
	return "", false
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			set[line] = true
		}
	}
	return set
}

// suspect judges a trimmed line. A likely placeholder could also be an honest comment.
func suspect(line string) (certain, likely bool) {
	remark, own := remarkOf(line)
	if remark == "" {
		return false, false
	}
	remark = strings.ReplaceAll(strings.ToLower(remark), "…", "...")
	words := strings.Join(strings.FieldsFunc(remark, func(r rune) bool { return !isWord(r) }), " ")
	dots := strings.Contains(remark, "...")
	if words == "" {
		return false, dots && own && strings.Trim(remark, "/*#<!->{}[]();% ") == "..."
	}
	p := placeholderPhrases()
	likely = p.likely.MatchString(words)
	certain = p.certain.MatchString(words) || dots && likely
	return certain, own && likely || dots && p.dotted.MatchString(words)
}

// remarkOf returns the part of a line that is a comment or an aside, and whether that is all of the line.
func remarkOf(line string) (remark string, own bool) {
	if line == "..." {
		return line, true
	}
	for _, opener := range []string{"//", "#", "/*", "{/*", "<!--", "--", ";", "%", "* ", "... ", "…"} {
		if strings.HasPrefix(line, opener) {
			return line, true
		}
	}
	// Spread syntax, lists and calls have commas or lack spaces.
	if line != "" && strings.ContainsRune("[(<.", rune(line[0])) && !strings.ContainsAny(line, `,;="'`) &&
		(strings.Contains(line, " ") && !strings.HasSuffix(line, "{") || strings.Trim(line, "[]()") == "...") {
		return line, true
	}
	for _, opener := range []string{" //", " #", " /*"} {
		if i := strings.Index(line, opener); i >= 0 && !strings.ContainsAny(line[:i], "\"'`") {
			return line[i:], false
		}
	}
	return "", false
}

// isStub recognises Python's "..." as the whole body of a block.
func isStub(lines []string, i int) bool {
	if i == 0 || strings.TrimSpace(lines[i]) != "..." || !strings.HasSuffix(strings.TrimSpace(lines[i-1]), ":") {
		return false
	}
	return i+1 == len(lines) || isBlank(lines[i+1]) || len(indentOf(lines[i+1])) < len(indentOf(lines[i]))
}
