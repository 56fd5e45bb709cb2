package chat

import "errors"

// Fault is the kind of a server's failure, which decides what the agent does next.
type Fault int

// The faults that the agent tells apart.
const (
	OtherFault Fault = iota
	// Unreachable means that no connection could be made.
	Unreachable
	// Interrupted means that the connection, the stream or the model's runner broke off, or the server was busy.
	Interrupted
	ModelMissing
	OutOfMemory
	// Overflow means that the prompt does not fit the window.
	Overflow
	// MalformedCall means that the server could not parse the call that the model wrote.
	MalformedCall
	// Repetition means that the server ended a reply that repeated one token.
	Repetition
	NoToolSupport
	Unauthorized
	// OutOfOrder means that a chat template refused the order of the messages.
	OutOfOrder
)

// Failure is a server's failure in plain words, with the way out.
type Failure struct {
	Fault Fault
	Cause string
	Fix   string
}

func (f *Failure) Error() string {
	if f.Fix == "" {
		return f.Cause
	}
	return f.Cause + " " + f.Fix
}

// FaultOf returns the kind of a Failure anywhere in err's chain, else OtherFault.
func FaultOf(err error) Fault {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Fault
	}
	return OtherFault
}
