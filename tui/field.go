package tui

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"heddle/internal/termtext"
)

// field is a dialog's single line of text.
type field struct{ textinput.Model }

func newField() field {
	f := field{textinput.New()}
	f.Prompt, f.CharLimit = "› ", 2000
	f.KeyMap.Paste.SetEnabled(false)
	f.SetVirtualCursor(false)
	f.Focus()
	return f
}

// edit applies a key or a paste, and reports whether the text changed.
func (f *field) edit(msg tea.Msg) bool {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: termtext.Clean(termtext.Head(paste.Content, 4*f.CharLimit))}
	}
	before := f.Value()
	f.Model, _ = f.Update(msg)
	return f.Value() != before
}

// row draws the field as row y of a panel, scrolled so that the cursor is in view.
func (f *field) row(l *look, placeholder string, width, y int) (string, *tea.Cursor) {
	prompt, room := (l.Accent + bold).On(f.Prompt), max(width-gutterWidth, 1)
	if f.Value() == "" {
		return prompt + l.Muted.On(cut(placeholder, room)), tea.NewCursor(gutterWidth, y)
	}
	x := ansi.StringWidth(string([]rune(f.Value())[:f.Position()]))
	hidden := max(x-room+1, 0)
	return prompt + ansi.Cut(f.Value(), hidden, hidden+room), tea.NewCursor(gutterWidth+x-hidden, y)
}
