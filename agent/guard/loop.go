// Package guard recognises the ways in which a weak model fails to get on: repeating calls, repeating text,
// and talking about work instead of doing it. It does no I/O.
package guard

import (
	"hash/maphash"
	"strings"

	"heddle/internal/chat"
)

// How often a call may come back with the same result before the model is warned, and before it is stopped.
const (
	WarnAt = 3
	StopAt = 5
)

// incidentals differ between runs that are otherwise the same: timings, and the file that takes long output.
var incidentals = lazy(`\d+(\.\d+)? ?(s|ms)\b|\boutput-\d+\.txt`)

// Calls watches one turn's calls. The zero value is ready.
type Calls struct {
	seed    maphash.Seed
	seen    map[uint64]bool
	repeats map[uint64]int
}

// Add returns how often this call has given this result since the last call that brought anything new.
// That catches cycles of any length, and lets a build be repeated after every fresh edit.
func (c *Calls) Add(call chat.Call, result chat.Result) int {
	if c.seen == nil {
		c.seed, c.seen, c.repeats = maphash.MakeSeed(), map[uint64]bool{}, map[uint64]int{}
	}
	if call.Name != chat.ReadFile {
		result.Text = incidentals().ReplaceAllString(result.Text, "")
	}
	key := maphash.Comparable(c.seed, [...]string{call.Name, string(call.Args), result.Text})
	if !c.seen[key] {
		c.seen[key] = true
		clear(c.repeats)
	}
	c.repeats[key]++
	return c.repeats[key]
}

// Runaway reports whether a text ends in one passage repeated far more than prose or code would.
func Runaway(text string) bool {
	const probe, longestPassage, leastRepeats, leastSpan = 48, 1000, 6, 2400
	if len(text) < leastSpan {
		return false
	}
	end, before := text[len(text)-probe:], text[len(text)-longestPassage-probe:len(text)-1]
	for {
		at := strings.LastIndex(before, end)
		if at < 0 {
			return false
		}
		period := longestPassage - at
		span := max(leastRepeats*period, leastSpan)
		if tail := text[max(len(text)-span, 0):]; len(tail) == span && tail[period:] == tail[:span-period] {
			return true
		}
		before = before[:at+probe-1]
	}
}
