package source

import (
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

// Headed returns the blocks of a file that begin with a heading.
func (f *File) Headed() []Block {
	if f.IsCode() {
		return nil
	}
	return slices.DeleteFunc(f.Blocks(), func(b Block) bool { return !Heading(b.Lines()[0]) || !f.IsProse() && CommentLine(b.Lines()[0]) })
}

// Title is the block's heading without its marks.
func (b Block) Title() string { return strings.Trim(b.Lines()[0], "#[] ") }

// TitleSaid counts the words of a block's heading that a request says. It is 0 unless that is most of them.
func (b Block) TitleSaid(said words.Spoken) int {
	hits, misses := said.Covers(b.Title())
	switch {
	case words.Has(said.Text, b.Title()):
		return max(hits, 1)
	case hits <= misses:
		return 0
	}
	return hits
}

// SectionFor finds the section whose heading, with those above it, a request says most of. Without one it is the whole file, at 0.
func (f *File) SectionFor(said words.Spoken) (section Block, score int) {
	section = f.Whole()
	var above [7]int // by level, what was said of the headings in force
	for i, other := range f.Headed() {
		title := other.Lines()[0]
		level := min(len(title)-len(strings.TrimLeft(title, "#")), len(above)-1)
		hits := other.TitleSaid(said)
		if i == 0 && f.IsProse() && level == 1 {
			hits = 0
		}
		clear(above[level:])
		above[level] = hits
		total := 0
		for _, hits := range above {
			total += hits
		}
		if hits > 0 && total > score {
			section, score = other, total
		}
	}
	return section, score
}

// Sections returns the headed blocks, without a document's title and what comes before a changelog's first release.
func (f *File) Sections() []Block {
	sections := f.Headed()
	if len(sections) > 1 && f.IsProse() {
		sections = sections[1:]
	}
	if first := slices.IndexFunc(sections, func(b Block) bool { return Release(b.Lines()[0]) }); first > 0 {
		sections = sections[first:]
	}
	return sections
}

// Release matches the heading of a version.
var Release = words.Matcher(`^#+ \W*(?i:v|version )?\d+\.\d`)
