package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"heddle/agent/guided/words"
)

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
