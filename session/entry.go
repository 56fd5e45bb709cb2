// Package session stores conversations as append-only logs and derives their state from those logs.
package session

import (
	"time"

	"heddle/internal/chat"
	"heddle/session/checkpoint"
)

// Version is the log format that this build writes.
const Version = 1

// Record is one line of a log. Its ID is its line's index: the header is 0.
type Record struct {
	ID    int
	Time  time.Time
	Entry Entry
}

// Entry is one of the types in this file.
type Entry interface{ kind() string }

// Header opens a log.
type Header struct {
	Version int    `json:"version"`
	Project string `json:"project"`
}

// Setup fixes what every later request starts with, until the next Setup.
type Setup struct {
	Model   string          `json:"model"`
	Host    string          `json:"host"`
	Remote  bool            `json:"remote,omitempty"`
	Dialect chat.Dialect    `json:"dialect"`
	System  string          `json:"system"`
	Tools   []chat.ToolSpec `json:"tools,omitempty"`
	Options chat.Options    `json:"options"`
	Think   chat.Think      `json:"think,omitempty"`
}

// Message is a user or assistant message.
type Message struct {
	chat.Message
	// Aside marks a message that the model sees and the chat does not, such as a nudge.
	Aside bool `json:"aside,omitempty"`
	// Unsent marks a reply that the chat shows and the model does not see, because it was asked for again.
	Unsent bool `json:"unsent,omitempty"`
	// Planning marks a user message written in plan mode.
	Planning bool `json:"planning,omitempty"`
	// Steering marks a user message that joined a running turn.
	Steering bool `json:"steering,omitempty"`
	// Partial marks a reply that was interrupted or cut off.
	Partial bool `json:"partial,omitempty"`
	// Count is the server's measure of the request that produced a reply.
	Count *Count `json:"count,omitempty"`
}

// Count pairs a server's token counts with Heddle's uncalibrated estimate of the same prompt.
type Count struct {
	chat.Usage
	Size chat.Size `json:"size"`
}

// ToolResult answers one call.
type ToolResult struct {
	CallID string `json:"callId"`
	Name   string `json:"name"`
	chat.Result
	Elapsed time.Duration `json:"elapsed"`
	// Call is set when no assistant message holds the call, because the user or Heddle made it.
	Call *chat.Call `json:"call,omitempty"`
}

// Prune replaces tool output and long arguments in the records before an ID by stubs.
type Prune struct {
	Before int `json:"before"`
}

// Compaction replaces the records before an ID by a summary.
type Compaction struct {
	Before  int    `json:"before"`
	Summary string `json:"summary"`
	// Request is the user's current request, verbatim, when it is among the records replaced.
	Request string `json:"request,omitempty"`
	// Files lists the files changed so far.
	Files []string `json:"files,omitempty"`
}

// Checkpoint records the files that one call changed.
type Checkpoint struct {
	Changes []checkpoint.Change `json:"changes"`
}

// Rewind takes back the user message with an ID and everything after it.
type Rewind struct {
	To int `json:"to"`
}

// Redo returns what the latest Rewind still in force took back.
type Redo struct{}

func (Header) kind() string     { return "header" }
func (Setup) kind() string      { return "setup" }
func (Message) kind() string    { return "message" }
func (ToolResult) kind() string { return "result" }
func (Prune) kind() string      { return "prune" }
func (Compaction) kind() string { return "compaction" }
func (Checkpoint) kind() string { return "checkpoint" }
func (Rewind) kind() string     { return "rewind" }
func (Redo) kind() string       { return "redo" }
