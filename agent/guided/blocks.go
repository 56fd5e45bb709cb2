package guided

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// longestBlock is the most lines of data or prose in one block. A definition is never split.
const longestBlock = 24

// block is a run of lines that belong together: a definition with its comment, a section or a paragraph.
type block struct {
	file       *file
	start, end int
	// name is what the block defines, if anything.
	name string
}

func (b block) lines() []string { return b.file.lines[b.start:b.end] }
func (b block) text() string    { return joinLines(b.lines()) }

func (f *file) whole() block { return block{file: f, end: len(f.lines)} }

// The languages that get more than plain-text treatment, named as in a code fence.
const (
	golang     = "go"
	python     = "python"
	javascript = "javascript"
	shell      = "sh"
)

func languageOf(name string) string {
	switch extension := strings.TrimPrefix(path.Ext(name), "."); extension {
	case "py":
		return python
	case "js", "mjs", "cjs", "jsx", "ts", "tsx":
		return javascript
	case "md":
		return "markdown"
	case "txt", "":
		return "text"
	default:
		return extension
	}
}

func (f *file) language() string { return languageOf(f.path) }

func (f *file) isCode() bool {
	return slices.Contains([]string{golang, python, javascript, shell}, f.language())
}

func (f *file) isProse() bool { return f.language() == "markdown" || f.language() == "text" }

var (
	definition = pattern(`^(?:func (?:\([^)]*\) )?(\w+)|type (\w+)|\s{0,4}(?:async )?def (\w+)|(?:export )?(?:default )?class (\w+)` +
		`|(?:export )?(?:default )?(?:async )?function\*? ?(\w+)|(?:(?:export )?(?:const|let|var) |(?:module\.)?exports\.)(\w+) = (?:async )?(?:function\b|\([^)]*\) =>|\w+ =>)` +
		`|(\w+) ?\(\) ?\{|(?: {2}| {4}|\t)(?:static |async |get |set )*(\w+)\([^()'"]*\) \{$)`)
	controlWords = wordSet(`if for while switch catch func function return`)
	heading      = matcher(`^(\[[^\]]+\]\s*$|#{1,6} )`)
	commentLine  = matcher(`^\s*(//|#(?:[^!]|$)|/\*|\*[ /]|\*$)`)
)

// definedBy returns the name of the function, method, class or type that a line begins.
func definedBy(line string) string {
	match := definition().FindStringSubmatch(line)
	if match == nil || controlWords()[cmp.Or(match[1:]...)] {
		return ""
	}
	return cmp.Or(match[1:]...)
}

// blocks splits a file. The caller may change the slice.
func (f *file) blocks() []block {
	if f.split == nil {
		f.split = f.findBlocks()
	}
	return slices.Clone(f.split)
}

func (f *file) findBlocks() []block {
	var blocks []block
	current := block{file: f}
	finish := func(end int) {
		for current.end = end; current.end > current.start && blank(f.lines[current.end-1]); {
			current.end--
		}
		if current.end > current.start {
			blocks = append(blocks, current)
		}
		current = block{file: f, start: end}
	}
	sectioned := !f.isCode() && strings.Contains(f.text, "\n[") || f.language() == "markdown" && strings.Contains(f.text, "\n#")
	for i, line := range f.lines {
		name := ""
		if f.isCode() {
			name = definedBy(line)
		}
		switch {
		case name != "":
			finish(f.introStart(i, current.start))
			current.name = name
		case i == current.start || blank(line), f.isProse() && !heading(line) && f.onlyHeading(current.start, i):
		case sectioned && heading(line),
			!sectioned && blank(f.lines[i-1]) && indentOf(line) == "" && !strings.ContainsAny(line[:1], "})]"),
			current.name == "" && i-current.start >= longestBlock,
			current.name != "" && line == "}" && indentOf(f.lines[current.start]) != "": // the end of a class
			finish(i)
		}
	}
	finish(len(f.lines))
	return blocks
}

func (f *file) onlyHeading(start, end int) bool {
	lines := trimBlank(f.lines[start:end])
	return len(lines) == 1 && heading(lines[0])
}

// introStart moves up from a definition over its comments and decorators.
func (f *file) introStart(line, floor int) int {
	for line > floor && (commentLine(f.lines[line-1]) || strings.HasPrefix(strings.TrimSpace(f.lines[line-1]), "@")) {
		line--
	}
	return line
}

func (f *file) definition(name string) (block, bool) {
	for _, b := range f.blocks() {
		if b.name == name {
			return b, true
		}
	}
	return block{}, false
}
