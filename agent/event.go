package agent

import (
	"time"

	"heddle/internal/chat"
)

// Event is something that happened: one of the types in this file. Its text is untrusted.
type Event interface{ event() }

type isEvent struct{}

func (isEvent) event() {}

// Opened replaces the transcript: on a start, a resume, a clear and a rewind.
type Opened struct {
	isEvent
	ID string
	// Past holds the conversation so far as UserMessage, Replied, CallStarted, CallEnded and Compacted events.
	Past []Event
}

// Configured names the model now in use.
type Configured struct {
	isEvent
	Model   chat.Model
	Dialect chat.Dialect
}

// ModeChanged names the permission mode now in force.
type ModeChanged struct {
	isEvent
	Mode chat.Mode
}

// TurnStarted says that the agent is busy until the next TurnEnded: with a message, a Shell, a Compact or a Rewind.
type TurnStarted struct{ isEvent }

// Ending is why a turn ended.
type Ending string

// The endings of a turn.
const (
	Finished    Ending = "finished"
	Interrupted Ending = "interrupted"
	Looped      Ending = "loop"
	Limited     Ending = "limit"
	Failed      Ending = "error"
)

// TurnEnded closes a turn.
type TurnEnded struct {
	isEvent
	Ending Ending
	// Answer is the model's last reply, unless that made calls. Problem says what went wrong, and the fix, when a turn failed or was stopped.
	Answer, Problem string
	Elapsed         time.Duration
}

// UserMessage is a message of the user's that has entered the conversation.
type UserMessage struct {
	isEvent
	Text string
}

// Queued lists all the messages that wait to be sent.
type Queued struct {
	isEvent
	Texts []string
}

// Returned hands text back to the input: it was refused, taken back or rewound.
type Returned struct {
	isEvent
	Text string
}

// Phase is what the agent is doing, in the words of the status bar.
type Phase string

// The phases. Warming goes on while the agent is not busy, and Idle ends it.
const (
	Idle       Phase = ""
	Warming    Phase = "warming up"
	Loading    Phase = "loading the model"
	Reading    Phase = "reading the prompt"
	Thinking   Phase = "thinking"
	Writing    Phase = "writing"
	Calling    Phase = "writing a call"
	Running    Phase = "running"
	Asking     Phase = "waiting for you"
	Compacting Phase = "compacting"
	Retrying   Phase = "reconnecting"
)

// Activity announces a new phase.
type Activity struct {
	isEvent
	Phase  Phase
	Detail string
}

// Streamed is the next piece of the reply that is being written.
type Streamed struct {
	isEvent
	chat.Delta
}

// Replied closes a reply and replaces all that was streamed of it. Both texts may be empty.
type Replied struct {
	isEvent
	Text, Thinking string
	Partial        bool
}

// CallStarted announces a call before it is prepared.
type CallStarted struct {
	isEvent
	Call chat.Call
	// Invalid marks a call that will not run: its tool is unknown or its arguments cannot be mended.
	Invalid bool
}

// CallOutput is the next piece of a running call's output.
type CallOutput struct {
	isEvent
	ID, Text string
}

// CallEnded is a call's one result.
type CallEnded struct {
	isEvent
	ID, Name string
	Result   chat.Result
	Elapsed  time.Duration
}

// Question waits for a Decide. It lapses when the turn ends.
type Question struct {
	isEvent
	ID int
	// Title is the question and Reason says why it is asked.
	Title, Reason string
	// Detail is plain text, such as a whole command, and Diff is a unified diff. Both are shown in full.
	Detail, Diff string
	// Always describes what that answer would allow from now on; it is not on offer when empty.
	Always string
	// ForCall says that a refusal may carry a reason for the model.
	ForCall bool
}

// Gauge is the size of the context.
type Gauge struct {
	isEvent
	Used, Window int
	// Speed is the latest rate of generation in tokens a second, or 0.
	Speed float64
}

// Counted is the server's count for one finished request.
type Counted struct {
	isEvent
	chat.Usage
	// Predicted is what the gauge expected Usage.Prompt to be.
	Predicted int
}

// Compacted says that the context was made smaller. Before and After are tokens, and 0 in a replay.
type Compacted struct {
	isEvent
	// Summary is empty when old tool output was only pruned.
	Summary       string
	Before, After int
	Elapsed       time.Duration
}

// Notice is something that the user should know.
type Notice struct {
	isEvent
	Text    string
	Warning bool
}
