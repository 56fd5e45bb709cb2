// Package amend works out a file's new text: from a model's draft, of which it keeps only what was asked for,
// or by itself where the edit is exact. It is pure.
package amend

import (
	"slices"
	"strings"
	"unicode"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/tools/patch"
)

var trailingNote = words.Pattern(`\s+(//|#) [^"']*$`)

// merge takes from a model's rewrite of a block only what the request can account for. Lines that were merely
// reformatted keep their old form, and lines that were left out come back unless removing was asked for.
// It returns the block's own lines when the rewrite is no version of it.
func merge(b source.Block, rewrite []string, request string) []string {
	old := b.Lines()
	m := merger{
		file: b.File, request: request, removing: english.Removes(request), fixing: english.Fixes(request) || english.AboutFailure(request),
		comments: english.AboutComments(request) || b.File.IsProse(), layout: english.AboutLayout(request),
	}
	rewrite = m.tidy(b, rewrite)
	if len(source.TrimBlank(rewrite)) == 0 {
		return old
	}
	if english.Reorders(request) && slices.Equal(slices.Sorted(slices.Values(old)), slices.Sorted(slices.Values(rewrite))) {
		return rewrite
	}
	pairs := align(m.keys(old), m.keys(rewrite))
	var out []string
	i, j := 0, 0
	for _, pair := range append(pairs, [2]int{len(old), len(rewrite)}) {
		hunk, ok := m.hunk(old[i:pair[0]], rewrite[j:pair[1]])
		if !ok {
			return old
		}
		out = append(out, hunk...)
		if i, j = pair[0]+1, pair[1]+1; pair[0] < len(old) {
			out = append(out, m.kept(old[pair[0]], rewrite[pair[1]]))
		}
	}
	return out
}

type merger struct {
	file                               *source.File
	request                            string
	removing, fixing, comments, layout bool
}

// tidy drops what a model writes around the text that it was asked for.
func (m merger) tidy(b source.Block, rewrite []string) []string {
	if m.file.IsCode() && b.End-b.Start < len(m.file.Lines) {
		var own []string
		for _, part := range source.New(m.file.Path, source.Join(rewrite)).Blocks() {
			defined := words.Has(m.file.Text, part.Name) // here, or imported
			stray := b.Name != "" && (part.Name == "" || part.Name != b.Name && (defined || !words.Has(source.Join(own), part.Name)))
			if first := part.Lines()[0]; !stray && (!strings.HasPrefix(first, "package ") || b.Start == 0) {
				own = append(own, part.File.Lines[part.Start:min(part.End+1, len(part.File.Lines))]...)
			}
		}
		rewrite = own
	}
	return slices.DeleteFunc(rewrite, func(line string) bool {
		_, placeholder := patch.Placeholder(b.Text(), line)
		return placeholder
	})
}

// key is what is left of a line without its formatting.
func (m merger) key(line string) string {
	if m.layout {
		return line
	}
	if m.file.IsProse() || m.file.Language() == source.Shell {
		return strings.Join(strings.Fields(line), " ")
	}
	if !m.comments && m.file.IsCode() {
		line = trailingNote().ReplaceAllString(line, "")
	}
	var key strings.Builder
	quoted := false
	for _, r := range strings.TrimRight(line, "; ") {
		if r == '\'' || r == '"' {
			r, quoted = '"', !quoted
		}
		if quoted || !unicode.IsSpace(r) {
			key.WriteRune(r)
		}
	}
	return key.String()
}

func (m merger) keys(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = m.key(line)
	}
	return keys
}

// kept is an unchanged line. Where indentation is meaning, the model's is taken.
func (m merger) kept(old, rewritten string) string {
	if m.file.IsCode() && !source.Blank(old) && (m.file.Language() == source.Python || len(source.IndentOf(rewritten)) > len(source.IndentOf(old))) {
		return source.IndentOf(rewritten) + strings.TrimLeft(old, " \t")
	}
	return old
}

