package amend

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// NewEntries cuts a continuation off where the model goes on to entries that nobody asked for.
func NewEntries(last source.Block, lines []string, request string) []string {
	f, margin := last.File, source.IndentOf(last.Lines()[0])
	lines = Reindent(lines, source.IndentOf(strings.Join(lines, "\n")), margin)
	if !f.IsProse() && !slices.ContainsFunc(lines, hasContent) {
		return nil
	}
	// A paragraph with no indentation ends only at a blank line.
	flat := len(last.Lines()) > 1 && !slices.ContainsFunc(last.Lines()[1:], func(line string) bool { return source.IndentOf(line) != margin })
	unused := words.Keywords(source.WithoutNames(request, []*source.File{f}))
	kept := 0
	for kept < len(lines) && !source.Blank(lines[kept]) && !source.Closer(lines[kept]) && !source.Fallback(lines[kept]) {
		end := kept + 1
		for len(last.Lines()) > 1 && end < len(lines) && !source.Blank(lines[end]) &&
			(flat || source.IndentOf(lines[end]) != margin || source.Closer(last.Lines()[len(last.Lines())-1]) && source.Closer(lines[end]) && !closed(lines[kept:end], margin) ||
				strings.HasPrefix(lines[end-1], ".PHONY")) {
			end++
		}
		entry := source.Join(lines[kept:end])
		set, before := words.Stems(entry), len(unused)
		if unused = slices.DeleteFunc(unused, func(term string) bool { return words.Holds(set, term) }); len(unused) == before || strings.Contains("\n"+f.Text, "\n"+entry) {
			break
		}
		kept = end
	}
	return lines[:kept]
}

func hasContent(line string) bool { return !source.Blank(line) && !source.CommentLine(line) }

func closed(entry []string, margin string) bool {
	last := entry[len(entry)-1]
	return source.Closer(last) && source.IndentOf(last) == margin
}

// LikeLast makes a dictated line a list item if the line before it is one.
func LikeLast(last, line string) string {
	if source.Bullet().MatchString(line) {
		return line
	}
	return strings.Replace(source.Bullet().FindString(last), "[x]", "[ ]", 1) + line
}

// Remark makes a sentence of some words, to follow an entry: as one more item of a list, or else as a paragraph.
func Remark(last source.Block, text string) []string {
	if first := words.First(text); !words.CodeLike(first) && strings.HasPrefix(text, first+" ") {
		letter, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(letter)) + text[size:]
	}
	if source.Bullet().MatchString(last.Text()) {
		return []string{LikeLast(last.Text(), text)}
	}
	return []string{"", text + "."}
}

// WithoutInventions drops the lines of prose that are not the request's, when it dictates both heading and text.
func WithoutInventions(lines []string, request string) []string {
	if len(words.Quotes(request)) < 2 {
		return lines
	}
	said := words.Stems(request)
	lines = slices.DeleteFunc(lines, func(line string) bool {
		terms := words.Keywords(line)
		return len(terms) > 0 && 2*len(slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !said[term] })) <= len(terms)
	})
	return source.TrimBlank(slices.Compact(lines))
}
