package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v4"

	"heddle/internal/termtext"
)

// The limits are far above any real config, and keep a hostile one from stalling start-up.
const (
	largestFile = 256 << 10
	// largestTree bounds a file with its aliases written out, where a node counts as nodeSize bytes and its text.
	largestTree = 1 << 20
	nodeSize    = 32
)

// Error is a fault in a config file.
type Error struct {
	Path string
	// Line is 0 when the fault concerns the whole file.
	Line    int
	Problem string
}

func (e *Error) Error() string {
	where := e.Path
	if e.Line > 0 {
		where = fmt.Sprintf("%s:%d", e.Path, e.Line)
	}
	return termtext.Visible(where + ": " + e.Problem)
}

// source is a config file on disk.
type source struct {
	path string
	// inProject says that a stranger may have written the file.
	inProject bool
}

func (s source) load() (document, error) {
	data, err := s.read()
	if err != nil {
		return document{}, err
	}
	return decode(s.path, data)
}

// read returns nothing for a file that does not exist.
func (s source) read() ([]byte, error) {
	stat := os.Stat
	if s.inProject {
		stat = os.Lstat
	}
	info, err := stat(s.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, &Error{s.path, 0, "is a symbolic link, which could lead to any file of yours; replace it with a real file"}
	case !info.Mode().IsRegular():
		return nil, &Error{s.path, 0, "is not a regular file; remove or rename it"}
	case info.Size() > largestFile:
		return nil, &Error{s.path, 0, fmt.Sprintf("is larger than %d KiB; shorten it", largestFile>>10)}
	}
	return os.ReadFile(s.path)
}

func decode(path string, data []byte) (document, error) {
	var doc document
	root, err := parse(path, data)
	if err != nil || root == nil {
		return doc, err
	}
	if err := validate(path, root, reflect.TypeFor[document]()); err != nil {
		return doc, err
	}
	if err := root.Decode(&doc); err != nil {
		return doc, locateError(path, data, err)
	}
	return doc, nil
}

// parse returns the top node, or nil if the file holds no more than comments.
func parse(path string, data []byte) (*yaml.Node, error) {
	loader, err := yaml.NewLoader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var doc yaml.Node
		switch err := loader.Load(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, locateError(path, data, err)
		case len(doc.Content) == 0 || isNull(doc.Content[0]):
		case root != nil:
			return nil, &Error{path, doc.Content[0].Line, "a second YAML document starts here; remove the --- above it"}
		case roomLeft(&doc, largestTree) < 0:
			return nil, &Error{path, 0, "holds too many values once its aliases (*name) are written out; shorten it"}
		default:
			root = doc.Content[0]
		}
	}
}

// roomLeft takes a node's full size from room. It stops below zero, so an alias that holds itself ends too.
func roomLeft(node *yaml.Node, room int) int {
	room -= nodeSize + len(node.Value)
	children := node.Content
	if node.Kind == yaml.AliasNode {
		children = []*yaml.Node{node.Alias}
	}
	for _, child := range children {
		if room < 0 {
			break
		}
		room = roomLeft(child, room)
	}
	return room
}

func nullNode() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"} }

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// locateError turns the YAML library's error into one with a file, a line and advice.
func locateError(path string, data []byte, err error) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{path, 0, err.Error()}
	}
	problem := fault.Message
	if start := fault.ContextMark.Line; start > 0 && start != fault.Mark.Line {
		problem += fmt.Sprintf(" (%s from line %d)", fault.ContextMsg, start)
	}
	switch {
	case fault.Stage == yaml.ReaderStage:
		problem += "; save the file as UTF-8"
	case strings.Contains(problem, "already defined"):
		problem += "; keep one of the two"
	case bytes.Contains(data, []byte(":\u00a0")):
		problem += "; a colon is followed by a no-break space, as in text copied from a web page, so retype that space"
	case bytes.HasPrefix(data, []byte("```")):
		problem += "; remove the ``` lines around the settings"
	case strings.Contains(problem, "max depth"):
		problem += "; look for brackets that are never closed"
	default:
		problem += "; indent with spaces rather than tabs, and put text that holds : or # or starts with a symbol in quotes"
	}
	return &Error{path, fault.Mark.Line, problem}
}

// lineOf returns the line of a top-level key, or 0.
func (s source) lineOf(key string) int {
	data, _ := s.read()
	if root, _ := parse(s.path, data); root != nil {
		if i := indexOf(root, key); i >= 0 {
			return root.Content[i].Line
		}
	}
	return 0
}

// indexOf returns the position of a key among a mapping's nodes, or -1.
func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}
