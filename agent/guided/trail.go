package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	asksFunction = words.Matcher(`(?i)\b(which|what) (function|method|func)\b`)
	// followsOn matches a question whose answer lies behind another one.
	followsOn = words.Matcher(`(?i)\b(then|and) (who|what|which|where|how|when|get|tell|find|give)\b|\b(the|of) \w+ (that|which|who|whose|when|the)\b`)
	// reference matches what one record may know another by: a number, a date, a code or a name.
	reference = words.Matcher(`^(\S*\d\S*|\p{Lu}\pL+)$`)
	cellText  = words.Pattern(`[\pL\pN_](?:[\pL\pN_./-]*[\pL\pN_])?`)
)

// usersOf finds the functions that use the value or message which a question about a function has led to.
func (s *solver) usersOf(b source.Block, question string) (users []source.Block) {
	if b.Name != "" || !asksFunction(question) {
		return nil
	}
	line := b.BestLine(question)
	key := append(b.File.Line(line).Names(), "")[0]
	settings := b.File.Settings()
	if at := slices.IndexFunc(settings, func(setting source.Setting) bool { return setting.Line == line }); at >= 0 {
		key = settings[at].Key
	}
	if key == "" {
		return nil
	}
	for _, f := range s.project.searchable() {
		if f.IsCode() && !f.IsTest() && words.Has(f.Text, key) {
			users = append(users, slices.DeleteFunc(f.Blocks(), func(user source.Block) bool { return user.Name == "" || !words.Has(user.Text(), key) })...)
		}
	}
	return users
}

// joined follows a record to the line of another data file that it refers to, while a question has words that are not yet met.
func (s *solver) joined(best source.Block, question string) []source.Block {
	const hops = 2
	if best.File.IsCode() || !followsOn(question) {
		return nil
	}
	from := best.File.Line(best.BestLine(source.WithoutNames(question, []*source.File{best.File})))
	for _, key := range slices.DeleteFunc(cellText().FindAllString(question, -1), func(key string) bool { return !hasDigit(key) && !strings.Contains(key, "-") }) {
		if line, found := soleHolder(from.File, key); found {
			from = line
		}
	}
	seen := []source.Block{from}
	for range hops {
		keys := slices.DeleteFunc(cellText().FindAllString(from.Text(), -1), func(key string) bool { return len(key) < 2 || !reference(key) || words.Has(question, key) })
		next := source.Block{}
		for _, f := range source.FilesOf(s.uncovered(question, seen)) {
			for _, key := range keys {
				if line, found := soleHolder(f, key); found && next.File == nil && !f.IsCode() {
					next = line
				}
			}
		}
		if next.File == nil {
			break
		}
		from, seen = next, append(seen, next)
	}
	return seen[1:]
}

// soleHolder finds the line of a file that holds a word, if only one does.
func soleHolder(f *source.File, word string) (source.Block, bool) {
	places := words.Indexes(f.Text, word)
	if len(places) != 1 {
		return source.Block{}, false
	}
	return f.Line(strings.Count(f.Text[:places[0]], "\n")), true
}
