package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// maxParagraph is how many bytes of a paragraph may wait for emphasis that closes on a later line.
const maxParagraph = 1024

// document lays Markdown out a line at a time, so that rows are final as early as possible: within a list,
// a quotation or an open fence too. Glamour can only render a finished text from its start.
type document struct {
	*Markdown
	rows       []string
	containers []container
	// At most one of the three is open.
	paragraph []string
	fence     fence
	table     table
	// started says that a row has been written, and gap that a blank one is due before the next.
	started, gap bool
	highlighted  int
}

// fork returns a copy, without the rows so far, that can be taken further while d stays as it is.
func (d *document) fork() document {
	draft := *d
	draft.rows, draft.containers = nil, slices.Clone(d.containers)
	draft.paragraph, draft.table.waiting = slices.Clip(d.paragraph), slices.Clip(d.table.waiting)
	return draft
}

func (d *document) add(line string, continued bool) {
	line = expandTabs(line)
	if continued {
		d.overflow(line)
		return
	}
	rest, matched := d.match(line)
	// Models forget to indent the code in a list item, so only the end of a quotation ends its fence.
	if d.fence.marker != "" && !slices.ContainsFunc(d.containers[matched:], container.isQuote) {
		d.fenced(rest)
		return
	}
	if matched < len(d.containers) {
		d.flush()
		d.containers = d.containers[:matched]
	}
	d.leaf(d.open(rest))
}

// overflow adds a further part of a very long line.
func (d *document) overflow(part string) {
	if d.fence.marker != "" {
		d.code(part)
		return
	}
	d.flush()
	d.prose(part)
}

func (d *document) leaf(line string) {
	text := strings.TrimSpace(line)
	level, title := heading(text)
	last := len(d.paragraph) - 1
	switch {
	case text == "":
		d.flush()
		d.gap = d.gap || len(d.containers) == 0 || d.containers[len(d.containers)-1].started
	case opensFence(text):
		d.openFence(line)
	case indentOf(line) >= tabStop && last < 0 && len(d.containers) == 0 && d.table.alignments == nil:
		d.code(line[tabStop:])
	case level > 0:
		d.heading(level, title)
	case last == 0 && len(text) >= 3 && strings.Trim(text, "=") == "":
		title, d.paragraph = d.paragraph[0], nil
		d.heading(1, title)
	case isRule(text):
		d.separate()
		d.write(d.faint.On(strings.Repeat("─", d.room())))
		d.separate()
	case d.table.alignments != nil && strings.Contains(text, "|"):
		d.tableRow(text)
	case last >= 0 && startsTable(d.paragraph[last], text):
		d.openTable(text)
	default:
		if d.table.alignments != nil || len(strings.Join(d.paragraph, "")) > maxParagraph {
			d.flush()
		}
		d.paragraph = append(d.paragraph, text)
	}
}

func heading(text string) (level int, title string) {
	const deepest = 6
	title = strings.TrimLeft(text, "#")
	if level = len(text) - len(title); level > deepest || title != "" && title[0] != ' ' {
		return 0, ""
	}
	if bare := strings.TrimRight(title, "#"); strings.HasSuffix(bare, " ") {
		title = bare
	}
	return level, strings.TrimSpace(title)
}

func (d *document) heading(level int, title string) {
	d.separate()
	v, mark := headingVoice, ""
	if level > 2 {
		v = strongVoice
	}
	if d.theme.NoColor && title != "" {
		mark = Bold.On(strings.Repeat("#", level)) + " "
	}
	d.prose(mark + d.inline(title, v))
	d.separate()
}

func isRule(text string) bool {
	if text == "" {
		return false
	}
	mark := text[:1]
	return strings.Contains("-*_", mark) && strings.Trim(text, mark+" ") == "" && strings.Count(text, mark) >= 3
}

// flush writes the open block out and closes it.
func (d *document) flush() {
	if len(d.paragraph) > 0 {
		v := bodyVoice
		if slices.ContainsFunc(d.containers, container.isQuote) {
			v = quoteVoice
		}
		d.prose(d.inline(strings.Join(d.paragraph, "\n"), v))
	}
	d.writeTable()
	d.paragraph, d.fence, d.table = nil, fence{}, table{}
}

// separate ends the open block and, outside lists and quotations, leaves a blank row after it.
func (d *document) separate() {
	d.flush()
	d.gap = d.gap || len(d.containers) == 0
}

// prose writes styled text. A model's line breaks are kept, as in any chat.
func (d *document) prose(styled string) {
	for _, row := range wrapLines(styled, d.room()) {
		d.write(row)
	}
}

// write adds a row behind the marks of its containers. Blank rows wait, so that none ends the text.
func (d *document) write(row string) {
	if strings.TrimLeft(ansi.Strip(row), " ") == "" {
		d.gap = true
		return
	}
	if d.gap && d.started {
		d.rows = append(d.rows, d.blankRow())
	}
	for range d.fence.blanks {
		d.rows = append(d.rows, d.blankRow())
	}
	d.rows = append(d.rows, d.margin()+row)
	d.started, d.gap, d.fence.blanks = true, false, 0
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
