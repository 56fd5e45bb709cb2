package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/sahilm/fuzzy"
)

const pickerRows = 14

// choice is a row of a picker. Picking it hands pick to the root model.
type choice struct {
	label, detail string
	current       bool
	pick          tea.Msg
}

// picker is a searchable list.
type picker struct {
	title   string
	choices []choice
	// labels and details are in lower case, for searching.
	labels, details []string
	// labelWidth and detailWidth are the widest of each, so that the columns hold still while scrolling.
	labelWidth, detailWidth int
	query                   field
	matches                 []int
	chosen                  int
}

func newPicker(title string, choices []choice) *picker {
	p := &picker{title: oneLine(title), choices: choices, query: newField()}
	p.query.Prompt = spaces(gutterWidth) // the pointer is the chosen row's
	for i := range choices {
		c := &choices[i]
		c.label, c.detail = oneLine(c.label), oneLine(c.detail)
		if c.current {
			c.label, p.chosen = c.label+" (current)", i
		}
		p.labels, p.details = append(p.labels, strings.ToLower(c.label)), append(p.details, strings.ToLower(c.detail))
		p.labelWidth = max(p.labelWidth, ansi.StringWidth(c.label))
		p.detailWidth = max(p.detailWidth, ansi.StringWidth(c.detail))
	}
	p.filter()
	return p
}

// filter keeps the rows that hold every word of the query, labels first, or else those that match it loosely.
func (p *picker) filter() {
	query := strings.ToLower(p.query.Value())
	words := strings.Fields(query)
	holdsAll := func(label, detail string) bool {
		return !slices.ContainsFunc(words, func(word string) bool {
			return !strings.Contains(label, word) && !strings.Contains(detail, word)
		})
	}
	var byLabel, byDetail []int
	for i, label := range p.labels {
		if holdsAll(label, "") {
			byLabel = append(byLabel, i)
		} else if holdsAll(label, p.details[i]) {
			byDetail = append(byDetail, i)
		}
	}
	if p.matches = slices.Concat(byLabel, byDetail); len(p.matches) == 0 {
		for _, match := range fuzzy.Find(query, p.labels) {
			p.matches = append(p.matches, match.Index)
		}
	}
}

func (p *picker) update(msg tea.Msg) (result tea.Msg, done bool) {
	switch keyName(msg) {
	case "enter":
		if len(p.matches) > 0 {
			return p.choices[p.matches[p.chosen]].pick, true
		}
	case "up", "ctrl+p", "shift+tab":
		p.chosen = cycle(p.chosen, -1, len(p.matches))
	case "down", "ctrl+n", "ctrl+r", "tab":
		p.chosen = cycle(p.chosen, 1, len(p.matches))
	case "pgup":
		p.scroll(-pickerRows)
	case "pgdown":
		p.scroll(pickerRows)
	default:
		if p.query.edit(msg) {
			p.filter()
			p.chosen = 0
		}
	}
	return nil, false
}

func (p *picker) scroll(rows int) { p.chosen = max(min(p.chosen+rows, len(p.matches)-1), 0) }

func (p *picker) panel(l *look, room space) panel {
	width, height := room.inner()
	column := min(p.labelWidth+gutterWidth, max(width-p.detailWidth-2, width/2))
	var foot []string
	if column+2+p.detailWidth > width && p.detailWidth > 0 && height >= 10 {
		foot = p.wholeDetail(l, width)
	}
	search, cursor := p.query.row(l, "Type to search", width, 0)
	list := p.list(l, column, width, max(min(height-1-len(foot), pickerRows, len(p.choices)), 1))
	return panel{
		title:  bold.On(p.title),
		note:   l.Muted.On(fmt.Sprintf("%d of %d", min(p.chosen+1, len(p.matches)), len(p.matches))),
		border: l.Accent,
		rows:   slices.Concat([]string{search}, list, foot),
		cursor: cursor,
		hints:  []hint{{"enter", "choose"}, {"↑↓", "move"}, {"esc", "close"}},
	}
}

func (p *picker) list(l *look, column, width, height int) []string {
	if len(p.matches) == 0 {
		return padded([]string{l.Muted.On("  Nothing matches.")}, height)
	}
	var rows []string
	first := windowStart(p.chosen, len(p.matches), height)
	for i, index := range p.matches[first:min(first+height, len(p.matches))] {
		c := p.choices[index]
		row := l.option(c.label, first+i == p.chosen)
		if c.detail != "" {
			row = fit(row, column) + "  " + l.Muted.On(c.detail)
		}
		rows = append(rows, cut(row, width))
	}
	return padded(rows, height)
}

// wholeDetail repeats the chosen row's detail below a list that has to cut it.
func (p *picker) wholeDetail(l *look, width int) []string {
	rows := []string{l.rule(width)}
	if len(p.matches) > 0 {
		rows = append(rows, wrapped(p.choices[p.matches[p.chosen]].detail, width)...)
	}
	return padded(rows, min(p.detailWidth/width+2, 4))
}
