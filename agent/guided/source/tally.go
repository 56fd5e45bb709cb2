package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/words"
)

var (
	asksSum      = words.Matcher(`(?i)\b(sum|total|add\w* up|altogether|in all)\b`)
	asksMean     = words.Matcher(`(?i)\b(average|mean)\b`)
	asksCount    = words.Matcher(`(?i)\b(how many|count|number of)\b`)
	asksDistinct = words.Matcher(`(?i)\b(distinct|unique|different)\b`)
	// beyondTally matches the conditions that no cell states.
	beyondTally = words.Matcher(`(?i)\b(not|no|without|after|before|since|until|during|except|besides|apart|or|each|per|by|over|under|above|below|than|between|least|most|last|first|` +
		`ignor\w+|exclud\w+|case|empty|blank|missing|lines?|words?|columns|week\w*|month|year|today|yesterday|` +
		`january|february|march|april|may|june|july|august|september|october|november|december)\b|n['’]t\b`)
)

// Tally does the arithmetic that a question asks for over a table or a list, which a tiny model can only guess at.
// It says which rows it took, and returns "" when the question asks for anything else.
func (f *File) Tally(question string) string {
	question = WithoutNames(question, []*File{f})
	if !f.IsTable() {
		if lines := slices.DeleteFunc(slices.Clone(f.Lines), Blank); f.Language() == Text && asksCount(question) && asksDistinct(question) &&
			len(lines) == len(strings.Fields(f.Text)) && !beyondTally(question) {
			return fmt.Sprintf("`%s` has %d different lines, of %d.", f.Path, distinct(lines), len(lines))
		}
		return ""
	}
	rows, condition, rest := f.rowsFor(question)
	if len(rows) == 0 || beyondTally(rest) || strings.ContainsAny(rest, "0123456789\"") {
		return ""
	}
	scope := fmt.Sprintf("%d rows of `%s`%s", len(rows), f.Path, condition)
	name, values := column(rows, words.Listen(rest))
	numbers, numeric := parsed(values)
	total := 0.0
	for _, number := range numbers {
		total += number
	}
	switch {
	case asksDistinct(question):
		if name != "" && asksCount(question) {
			return fmt.Sprintf("`%s` has %d different values in the %s.", name, distinct(values), scope)
		}
	case numeric && asksMean(question):
		return fmt.Sprintf("`%s` averages %s over the %s.", name, decimal(total/float64(len(rows))), scope)
	case numeric && (asksSum(question) || asksCount(question)):
		return fmt.Sprintf("`%s` adds up to %s over the %s.", name, decimal(total), scope)
	case asksCount(question) && condition != "":
		return fmt.Sprintf("Rows of `%s`%s: %d.", f.Path, condition, len(rows))
	}
	return ""
}

// rowsFor keeps the rows that hold every cell which a question names. It words that condition, and returns the rest of the question.
func (f *File) rowsFor(question string) (rows []record, condition, rest string) {
	rows, rest = f.records(), strings.ToLower(question)
	if len(rows) != len(slices.DeleteFunc(slices.Clone(f.Lines), Blank))-1 {
		return nil, "", "" // a row that could not be read would be left out in silence
	}
	var conditions []string
	for at := 0; len(rows) > 0 && at < len(rows[0]); at++ {
		named := slices.IndexFunc(rows, func(r record) bool {
			cell := strings.ToLower(r[at][1])
			return len(cell) > 1 && !words.Common(cell) && words.Has(rest, cell)
		})
		if named < 0 {
			continue
		}
		field := rows[named][at]
		cell := strings.ToLower(field[1])
		rest = words.Replace(words.Replace(strings.ReplaceAll(rest, `"`+cell+`"`, ""), cell, ""), strings.ToLower(field[0]), "")
		if slices.ContainsFunc(rows, func(r record) bool {
			return len(r[at][1]) > 1 && words.Has(rest, strings.ToLower(r[at][1])) && !words.Common(strings.ToLower(r[at][1]))
		}) {
			return nil, "", "" // two values of one column
		}
		rows = slices.DeleteFunc(rows, func(r record) bool { return !strings.EqualFold(r[at][1], cell) })
		conditions = append(conditions, "`"+field[0]+"` is `"+field[1]+"`")
	}
	if len(conditions) > 0 {
		condition = " where " + strings.Join(conditions, " and ")
	}
	return rows, condition, rest
}

// column returns the one column that a question names.
func column(rows []record, said words.Spoken) (name string, values []string) {
	named := slices.DeleteFunc(slices.Clone(rows[0]), func(field [2]string) bool { return !said.Names(field[0]) })
	if len(named) != 1 {
		return "", nil
	}
	at := slices.Index(rows[0], named[0])
	for _, r := range rows {
		values = append(values, r[at][1])
	}
	return named[0][0], values
}

func parsed(values []string) (numbers []float64, ok bool) {
	for _, value := range values {
		if value = strings.TrimSpace(value); !words.Number(value) {
			return nil, false
		}
		number, _ := strconv.ParseFloat(value, 64) // it has a number's form
		numbers = append(numbers, number)
	}
	return numbers, len(numbers) > 0
}

func distinct(values []string) int { return len(slices.Compact(slices.Sorted(slices.Values(values)))) }

func decimal(number float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(number, 'f', 4, 64), "0"), ".")
}
