package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"heddle/agent/guided/words"
)

// longestBlock is the most lines of data or prose in one block. A definition is never split.
const longestBlock = 24

// Block is a run of lines that belong together: a definition with its comment, a section or a paragraph.
type Block struct {
	File       *File
	Start, End int
	// Name is what the block defines, if anything.
	Name string
}

// Lines returns the file's own lines, not a copy.
func (b Block) Lines() []string { return b.File.Lines[b.Start:b.End] }

// Text returns the block's lines as one text.
func (b Block) Text() string { return Join(b.Lines()) }

// Line is the block of the one line at an index.
func (f *File) Line(at int) Block { return Block{File: f, Start: at, End: at + 1} }

// Statement is the line at an index with all that it opens.
func (f *File) Statement(at int) Block {
	b, margin := f.Line(at), len(IndentOf(f.Lines[at]))
	for i := at + 1; i < len(f.Lines); i++ {
		if Blank(f.Lines[i]) {
			continue
		}
		if indent := len(IndentOf(f.Lines[i])); indent < margin || indent == margin && !Closer(f.Lines[i]) {
			break
		}
		b.End = i + 1
	}
	return b
}

// Whole is the block of all lines.
func (f *File) Whole() Block { return Block{File: f, End: len(f.Lines)} }

var (
	definition = words.Pattern(`^(?:func (?:\([^)]*\) )?(\w+)|type (\w+)|\s{0,4}(?:async )?def (\w+)|(?:export )?(?:default )?class (\w+)` +
		`|(?:export )?(?:default )?(?:async )?function\*? ?(\w+)|(?:(?:export )?(?:const|let|var) |(?:module\.)?exports\.)(\w+) = (?:async )?(?:function\b|\([^)]*\) =>|\w+ =>)` +
		`|(\w+) ?\(\) ?\{|(?: {2}| {4}|\t)(?:static |async |get |set )*(\w+)\([^()'"]*\) \{$)`)
	controlWords = words.Set(`if for while switch catch func function return`)
	// Heading matches a Markdown heading or an INI section.
	Heading = words.Matcher(`^(\[[^\]]+\]\s*$|#{1,6} )`)
	// CommentLine matches a line that is only a comment.
	CommentLine = words.Matcher(`^\s*(//|#(?:[^!]|$)|/\*|\*[ /]|\*$)`)
)

// DefinedBy returns the name of the function, method, class or type that a line begins.
func DefinedBy(line string) string {
	match := definition().FindStringSubmatch(line)
	if match == nil || controlWords(cmp.Or(match[1:]...)) {
		return ""
	}
	return cmp.Or(match[1:]...)
}

// Blocks splits a file. The caller may change the slice.
func (f *File) Blocks() []Block {
	if f.split == nil {
		f.split = f.findBlocks()
	}
	return slices.Clone(f.split)
}

func (f *File) findBlocks() []Block {
	var blocks []Block
	current := Block{File: f}
	finish := func(end int) {
		for current.End = end; current.End > current.Start && Blank(f.Lines[current.End-1]); {
			current.End--
		}
		if current.End > current.Start {
			blocks = append(blocks, current)
		}
		current = Block{File: f, Start: end}
	}
	sectioned := !f.IsCode() && strings.Contains(f.Text, "\n[") || f.Language() == Markdown && strings.Contains(f.Text, "\n#")
	for i, line := range f.Lines {
		name := ""
		if f.IsCode() {
			name = DefinedBy(line)
		}
		switch {
		case name != "":
			finish(f.IntroStart(i, current.Start))
			current.Name = name
		case i == current.Start || Blank(line), f.IsProse() && !Heading(line) && f.onlyHeading(current.Start, i):
		case sectioned && Heading(line),
			!sectioned && Blank(f.Lines[i-1]) && IndentOf(line) == "" && !strings.ContainsAny(line[:1], "})]"),
			current.Name == "" && i-current.Start >= longestBlock,
			current.Name != "" && line == "}" && IndentOf(f.Lines[current.Start]) != "": // the end of a class
			finish(i)
		}
	}
	finish(len(f.Lines))
	return blocks
}

func (f *File) onlyHeading(start, end int) bool {
	lines := TrimBlank(f.Lines[start:end])
	return len(lines) == 1 && Heading(lines[0])
}

// IntroStart moves up from a definition over its comments and decorators.
func (f *File) IntroStart(line, floor int) int {
	for line > floor && (CommentLine(f.Lines[line-1]) || strings.HasPrefix(strings.TrimSpace(f.Lines[line-1]), "@")) {
		line--
	}
	return line
}

// Definition finds the first block that defines a name.
func (f *File) Definition(name string) (Block, bool) {
	for _, b := range f.Blocks() {
		if b.Name == name {
			return b, true
		}
	}
	return Block{}, false
}

