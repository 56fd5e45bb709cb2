package source

import (
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

// List is a run of entries that are alike: lines, paragraphs, keys, cases.
type List struct {
	// Head is the heading, the names of the columns or the line that opens the list. It may be empty.
	Head    Block
	Entries []Block
}

var (
	// Bullet matches the mark of a list item.
	Bullet = words.Pattern(`^\s*[-*] (\[[ x]\] )?`)
	// Closer matches a line that closes a bracket or tag.
	Closer = words.Matcher(`^\s*([)}\]]|</)`)
	// Fallback matches the case that must stay last.
	Fallback = words.Matcher(`^\s*(default:|else\b|\*\)|case _:)`)
)

// FlatList takes a section's paragraphs for its entries if they are alike, else the lines of the longest or the last one.
func FlatList(section Block, atEnd bool) List {
	f := section.File
	var paragraphs []Block
	for i := section.Start; i < section.End; i++ {
		if last := len(paragraphs) - 1; !Blank(f.Lines[i]) && last >= 0 && paragraphs[last].End == i {
			paragraphs[last].End++
		} else if !Blank(f.Lines[i]) {
			paragraphs = append(paragraphs, f.Line(i))
		}
	}
	last := paragraphs[len(paragraphs)-1]
	if before := paragraphs[max(len(paragraphs)-2, 0)]; before != last && len(last.Lines()) > 1 && !Bullet().MatchString(last.Lines()[0]) &&
		(IndentOf(f.Lines[last.End-1]) != "" || firstWord(before.Text()) == firstWord(last.Text())) {
		return List{Head: Block{File: f}, Entries: paragraphs}
	}
	for _, other := range slices.Backward(paragraphs) {
		if isList := Bullet().MatchString(other.Text()) || strings.HasPrefix(other.Text(), "|"); !atEnd && isList && len(other.Lines()) > len(last.Lines()) {
			last = other
		}
	}
	found := List{Head: Block{File: f}}
	if first := last.Lines()[0]; f.Language() == "csv" || strings.HasPrefix(first, "|") || CommentLine(first) {
		found.Head = f.Line(last.Start)
	} else if Heading(section.Lines()[0]) {
		found.Head = f.Line(section.Start)
	}
	for i := last.Start; i < last.End; i++ {
		found.Entries = append(found.Entries, f.Line(i))
	}
	return found
}

// IsSeries reports whether a file of data ends in several paragraphs that begin with the same word.
func (f *File) IsSeries() bool {
	const fewest = 4
	blocks := f.Blocks()
	return !f.IsCode() && len(blocks) >= fewest && !slices.ContainsFunc(blocks[len(blocks)-fewest:], func(b Block) bool {
		return IndentOf(b.Lines()[0]) != "" || firstWord(b.Text()) != firstWord(blocks[len(blocks)-1].Text())
	})
}

func firstWord(text string) string { return strings.Fields(text)[0] }

// NestedList finds the long list whose first line a request speaks of, or else the longest.
func NestedList(f *File, said words.Spoken) (List, bool) {
	const fewest, namedBonus = 6, 1000
	var best List
	most := 0
	for i, line := range f.Lines {
		if Blank(line) || DefinedBy(line) != "" {
			continue
		}
		entries := entriesUnder(f, i)
		hits, _ := said.Covers(line)
		if len(entries) >= fewest && len(entries)+namedBonus*hits > most {
			best, most = List{Head: f.Line(i), Entries: entries}, len(entries)+namedBonus*hits
		}
	}
	return best, most > 0 && best.Entries[len(best.Entries)-1].End-best.Head.Start > longestBlock
}

// entriesUnder splits the lines that belong to the one at an index. Go's cases are level with their switch.
func entriesUnder(f *File, head int) []Block {
	if head+1 == len(f.Lines) {
		return nil
	}
	margin := IndentOf(f.Lines[head+1])
	if len(margin) <= len(IndentOf(f.Lines[head])) && !strings.HasPrefix(strings.TrimSpace(f.Lines[head]), "switch") {
		return nil
	}
	var entries []Block
	for i := head + 1; i < len(f.Lines); i++ {
		line := f.Lines[i]
		switch level := IndentOf(line) == margin; {
		case Blank(line):
		case len(IndentOf(line)) < len(margin), level && Fallback(line), Closer(line) && IndentOf(line) == IndentOf(f.Lines[head]):
			return entries
		case level && !Closer(line) || len(entries) == 0:
			entries = append(entries, f.Line(i))
		default:
			entries[len(entries)-1].End = i + 1
		}
	}
	return entries
}

// Titles counts the first entries that are really the list's head: the names of columns, and a table's rule.
func (l List) Titles() int {
	return max(slices.IndexFunc(l.Entries, func(b Block) bool { return b.Start >= l.Head.End && !tableRule(b.Lines()[0]) }), 0)
}

// Sampled shows a long table in code by its first entry, which gives away its fields. It is "" for any other block.
func (b Block) Sampled() string {
	if b.Name != "" || !b.File.IsCode() || !Assignment().MatchString(b.Lines()[0]) {
		return ""
	}
	entries, whole := entriesUnder(b.File, b.Start), b.File.Statement(b.Start)
	if len(entries) == 0 || len(whole.Lines()) <= longestBlock/2 {
		return ""
	}
	return b.Lines()[0] + "\n" + entries[0].Text() + b.File.Line(whole.End-1).Text()
}

// Examples are the last entries, as many as make a few lines.
func (l List) Examples() Block {
	const mostLines = 4
	shown := l.Entries[len(l.Entries)-1]
	for _, entry := range slices.Backward(l.Entries) {
		if shown.End-entry.Start <= mostLines {
			shown.Start = entry.Start
		}
	}
	return shown
}
