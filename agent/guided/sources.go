package guided

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// sources quotes the line that an answer rests on, and the lines that give that one its value. A tiny model
// tends to name the file and forget the value, or to stop at the first name in a chain.
func sources(shown []block, question, answer string) string {
	const mostLines, longestLine = 3, 160
	var lines []block
	for _, b := range shown {
		for i := b.start; i < b.end; i++ {
			if line := b.file.lines[i]; !blank(line) && len(line) <= longestLine && !(b.file.isCode() && commentLine(line)) {
				lines = append(lines, block{file: b.file, start: i, end: i + 1})
			}
		}
	}
	var quoted []string
	for at := support(lines, question, answer); at >= 0 && len(quoted) < mostLines; {
		line := lines[at]
		quoted = append(quoted, fmt.Sprintf("    %s:%d  %s", line.file.path, line.start+1, strings.TrimSpace(line.text())))
		lines = slices.Delete(lines, at, at+1)
		at = slices.IndexFunc(lines, func(other block) bool {
			name := assignedName(other.text())
			return name != "" && name != assignedName(line.text()) && hasWord(line.text(), name) && !importLine(other.text())
		})
	}
	return strings.Join(quoted, "\n")
}

var assigned = pattern(`^\s*(?:(?:export )?(?:const|var|let) |(?:module\.)?exports\.)?"?(?:--)?([A-Za-z_][\w-]*)"?\s*(?:\w+ )?[=:]\s*\S`)

func assignedName(line string) string {
	if match := assigned().FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}

// support finds the line that shares most with a question and its answer, or -1 if none shares enough.
func support(lines []block, question, answer string) int {
	const enough = 2
	asked, said := keywords(question), keywords(answer)
	best, most := -1, 0.0
	for i, line := range lines {
		set, score := stems(line.text()), 0.0
		for _, term := range slices.Concat(asked, said) {
			if holds(set, term) {
				score++
			}
		}
		if importLine(line.text()) {
			score /= 2
		}
		if score >= enough && strings.Contains(answer, path.Base(line.file.path)) {
			score++
		}
		if score >= enough && score > most {
			best, most = i, score
		}
	}
	return best
}
