package agent

import "heddle/internal/chat"

// Op is something that a front end asks of the agent: one of the types in this file.
type Op interface{ op() }

type isOp struct{}

func (isOp) op() {}

// Submit sends a user message. During a turn it is queued and steers the turn at its next step.
// Files mentioned as @path, or @"odd path", are attached.
type Submit struct {
	isOp
	Text string
}

// TakeBack withdraws the queued messages, which come back in a Returned event.
type TakeBack struct{ isOp }

// Shell runs the user's own command and shares its output with the model.
type Shell struct {
	isOp
	Command string
}

// Interrupt stops whatever the agent is doing, and withdraws the messages and work that wait.
type Interrupt struct{ isOp }

// Answer is the user's choice in a Question.
type Answer int

// The answers. The zero value refuses.
const (
	No Answer = iota
	Once
	Always
)

// Decide answers the Question with the same ID. With No, the Reason goes to the model.
type Decide struct {
	isOp
	ID     int
	Answer Answer
	Reason string
}

// Compact summarises the older turns now.
type Compact struct {
	isOp
	Focus string
}

// Retry asks the model again for its answer to the last user message.
type Retry struct{ isOp }

// Rewind takes back files and conversation to before a user message, once the user has confirmed a preview.
type Rewind struct {
	isOp
	// To is the ID of a Turn in Status, or 0 for the last one.
	To int
}

// Redo returns what the last Rewind took back, once the user has confirmed a preview.
type Redo struct{ isOp }

// SetMode changes the permission mode, also during a turn.
type SetMode struct {
	isOp
	Mode chat.Mode
}

// Reconfigure replaces the settings between turns. Messages wait until the first one has arrived.
type Reconfigure struct {
	isOp
	Settings Settings
}

// Open switches to a stored conversation or a new one. It is the first Op that a front end sends.
type Open struct {
	isOp
	// ID names a stored conversation. Without it, Latest picks the folder's last one; otherwise a new one starts.
	ID     string
	Latest bool
}
