package guided

import (
	"slices"

	"heddle/agent/guided/english"
	"heddle/agent/guided/words"
)

var asksFigure = words.Matcher(`(?i)\b(how many|count|sum|total|add\w* up|average)\b`)

// tally answers a request that is nothing but a sum or a count over one file of data. It returns "" for any other.
func (s *solver) tally() (string, error) {
	whole := s.request.all()
	if s.request.has(english.Changing) || s.runnable(whole) || s.request.has(english.Running) && !counts(whole.text) {
		return "", nil
	}
	names := whole.files
	if len(names) == 0 && asksFigure(whole.text) {
		names = s.dataFor(whole.text)
	}
	files := s.open(names)
	asking := slices.DeleteFunc(slices.Clone(s.request.clauses), func(c clause) bool { return c.Kind != english.Asking && c.Kind != english.Running })
	if len(files) != 1 || len(asking) != 1 {
		return "", nil
	}
	result := files[0].Tally(s.request.allowed())
	if result == "" {
		return "", nil
	}
	return result, s.read(files[0].Line(0))
}
