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
	if len(task.Answer)+len(task.Wrong) == 0 {
		return ""
	}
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
	lines := strings.Split(strings.ReplaceAll(termtext.Clean(answer), task.Request, ""), "\n")
	worded, places := wordedLines(lines)
	var stretches [][]string
	for _, content := range task.Files {
		source, _ := wordedLines(strings.Split(string(content), "\n"))
		for i := range len(source) - shortestEcho + 1 {
			stretches = append(stretches, source[i:i+shortestEcho])
		}
	}
	for i := range len(worded) - shortestEcho + 1 {
		window := worded[i : i+shortestEcho]
		// Suffixes are compared because an echo may put a line number or a path before each line.
		copies := func(stretch []string) bool { return slices.EqualFunc(window, stretch, strings.HasSuffix) }
		if isListing(task, window) || slices.ContainsFunc(stretches, copies) {
			clear(lines[places[i] : places[i+shortestEcho-1]+1])
		}
	}
	return strings.Join(lines, "\n")
}

// wordedLines trims lines and says where each was. It leaves out the empty ones, also behind a line number.
func wordedLines(lines []string) (worded []string, places []int) {
	for i, line := range lines {
		if strings.Trim(line, "0123456789:|│ \t\r") != "" {
			worded, places = append(worded, strings.TrimSpace(line)), append(places, i)
		}
	}
	return worded, places
}

func isListing(task *Task, lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool {
		_, named := task.Files[strings.TrimPrefix(strings.Trim(line, "-*` "), "./")]
		return !named
	})
}
