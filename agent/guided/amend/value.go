package amend

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// unit is a measure, and its size in the smallest of its kind.
type unit struct {
	kind string
	size float64
}

func unitOf(word string) (unit, bool) {
	const second, kilobyte = 1000, 1024
	for _, known := range []struct {
		names string
		unit
	}{
		{"ms millis millisecond milliseconds", unit{"time", 1}}, {"s sec secs second seconds", unit{"time", second}},
		{"mins minute minutes", unit{"time", 60 * second}}, {"h hr hrs hour hours", unit{"time", 3600 * second}},
		{"day days", unit{"time", 24 * 3600 * second}}, {"week weeks", unit{"time", 7 * 24 * 3600 * second}},
		{"bytes", unit{"size", 1}}, {"kb kib", unit{"size", kilobyte}}, {"mb mib", unit{"size", kilobyte * kilobyte}},
		{"gb gib", unit{"size", kilobyte * kilobyte * kilobyte}},
		{"cent cents pence", unit{"money", 1}}, {"$ £ € dollars euros pounds", unit{"money", 100}},
	} {
		if slices.Contains(strings.Fields(known.names), strings.ToLower(word)) {
			return known.unit, true
		}
	}
	return unit{}, false
}

var (
	quantity    = words.Pattern(`(\bfrom |\bof )?([$£€]?)\b(\d+(?:\.\d+)?|an?|one) ?([A-Za-z]*)`)
	relativeBy  = words.Matcher(`(?i)\b(by|more|less|longer|shorter|extra|half)\b`)
	plainNumber = words.Matcher(`^\d[\d_]*$`)
)

// Converted is the value for a setting whose name has one unit, when an order gives it in another. Else it is "".
func Converted(s source.Setting, order string) string {
	var values []string
	for _, part := range words.Parts(s.Key) {
		own, known := unitOf(part)
		for _, m := range quantity().FindAllStringSubmatch(order, -1) {
			given, _ := unitOf(cmp.Or(m[2], m[4]))
			amount, err := strconv.ParseFloat(m[3], 64)
			if err != nil {
				amount = 1
			}
			amount *= given.size / own.size
			if known && m[1] == "" && given.kind == own.kind && (err == nil || len(m[4]) > 2) && math.Abs(amount-math.Round(amount)) < 1e-6 {
				values = append(values, strconv.FormatFloat(amount, 'f', 0, 64))
			}
		}
	}
	if len(values) != 1 || values[0] == s.Value || !plainNumber(s.Value) || relativeBy(order) {
		return ""
	}
	return values[0]
}

var (
	extends  = words.Matcher(`(?i)\b(add|append|allow|include|also|extra|as well|too|accept|support|enable)\b`)
	displace = words.Matcher(`(?i)\b(instead|replace|only (allow|accept|support)|(allow|accept|support) only)\b`)
)

// Extended keeps the items of a list that a model dropped when it was only to add one.
func Extended(old, value, order string) string {
	items := func(list string) []string {
		return slices.DeleteFunc(strings.Split(strings.ReplaceAll(list[1:len(list)-1], ", ", ","), ","), source.Blank)
	}
	isList := func(text string) bool { return len(text) > 1 && text[0] == '[' && text[len(text)-1] == ']' }
	if !isList(old) || !isList(value) || !extends(order) || displace(order) || english.Removes(order) ||
		!slices.ContainsFunc(items(old), func(item string) bool { return !strings.Contains(value, item) }) {
		return value
	}
	return "[" + strings.Join(words.AppendNew(items(old), items(value)...), ", ") + "]"
}
