package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
)

// transcript is the conversation on screen: the whole history, whatever the model still has of it.
type transcript struct {
	scroller
	calls []*call
	// thought and reply are the blocks that are being streamed, or nil.
	thought *thought
	reply   *reply
	// opened says that a conversation has been shown.
	opened bool
}

func newTranscript() transcript {
	return transcript{scroller: scroller{follow: true, margin: gutterWidth}}
}

func (t *transcript) add(e entry) { t.blocks = append(t.blocks, e) }

func (t *transcript) say(severity severity, text string) {
	if text != "" {
		t.add(&notice{severity: severity, text: text})
	}
}

// report adds what a command shows. A diff is read from its top, so the view goes there.
func (t *transcript) report(shown command.Show) {
	t.add(&report{shown})
	if shown.Format == command.Diff {
		t.top = place{block: len(t.blocks) - 1}
		t.scroll(0)
	}
}

func (t *transcript) apply(event agent.Event, now time.Time) {
	switch e := event.(type) {
	case agent.Opened:
		t.open(e.Past, now)
	case agent.UserMessage:
		t.add(&message{text: e.Text})
	case agent.Streamed:
		t.stream(e.Delta)
	case agent.Replied:
		t.finishReply(e)
	case agent.CallStarted:
		t.startCall(e.Call, now)
	case agent.Activity:
		t.timeCall(e.Phase, now)
	case agent.CallOutput:
		t.changeCall(e.ID, func(c *call) { c.addOutput(e.Text) })
	case agent.CallEnded:
		t.changeCall(e.ID, func(c *call) { c.finish(e.Result, e.Elapsed) })
	case agent.Compacted:
		t.add(compactionNotice(e))
	case agent.Notice:
		if e.Warning {
			t.say(warning, e.Text)
		} else {
			t.say(remark, e.Text)
		}
	case agent.TurnEnded:
		t.endTurn(e)
	}
}

func (t *transcript) open(past []agent.Event, now time.Time) {
	// What start-up said before the first conversation arrived still needs reading.
	var early []block
	if !t.opened {
		early = t.blocks
	}
	t.show()
	t.calls, t.thought, t.reply, t.follow, t.opened = nil, nil, nil, true, true
	for _, event := range past {
		t.apply(event, now)
		// The log keeps no endings of turns, only that a reply is not whole.
		if replied, ok := event.(agent.Replied); ok && replied.Partial {
			t.say(remark, "Interrupted or cut off.")
		}
	}
	t.blocks = append(t.blocks, early...)
}

func (t *transcript) liveThought() *thought {
	if t.thought == nil {
		t.thought = &thought{}
		t.add(t.thought)
	}
	t.redraw(t.thought)
	return t.thought
}

func (t *transcript) liveReply() *reply {
	if t.reply == nil {
		t.reply = &reply{}
		t.add(t.reply)
	}
	t.redraw(t.reply)
	return t.reply
}

func (t *transcript) stream(delta chat.Delta) {
	if delta.Thinking != "" {
		t.liveThought().add(delta.Thinking)
	}
	if delta.Text != "" {
		if t.thought != nil && t.thought.live {
			t.liveThought().live = false
		}
		t.liveReply().add(delta.Text)
	}
}

func (t *transcript) finishReply(e agent.Replied) {
	if t.thought != nil || e.Thinking != "" {
		t.liveThought().finish(e.Thinking)
	}
	if t.reply != nil || e.Text != "" {
		t.liveReply().finish(e.Text)
	}
	t.thought, t.reply = nil, nil
}

func (t *transcript) startCall(started chat.Call, now time.Time) {
	c := &call{Call: started, started: now}
	if len(t.blocks) > 0 {
		switch before := t.blocks[len(t.blocks)-1].(type) {
		case *call:
			c.joined = true
		case *message:
			// The user ran this command to see its output.
			c.flipped = !t.canvas.unfolded && strings.HasPrefix(before.text, "!")
		}
	}
	t.calls = append(t.calls, c)
	t.add(c)
}

func (t *transcript) changeCall(id string, change func(*call)) {
	for _, c := range slices.Backward(t.calls) {
		if c.ID == id {
			change(c)
			t.redraw(c)
			return
		}
	}
}

// timeCall keeps the time that the user takes to approve a call out of the call's own.
func (t *transcript) timeCall(phase agent.Phase, now time.Time) {
	if len(t.calls) == 0 {
		return
	}
	if c := t.calls[len(t.calls)-1]; c.running() && c.waiting != (phase == agent.Asking) {
		c.waiting, c.started = !c.waiting, now
		t.redraw(c)
	}
}

func (t *transcript) endTurn(e agent.TurnEnded) {
	t.thought, t.reply = nil, nil
	switch {
	case e.Ending == agent.Failed:
		t.say(failure, e.Problem)
	case e.Problem != "":
		t.say(warning, e.Problem)
	case e.Ending == agent.Interrupted:
		t.say(remark, "Interrupted.")
	}
}

func compactionNotice(e agent.Compacted) *notice {
	text := "Context compacted: old tool output pruned"
	if e.Summary != "" {
		text = "Context compacted: older turns summarised"
	}
	if e.Before > 0 {
		text = dotted(text, fmt.Sprintf("%d → %d tokens", e.Before, e.After), took(e.Elapsed))
	}
	return &notice{text: text, detail: e.Summary}
}

func (t *transcript) toggleFolds() {
	t.canvas.unfolded = !t.canvas.unfolded
	for _, b := range t.blocks {
		if f, ok := b.(foldable); ok {
			f.folding().flipped = false
		}
	}
	t.top.row = 0
	t.redrawAll()
}

// setFold opens or closes one block, if it folds.
func (t *transcript) setFold(index int, open func(was bool) bool) {
	if f, ok := t.blocks[index].(foldable); ok {
		state := f.folding()
		state.flipped = open(state.open(&t.canvas)) != t.canvas.unfolded
		t.redraw(t.blocks[index])
	}
}

// latest returns the first text that pick finds in a reply, from the newest back.
func (t *transcript) latest(pick func(markdown string) string) string {
	for _, b := range slices.Backward(t.blocks) {
		if r, ok := b.(*reply); ok {
			if text := pick(r.text); strings.TrimSpace(text) != "" {
				return text
			}
		}
	}
	return ""
}
