package amend

import (
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var returnsLiteral = words.Pattern(`(?m)\breturn (\d\d[\d.]*|"[^"\n{]+"|'[^'\n{]+'|\[[\d"'][^\]\n]*\]);?$`)

// HardCodes reports whether a fix would pass a test by ignoring a parameter, or by adding a return of the very value that is expected.
func HardCodes(f *source.File, after, test string) bool {
	before, fixed := f.Text, map[string]source.Block{}
	for _, b := range source.New(f.Path, after).Blocks() {
		fixed[b.Head()] = b
	}
	for _, b := range f.Blocks() {
		parameters := b.Parameters()
		now := fixed[b.Head()]
		if b.Name != "" && now.Name != "" && slices.ContainsFunc(parameters, func(p source.Parameter) bool {
			return len(words.Indexes(b.Text(), p.Name)) > 1 && len(words.Indexes(now.Text(), p.Name)) == 1
		}) {
			return true
		}
	}
	returned := returnsLiteral().FindAllStringSubmatch(after, -1)
	return len(returned) > len(returnsLiteral().FindAllString(before, -1)) && slices.ContainsFunc(returned, func(match []string) bool {
		value := strings.Trim(match[1], `"'`)
		return words.Has(test, value) && !words.Has(before, value)
	})
}
