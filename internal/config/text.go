package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// text is a file's lines, each with its own ending.
type text struct {
	lines   []string
	newline string
}

func newText(content string) *text {
	t := &text{slices.Collect(strings.Lines(content)), "\n"}
	if strings.Contains(content, "\r\n") {
		t.newline = "\r\n"
	}
	return t
}

// set changes both the tree and the text of a block mapping that ends before line index end.
func (t *text) set(mapping *yaml.Node, path []string, value *yaml.Node, end int) {
	i := indexOf(mapping, path[0])
	if i < 0 {
		t.add(mapping, path, value, end)
		return
	}
	key, old := mapping.Content[i], mapping.Content[i+1]
	if i+2 < len(mapping.Content) {
		end = min(end, mapping.Content[i+2].Line-1)
	}
	if len(path) > 1 && old.Kind == yaml.MappingNode && old.Style&yaml.FlowStyle == 0 {
		t.set(old, path[1:], value, end)
		return
	}
	start := min(key.Line-1, end)
	end = t.endOfEntry(key, old, end)
	comment, inside := t.comments(start, end, key, old)
	with(mapping, path, value)
	if len(path) == 1 && isNull(value) {
		if comment != "" {
			inside = slices.Insert(inside, 0, strings.Repeat(" ", key.Column-1)+strings.TrimSpace(comment))
		}
		t.splice(start, end, inside)
		if len(mapping.Content) == 0 {
			// A key with no lines left under it reads back as null.
			*mapping = *nullNode()
		}
		return
	}
	lines := entry(key.Value, mapping.Content[i+1], key.Column)
	lines[0] += comment
	t.splice(start, end, slices.Insert(lines, 1, inside...))
}

func (t *text) add(mapping *yaml.Node, path []string, value *yaml.Node, end int) {
	column := 1
	if last := len(mapping.Content) - 2; last >= 0 {
		column = mapping.Content[last].Column
		end = t.endOfEntry(mapping.Content[last], mapping.Content[last+1], end)
	}
	with(mapping, path, value)
	t.splice(end, end, entry(path[0], mapping.Content[len(mapping.Content)-1], column))
}

// endOfEntry backs up from end over the blank lines and comments that follow an entry.
func (t *text) endOfEntry(key, value *yaml.Node, end int) int {
	last := value
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	for ; end > key.Line; end-- {
		line := t.lines[end-1]
		content := strings.TrimSpace(line)
		inText := isBlockText(last) && strings.HasPrefix(line, strings.Repeat(" ", key.Column))
		filler := content == "..." || content == "---" || isComment(line)
		if content != "" && (inText || !filler) {
			break
		}
	}
	return end
}

func isBlockText(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// comments takes an entry's comments off its nodes: that of the first line with its spacing, and those below.
func (t *text) comments(start, end int, key, value *yaml.Node) (first string, below []string) {
	var trailing []string
	for _, node := range slices.Concat([]*yaml.Node{key}, descendants(value)) {
		if node.LineComment != "" {
			trailing = append(trailing, strings.TrimSpace(node.LineComment))
		}
		node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	}
	for i, line := range t.lines[start:end] {
		line = strings.TrimRight(line, " \t\r\n")
		found := slices.IndexFunc(trailing, func(comment string) bool { return strings.HasSuffix(line, comment) })
		switch {
		case i == 0 && found >= 0:
			first = line[len(strings.TrimRight(strings.TrimSuffix(line, trailing[found]), " \t")):]
		case found >= 0:
			below = append(below, strings.Repeat(" ", key.Column+1)+trailing[found])
		case isComment(line) && !isBlockText(value):
			below = append(below, line)
		}
	}
	return first, below
}

func descendants(node *yaml.Node) []*yaml.Node {
	nodes := []*yaml.Node{node}
	for _, child := range node.Content {
		nodes = append(nodes, descendants(child)...)
	}
	return nodes
}

// entry writes a key and its value as lines that start in a column.
func entry(key string, value *yaml.Node, column int) []string {
	lines := strings.Split(dump(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(key), value}}), "\n")
	for i := range lines {
		lines[i] = strings.Repeat(" ", column-1) + lines[i]
	}
	return lines
}

func (t *text) splice(start, end int, lines []string) {
	start = min(start, end)
	if start > 0 && !strings.HasSuffix(t.lines[start-1], "\n") {
		t.lines[start-1] += t.newline
	}
	for i := range lines {
		lines[i] += t.newline
	}
	t.lines = slices.Replace(t.lines, start, end, lines...)
}
