package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"heddle/internal/command"
)

const (
	menuRows = 8
	// usageWidth is the widest column of names. A longer one does not move the others' descriptions.
	usageWidth = 22
)

// suggestion is a row of the completion menu, and the word that choosing it types.
type suggestion struct{ word, label, detail string }

// completion offers commands after a leading slash and files after an @.
type completion struct {
	// word is what is being completed, with its slash or @, and answered the word that the menu is for.
	word, answered string
	menu           []suggestion
	chosen         int
	// dismissed is a word whose menu was closed.
	dismissed string
	// files is listed anew for each mention. At most one search runs at a time, off the UI loop.
	files     []string
	searching bool
	// tabbed says that Tab was pressed before the menu was ready.
	tabbed bool
}

// wordToComplete returns the command or mention that ends at the cursor.
func wordToComplete(in *input) string {
	before := in.beforeCursor()
	words := strings.Fields(before)
	if len(words) == 0 {
		return ""
	}
	word := words[len(words)-1]
	if strings.HasSuffix(before, word) && (word[0] == '@' || word[0] == '/' && word == in.draft()) {
		return word
	}
	return ""
}

func (c *completion) open() bool { return len(c.menu) > 0 }

func (c *completion) close() { *c = completion{searching: c.searching, dismissed: c.dismissed} }

func (c *completion) dismiss() {
	c.dismissed = c.word
	c.close()
}

// complete brings the menu up to date with the input.
func (m *model) complete() tea.Cmd {
	c := &m.completion
	word := wordToComplete(&m.input)
	if word != c.dismissed {
		c.dismissed = ""
	}
	if word == "" || c.dismissed != "" || word[0] == '@' && m.options.Files == nil {
		c.close()
		return nil
	}
	c.word = word
	switch {
	case word == c.answered:
	case word[0] == '/':
		c.answered, c.menu, c.chosen = word, commandMenu(m.options.Commands.List(), word), 0
	case !c.searching:
		c.searching = true
		return searchFiles(m.ctx, m.options.Files, c.files, word)
	}
	return nil
}

func (m *model) showFiles(found filesFound) tea.Cmd {
	c := &m.completion
	c.searching = false
	if !strings.HasPrefix(c.word, "@") {
		return nil
	}
	c.files, c.answered, c.menu, c.chosen = found.files, found.word, found.menu, 0
	if c.tabbed && c.answered == c.word {
		c.accept(&m.input)
	}
	return m.complete()
}

// key handles a key for the menu, and reports whether it was one of the menu's.
func (c *completion) key(key string, in *input) bool {
	ready := c.answered == c.word
	switch {
	case key == "tab" && !ready:
		c.tabbed = true
	case !c.open():
		return false
	case key == "up":
		c.chosen = cycle(c.chosen, -1, len(c.menu))
	case key == "down":
		c.chosen = cycle(c.chosen, 1, len(c.menu))
	case key == "esc":
		c.dismiss()
	case key == "tab", key == "enter" && ready && c.menu[c.chosen].word != c.word:
		c.accept(in)
	default:
		return false
	}
	return true
}

func (c *completion) accept(in *input) {
	if c.open() {
		in.replaceBeforeCursor(c.word, c.menu[c.chosen].word+" ")
	}
	c.close()
}

// commandMenu lists the command that is fully typed, if any, and then the others that start with the word.
func commandMenu(commands []command.Command, word string) []suggestion {
	var menu []suggestion
	typed := strings.ToLower(word[1:])
	for _, c := range commands {
		if slices.Contains(c.Names, typed) {
			menu = slices.Insert(menu, 0, suggestion{word, usage(c, typed), c.Help})
		} else if i := slices.IndexFunc(c.Names, func(name string) bool { return strings.HasPrefix(name, typed) }); i >= 0 {
			menu = append(menu, suggestion{"/" + c.Names[i], usage(c, c.Names[i]), c.Help})
		}
	}
	return menu
}

func usage(c command.Command, name string) string { return oneLine("/" + name + " " + c.Args) }

func (c *completion) rows(l *look, width, height int) []string {
	height = max(min(height, menuRows, len(c.menu)), 0)
	first := windowStart(c.chosen, len(c.menu), height)
	column := 0
	for _, s := range c.menu {
		column = max(column, ansi.StringWidth(s.label))
	}
	var rows []string
	for i, s := range c.menu[first:][:height] {
		row := "  " + l.option(oneLine(s.label), first+i == c.chosen)
		if s.detail != "" {
			row += spaces(min(column, usageWidth)-ansi.StringWidth(s.label)) + "  " + l.Muted.On(oneLine(s.detail))
		}
		rows = append(rows, cut(row, width-1))
	}
	if below := len(c.menu) - first - height; below > 0 && height > 0 {
		rows[height-1] = spread(rows[height-1], l.Muted.On(fmt.Sprintf("↓ %d more", below)), width-1)
	}
	return rows
}
