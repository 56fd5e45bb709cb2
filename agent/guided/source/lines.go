package source

import "strings"

// Split cuts a text into lines.
func Split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Join ends each line with a newline.
func Join(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// IndentOf returns a line's leading spaces and tabs.
func IndentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Blank reports whether a text is only white space.
func Blank(line string) bool { return strings.TrimSpace(line) == "" }

// TrimBlank drops the blank lines at both ends.
func TrimBlank(lines []string) []string {
	for len(lines) > 0 && Blank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && Blank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}
