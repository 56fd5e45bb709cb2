package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/words"
)

var (
	asksMost  = words.Matcher(`(?i)\b(most|highest|largest|biggest|longest|heaviest|tallest|greatest|slowest|dearest|deepest|strongest)\b`)
	asksLeast = words.Matcher(`(?i)\b(least|lowest|smallest|shortest|lightest|fewest|cheapest|fastest|weakest)\b`)
	// narrows matches a question about only some of the records.
	narrows = words.Matcher(`(?i)\b(after|except|besides|apart|second|with|among|only|total|sum|average|mean|overall|at (most|least))\b|\d`)
)

// record is a row of a table or an object in a list, as names and values.
type record [][2]string

// Extremes answers "which is the longest" ahead of the model, which cannot compare many numbers: for each column of
// numbers, it words the record that has the most or the least. It returns "" for other questions, and other files.
func (f *File) Extremes(question string) string {
	const fewest, mostColumns = 4, 4
	if question = WithoutNames(question, []*File{f}); asksMost(question) == asksLeast(question) || narrows(question) {
		return ""
	}
	records := f.records()
	said := words.Listen(question)
	picks := func(field [2]string) bool { // "on the red team"
		return len(field[1]) > 2 && words.Has(strings.ToLower(question), strings.ToLower(words.Unquoted(field[1])))
	}
	if len(records) < fewest || slices.ContainsFunc(slices.Concat(records...), picks) {
		return ""
	}
	word, sign := "Highest", 1.0
	if asksLeast(question) {
		word, sign = "Lowest", -1
	}
	var lines []string
	for column, field := range records[0] {
		unfit := func(r record) bool {
			return column >= len(r) || r[column][0] != field[0] || !words.Number(r[column][1])
		}
		if slices.ContainsFunc(records, unfit) || len(lines) == mostColumns {
			if words.Number(field[1]) && said.Names(field[0]) {
				return "" // the column that is asked about has gaps
			}
			continue
		}
		size := func(r record) float64 {
			number, _ := strconv.ParseFloat(r[column][1], 64)
			return sign * number
		}
		lines = append(lines, word+" "+field[0]+": "+slices.MaxFunc(records, func(a, b record) int { return cmp.Compare(size(a), size(b)) }).String())
	}
	return Join(lines)
}

func (r record) String() string {
	fields := make([]string, len(r))
	for i, field := range r {
		fields[i] = field[0] + ": " + field[1]
	}
	return strings.Join(fields, ", ")
}

// records reads a table's rows, or else the settings that repeat, the first of which begins each record.
func (f *File) records() (records []record) {
	if f.IsTable() && len(f.Lines) > 0 {
		columns := cells(f, 0)
		for i := 1; i < len(f.Lines); i++ {
			if values := cells(f, i); len(values) == len(columns) {
				records = append(records, labelled(columns, values))
			}
		}
		return records
	}
	settings, counts := f.Settings(), map[string]int{}
	for _, s := range settings {
		counts[s.Key]++
	}
	first := ""
	for _, s := range settings {
		if counts[s.Key] == 1 {
			continue
		}
		if first = cmp.Or(first, s.Key); s.Key == first {
			records = append(records, nil)
		}
		records[len(records)-1] = append(records[len(records)-1], [2]string{s.Key, s.Value})
	}
	if len(records) > 0 && !slices.ContainsFunc(records[0], func(field [2]string) bool { return !words.Number(field[1]) }) {
		return nil // their names are in headings, which are not at hand
	}
	return records
}

func labelled(columns, values []string) (r record) {
	for i, column := range columns {
		r = append(r, [2]string{column, values[i]})
	}
	return r
}
