package amend

import (
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// Member is one of several things of a kind, by the names that it goes by: its file's and its definition's. Either may be empty.
type Member struct{ File, Name string }

func (m Member) mentionedIn(line string) bool {
	return m.File != "" && words.Has(line, m.File) || m.Name != "" && words.Has(line, m.Name)
}

var (
	// loading matches a line that loads a file or hands on what it loads, and listing one that is an item of a list.
	loading  = words.Matcher(`^\s*(import|from|export)\b.*[^{(]$|\brequire\(.*[^{(]$`)
	listing  = words.Matcher(`,\s*$|^\s*[-*] `)
	listedAs = words.Pattern(`^\s*(?:["']([^"']+)["']|(\w+)):`)
	anyCount = words.Pattern(`\b\d+\b`)
)

// Entries lists the lines of a file of code that do nothing but load or list a member.
func (m Member) Entries(f *source.File) (lines []int) {
	if !m.mentionedIn(f.Text) {
		return nil
	}
	for i, line := range f.Lines {
		if m.mentionedIn(line) && (loading(line) || listing(line)) && source.Balanced(line) && source.DefinedBy(line) == "" && !source.CommentLine(line) {
			lines = append(lines, i)
		}
	}
	return lines
}

// Enlisted returns a file's text with a newcomer loaded and listed the way that a member is, or "" if an entry cannot be told from its names.
// A key that is no name of the member's is taken from the order.
func Enlisted(f *source.File, member, newcomer Member, order string) string {
	lines := slices.Clone(f.Lines)
	for _, at := range slices.Backward(member.Entries(f)) {
		twin := twinOf(lines[at], member, newcomer)
		if key := listedAs().FindStringSubmatch(twin); key != nil {
			old := key[1] + key[2]
			given := append(words.Quotes(order), "")[0]
			if words.Number(old) {
				given = anyCount().FindString(order)
			}
			if given != "" && (key[1] != "" || given == words.First(given)) {
				twin = strings.Replace(twin, old, given, 1)
			}
			if strings.Contains(f.Text, listedAs().FindString(twin)) {
				return ""
			}
		}
		if twin == lines[at] || member.mentionedIn(twin) {
			return ""
		}
		if strings.Count(lines[at], ",") > 1 || loading(lines[at]) && strings.Contains(lines[at], ",") && !listing(lines[at]) { // several share the line
			lines[at] = withItem(lines[at], member, newcomer)
			continue
		}
		end := at + 1
		for end < len(lines) && listing(lines[at]) && listing(lines[end]) && source.Balanced(lines[end]) && source.IndentOf(lines[end]) == source.IndentOf(lines[at]) {
			end++
		}
		lines = slices.Insert(lines, end, twin)
	}
	return f.Whole().Replaced(lines)
}

// twinOf puts the newcomer's names in the place of the member's, and also what tells them apart: "tilt" for decodeTilt.
func twinOf(line string, member, newcomer Member) string {
	old, fresh := words.Parts(member.Name), words.Parts(newcomer.Name)
	own := func(parts, other []string) string {
		parts = slices.DeleteFunc(words.AppendNew(nil, parts...), func(part string) bool { return slices.Contains(other, part) })
		return strings.ToLower(strings.Join(parts, "_"))
	}
	for _, pair := range [][2]string{{member.Name, newcomer.Name}, {member.File, newcomer.File}, {own(old, fresh), own(fresh, old)}} {
		if pair[0] != "" && pair[1] != "" {
			line = words.Replace(line, pair[0], pair[1])
		}
	}
	return line
}

var item = words.Pattern(`["']?[\w./-]+["']?`)

// withItem adds the newcomer after the member, within a line.
func withItem(line string, member, newcomer Member) string {
	for _, span := range slices.Backward(item().FindAllStringIndex(line, -1)) {
		if old := line[span[0]:span[1]]; member.mentionedIn(old) {
			return line[:span[1]] + ", " + twinOf(old, member, newcomer) + line[span[1]:]
		}
	}
	return line
}

// Allowed adds a newcomer to the first list on one line that holds several members as quoted names. It returns "" if there is none.
func Allowed(f *source.File, members []Member, newcomer Member) string {
	for at, line := range f.Lines {
		quoted := words.Quotes(line)
		listed := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !slices.Contains(quoted, m.Name) })
		if len(listed) > 2 && !newcomer.mentionedIn(line) {
			last := slices.MaxFunc(listed, func(a, b Member) int { return slices.Index(quoted, a.Name) - slices.Index(quoted, b.Name) })
			return f.Line(at).Replaced([]string{withItem(line, last, newcomer)})
		}
	}
	return ""
}
