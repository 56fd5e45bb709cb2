package tui

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"heddle/internal/termtext"
	"heddle/tui/render"
)

// The sizes past which text becomes a chip. Text that the user wrote stays editable for longer than a paste.
const (
	pasteBytes, pasteLines = 800, 5
	textBytes, textLines   = 4000, 60
)

// chip is a short label that stands in the input for text that is sent byte for byte.
type chip struct{ label, text string }

type chips struct {
	all  []chip
	made int
}

// forPaste returns what to insert for a paste.
func (c *chips) forPaste(text string) string {
	if !strings.Contains(text, "\n") {
		// Terminals send a paste's line breaks as carriage returns.
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if len(text) > pasteBytes {
		return c.add(text)
	}
	if inline := strings.ReplaceAll(text, "\r\n", "\n"); editable(inline, pasteBytes, pasteLines) {
		return inline
	}
	return c.add(text)
}

// forText returns the draft for a whole message, from the history, an editor or the agent.
func (c *chips) forText(text string) string {
	switch {
	case editable(text, textBytes, textLines):
		return text
	case text[0] == '!' || text[0] == '/':
		return text[:1] + c.add(text[1:])
	default:
		return c.add(text)
	}
}

// editable reports whether text is short, and would survive the text area, which rewrites tabs and controls.
func editable(text string, bytes, lines int) bool {
	altered := func(r rune) bool { return r == utf8.RuneError || r != '\n' && unicode.IsControl(r) }
	return len(text) <= bytes && strings.Count(text, "\n") <= lines &&
		!strings.ContainsFunc(text, altered) && termtext.Clean(text) == text
}

func (c *chips) add(text string) string {
	if i := slices.IndexFunc(c.all, func(known chip) bool { return known.text == text }); i >= 0 {
		return c.all[i].label
	}
	c.made++
	label := fmt.Sprintf("[Pasted #%d: %s, %s]", c.made, countLines(text), byteSize(int64(len(text))))
	c.all = append(c.all, chip{label, text})
	return label
}

// expand copies a chip's text once at most, and not at all when it is the whole draft.
func (c *chips) expand(draft string) string { return strings.Join(split(draft, c.all), "") }

// split returns the typed parts of a draft and the texts of its chips, in order.
func split(draft string, known []chip) (parts []string) {
	if draft == "" {
		return nil
	}
	if len(known) == 0 {
		return []string{draft}
	}
	for i, typed := range strings.Split(draft, known[0].label) {
		if i > 0 {
			parts = append(parts, known[0].text)
		}
		parts = append(parts, split(typed, known[1:])...)
	}
	return parts
}

func (c *chips) keepOnly(draft string) {
	c.all = slices.DeleteFunc(c.all, func(known chip) bool { return !strings.Contains(draft, known.label) })
}

// endOf returns the label that text ends in, or "".
func (c *chips) endOf(text string) string {
	for _, chip := range c.all {
		if strings.HasSuffix(text, chip.label) {
			return chip.label
		}
	}
	return ""
}

func (c *chips) highlight(row string, ink render.Pen) string {
	for _, chip := range c.all {
		row = strings.ReplaceAll(row, chip.label, (ink + reverse).On(chip.label))
	}
	return row
}
