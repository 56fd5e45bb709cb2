package ollamatest

import (
	"encoding/json"
	"sync"

	"heddle/internal/chat"
)

// Step is the server's answer to one chat request. Thinking is sent first, then Text, Chunks and Calls.
type Step struct {
	Thinking, Text string
	// Chunks are sent one by one, Rate a second, or without a pause when Rate is 0. Each counts as one token.
	Chunks []string
	Rate   float64
	// Calls without an ID get one.
	Calls []chat.Call
	// Swallowed imitates a call that the server's parser lost: tokens are counted that never arrive.
	Swallowed bool
	// Error is sent as an HTTP error when Status is set, and else as an error line after the pieces, inside a 200.
	Error  string
	Status int
	End    Ending
	// Output replaces the count of output tokens.
	Output int
	// Before stalls ahead of the headers, like a load or a prefill. After stalls between the pieces and the end.
	Before, After *Stall
}

// Ending is how a reply ends.
type Ending int

// The endings.
const (
	Done Ending = iota
	// Length ends with done_reason "length", having counted all the tokens that num_predict and the window allow.
	Length
	// NoDone ends the body in good order without a last line, as the repetition guard does.
	NoDone
	// Drop cuts the connection between two lines, and MidLine within one.
	Drop
	MidLine
	// Garbage sends a line that is not JSON.
	Garbage
)

// Say is a step that answers with text.
func Say(text string) Step { return Step{Text: text} }

// Call is a step that calls one tool with a JSON object.
func Call(name, args string) Step {
	return Step{Calls: []chat.Call{{Name: name, Args: json.RawMessage(args)}}}
}

// Fail is a step that answers with an HTTP error.
func Fail(status int, message string) Step { return Step{Status: status, Error: message} }

// Stall holds a request until it is released or the client leaves.
type Stall struct {
	reached, released, abandoned signal
}

// NewStall returns a stall that has not been released.
func NewStall() *Stall { return &Stall{newSignal(), newSignal(), newSignal()} }

// Reached is closed once a request is held.
func (s *Stall) Reached() <-chan struct{} { return s.reached.fired }

// Abandoned is closed once the client of a held request has left.
func (s *Stall) Abandoned() <-chan struct{} { return s.abandoned.fired }

// Release lets held requests, and later ones, go on.
func (s *Stall) Release() { s.released.fire() }

// hold waits, and reports whether the client is still there.
func (s *Stall) hold(gone <-chan struct{}) bool {
	if s == nil {
		return true
	}
	s.reached.fire()
	select {
	case <-s.released.fired:
		return true
	case <-gone:
		s.abandoned.fire()
		return false
	}
}

type signal struct {
	fired chan struct{}
	fire  func()
}

func newSignal() signal {
	fired := make(chan struct{})
	return signal{fired, sync.OnceFunc(func() { close(fired) })}
}
