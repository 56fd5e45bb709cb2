package render

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"heddle/internal/termtext"
)

// fileDiff is one file's part of a unified diff. What comes before any header has no name.
type fileDiff struct {
	// fate says that the file is new, deleted or renamed.
	name, fate                 string
	lines                      []diffLine
	added, removed, lastNumber int
}

// diffLine has no sign if it is a remark, and no number if it lies outside a hunk.
type diffLine struct {
	sign, text string
	number     int
	startsHunk bool
}

// side is the number of a hunk's next line in the old or the new file, and how many are still to come.
type side struct{ next, left int }

func (s *side) take() int {
	s.next, s.left = s.next+1, s.left-1
	return s.next - 1
}

var hunkHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@$`)
})

func sideOf(start, length string) side {
	s := side{left: 1}
	s.next, _ = strconv.Atoi(start)
	if length != "" {
		s.left, _ = strconv.Atoi(length)
	}
	return s
}

// parseDiff counts each hunk's lines, so that a removed "-- " and an added "++ " are never taken for a header.
func parseDiff(unified string) []fileDiff {
	if unified == "" {
		return nil
	}
	lines := strings.Split(strings.TrimSuffix(termtext.Visible(unified), "\n"), "\n")
	var files []fileDiff
	var before, after side
	for i := 0; i < len(lines); i++ {
		inHunk := before.left > 0 || after.left > 0
		if !inHunk && i+1 < len(lines) && strings.HasPrefix(lines[i], "--- ") && strings.HasPrefix(lines[i+1], "+++ ") {
			files = append(files, newFileDiff(lines[i][4:], lines[i+1][4:]))
			i++
			continue
		}
		if files == nil {
			files = []fileDiff{{}}
		}
		files[len(files)-1].add(lines[i], &before, &after)
	}
	return files
}

func newFileDiff(from, to string) fileDiff {
	const nothing = "/dev/null"
	switch from, to = strings.TrimPrefix(from, "a/"), strings.TrimPrefix(to, "b/"); {
	case from == nothing:
		return fileDiff{name: to, fate: "new"}
	case to == nothing:
		return fileDiff{name: from, fate: "deleted"}
	case from != to:
		return fileDiff{name: from + " → " + to, fate: "renamed"}
	}
	return fileDiff{name: to}
}

func (f *fileDiff) add(text string, before, after *side) {
	inHunk, signed := before.left > 0 || after.left > 0, min(len(text), 1)
	line := diffLine{sign: text[:signed], text: text[signed:]}
	switch line.sign {
	case "+":
		line.number, f.added = after.take(), f.added+1
	case "-":
		line.number, f.removed = before.take(), f.removed+1
	case " ":
		before.take()
		line.number = after.take()
	default:
		line = diffLine{text: text}
		if header := hunkHeader().FindStringSubmatch(text); header != nil {
			*before, *after, line.startsHunk = sideOf(header[1], header[2]), sideOf(header[3], header[4]), true
		}
	}
	if !inHunk {
		line.number = 0
	}
	f.lines, f.lastNumber = append(f.lines, line), max(f.lastNumber, line.number)
}
