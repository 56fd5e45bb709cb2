package words

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern compiles an expression when it is first used, which keeps start-up quick.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Matcher is Pattern for when only a yes or no is wanted.
func Matcher(expression string) func(string) bool {
	compiled := Pattern(expression)
	return func(text string) bool { return compiled().MatchString(text) }
}

// Set returns a test for the words of a list.
func Set(list string) func(string) bool {
	members := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return members()[word] }
}

// AppendNew appends the items that a list lacks.
func AppendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
