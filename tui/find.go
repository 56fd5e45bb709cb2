package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// finder searches the transcript as it was when the search began, from the newest match back.
// It looks through the blocks' sources, so that only the block of the current match has to be drawn.
type finder struct {
	chat  *transcript
	query field
	// sources holds each block's text in lower case, and counts the matches in it.
	sources []string
	counts  []int
	total   int
	// current counts matches from the newest, and at is the row that shows it.
	current int
	at      place
}

func newFinder(chat *transcript) *finder {
	f := &finder{chat: chat, query: newField(), sources: make([]string, len(chat.blocks))}
	for i, b := range chat.blocks {
		if e, ok := b.(entry); ok {
			f.sources[i] = strings.ToLower(e.source())
		}
	}
	f.counts = make([]int, len(f.sources))
	return f
}

func (f *finder) needle() string { return strings.ToLower(f.query.Value()) }

func (f *finder) update(msg tea.Msg) (tea.Msg, bool) {
	switch key := keyName(msg); key {
	case "enter", "up", "ctrl+f":
		f.goTo(f.current + 1)
	case "down", "shift+enter":
		f.goTo(f.current - 1)
	case "pgup", "pgdown":
		f.chat.scrollKey(key)
	default:
		if f.query.edit(msg) {
			f.search()
		}
	}
	return nil, false
}

func (f *finder) scroll(rows int) { f.chat.scroll(rows) }

func (f *finder) search() {
	f.total = 0
	if needle := f.needle(); needle != "" {
		for i, source := range f.sources {
			f.counts[i] = strings.Count(source, needle)
			f.total += f.counts[i]
		}
	}
	f.goTo(0)
}

func (f *finder) goTo(match int) {
	if f.total == 0 {
		return
	}
	f.current = cycle(match, 0, f.total)
	index, fromEnd := len(f.counts)-1, f.current
	for ; fromEnd >= f.counts[index]; index-- {
		fromEnd -= f.counts[index]
	}
	rows := f.matchingRows(index)
	if len(rows) < f.counts[index] {
		f.chat.setFold(index, func(bool) bool { return true })
		rows = f.matchingRows(index)
	}
	// Markup or a wrapped line can hide a match, and then the block's start stands for it.
	f.at = place{block: index}
	if len(rows) > 0 {
		f.at.row = rows[max(len(rows)-1-fromEnd, 0)]
	}
	f.chat.top = f.at
	f.chat.scroll(-f.chat.height / 2)
}

// matchingRows returns the row of each match that a block shows.
func (f *finder) matchingRows(index int) []int {
	var rows []int
	d, needle := f.chat.drawing(index), f.needle()
	for row := range d.height() {
		_, line := d.row(row)
		for range strings.Count(strings.ToLower(ansi.Strip(line)), needle) {
			rows = append(rows, row)
		}
	}
	return rows
}

// highlight marks the matches in the transcript's rows in view.
func (f *finder) highlight(l *look, rows []string) {
	needle := f.needle()
	if needle == "" {
		return
	}
	for i, row := range rows {
		ink := l.Muted + reverse
		if f.chat.shown[i] == f.at {
			ink = l.Warn + reverse + bold
		}
		between := strings.Split(strings.ToLower(ansi.Strip(row)), needle)
		column := 0
		for _, before := range between[:len(between)-1] {
			left := column + ansi.StringWidth(before)
			column = left + ansi.StringWidth(needle)
			rows[i] = overpaint(rows[i], left, column, ink)
		}
	}
}

func (f *finder) panel(l *look, room space) panel {
	width, _ := room.inner()
	row, cursor := f.query.row(l, "Search the conversation", width, 0)
	p := panel{
		title: bold.On("Find"), border: l.Accent, rows: []string{row}, cursor: cursor,
		hints: []hint{{"enter/↑", "older"}, {"↓", "newer"}, {"esc", "close"}},
	}
	switch {
	case f.total > 0:
		p.note = l.Muted.On(fmt.Sprintf("%d of %d", f.current+1, f.total))
	case f.needle() != "":
		p.note = l.Warn.On("no matches")
	}
	return p
}
