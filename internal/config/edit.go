package config

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// edit sets one value, or removes its key for null. It changes the text of the file, since writing the parsed tree
// back would lose its blank lines, spacing and line endings.
func edit(file string, data []byte, path []string, value *yaml.Node) ([]byte, error) {
	root, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	root = cmp.Or(root, &yaml.Node{Kind: yaml.MappingNode})
	if isNull(value) && !has(root, path) {
		return data, nil
	}
	codec := encodingOf(data)
	decoded, err := codec.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	text := newText(string(decoded))
	if root.Kind == yaml.MappingNode && root.Style&yaml.FlowStyle == 0 {
		text.set(root, path, value, len(text.lines))
	} else {
		start, end := root.Line-1, text.endOfEntry(root, root, len(text.lines))
		root.HeadComment, root.FootComment = "", ""
		root = with(root, path, value)
		text.splice(start, end, strings.Split(dump(root), "\n"))
	}
	edited, err := codec.NewEncoder().Bytes([]byte(strings.Join(text.lines, "")))
	if err != nil {
		return nil, err
	}
	if result, err := parse(file, edited); err != nil || !sameValues(cmp.Or(result, nullNode()), root) {
		return nil, &Error{file, 0, "is written in a way that Heddle cannot change safely; set " + strings.Join(path, ".") + " in an editor"}
	}
	return edited, nil
}

// encodingOf returns the encoding that writes a file back with the byte order mark that it had.
func encodingOf(data []byte) encoding.Encoding {
	for mark, codec := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": unicode.UTF8BOM,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return codec
		}
	}
	return encoding.Nop
}

func sameValues(a, b *yaml.Node) bool {
	var first, second any
	return a.Decode(&first) == nil && b.Decode(&second) == nil && reflect.DeepEqual(first, second)
}

func has(node *yaml.Node, path []string) bool {
	if len(path) == 0 {
		return true
	}
	i := indexOf(node, path[0])
	return node.Kind == yaml.MappingNode && i >= 0 && has(node.Content[i+1], path[1:])
}

// with returns node, or a mapping in its place, with the value at path set.
func with(node *yaml.Node, path []string, value *yaml.Node) *yaml.Node {
	if len(path) == 0 {
		return value
	}
	if node.Kind != yaml.MappingNode {
		node = asMapping(node)
	}
	i := indexOf(node, path[0])
	if i >= 0 && len(path) == 1 && isNull(value) {
		node.Content = slices.Delete(node.Content, i, i+2)
		return node
	}
	if i < 0 {
		i = len(node.Content)
		node.Content = append(node.Content, textNode(path[0]), &yaml.Node{Kind: yaml.MappingNode})
	}
	node.Content[i+1] = with(node.Content[i+1], path[1:], value)
	return node
}

// asMapping makes room for keys without losing what a node said.
func asMapping(node *yaml.Node) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	switch {
	case node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.MappingNode:
		mapping.Content = []*yaml.Node{{Kind: yaml.ScalarNode, Value: mergeKey}, node}
	case !isNull(node):
		// Only systemPrompt is valid both as text and as keys.
		mapping.Content = []*yaml.Node{textNode("base"), node}
	}
	return mapping
}
