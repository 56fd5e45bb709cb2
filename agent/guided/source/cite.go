package source

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

var assigned = words.Pattern(`^\s*(?:(?:export )?(?:const|var|let) |(?:module\.)?exports\.)?"?(?:--)?([A-Za-z_][\w-]*)"?\s*(?:\w+ )?[=:]\s*\S`)

func assignedName(line string) string {
	if match := assigned().FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}

// support finds the line that shares most with a question and its answer, or -1 if none shares enough.
func support(lines []Block, question, answer string) int {
	const enough = 2
	asked, said := words.Keywords(question), words.Keywords(answer)
	names := slices.DeleteFunc(words.All(answer), func(word string) bool { return !words.CodeLike(word) || words.Has(question, word) })
	best, most := -1, 0.0
	for i, line := range lines {
		set, score := words.Stems(line.Text()), 0.0
		for _, term := range slices.Concat(asked, said) {
			if words.Holds(set, term) {
				score++
			}
			switch {
			case !words.Holds(set, term) || slices.Contains(asked, term):
			case words.Number(term):
				score += 2 * enough // the figure that was asked for
			default:
				score++ // what the answer adds to the question
			}
		}
		if slices.ContainsFunc(names, func(name string) bool { return words.Has(line.Text(), name) }) {
			score += enough
		}
		if ImportLine(line.Text()) || strings.HasPrefix(line.Text(), "package ") {
			score /= 2
		}
		if score >= enough && strings.Contains(answer, path.Base(line.File.Path)) {
			score++
		}
		if score >= enough && score > most {
			best, most = i, score
		}
	}
	return best
}

// Cite quotes the line that an answer rests on, and the lines that give that one its value. A tiny model
// tends to name the file and forget the value, or to stop at the first name in a chain.
func Cite(shown []Block, question, answer string) string {
	const mostLines, longestLine = 3, 160
	var lines []Block
	for _, b := range shown {
		for i := b.Start; i < b.End; i++ {
			if line := b.File.Lines[i]; !Blank(line) && len(line) <= longestLine && (!b.File.IsCode() || !CommentLine(line)) && (i > 0 || b.File.Language() != "csv") {
				lines = append(lines, b.File.Line(i))
			}
		}
	}
	var quoted []string
	for at := support(lines, question, answer); at >= 0 && len(quoted) < mostLines; {
		line := lines[at]
		if opener, found := line.Opener(); found && len(quoted) == 0 {
			quoted = append(quoted, cited(opener))
		}
		quoted = append(quoted, cited(line))
		lines = slices.Delete(lines, at, at+1)
		at = slices.IndexFunc(lines, func(other Block) bool {
			name := assignedName(other.Text())
			used := words.Has(line.Text(), name) && name != assignedName(line.Text()) || words.CodeLike(name) && words.Has(answer, name)
			return name != "" && used && !ImportLine(other.Text())
		})
	}
	return strings.Join(quoted, "\n")
}

func cited(line Block) string {
	return fmt.Sprintf("    %s:%d  %s", line.File.Path, line.Start+1, strings.TrimSpace(line.Text()))
}

// Opener is the line that opens the section or object around a setting in a config file.
func (b Block) Opener() (line Block, found bool) {
	f := b.File
	for i := b.Start - 1; i >= 0 && !f.IsCode() && !f.IsProse(); i-- {
		if text := f.Lines[i]; strings.HasPrefix(text, "[") && Heading(text) || len(words.All(text)) > 0 && len(IndentOf(text)) < len(IndentOf(b.Text())) {
			return f.Line(i), true
		}
	}
	return b, false
}
