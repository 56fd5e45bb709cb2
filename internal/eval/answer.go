package eval

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"heddle/internal/termtext"
)

// shortestEcho is the number of lines in a row from which copied text counts as an echo and not as a quotation.
const shortestEcho = 3

// judgeAnswer says what is wrong with an answer, or nothing.
func judgeAnswer(task *Task, answer string) string {
	words := ownWords(task, answer)
	for _, pattern := range task.Answer {
		if !regexp.MustCompile("(?i)" + pattern).MatchString(words) {
			return fmt.Sprintf("the answer does not match `%s`", pattern)
		}
	}
	for _, pattern := range task.Wrong {
		if regexp.MustCompile("(?i)" + pattern).MatchString(words) {
			return fmt.Sprintf("the answer matches `%s`", pattern)
		}
	}
	return ""
}

// ownWords removes what an agent can print without knowing the answer: the request, stretches of the
// project's files, and lists of their names.
func ownWords(task *Task, answer string) string {
	lines := filledLines(strings.ReplaceAll(termtext.Clean(answer), task.Request, ""))
	// Suffixes are compared because an echo may put a line number, a path or a frame before each line.
	var stretches [][]string
	for _, content := range task.Files {
		source := filledLines(string(content))
		for i := range len(source) - shortestEcho + 1 {
			stretches = append(stretches, source[i:i+shortestEcho])
		}
	}
	echoed := make([]bool, len(lines))
	for i := range len(lines) - shortestEcho + 1 {
		window := lines[i : i+shortestEcho]
		copies := func(stretch []string) bool { return slices.EqualFunc(window, stretch, strings.HasSuffix) }
		if isListing(task, window) || slices.ContainsFunc(stretches, copies) {
			for j := range shortestEcho {
				echoed[i+j] = true
			}
		}
	}
	var own []string
	for i, line := range lines {
		if !echoed[i] {
			own = append(own, line)
		}
	}
	return strings.Join(own, "\n")
}

func isListing(task *Task, lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool {
		_, named := task.Files[strings.TrimPrefix(strings.Trim(line, "-*` "), "./")]
		return !named
	})
}

func filledLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
