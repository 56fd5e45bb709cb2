package source

import (
	"cmp"
	"slices"
	"strings"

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

// HeadStatement is the statement that the block's head begins, which does not always end where the block does.
func (b Block) HeadStatement() Block {
	return b.File.Statement(b.Start + slices.Index(b.Lines(), b.Head()))
}

// Removed returns the file's text without the definition that the block begins, and the gap before it.
func (b Block) Removed() string {
	b.End = b.HeadStatement().End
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

// OnlyComments reports whether a block is nothing but remarks on the code or settings around it.
func (b Block) OnlyComments() bool {
	return !b.File.IsProse() && (strings.HasPrefix(b.Text(), `"""`) && strings.HasSuffix(b.Text(), `"""`+"\n") ||
		!slices.ContainsFunc(b.Lines(), func(line string) bool { return !CommentLine(line) }))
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
