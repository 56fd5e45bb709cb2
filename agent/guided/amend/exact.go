package amend

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	// dropped captures the object of a removal.
	dropped     = words.Pattern(`(?i)\b(?:remove|delete|drop) (.*?)(?: from | in |$)`)
	entryKey    = words.Pattern(`[\pL\pN_][\pL\pN_.-]*`)
	commentsOut = words.Matcher(`(?i)\bcomment( \S+){0,4} out\b`)
	sortsLines  = words.Matcher(`(?i)^\W*(please )?sort( the)?( (lines|names|list|entries|words|items))?( (in|of))?( \S+\.txt)( alphabetically)?\W*$`)
	commentMark = map[string]string{source.Go: "//", source.JavaScript: "//", source.Python: "#", source.Shell: "#", "yaml": "#", "yml": "#", "toml": "#", "conf": "#", "ini": "#"}
)

// ByHand makes the edits that are exact and that a tiny model cannot put as a rewrite. It returns the file's new text, or "".
func ByHand(place source.Block, request, order string) string {
	f := place.File
	doomed, defined := f.Definition(removedName(order))
	switch {
	case defined && doomed.Name != "":
		return doomed.Removed()
	case f.IsCode() && (english.Fixes(request) || english.Wishes(request)) && boundary().MatchString(request) && !english.AddsEntry(order):
		return withBoundaryFlipped(place, request)
	case !f.IsCode() && english.Fixes(request) && Tidied(f.Path, "", f.Text) != f.Text:
		return Tidied(f.Path, "", f.Text)
	case !f.IsCode() && dropped().MatchString(order):
		return withoutLine(place, request, order)
	case commentsOut(order) && commentMark[f.Language()] != "" && place.End > place.Start:
		return commentedOut(place, order)
	case sortsLines(order) && f.Language() == source.Text:
		return Sorted(f)
	case !f.IsCode():
		return rescheduled(f, order)
	}
	return ""
}

// withoutLine drops the one line that begins with what an order removes. A line that holds more than that stays.
func withoutLine(place source.Block, request, order string) string {
	const mostFields = 3
	request = source.WithoutNames(request, []*source.File{place.File})
	object := dropped().FindStringSubmatch(order)[1]
	if len(words.Keywords(object)) == 0 { // "drop it"
		object = request
	}
	line, alone := place.SoleLine(request)
	if !alone && place.End-place.Start != 1 {
		return ""
	}
	text := strings.TrimRight(line.Text(), ",\n")
	key := entryKey().FindString(text)
	named := slices.ContainsFunc(words.Tokens(object), func(token string) bool { return strings.EqualFold(token, key) })
	holdsMore := strings.ContainsAny(text, ",[{") || len(strings.Fields(text)) > mostFields
	if holdsMore || words.Has(order, "and") || words.Has(order, "to") || !named {
		return ""
	}
	return line.Replaced(nil)
}

// commentedOut handles a statement of one line.
func commentedOut(place source.Block, order string) string {
	f := place.File
	at := place.BestLine(source.WithoutNames(order, []*source.File{f}))
	line := f.Lines[at]
	if !words.HoldsAny(words.Stems(line), words.Keywords(order)) || !source.Balanced(line) || strings.HasSuffix(line, ":") {
		return ""
	}
	line = source.IndentOf(line) + commentMark[f.Language()] + " " + strings.TrimSpace(line)
	return f.Line(at).Replaced([]string{line})
}

// Sorted handles a plain list of words. Gaps and comments would lose their place, and numbers sort otherwise.
func Sorted(f *source.File) string {
	if slices.ContainsFunc(f.Lines, func(line string) bool {
		return source.Blank(line) || source.CommentLine(line) || words.Number(words.First(line))
	}) {
		return ""
	}
	return f.Whole().Replaced(slices.SortedStableFunc(slices.Values(f.Lines), func(a, b string) int {
		return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
	}))
}

var (
	boundary   = words.Pattern(`(?i)\b(?:exactly|precisely|equal to) \W?(\d+(?:\.\d+)?)`)
	comparison = words.Pattern(` ([<>])(=?) (\d+(?:\.\d+)?|[A-Z]\w*)\b`)
)

// withBoundaryFlipped mends a function that goes wrong at exactly one value, if it has one comparison with that value.
// A tiny model copies > and >= alike.
func withBoundaryFlipped(place source.Block, report string) string {
	limit, text := boundary().FindStringSubmatch(report)[1], place.Text()
	spans := slices.DeleteFunc(comparison().FindAllStringSubmatchIndex(text, -1), func(span []int) bool {
		operand := text[span[6]:span[7]]
		return operand != limit && !slices.ContainsFunc(place.File.Settings(), func(s source.Setting) bool { return s.Key == operand && s.Value == limit })
	})
	if len(spans) != 1 {
		return ""
	}
	start, end := spans[0][4], spans[0][5]
	return place.Replaced(source.Split(text[:start] + "="[end-start:] + text[end:]))
}

const definitionKind = `(?:function|method|helper)`

var removal = words.Pattern("(?i)\\b(?:remove|delete|drop) (?:the )?(?:(?:unused|old|dead) )?(?:" + definitionKind + " )?`?(\\w+)(?:\\(\\))?`?" +
	"(?: " + definitionKind + ")?(?: from| in|\\W*$)")

// removedName is the name that an order removes, if its object is nothing but a name.
func removedName(order string) string {
	if match := removal().FindStringSubmatch(order); match != nil {
		return match[1]
	}
	return ""
}
