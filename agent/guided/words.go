package guided

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

var (
	wordPattern  = pattern(`[\pL\pN_$]+`)
	partPattern  = pattern(`\p{Lu}+\p{Ll}*|\p{Ll}+|\pN+|\p{Lo}`)
	quotePattern = pattern("`([^`\n]+)`|\"([^\"\n]+)\"|“([^”\n]+)”|(?:^|\\s)'([^'\n]+)'(?:$|[\\s.,;:!?])")
	tokenPattern = pattern(`[\pL\pN_$@~./:-]*[\pL\pN_/]`)

	stopWords = wordSet(`a about accordingly add after again all also am an and any anything are as at be been before but by call called can change
		code could currently did do does doing don file files find first fix for from function get give go got had has have here how i if in
		instead into is it its just know let like ll m make me method my need new no not now of off on once one only or other our out please re really
		s same set should show so some something still t tell than that the their them then there these they thing this those to too turn up update us
		use used uses ve want was we were what when where whether which while who why will with would yet you your`)
)

// stem folds the commonest English endings, so that "retries" finds "retry".
func stem(word string) string {
	word = strings.ToLower(word)
	for _, ending := range []string{"ies", "ing", "ion", "ed", "es", "al", "s", "e", "y"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) >= 3 && !strings.HasSuffix(word, "ss") {
			return root
		}
	}
	return word
}

// stems splits a text into the stems of its words, and of the words within its identifiers.
func stems(text string) map[string]bool {
	set := map[string]bool{}
	for _, part := range partPattern().FindAllString(text, -1) {
		set[stem(part)] = true
	}
	return set
}

// keywords are the stems of a request that could tell one place from another.
func keywords(text string) []string {
	var found []string
	for _, part := range partPattern().FindAllString(text, -1) {
		if root := stem(part); !stopWords()[strings.ToLower(part)] && !slices.Contains(found, root) {
			found = append(found, root)
		}
	}
	return found
}

// codeLike reports whether a word is spelled as only an identifier would be.
func codeLike(word string) bool {
	return len(word) > 1 && (strings.ContainsAny(word, "_$") || strings.ContainsFunc(word[1:], unicode.IsUpper))
}

// quotes returns the texts that stand in quotation marks or backticks.
func quotes(text string) []string {
	var found []string
	for _, match := range quotePattern().FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(match[1:], ""))
	}
	return found
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordIndexes finds where a text stands whole, and not as part of a longer word.
func wordIndexes(text, word string) []int {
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
	return len(strings.TrimRightFunc(left, isWordRune)) < len(left) && len(strings.TrimLeftFunc(right, isWordRune)) < len(right)
}

func hasWord(text, word string) bool { return len(wordIndexes(text, word)) > 0 }

func replaceWord(text, old, replacement string) string {
	var out strings.Builder
	from := 0
	for _, at := range wordIndexes(text, old) {
		out.WriteString(text[from:at] + replacement)
		from = at + len(old)
	}
	return out.String() + text[from:]
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func blank(line string) bool { return strings.TrimSpace(line) == "" }

func matcher(expression string) func(string) bool {
	compiled := pattern(expression)
	return func(text string) bool { return compiled().MatchString(text) }
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
