package amend

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/english"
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
		{"g gram grams", unit{"mass", 1}}, {"kg kilos kilograms", unit{"mass", 1000}},
		{"mm", unit{"length", 1}}, {"cm", unit{"length", 10}}, {"metres meters", unit{"length", 1000}}, {"km", unit{"length", 1e6}},
		{"cent cents pence", unit{"money", 1}}, {"$ £ € dollars euros pounds", unit{"money", 100}},
	} {
		if slices.Contains(strings.Fields(known.names), strings.ToLower(word)) {
			return known.unit, true
		}
	}
	return unit{}, false
}

var (
	quantity  = words.Pattern(`(\bfrom |\bof )?([$£€]?)\b(\d+(?:\.\d+)?|an?|one) ?([A-Za-z]*)`)
	oldNumber = words.Pattern(`\b(from|instead of|rather than) \W?[\d.]+`)
	newNumber = words.Pattern(`\b\d[\d.]*|\b(an?|one) (second|minute|hour|day|week)\b`)
	listItem  = words.Pattern(`"(?:\\.|[^"\\])*"|'[^']*'|[^\s,\[\]"']+`)
	// inexact matches a number that is more than its digits, or a step by which something goes up or down.
	inexact    = words.Matcher(`(?i)\b(twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|quarter)\b|(^|\s)[-.]\d|^\W*(raise|increase|lower|reduce|extend|cut|shorten)( [a-z_]*[^o\s\d])+ \d`)
	relativeBy = words.Matcher(`(?i)\b(by|more|less|longer|shorter|extra|half)\b`)
)

// Converted is the number for something whose name has a unit, when a text gives one number in that unit or another. Else it is "".
func Converted(name, order string) string {
	var values []string
	if order = words.InDigits(order); len(newNumber().FindAllString(oldNumber().ReplaceAllString(order, ""), -1)) > 1 {
		return "" // which one is the value is for the model to see
	}
	for _, part := range words.Parts(name) {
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
	if len(values) != 1 || relativeBy(order) || inexact(order) {
		return ""
	}
	return values[0]
}

var percentage = words.Pattern(`^\D*(\d+(?:\.\d+)?) ?(?:%|percent\b)\D*$`)

// AsFraction is the one percentage of an order, for a setting whose old value is a fraction. Else it is "".
func AsFraction(name, old, order string) string {
	const whole = 100
	match := percentage().FindStringSubmatch(oldNumber().ReplaceAllString(order, ""))
	if match == nil || !strings.HasPrefix(old, "0.") || !words.Number(old) || words.Stems(name)[words.Stem("percent")] || relativeBy(order) || inexact(order) {
		return ""
	}
	amount, _ := strconv.ParseFloat(match[1], 64) // it has a number's form
	return strconv.FormatFloat(amount/whole, 'f', -1, 32)
}

var (
	extends  = words.Matcher(`(?i)\b(add|append|allow|include|also|extra|as well|too|accept|support|enable)\b`)
	displace = words.Matcher(`(?i)\b(instead|replace|only (allow|accept|support)|(allow|accept|support) only)\b`)
)

// Extended keeps the items of a list that a model dropped when it was only to add one.
func Extended(old, value, order string) string {
	isList := func(text string) bool {
		return len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' && !strings.ContainsAny(text[1:], "[{")
	}
	had, has := listItem().FindAllString(old, -1), listItem().FindAllString(value, -1)
	if !isList(old) || !isList(value) || !extends(order) || displace(order) || english.Removes(order) || len(words.AppendNew(slices.Clone(has), had...)) == len(has) {
		return value
	}
	end := len(strings.TrimRight(old[:len(old)-1], ", "))
	for _, item := range slices.Backward(has) {
		if !slices.Contains(had, item) {
			old = old[:end] + ", " + item + old[end:]
		}
	}
	return old
}