func (m merger) incidental(line string) bool {
	trimmed := strings.TrimSpace(line)
	return trimmed == "" || !m.comments && (source.CommentLine(line) || trimmed[0] == ';' ||
		len(trimmed) > 6 && strings.HasPrefix(trimmed, `"""`) && strings.HasSuffix(trimmed, `"""`))
}

// hunk decides what stands where the model put some lines in the place of others.
func (m merger) hunk(gone, added []string) (lines []string, ok bool) {
	substance := slices.DeleteFunc(slices.Clone(added), m.incidental)
	lost := slices.DeleteFunc(slices.Clone(gone), m.incidental)
	if len(substance) == 0 {
		if m.removing && m.mentioned(lost) {
			return nil, true
		}
		return gone, true
	}
	const slack = 3 // a fix may well be shorter than the code it replaces
	if len(lost) > len(substance)+slack && !m.removing {
		return nil, false
	}
	added = slices.DeleteFunc(slices.Clone(added), func(line string) bool { return !source.Blank(line) && m.incidental(line) })
	if !m.comments && m.file.IsCode() && !slices.ContainsFunc(gone, trailingNote().MatchString) {
		for i, line := range added {
			added[i] = trailingNote().ReplaceAllString(line, "")
		}
	}
	if len(lost) == 0 {
		return slices.Concat(gone, added), true
	}
	first, last := slices.Index(gone, lost[0]), len(gone)-1
	for m.incidental(gone[last]) {
		last--
	}
	notes := slices.DeleteFunc(slices.Clone(gone[first:last]), func(line string) bool { return source.Blank(line) || !m.incidental(line) })
	return slices.Concat(gone[:first], notes, m.withUnrelated(lost, source.TrimBlank(added)), gone[last+1:]), true
}

// withUnrelated puts back, around the added lines, those that vanished beside them and that nothing took the place of.
func (m merger) withUnrelated(lost, added []string) []string {
	if len(lost) <= len(added) && (m.file.IsCode() || len(lost) == 1 && (m.mentioned(lost) || len(strings.Fields(m.file.Text)) == 1)) || m.file.IsCode() && (m.removing || m.fixing) {
		return added
	}
	var before, after []string
	side := &before
	for _, line := range lost {
		if slices.ContainsFunc(added, func(other string) bool { return resemble(line, other) }) || m.mentioned([]string{line}) {
			side = &after
		} else {
			*side = append(*side, line)
		}
	}
	return slices.Concat(before, added, after)
}

func (m merger) mentioned(lines []string) bool {
	return words.HoldsAny(words.Stems(source.Join(lines)), words.Keywords(m.request))
}

// resemble reports whether one line could be an edit of the other: it starts alike or shares half its words.
func resemble(a, b string) bool {
	first, second := words.All(strings.ToLower(a)), words.All(strings.ToLower(b))
	shared := len(slices.DeleteFunc(slices.Clone(first), func(word string) bool { return !slices.Contains(second, word) }))
	return 2*shared > len(first) || len(first) == 0 || len(second) > 0 && first[0] == second[0]
}

// align pairs the equal lines of two short texts, in order. Longer lines count more, so that a stray brace or
// blank line never anchors the match, which a plain line diff allows.
func align(a, b []string) [][2]int {
	worth := make([][]int, len(a)+1)
	for i := range worth {
		worth[i] = make([]int, len(b)+1)
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if worth[i][j] = max(worth[i+1][j], worth[i][j+1]); a[i] == b[j] {
				worth[i][j] = max(worth[i][j], worth[i+1][j+1]+1+len(a[i]))
			}
		}
	}
	var pairs [][2]int
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j] && worth[i][j] == worth[i+1][j+1]+1+len(a[i]):
			pairs = append(pairs, [2]int{i, j})
			i, j = i+1, j+1
		case worth[i][j] == worth[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}
