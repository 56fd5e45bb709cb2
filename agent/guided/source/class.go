package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"heddle/agent/guided/words"
)

// ClassLine captures the name of a class, or of a Go type.
var ClassLine = words.Pattern(`^(?:export )?(?:default )?class (\w+)|^type (\w+) `)

// Types lists the classes and Go types, each with all its indented lines.
func (f *File) Types() (types []Block) {
	for i, line := range f.Lines {
		if match := ClassLine().FindStringSubmatch(line); match != nil {
			end := i + 1
			for end < len(f.Lines) && (Blank(f.Lines[end]) || IndentOf(f.Lines[end]) != "") {
				end++
			}
			types = append(types, Block{File: f, Start: i, End: i + len(TrimBlank(f.Lines[i:end])), Name: cmp.Or(match[1:]...)})
		}
	}
	return types
}

// TypesWith names the types that declare a field or method.
func (f *File) TypesWith(member string) (names []string) {
	if !f.IsCode() || !words.Has(f.Text, member) {
		return nil
	}
	quoted := regexp.QuoteMeta(member)
	declares := words.Matcher(`(?m)^\s+(def |self\.|this\.)?` + quoted + `(\(.*[:{]$|:? +[^ ])`)
	for _, b := range f.Types() {
		if declares(b.Text()) {
			names = append(names, b.Name)
		}
	}
	for _, match := range words.Pattern(`(?m)^func \(\w+ \*?(\w+)\) `+quoted+`\(`)().FindAllStringSubmatch(f.Text, -1) {
		names = append(names, match[1])
	}
	return names
}

// Owner finds the class that a new method belongs to.
func Owner(f *File, request string) (class Block, found bool) {
	wantsMethod := words.Has(strings.ToLower(request), "method") || f.IsTest()
	for _, b := range f.Types() {
		named := (words.Has(request, b.Name) || words.Has(request, strings.ToLower(b.Name)+" class")) && (wantsMethod || f.Language() != Go && !words.Has(strings.ToLower(request), "function"))
		if named || wantsMethod && !found {
			class, found = b, true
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
