// Package tools holds the tools that a model can call. Preparing a call changes nothing, so that the agent
// can show it and ask before it runs.
package tools

import (
	"context"
	"encoding/json"
	"os/exec"

	"heddle/internal/chat"
)

// Tool is something that a model can call.
type Tool interface {
	Spec() chat.ToolSpec
	// Prepare works out what a valid call would do. Its error goes to the model unasked, so it never quotes a file.
	Prepare(ctx context.Context, in Input) (Action, error)
}

// Input is a call's arguments and what the tool must know about the conversation.
type Input struct {
	Args json.RawMessage
	// Views are the parts of files that the model has in context, oldest first.
	Views []chat.View
	// Budget is the most bytes of text that the result should hold.
	Budget int
	// Fits, if set, refuses text that is within the budget in bytes and yet takes too many tokens.
	Fits func(text string) bool
	// Spill is the conversation's folder for output that exceeds the budget. It may not exist yet.
	Spill string
	// Withheld, if set, accepts the absolute paths that a search must skip, such as secrets.
	Withheld func(path string) bool
}

// Action is a prepared call.
type Action struct {
	Effect chat.Effect
	// Paths are the files or folders touched: absolute, with symlinks resolved.
	Paths []string
	// Command is the shell command of an Exec action.
	Command string
	// Preview is the unified diff of a Write action.
	Preview string
	// Run carries the action out. An Exec action may be run again.
	Run func(ctx context.Context, run Runtime) chat.Result
}

// Runtime is what the agent lends to a running action. Either field may be nil.
type Runtime struct {
	// Output receives live output, at a bounded rate.
	Output func(text string)
	// Confine rewrites a command, just before it starts, to run in a sandbox.
	Confine func(cmd *exec.Cmd) error
}
