package source

import (
	"encoding/csv"
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

var (
	tableRule = words.Matcher(`^[|: -]+$`)
	// compares matches a question that may be about several rows, of which one happens to match more words.
	compares = words.Matcher(`(?i)\b(or|than|both|versus|vs|compared?|between|together|and (the|a|for))\b`)
)

// Labelled words the rows of a table that a question is about as "column: value", since a tiny model loses count of columns.
// It returns "" when the block's best line is no such row.
func (b Block) Labelled(question string) string {
	const mostRows = 3
	f, at := b.File, b.BestLine(WithoutNames(question, []*File{b.File}))
	head := 0
	if !f.IsTable() {
		for head = at; head > 0 && strings.HasPrefix(f.Lines[head-1], "|"); {
			head--
		}
	}
	columns := cells(f, head)
	asked := slices.DeleteFunc(words.Keywords(WithoutNames(question, []*File{f})), func(term string) bool { return words.Holds(words.Stems(f.Lines[head]), term) })
	var rows []string
	most, onlyBest := 1, !compares(question)
	for i := head + 1; i < len(f.Lines) && len(columns) > 1; i++ {
		values := cells(f, i)
		if len(values) != len(columns) {
			break
		}
		met := len(words.Held(words.Stems(f.Lines[i]), asked))
		if met > most && onlyBest {
			rows, most = nil, met
		}
		if met >= most && !tableRule(f.Lines[i]) {
			rows = append(rows, labelled(columns, values).String())
		}
	}
	if len(rows) > mostRows {
		return ""
	}
	return Join(rows)
}

// Row words a block that is one row of a table in the same way, and is "" for any other.
func (b Block) Row() string {
	if !b.File.IsTable() || b.Start == 0 || b.End != b.Start+1 || len(cells(b.File, 0)) != len(cells(b.File, b.Start)) {
		return ""
	}
	return labelled(cells(b.File, 0), cells(b.File, b.Start)).String() + "\n"
}

// IsList reports whether every line of a file has as many fields as the first.
func (f *File) IsList() bool {
	return !slices.ContainsFunc(f.Lines, func(line string) bool { return len(strings.Fields(line)) != len(strings.Fields(f.Lines[0])) })
}

// IsTable reports whether a file is all rows, the first of which names the columns.
func (f *File) IsTable() bool { return f.Language() == "csv" || f.Language() == "tsv" }

func cells(f *File, line int) []string {
	if f.Language() == "tsv" {
		return strings.Split(f.Lines[line], "\t")
	}
	if f.Language() == "csv" {
		values, _ := csv.NewReader(strings.NewReader(f.Lines[line])).Read() // a malformed line is no row
		return values
	}
	if f.Language() != Markdown || !strings.HasPrefix(f.Lines[line], "|") {
		return nil
	}
	values := strings.Split(strings.Trim(f.Lines[line], "| "), "|")
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	return values
}

// TableRules counts the lines that part the head of a Markdown table from its rows.
func TableRules(text string) int {
	return len(slices.DeleteFunc(Split(text), func(line string) bool {
		return !strings.HasPrefix(line, "|") || !strings.Contains(line, "-") || !tableRule(line)
	}))
}
