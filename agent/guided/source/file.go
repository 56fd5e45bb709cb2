// Package source reads a text file for its blocks, settings and lists, and ranks them against a request. It is pure.
package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

// File is a text file as it stands now.
type File struct {
	Path, Text string
	Lines      []string
	// split caches the blocks, and lower the path and text in lower case.
	split []Block
	lower string
}

// New makes a file of a text.
func New(path, text string) *File { return &File{Path: path, Text: text, Lines: Split(text)} }

// TestPath reports whether a path is a test's.
var TestPath = words.Matcher(`(?i)(^|/)(tests?|__tests__|spec)/|(^|[/_.-])(tests?|spec)[_.-][^/]*$`)

// IsTest goes by the file's path.
func (f *File) IsTest() bool { return TestPath(f.Path) }

// The languages that get more than plain-text treatment, named as in a code fence.
const (
	Go         = "go"
	Python     = "python"
	JavaScript = "javascript"
	Shell      = "sh"
	Makefile   = "makefile"
	Markdown   = "markdown"
	Text       = "text"
)

// BareName is a file's own name without its extension.
func BareName(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// LanguageOf names the language of a path, which for most is the extension.
func LanguageOf(name string) string {
	if path.Base(name) == "Makefile" {
		return Makefile
	}
	switch extension := strings.TrimPrefix(path.Ext(name), "."); extension {
	case "py":
		return Python
	case "js", "mjs", "cjs", "jsx", "ts", "tsx":
		return JavaScript
	case "md":
		return Markdown
	case "txt", "":
		return Text
	default:
		return extension
	}
}

// Language is that of the file's path.
func (f *File) Language() string { return LanguageOf(f.Path) }

// IsCode reports whether the file's definitions can be recognised.
func (f *File) IsCode() bool {
	return slices.Contains([]string{Go, Python, JavaScript, Shell}, f.Language())
}

// IsProse reports whether the file is Markdown or plain text.
func (f *File) IsProse() bool { return f.Language() == Markdown || f.Language() == Text }

// IsNested reports whether an entry's place in the file is more than its line.
func (f *File) IsNested() bool {
	return f.IsCode() || slices.Contains([]string{"json", "yaml", "yml", "html", "xml", "css"}, f.Language()) || strings.HasSuffix(strings.TrimSpace(f.Text), "}")
}

var (
	topLevelStatement = words.Matcher(`(?m)^(with |for |while |(await )?[\w.]+\()`)
	entryPoint        = words.Matcher(`(?m)^(#!|func main\(|if __name__)`)
	talks             = words.Matcher(`process\.argv|sys\.argv|console\.log\(|\bprint\(|stdout\.write`)
)

// RunsOnLoad reports whether importing a file would do more than define things.
func (f *File) RunsOnLoad() bool { return f.Language() != Go && topLevelStatement(f.Text) }

// RunsByItself tells a program from a module that only defines things.
func (f *File) RunsByItself() bool { return entryPoint(f.Text) || f.IsCode() && f.RunsOnLoad() }

// IsProgram reports whether running the file could print something.
func (f *File) IsProgram() bool { return f.RunsByItself() || f.Language() == Shell || talks(f.Text) }

// GoPackage captures the name in a package clause.
var GoPackage = words.Pattern(`(?m)^package (\w+)`)

// ImportLine reports whether a line may load another file.
var ImportLine = words.Matcher(`\b(import|require|from|source|include)\b`)

var (
	// NotCode matches comments, strings and the module of a Python import.
	NotCode = map[string]func() *regexp.Regexp{
		Go:         words.Pattern("//.*|(?s:/\\*.*?\\*/)|\"(?:\\\\.|[^\"\\\\\n])*\"|`[^`]*`"),
		JavaScript: words.Pattern("//.*|(?s:/\\*.*?\\*/)|\"(?:\\\\.|[^\"\\\\\n])*\"|'(?:\\\\.|[^'\\\\\n])*'|`[^`]*`"),
		Python:     words.Pattern(`#.*|(?s:""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?m:^\s*from [\w.]+)`),
		Shell:      words.Pattern(`(?m:(?:^|\s)#.*)`),
	}
)

// WithoutNames takes the names of files out of a text, so that they do not match every part of those files.
func WithoutNames(text string, files []*File) string {
	for _, f := range files {
		if base := path.Base(f.Path); strings.Contains(text, base) {
			text = strings.ReplaceAll(strings.ReplaceAll(text, f.Path, ""), base, "")
		}
	}
	return text
}
