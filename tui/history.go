package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

const (
	// keptEntries and entryBytes bound what Up and Ctrl+R can recall.
	keptEntries = 1000
	entryBytes  = 1 << 20
)

// history is what the user has sent before, oldest first.
type history struct {
	store   History
	entries []string
	// back is how many entries back the input is, and draft what it held before that.
	back  int
	draft string
}

type historyLoaded []string

// load reads the stored history. It is a comfort, so a store that fails only means that there is less to recall.
func (h *history) load() tea.Cmd {
	if h.store == nil {
		return nil
	}
	store := h.store
	return func() tea.Msg {
		entries, _ := store.Load()
		return historyLoaded(entries)
	}
}

func (h *history) loaded(older []string) {
	h.entries = lastRows(slices.Compact(slices.Concat(older, h.entries)), keptEntries)
}

// remember keeps text for this run only, and reports whether it is new.
func (h *history) remember(text string) bool {
	h.back = 0
	repeated := len(h.entries) > 0 && h.entries[len(h.entries)-1] == text
	if text == "" || len(text) > entryBytes || repeated {
		return false
	}
	h.entries = lastRows(append(h.entries, text), keptEntries)
	return true
}

func (h *history) add(text string) tea.Cmd {
	if !h.remember(text) || h.store == nil {
		return nil
	}
	store := h.store
	return func() tea.Msg {
		_ = store.Append(text)
		return nil
	}
}

// recall moves the input a step back in time, or forward to the draft.
func (h *history) recall(in *input, step int) {
	back := h.back + step
	if back < 0 || back > len(h.entries) {
		return
	}
	if h.back == 0 {
		h.draft = in.draft()
	}
	if h.back = back; back == 0 {
		in.setDraft(h.draft)
		return
	}
	in.setText(h.entries[len(h.entries)-back])
}

// picker searches the history, newest first.
func (h *history) picker() *picker {
	var choices []choice
	seen := map[string]bool{}
	for _, text := range slices.Backward(h.entries) {
		if !seen[text] {
			seen[text] = true
			choices = append(choices, choice{label: text, pick: recalled(text)})
		}
	}
	return newPicker("History", choices)
}

// recalled is text that replaces the input's.
type recalled string
