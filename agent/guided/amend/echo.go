package amend

import (
	"slices"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	placeholder = words.Matcher(`^\{\w+\}$`)
	echoToken   = words.Pattern(`\{\w+\}|[\pL\pN_](?:[\pL\pN_./-]*[\pL\pN_])?`)
	// namesCulprit matches a failure that quotes what is wrong, and not what was expected.
	namesCulprit = words.Matcher(`(?i)\b(unknown|invalid|unrecogni\w+|no such|not found|bad|broken|not in|undefined)\b`)
)

// Echoes are the texts of a data file with one word changed as a failure suggests. A word that the failure names gives
// way to a near spelling from the files around; or it takes the place of a near spelling, of another placeholder,
// or of the other of two numbers that the failure compares.
func Echoes(b source.Block, failure, around string) []string {
	if b.File.IsCode() {
		return nil
	}
	tokens := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(echoToken().FindAllString(text, -1))))
	}
	var bodies []string
	body, told := b.Text(), tokens(failure)
	swap := func(wrong, right string) {
		for _, at := range words.Indexes(body, wrong) {
			if wrong != right {
				bodies = append(bodies, words.ReplaceAt(body, []int{at}, wrong, right))
			}
		}
	}
	own, others, quotesFault := tokens(body), tokens(around), namesCulprit(failure)
	for _, word := range told {
		for _, other := range own {
			compared := words.Number(word) && words.Number(other) && min(len(word), len(other)) > 1 && slices.Contains(told, other)
			if compared || placeholder(word) && placeholder(other) || !quotesFault && !slices.Contains(own, word) && words.Near(word, other) {
				swap(other, word)
			}
		}
		if !slices.Contains(own, word) || slices.Contains(others, word) {
			continue
		}
		// Only one spelling may be near, or the choice would be a guess that the check cannot refute.
		if rivals := slices.DeleteFunc(slices.Clone(others), func(other string) bool { return !words.Near(word, other) }); len(rivals) == 1 {
			swap(word, rivals[0])
		}
	}
	return textsWith(b, bodies)
}
