package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// measure is one row of a table.
type measure struct {
	name     string
	decimals int
	// target is the largest acceptable ratio of Heddle's figure to the best peer's, or 0 if there is none.
	target float64
}

// samples holds the figures taken of one program, or at one size.
type samples map[measure][]float64

func (s samples) add(m measure, value float64) { s[m] = append(s[m], value) }

func (s samples) addTime(m measure, length time.Duration) { s.add(m, length.Seconds()*1000) }

func (s samples) median(m measure) (float64, bool) {
	sorted := slices.Sorted(slices.Values(s[m]))
	if len(sorted) == 0 {
		return 0, false
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2, true
}

func (s samples) cell(m measure) string {
	value, ok := s.median(m)
	if !ok {
		return "-"
	}
	return strconv.FormatFloat(value, 'f', m.decimals, 64)
}

// column is a heading and the figures under it.
type column struct {
	name string
	samples
}

func markdown(title string, rows [][]string) string {
	text := "\n### " + title + "\n\n"
	for i, row := range rows {
		text += "| " + strings.Join(row, " | ") + " |\n"
		if i == 0 {
			text += strings.Repeat("|---", len(row)) + "|\n"
		}
	}
	return text
}

// grid has a row for each measure that any column took, ending in the cells that more computes.
func grid(measures []measure, columns []column, headings []string, more func(measure) []string) [][]string {
	rows := [][]string{{"Measure"}}
	for _, c := range columns {
		rows[0] = append(rows[0], c.name)
	}
	rows[0] = append(rows[0], headings...)
	for _, m := range measures {
		if !slices.ContainsFunc(columns, func(c column) bool { return len(c.samples[m]) > 0 }) {
			continue
		}
		row := []string{m.name}
		for _, c := range columns {
			row = append(row, c.cell(m))
		}
		rows = append(rows, append(row, more(m)...))
	}
	return rows
}

// comparison sets the first column, Heddle's, against the lowest figure of the others.
func comparison(measures []measure, columns []column) [][]string {
	return grid(measures, columns, []string{"Heddle / best peer", "Target"}, func(m measure) []string {
		var peers []float64
		for _, peer := range columns[1:] {
			if value, ok := peer.median(m); ok {
				peers = append(peers, value)
			}
		}
		own, ok := columns[0].median(m)
		if !ok || peers == nil {
			return []string{"-", "-"}
		}
		best := slices.Min(peers)
		if m.target == 0 {
			return []string{ratio(own, best), "-"}
		}
		return []string{ratio(own, best), fmt.Sprintf("%.2f, %s", m.target, met(own <= best*m.target))}
	})
}

func ratio(of, to float64) string {
	if to == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", of/to)
}

func met(ok bool) string {
	if ok {
		return "met"
	}
	return "**missed**"
}

// times repeats a measurement until it fails.
func times(n int, once func() error) error {
	for range n {
		if err := once(); err != nil {
			return err
		}
	}
	return nil
}

// failures gathers what could not be measured, so that one broken program does not cost the whole table.
type failures []error

func (f *failures) attempt(what string, work func() error) {
	progress("%s", what)
	if err := work(); err != nil {
		*f = append(*f, fmt.Errorf("%s: %w", what, err))
	}
}

func (f failures) err() error { return errors.Join(f...) }
