package render

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	// measuredRows decide a table's column widths. Later rows are written as they come, and one
	// with a word too wide for its column starts the table anew.
	measuredRows = 60
	// With less than minColumn cells for a column that needs more, each row is written as a list instead.
	minColumn = 6
	columnGap = "   "
)

// table is an open table.
type table struct {
	alignments []lipgloss.Position
	// waiting are the rows not yet written; the first of all is the header.
	waiting [][]cell
	header  []cell
	// needs are the widths of the columns' widest cells. widths are what they get: nil if the table does not fit.
	needs, widths []int
}

type cell struct {
	styled string
	width  int
}

// startsTable reports whether two lines are a header and the row of dashes under it.
func startsTable(header, dashes string) bool {
	onlyDashes := strings.Contains(dashes, "-") && strings.Trim(dashes, "|-: ") == ""
	return onlyDashes && strings.Contains(dashes, "|") && strings.Contains(header, "|")
}

// openTable starts a table whose header is the open paragraph's last line.
func (d *document) openTable(dashes string) {
	last := len(d.paragraph) - 1
	header := d.paragraph[last]
	d.paragraph = d.paragraph[:last]
	d.separate()
	rules := splitRow(dashes)
	d.table.alignments = make([]lipgloss.Position, len(splitRow(header)))
	for i, rule := range rules[:min(len(rules), len(d.table.alignments))] {
		if strings.HasSuffix(rule, "-:") {
			d.table.alignments[i] = lipgloss.Right
			if rule[0] == ':' {
				d.table.alignments[i] = lipgloss.Center
			}
		}
	}
	d.table.waiting = [][]cell{d.cells(header, strongVoice)}
}

func (d *document) tableRow(text string) {
	d.table.waiting = append(d.table.waiting, d.cells(text, bodyVoice))
	if d.table.header != nil || len(d.table.waiting) > measuredRows {
		d.writeTable()
	}
}

// splitRow splits at the bars that are not escaped.
func splitRow(text string) []string {
	const escapedBar = "\x00" // cleaned text has none of its own
	text = strings.ReplaceAll(text, `\|`, escapedBar)
	texts := strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, "|"), "|"), "|")
	for i := range texts {
		texts[i] = strings.ReplaceAll(strings.TrimSpace(texts[i]), escapedBar, "|")
	}
	return texts
}

// cells styles a row. Spare cells join the last one, so that nothing is hidden.
func (d *document) cells(text string, v voice) []cell {
	texts, last := splitRow(text), len(d.table.alignments)-1
	if len(texts) > last {
		texts = append(texts[:last], strings.Join(texts[last:], " | "))
	}
	cells := make([]cell, len(texts))
	for i, text := range texts {
		styled := d.inline(text, v)
		if quoted := strings.Contains(text, "`<br>"); !quoted {
			styled = strings.ReplaceAll(styled, "<br>", "\n")
		}
		cells[i] = cell{styled, lipgloss.Width(styled)}
	}
	return cells
}

func (d *document) writeTable() {
	t := &d.table
	if t.header == nil && t.waiting != nil {
		t.needs = widened(slices.Repeat([]int{1}, len(t.waiting[0])), t.waiting...)
		t.widths = columnWidths(t.needs, d.room())
		t.header, t.waiting = t.waiting[0], t.waiting[1:]
		d.writeHeader()
	}
	for _, row := range t.waiting {
		if t.widths == nil {
			d.writeRecord(row)
		} else {
			d.makeRoom(row)
			d.writeRow(row)
		}
	}
	t.waiting = nil
}

// makeRoom repeats the header with new widths, if that keeps a word of the row in one piece.
func (d *document) makeRoom(row []cell) {
	t := &d.table
	for i, c := range row {
		if c.width <= t.needs[i] || widestWord(c.styled) <= t.widths[i] {
			continue
		}
		needs := widened(t.needs, row)
		if widths := columnWidths(needs, d.room()); widths != nil && widestWord(c.styled) <= widths[i] {
			t.needs, t.widths, d.gap = needs, widths, true
			d.writeHeader()
			return
		}
	}
}

func widestWord(styled string) (widest int) {
	for word := range strings.FieldsSeq(styled) {
		widest = max(widest, ansi.StringWidth(word))
	}
	return widest
}

// widened returns a copy of needs in which the rows fit.
func widened(needs []int, rows ...[]cell) []int {
	needs = slices.Clone(needs)
	for _, row := range rows {
		for i, c := range row {
			needs[i] = max(needs[i], c.width)
		}
	}
	return needs
}

func (d *document) writeHeader() {
	if d.table.widths == nil {
		if len(d.table.waiting) == 0 {
			for _, c := range d.table.header {
				d.prose(c.styled)
			}
		}
		return
	}
	d.writeRow(d.table.header)
	rules := make([]string, len(d.table.widths))
	for i, width := range d.table.widths {
		rules[i] = strings.Repeat("─", width)
	}
	d.write(d.faint.On(strings.Join(rules, columnGap)))
}

// columnWidths gives narrow columns what they need, and shares the rest among the wide ones.
func columnWidths(needs []int, room int) []int {
	widths := slices.Clone(needs)
	room -= len(columnGap) * (len(widths) - 1)
	for i, need := range slices.Sorted(slices.Values(widths)) {
		if share := room / (len(widths) - i); need > share {
			if share < minColumn {
				return nil
			}
			for j := range widths {
				widths[j] = min(widths[j], share)
			}
			break
		}
		room -= need
	}
	return widths
}

func (d *document) writeRow(row []cell) {
	columns, height := make([][]string, len(row)), 0
	for i, c := range row {
		columns[i] = wrapLines(c.styled, d.table.widths[i])
		height = max(height, len(columns[i]))
	}
	for y := range height {
		var line strings.Builder
		for i, column := range columns {
			text := ""
			if y < len(column) {
				text = column[y]
			}
			spare := max(0, d.table.widths[i]-ansi.StringWidth(text))
			left := int(float64(spare) * float64(d.table.alignments[i]))
			line.WriteString(strings.Repeat(" ", left) + text + strings.Repeat(" ", spare-left) + columnGap)
		}
		d.write(strings.TrimRight(line.String(), " "))
	}
}

// writeRecord writes a row as "heading: value" lines.
func (d *document) writeRecord(row []cell) {
	const longestLabel = 40
	for i, c := range row {
		d.prose(ansi.Truncate(d.table.header[i].styled, longestLabel, "…") + ": " + c.styled)
	}
	d.gap = true
}
