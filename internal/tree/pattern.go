package tree

import (
	"strings"
)

// pattern is one line of an ignore file. The glob libraries at hand differ from git over braces, "[!a]",
// named classes or a closing "/**", so the matching is done here.
type pattern struct {
	globs []string
	// depth is that of the folder to which the pattern is relative.
	depth                        int
	negated, foldersOnly, rooted bool
}

func parsePatterns(text string, depth int, foldCase bool) (patterns []pattern) {
	if foldCase {
		text = strings.ToLower(text)
	}
	for line := range strings.Lines(text) {
		line = trimSpaces(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{depth: depth}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.foldersOnly = strings.CutSuffix(line, "/")
		p.rooted = strings.Contains(line, "/")
		p.globs = strings.Split(strings.TrimPrefix(line, "/"), "/")
		if last := len(p.globs) - 1; p.rooted && isAnyDepth(p.globs[last]) {
			// A closing "/**" matches what is inside a folder, not the folder.
			p.globs = append(p.globs, "*")
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// trimSpaces drops trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

func isAnyDepth(glob string) bool {
	return strings.HasPrefix(glob, "**") && strings.Trim(glob, "*") == ""
}

func (p *pattern) matches(segments []string, isDir bool) bool {
	if p.foldersOnly && !isDir {
		return false
	}
	if !p.rooted {
		return matchName(p.globs[0], segments[len(segments)-1])
	}
	// Only the latest "**" ever needs to take more, which keeps the cost quadratic at worst.
	g, s, retryG, retryS := 0, p.depth, -1, 0
	for s < len(segments) {
		switch {
		case g < len(p.globs) && isAnyDepth(p.globs[g]):
			g++
			retryG, retryS = g, s
		case g < len(p.globs) && matchName(p.globs[g], segments[s]):
			g, s = g+1, s+1
		case retryG >= 0:
			retryS++
			g, s = retryG, retryS
		default:
			return false
		}
	}
	return g == len(p.globs)
}

// matchName matches one path segment byte by byte, as git does.
func matchName(glob, name string) bool {
	if glob == "" {
		return false
	}
	// Most patterns end in a plain character, and most names in another.
	if last := glob[len(glob)-1]; last != '*' && last != '?' && last != ']' && last != name[len(name)-1] {
		return false
	}
	g, n, retryG, retryN := 0, 0, -1, 0
	for n < len(name) {
		if g < len(glob) && glob[g] == '*' {
			g++
			retryG, retryN = g, n
		} else if width := matchByte(glob[g:], name[n]); width > 0 {
			g, n = g+width, n+1
		} else if retryG >= 0 {
			retryN++
			g, n = retryG, retryN
		} else {
			return false
		}
	}
	return strings.Trim(glob[g:], "*") == ""
}

// matchByte returns the width of the glob's first element if it matches c, else 0.
func matchByte(glob string, c byte) int {
	switch {
	case glob == "":
		return 0
	case glob[0] == '?':
		return 1
	case glob[0] == '[':
		return matchSet(glob, c)
	}
	if literal, width := literalAt(glob); literal == c && glob != `\` {
		return width
	}
	return 0
}

func literalAt(glob string) (c byte, width int) {
	if glob[0] == '\\' && len(glob) > 1 {
		return glob[1], 2
	}
	return glob[0], 1
}

func matchSet(glob string, c byte) int {
	negated := strings.HasPrefix(glob, "[!") || strings.HasPrefix(glob, "[^")
	first, found := 1, false
	if negated {
		first++
	}
	for i := first; i < len(glob); {
		if glob[i] == ']' && i > first {
			if found == negated {
				return 0
			}
			return i + 1
		}
		if rest, ok := strings.CutPrefix(glob[i:], "[:"); ok {
			if class, _, closed := strings.Cut(rest, ":]"); closed {
				found, i = found || inClass(class, c), i+len(class)+len("[::]")
				continue
			}
		}
		low, width := literalAt(glob[i:])
		high := low
		if i += width; i+1 < len(glob) && glob[i] == '-' && glob[i+1] != ']' {
			high, width = literalAt(glob[i+1:])
			i += 1 + width
		}
		found = found || c == low || low <= c && c <= high
	}
	return 0
}

// classes give each named class as pairs of bounds.
var classes = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f", "digit": "09", "graph": "!~",
	"lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "  \t\r", "upper": "AZ", "xdigit": "09AFaf",
}

func inClass(class string, c byte) bool {
	for bounds := classes[class]; bounds != ""; bounds = bounds[2:] {
		if bounds[0] <= c && c <= bounds[1] {
			return true
		}
	}
	return false
}
