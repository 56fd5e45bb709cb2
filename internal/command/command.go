// Package command is the one table of slash commands. It drives dispatch, help, completion, key bindings,
// the docs page and the hints that the model gets.
package command

import (
	"context"

	"heddle/agent"
	"heddle/internal/chat"
)

// Command is one entry of the table.
type Command struct {
	// Names are the triggers without their slash; the first is the main one.
	Names []string
	// Key is a binding in Bubble Tea's notation, such as "ctrl+l", or empty.
	Key string
	// Args shows the arguments, such as "[focus]".
	Args string
	// Help is a short line for people, and Hint a few words for the model, where the name is not enough.
	Help, Hint string
	// MidTurn says that the command may be used while the agent is busy.
	MidTurn bool
	// Message says that the command only sends a message, and so works without a screen too.
	Message bool
	// Run may block, so a front end calls it off its UI loop.
	Run func(ctx context.Context, args string) (Outcome, error)
}

// Outcome is what a command asks the front end to do: nil, or one of the types in this file.
type Outcome interface{ outcome() }

// Send passes an Op to the agent.
type Send struct{ Op agent.Op }

// Show puts text into the transcript.
type Show struct {
	Title, Text string
	Format      Format
}

// Format is how the text of a Show is drawn.
type Format int

// The formats. Plain keeps spacing, so that columns line up.
const (
	Plain Format = iota
	Markdown
	Diff
)

// Pick opens a searchable list.
type Pick struct {
	Title string
	Items []Item
}

// Item is one row of a Pick.
type Item struct {
	Label, Detail string
	Current       bool
	// Choose may block, like Command.Run.
	Choose func(ctx context.Context) (Outcome, error)
}

// Job is long work that reports progress, may ask questions and can be cancelled.
type Job struct {
	Title string
	Run   func(ctx context.Context, user chat.Dialogue) (Outcome, error)
}

// Copy puts the last reply, or its last code block, on the clipboard.
type Copy struct{ Code bool }

// Screen is an action that only the front end can carry out.
type Screen int

// The screen's actions.
const (
	// Help shows the commands and the keys.
	Help Screen = iota
	// Find searches the transcript.
	Find
	Quit
)

// All carries out several outcomes in order.
type All []Outcome

func (Send) outcome()   {}
func (Show) outcome()   {}
func (Pick) outcome()   {}
func (Job) outcome()    {}
func (Copy) outcome()   {}
func (Screen) outcome() {}
func (All) outcome()    {}
