package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"heddle/internal/chat"
)

const (
	defaultBudget = 16_000
	minBudget     = 300
	// noteRoom is the part of a budget that is kept for a closing note.
	noteRoom = 120
)

// workspace is what the built-in tools share.
type workspace struct {
	// project is absolute, with symlinks resolved.
	project string
	hidden  []string
}

// Builtin returns the six tools. Commands do not get the hidden environment variables.
// Every request pays for each word of the specs.
func Builtin(project string, hiddenVariables ...string) []Tool {
	w := newWorkspace(project)
	w.hidden = hiddenVariables
	return []Tool{
		define(chat.ReadFile, "Read lines", w.read, needed("path"), optional("offset", "integer"), optional("limit", "integer")),
		define(chat.WriteFile, "Write a whole file", w.write, needed("path"), needed("content")),
		define(chat.EditFile, "Replace exact text", w.edit,
			needed("path"), needed("old_string"), needed("new_string"), optional("replace_all", "boolean")),
		define(chat.Bash, "Run a command", w.bash, needed("command"), optional("timeout", "integer")),
		define(chat.ListFiles, "Find by glob", w.list, optional("path", "string"), optional("pattern", "string")),
		define(chat.SearchFiles, "Grep by regex", w.search, needed("pattern"), optional("path", "string")),
	}
}

func newWorkspace(project string) *workspace {
	project, _ = filepath.Abs(project)
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	return &workspace{project: project}
}

func needed(name string) chat.Param { return chat.Param{Name: name, Type: "string", Required: true} }

func optional(name, kind string) chat.Param { return chat.Param{Name: name, Type: kind} }

// builtin is a tool whose arguments decode into A.
type builtin[A any] struct {
	spec    chat.ToolSpec
	prepare func(context.Context, A, Input) (Action, error)
}

func define[A any](name, description string, prepare func(context.Context, A, Input) (Action, error), params ...chat.Param) Tool {
	return builtin[A]{chat.ToolSpec{Name: name, Description: description, Params: params}, prepare}
}

func (b builtin[A]) Spec() chat.ToolSpec { return b.spec }

func (b builtin[A]) Prepare(ctx context.Context, in Input) (Action, error) {
	var args A
	var given map[string]*json.RawMessage
	if len(in.Args) > 0 {
		if err := cmp.Or(json.Unmarshal(in.Args, &given), json.Unmarshal(in.Args, &args)); err != nil {
			return Action{}, fmt.Errorf("bad arguments for %s: %w", b.spec.Name, err)
		}
	}
	// Missing content must never be taken for empty content.
	for _, param := range b.spec.Params {
		if param.Required && given[param.Name] == nil {
			return Action{}, fmt.Errorf("%s needs %s", b.spec.Name, param.Name)
		}
	}
	in.Budget = usable(in.Budget)
	return b.prepare(ctx, args, in)
}

func usable(budget int) int { return max(cmp.Or(budget, defaultBudget), minBudget) }

// reading is an action that only looks at a place.
func reading(at place, run func(context.Context) chat.Result) Action {
	return Action{Effect: chat.Read, Paths: []string{at.path}, Run: func(ctx context.Context, _ Runtime) chat.Result { return run(ctx) }}
}

// telling gives a result that says something about a file's content, once reading the file is allowed.
func telling(at place, result chat.Result) Action {
	return reading(at, func(context.Context) chat.Result { return result })
}

// errorResult makes a result of an error, whose first clause is its summary.
func errorResult(err error) chat.Result {
	summary, _, _ := strings.Cut(err.Error(), "\n")
	summary, _, _ = strings.Cut(summary, ". ")
	return chat.Result{Status: chat.Failed, Text: err.Error(), Summary: summary}
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