// Replaced returns the file's text with other lines in the block's place.
func (b Block) Replaced(lines []string) string {
	text := Join(slices.Concat(b.File.Lines[:b.Start], lines, b.File.Lines[b.End:]))
	if b.File.Text != "" && !strings.HasSuffix(b.File.Text, "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	return text
}

// Removed returns the file's text without the definition that the block begins, and the gap before it.
func (b Block) Removed() string {
	b.End = b.File.Statement(b.Start + slices.Index(b.Lines(), b.Head())).End // which is not always where its block ends
	for b.Start > 0 && Blank(b.File.Lines[b.Start-1]) {
		b.Start--
	}
	return b.Replaced(nil)
}

// Assignment captures the name that a line gives a value.
var Assignment = words.Pattern(`(?m)^\s*(?:(?:export )?(?:const|var|let) |(?:module\.)?exports\.|module\.exports = \{ ?)?"?([A-Za-z_]\w*)"?(?:\s+(?:\w+ )?=|:)\s+[^\s(]`)

// Names lists what a block defines: a function or type, or values at the top level.
func (b Block) Names() []string {
	if b.Name != "" {
		return []string{b.Name}
	}
	var names []string
	for _, match := range Assignment().FindAllStringSubmatch(b.Text(), -1) {
		names = append(names, match[1])
	}
	return names
}

var loads = words.Matcher(`^(package |import |from \S+ import |\t(\w+ )?"[^"]+"$|\)$|['"]use strict|.* = require\(|\s*$)`)

// OnlyImports reports whether a block of code does nothing but load other files.
func (b Block) OnlyImports() bool {
	return b.File.IsCode() && !slices.ContainsFunc(b.Lines(), func(line string) bool { return !loads(line) })
}

// Defines reports whether a file of code defines a function, type or value.
func Defines(f *File, name string) bool {
	return f.IsCode() && words.Has(f.Text, name) && slices.ContainsFunc(f.Blocks(), func(b Block) bool { return slices.Contains(b.Names(), name) })
}

// Offers reports whether a file defines a function or class at its top level.
func (f *File) Offers(name string) bool {
	b, found := f.Definition(name)
	return found && IndentOf(b.Lines()[0]) == "" && !receiver().MatchString(b.Text())
}

// ClassLine captures the name of a class, or of a Go type.
var ClassLine = words.Pattern(`^(?:export )?(?:default )?class (\w+)|^type (\w+) `)

// Owner finds the class that a new method belongs to. The block runs to the end of the class.
func Owner(f *File, request string) (class Block, found bool) {
	wantsMethod := words.Has(strings.ToLower(request), "method") || f.IsTest()
	for i, line := range f.Lines {
		match := ClassLine().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := cmp.Or(match[1:]...)
		named := words.Has(request, name) && (wantsMethod || f.Language() != Go && !words.Has(strings.ToLower(request), "function"))
		if named || wantsMethod && !found {
			end := i + 1
			for end < len(f.Lines) && (Blank(f.Lines[end]) || IndentOf(f.Lines[end]) != "") {
				end++
			}
			class, found = Block{File: f, Start: i, End: i + len(TrimBlank(f.Lines[i:end])), Name: name}, true
		}
	}
	if f.Language() == Go && wantsMethod && !f.IsTest() && !words.Has(request, class.Name) { // the type may be in another file
		for _, match := range receiver().FindAllStringSubmatch(f.Text, -1) {
			if !found || words.Has(request, match[1]) {
				class, found = Block{File: f, Name: match[1]}, true
			}
		}
	}
	return class, found
}

// OnlyMethods reports whether a Go file has functions, all of which are methods.
func (f *File) OnlyMethods() bool {
	methods := len(receiver().FindAllString(f.Text, -1))
	return methods > 0 && methods == strings.Count(f.Text, "\nfunc ")
}

var receiver = words.Pattern(`(?m)^func \(\w+ \*?(\w+)\)`)

// GetsClass reports whether a new name is a class's, by its capital and the company that it is to keep.
func (f *File) GetsClass(name string) bool {
	return f.Language() != Go && name != "" && unicode.IsUpper(rune(name[0])) && slices.ContainsFunc(f.Lines, ClassLine().MatchString)
}

// Headed returns the blocks of a file that begin with a heading.
func (f *File) Headed() []Block {
	if f.IsCode() {
		return nil
	}
	return slices.DeleteFunc(f.Blocks(), func(b Block) bool { return !Heading(b.Lines()[0]) || !f.IsProse() && CommentLine(b.Lines()[0]) })
}

// SectionFor finds the section whose heading, with those above it, a request says most of. Without one it is the whole file, at 0.
func (f *File) SectionFor(said words.Spoken) (section Block, score int) {
	section = f.Whole()
	var above [7]int // by level, what was said of the headings in force
	for i, other := range f.Headed() {
		title := other.Lines()[0]
		level := min(len(title)-len(strings.TrimLeft(title, "#")), len(above)-1)
		hits, misses := said.Covers(title)
		if words.Has(said.Text, strings.Trim(title, "#[] ")) {
			hits, misses = max(hits, 1), 0
		}
		if hits <= misses || i == 0 && f.IsProse() && level == 1 {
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
