package patch

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

const (
	maxNearestLines = 16
	maxNearestBytes = 1200
	// probes is how many lines of the old text are compared: one bit each in a table of letter pairs.
	probes        = 8
	minSimilarity = 0.35
)

// miss explains a failed match.
func (d *document) miss(old string) error {
	cause := "old_string was not found"
	if line, found := Placeholder(d.text, old); found {
		cause += fmt.Sprintf(": %q cannot stand for real lines", line)
	}
	return d.explain(cause, old)
}

// explain adds to a cause the real lines that are most like old.
func (d *document) explain(cause, old string) error {
	wanted := strings.Split(strings.Trim(old, "\n"), "\n")
	lines := d.lines()
	at, ok := nearest(lines, wanted)
	if !ok {
		return errors.New(cause + ". Read the file and copy the text exactly")
	}
	first := max(0, at-1)
	text := strings.Join(lines[first:min(len(lines), at+len(wanted)+1, first+maxNearestLines)], "\n")
	if len(text) > maxNearestBytes {
		text = strings.ToValidUTF8(text[:maxNearestBytes], "")
	}
	return fmt.Errorf("%s. Copy it exactly from the closest text, lines %d-%d:\n%s", cause, first+1, first+1+strings.Count(text, "\n"), text)
}

// pairs tells, for each pair of adjacent bytes, which of several texts have it.
type pairs struct {
	owners [1 << 16]uint8
	sizes  [probes]int
}

func pairAt(text string, i int) int { return int(text[i]|0x20)<<8 | int(text[i+1]|0x20) }

func (p *pairs) add(probe int, text string) {
	for i := range len(text) - 1 {
		p.owners[pairAt(text, i)] |= 1 << probe
		p.sizes[probe]++
	}
}

// compare returns the Dice coefficient of text with each probe.
func (p *pairs) compare(text string) (scores [probes]float32) {
	var shared [probes]int
	for i := range len(text) - 1 {
		for owners := p.owners[pairAt(text, i)]; owners != 0; owners &= owners - 1 {
			shared[bits.TrailingZeros8(owners)]++
		}
	}
	for probe, count := range shared {
		if count > 0 {
			scores[probe] = 2 * float32(min(count, p.sizes[probe])) / float32(p.sizes[probe]+len(text)-1)
		}
	}
	return scores
}

func similarity(a, b string) float32 {
	var table pairs
	table.add(0, a)
	return table.compare(b)[0]
}

// nearest returns the index of the line where wanted fits best, in time linear in the file.
func nearest(lines, wanted []string) (at int, ok bool) {
	var table pairs
	var offsets []int
	for i, line := range wanted {
		if line = strings.TrimSpace(line); len(line) > 1 && len(offsets) < probes {
			table.add(len(offsets), line)
			offsets = append(offsets, i)
		}
	}
	totals := make([]float32, len(lines)+len(wanted))
	for i, line := range lines {
		for probe, score := range table.compare(strings.TrimSpace(line)) {
			if score >= minSimilarity {
				totals[i-offsets[probe]+len(wanted)] += score * score
			}
		}
	}
	best := slices.Max(totals)
	return max(0, slices.Index(totals, best)-len(wanted)), best > 0
}
