package agent

import (
	"slices"
	"strings"
	"sync"
)

// inbox is an unbounded queue of Ops, so that sending never blocks.
type inbox struct {
	mu    sync.Mutex
	ops   []Op
	ready chan struct{} // holds a signal whenever ops may not be empty
}

func newInbox() *inbox { return &inbox{ready: make(chan struct{}, 1)} }

func (b *inbox) push(op Op) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ops = append(b.ops, op)
	b.signal()
}

func (b *inbox) pop() (Op, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.ops) == 0 {
		return nil, false
	}
	op := b.ops[0]
	if b.ops = b.ops[1:]; len(b.ops) > 0 {
		b.signal()
	}
	return op, true
}

func (b *inbox) signal() {
	select {
	case b.ready <- struct{}{}:
	default:
	}
}

func (a *Agent) announceQueue() { a.emit(Queued{Texts: slices.Clone(a.queued)}) }

// takeQueued empties the queue into one message.
func (a *Agent) takeQueued() string {
	text := strings.Join(a.queued, "\n\n")
	a.queued = nil
	a.announceQueue()
	return text
}

func (a *Agent) returnQueued() {
	if len(a.queued) > 0 {
		a.emit(Returned{Text: a.takeQueued()})
	}
}

// withdrawDeferred drops the waiting work that would otherwise start, unasked, right after an interrupt.
func (a *Agent) withdrawDeferred() {
	a.deferred = slices.DeleteFunc(a.deferred, func(op Op) bool {
		switch op := op.(type) {
		case Shell:
			a.emit(Returned{Text: shellPrefix + op.Command})
			return true
		case Compact, Retry:
			return true
		}
		return false
	})
}

// maySteer reports whether queued messages can join the turn without overtaking an Op that they may be about.
func (a *Agent) maySteer() bool {
	return len(a.queued) > 0 && !slices.ContainsFunc(a.deferred, func(op Op) bool {
		_, harmless := op.(Reconfigure)
		return !harmless
	})
}
