package tui

import (
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
)

// input is the message that the user is writing.
type input struct {
	area  textarea.Model
	chips chips
	// rows and cursor are the area's view, which is too dear to make for every frame. Nil rows are stale.
	rows   []string
	cursor tea.Cursor
	width  int
	// sent is the last draft that was taken, so that a refused message comes back as it was typed.
	sent string
	// returned says that the draft is a message that came back, and has not been touched since.
	returned bool
}

func newInput() input {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers = "", false
	area.DynamicHeight, area.MaxWidth = true, 0
	area.MaxContentHeight = 10_000 // without it, MaxHeight also limits the lines that can be typed
	area.KeyMap.InsertNewline.SetKeys("shift+enter", "ctrl+j", "alt+enter")
	area.KeyMap.Paste.SetEnabled(false) // it would bypass the chips
	area.SetVirtualCursor(false)
	var styles textarea.Styles
	styles.Focused.Selection = styles.Focused.Selection.Reverse(true)
	area.SetStyles(styles)
	area.Focus()
	return input{area: area}
}

func (in *input) draft() string { return in.area.Value() }
func (in *input) empty() bool   { return in.area.LineCount() == 1 && in.area.Length() == 0 }

// text is the draft with its chips expanded.
func (in *input) text() string { return in.chips.expand(in.draft()) }

func (in *input) update(msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	in.area, cmd = in.area.Update(msg)
	in.rows, in.returned = nil, false
	return cmd
}

func (in *input) key(key tea.KeyPressMsg) tea.Cmd {
	if key.String() == "backspace" {
		if chip := in.chips.endOf(in.beforeCursor()); chip != "" {
			in.replaceBeforeCursor(chip, "")
			return nil
		}
	}
	return in.update(key)
}

func (in *input) insert(text string) { in.update(tea.PasteMsg{Content: text}) }

func (in *input) paste(text string) { in.insert(in.chips.forPaste(text)) }

func (in *input) setDraft(draft string) {
	in.area.Reset()
	in.insert(draft)
}

func (in *input) setText(text string) { in.setDraft(in.chips.forText(text)) }

// giveBack puts returned text before whatever has been typed since.
func (in *input) giveBack(text string) {
	draft := in.sent
	if in.chips.expand(draft) != text {
		draft = in.chips.forText(text)
	}
	alone := in.empty()
	if !alone {
		draft += "\n" + in.draft()
	}
	in.setDraft(draft)
	in.returned = alone
}

// take empties the input and returns its text. Only what was typed is trimmed, never a chip.
func (in *input) take() string {
	in.sent = strings.TrimSpace(in.draft())
	in.setDraft("")
	in.chips.keepOnly(in.sent)
	return in.chips.expand(in.sent)
}

func (in *input) beforeCursor() string {
	line := []rune(strings.Split(in.draft(), "\n")[in.area.Line()])
	return string(line[:min(in.area.Column(), len(line))])
}

// replaceBeforeCursor replaces old, which the cursor stands right after.
func (in *input) replaceBeforeCursor(old, replacement string) {
	start := in.area.Column() - utf8.RuneCountInString(old)
	for in.area.Column() > max(start, 0) {
		in.update(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	in.insert(replacement)
}

func (in *input) onFirstRow() bool { return in.area.Line() == 0 && in.area.LineInfo().RowOffset == 0 }

func (in *input) onLastRow() bool {
	info := in.area.LineInfo()
	return in.area.Line() == in.area.LineCount()-1 && info.RowOffset >= info.Height-1
}

func (in *input) panel(l *look, room space, placeholder string) panel {
	width, height := room.inner()
	width, height = max(width-gutterWidth, 2), max(height, 1)
	if width != in.width || height != in.area.MaxHeight {
		in.width, in.area.MaxHeight = width, height
		in.area.SetWidth(width)
		in.area, _ = in.area.Update(nil) // only an update scrolls the cursor back into view
		in.rows = nil
	}
	if in.rows == nil {
		in.rows, in.cursor = strings.Split(in.area.View(), "\n"), *in.area.Cursor()
	}
	p := panel{border: l.Faint, cursor: tea.NewCursor(in.cursor.X+gutterWidth, in.cursor.Y)}
	ink := l.Accent
	if strings.HasPrefix(in.draft(), "!") {
		ink, p.border, p.note = l.Warn, l.Warn, l.Warn.On("shell command")
	}
	prompt := (ink + bold).On("› ")
	if in.empty() {
		p.rows = []string{prompt + l.Muted.On(cut(placeholder, width))}
		return p
	}
	for _, row := range in.rows {
		p.rows = append(p.rows, prompt+in.chips.highlight(row, l.Info))
		prompt = spaces(gutterWidth)
	}
	return p
}
