// Package syntax finds syntax errors in a file's content without running it.
package syntax

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"
	shell "mvdan.cc/sh/v3/syntax"

	"heddle/internal/termtext"
)

const (
	// maxSize keeps the check of a generated file from slowing its edit.
	maxSize  = 1 << 20
	maxQuote = 160
)

// fault is a file's first error. The zero value is none.
type fault struct {
	line    int
	message string
}

// Check describes the first syntax error in content, on one line. It returns "" when there is none,
// for a type that it does not know, past 1 MiB, and when the interpreter that it needs is not installed.
func Check(ctx context.Context, path string, content []byte) (problem string) {
	return find(ctx, path, content).describe(content)
}

// Introduced is Check for after, unless before had the same error.
func Introduced(ctx context.Context, path string, before, after []byte) (problem string) {
	found := find(ctx, path, after)
	if found == (fault{}) {
		return ""
	}
	if len(bytes.TrimSpace(before)) > 0 {
		old := find(ctx, path, before)
		if old != (fault{}) && old.kind() == found.kind() && (old.line == found.line || old.quote(before) == found.quote(after)) {
			return ""
		}
	}
	return found.describe(after)
}

func find(ctx context.Context, path string, content []byte) fault {
	if len(content) > maxSize {
		return fault{}
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".go":
		return checkGo(content)
	case ".json":
		return checkJSON(path, content)
	case ".yaml", ".yml":
		return checkYAML(content)
	case ".sh", ".bash":
		return checkShell(content)
	case ".py", ".pyi":
		return checkPython(ctx, content)
	case ".js", ".mjs", ".cjs":
		return checkJavaScript(ctx, extension, content)
	}
	return fault{}
}

// kind is the message without the line numbers that it may mention, which an edit shifts.
func (f fault) kind() string {
	return strings.Join(strings.FieldsFunc(f.message, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}

func (f fault) quote(content []byte) string {
	number := 0
	for line := range bytes.Lines(content) {
		if number++; number == f.line {
			return string(bytes.TrimSpace(line))
		}
	}
	return ""
}

func (f fault) describe(content []byte) string {
	if f == (fault{}) {
		return ""
	}
	text := fmt.Sprintf("line %d: %.*s", f.line, maxQuote, f.message)
	if quote := f.quote(content); quote != "" {
		text += fmt.Sprintf(", at: %.*s", maxQuote, quote)
	}
	return strings.ReplaceAll(termtext.Clean(text), "\n", " ")
}

func checkGo(content []byte) fault {
	_, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return fault{list[0].Pos.Line, list[0].Msg}
	}
	return fault{}
}

func checkJSON(path string, content []byte) fault {
	// These are JSON with comments, whatever their extension says.
	for _, name := range []string{"tsconfig", "jsconfig", "devcontainer", ".eslintrc", ".vscode/"} {
		if strings.Contains(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), name) {
			return fault{}
		}
	}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(content, new(json.RawMessage))); ok {
		return fault{bytes.Count(content[:max(0, bad.Offset-1)], []byte("\n")) + 1, bad.Error()}
	}
	return fault{}
}

func checkYAML(content []byte) fault {
	// A template is YAML only once it is rendered. GitHub's ${{ }} is plain YAML.
	if bytes.Count(content, []byte("{{")) > bytes.Count(content, []byte("${{")) || bytes.Contains(content, []byte("{% ")) {
		return fault{}
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		err := decoder.Decode(new(yaml.Node))
		if errors.Is(err, io.EOF) {
			return fault{}
		}
		if bad, ok := errors.AsType[*yaml.LoadError](err); ok {
			return fault{max(1, bad.Mark.Line), bad.Message}
		}
		if err != nil {
			return fault{1, err.Error()}
		}
	}
}

func checkShell(content []byte) fault {
	if first, _, _ := bytes.Cut(content, []byte("\n")); bytes.Contains(first, []byte("zsh")) {
		return fault{}
	}
	_, err := shell.NewParser().Parse(bytes.NewReader(content), "")
	if bad, ok := errors.AsType[shell.ParseError](err); ok {
		return fault{int(bad.Pos.Line()), bad.Text}
	}
	return fault{}
}
