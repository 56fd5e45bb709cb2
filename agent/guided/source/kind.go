package source

import (
	"regexp"
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

// valueKinds are the values whose look alone says what sort of setting they are for.
var valueKinds = []func() *regexp.Regexp{
	valueKind(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+`),
	valueKind(`https?://\S*[\w/]`),
	valueKind(`\d{1,3}(?:\.\d{1,3}){3}`),
	valueKind(`#[0-9a-f]{6}`),
	valueKind(`\d?\d:\d\d`),
	valueKind(`\d{4}-\d\d-\d\d`),
	valueKind(`(?:africa|america|asia|australia|europe|pacific)/\w+|utc`),
	valueKind(`(?:mon|tues|wednes|thurs|fri|satur|sun)day`),
	valueKind(`trace|debug|info|warn|warning|error|critical`),
}

// valueKind captures a value that is all of a text, or that a text gives as a new one: at its end or a clause's.
func valueKind(value string) func() *regexp.Regexp {
	return words.Pattern(`(?i)(?:^|\b(?:to|on|at|be|now|use) \W??)(` + value + `)(?:\W*$|\W? (?:in|for|instead|please|from|and)\b|\W?[,.;] )`)
}

// offersAlike reports whether a request gives another value of the same kind as one.
func offersAlike(request, value string) bool {
	return slices.ContainsFunc(valueKinds, func(kind func() *regexp.Regexp) bool {
		if own := kind().FindStringSubmatch(value); own == nil || own[1] != value {
			return false
		}
		given := kind().FindStringSubmatch(request)
		return given != nil && !strings.EqualFold(given[1], value)
	})
}
