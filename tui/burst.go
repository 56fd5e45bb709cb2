package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// burstGap is less than any two keys of a typist are apart.
	burstGap = 2 * time.Millisecond
	// burstFrom is the length of draft from which a key is dear enough to be worth gathering.
	burstFrom = 100
)

// burst gathers text that arrives as a flood of keys, as from an input method or a terminal without bracketed
// paste. The text area lays out the whole draft for each key, which would make such a flood quadratic.
type burst struct {
	text []byte
	// lastKey is when the last key had been dealt with.
	lastKey time.Time
}

// burstOver is the message that ends a burst when no other does.
type burstOver struct{}

// gather reports whether it took msg into the burst. Otherwise it first types what the burst holds.
func (m *model) gather(msg tea.Msg) (tea.Cmd, bool) {
	b := &m.burst
	key, _ := msg.(tea.KeyPressMsg)
	if key.Text != "" && len(b.text) > 0 {
		b.text = append(b.text, key.Text...)
		return nil, true
	}
	if key.Text != "" && m.now.Sub(b.lastKey) < burstGap && m.dialog == nil && len(m.questions) == 0 &&
		!m.pane.focused && len(m.input.draft()) >= burstFrom {
		b.text = []byte(key.Text)
		return after(eventFrame, burstOver{}), true
	}
	if len(b.text) == 0 {
		return nil, false
	}
	m.input.insert(string(b.text))
	b.text = nil
	return m.complete(), false
}
