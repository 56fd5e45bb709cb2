package guided

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	// asksResult matches a question about what some code makes of a given case.
	asksResult = words.Matcher(`(?i)\b(what|which|how (much|many))\b.*\b((return|give|get|produce|yield|cost|pay|owe|raise|throw|happen)s?|comes? (back|out)|end up|would|charged)\b|\bhow (much|many)\b.*\b(do|does|is|are)\b.*\d`)
	givesCase  = words.Matcher(`(?i)\d|["'` + "`" + `=]|\b(empty|no|zero|negative|blank)\b`)
	anError    = words.Pattern(`(?m)^(?:\w+Error|panic):.*`)
)

// evaluate answers "what does a 5 hour stay cost" by calling the function, since a tiny model misreads branches and cannot
// calculate. The model writes only the arguments, which must be the question's own. It returns "" if there is no such call.
func (s *solver) evaluate(question string, matches []source.Block) (result string, err error) {
	if !asksResult(question) || asksWhere(question) || asksToExplain(question) && !words.Has(question, "for") {
		return "", nil
	}
	b, found := s.functionFor(question, matches)
	if !found || !givesCase(source.WithoutNames(question, []*source.File{b.File})) || !s.pure(b) {
		return "", nil
	}
	arguments, ok, err := s.argumentsFor(b, question)
	if !ok {
		return "", err
	}
	if err := s.read(b); err != nil {
		return "", err
	}
	ran, err := s.offer(s.evaluation(b.File, []trial{{function: b.Name, arguments: arguments}}), briefly())
	switch call := fmt.Sprintf("`%s(%s)` in `%s`", b.Name, arguments, b.File.Path); {
	case ran == nil || source.Blank(ran.output):
	case !ran.failed && !nonsense(ran.output) && !asksError(question):
		return fmt.Sprintf("%s returns `%s`.", call, printed(ran.output)), err
	case ran.failed && aboutErrors(question) && anError().MatchString(ran.output) && !misfit(ran.output):
		return fmt.Sprintf("%s fails with `%s`.", call, anError().FindString(ran.output)), err
	}
	return "", err
}

var (
	aboutErrors = words.Matcher(`(?i)\b(exception|error|raises?|throws?|happens?)\b`)
	asksError   = words.Matcher(`(?i)\b(exception|raises?|throws?)\b`)
	// misfit matches the errors of a call that was written wrongly, and nonsense the results of one.
	misfit   = words.Matcher(`\b(Type|Name|Reference|Syntax|Attribute)Error\b|\[build failed\]`)
	nonsense = words.Matcher(`\bNaN\b|\bundefined\b|\[Circular|\[object `)
	verdict  = words.Matcher(`^(PASS$|ok\s)`)
)

// argumentsFor has the model put a question's case as the arguments of a function, with the types and tables that they must fit in sight.
func (s *solver) argumentsFor(function source.Block, question string) (arguments string, ok bool, err error) {
	const longestArguments = 70
	parameters := function.Parameters()
	if len(parameters) == 0 {
		return "", false, nil
	}
	var excerpts []prompt.Excerpt
	for _, used := range s.definitionsUsedBy(function) {
		if len(excerpts) < mostPlaces-1 && (used.Name == "" || strings.Contains(used.Head(), "struct")) && !used.OnlyImports() {
			excerpts = append(excerpts, s.excerpt(s.within(used, question, smallFile/2)))
		}
	}
	excerpts = append(excerpts, s.excerpt(s.within(function, question, smallFile)))
	opening := `{"` + parameters[0].Name + `":`
	text, _, err := s.ask(Question{Messages: prompt.CaseArguments(excerpts, question, function.Name, opening), Stop: []string{"\n"}, Tokens: longestArguments})
	if arguments, ok = source.Arguments(function.File.Language(), parameters, opening+text); !ok || !drawnFrom(question, arguments) {
		return "", false, err
	}
	if len(parameters) == 1 && words.Number(arguments) {
		arguments = cmp.Or(amend.Converted(parameters[0].Name, question), arguments) // 25 kg, for grams
	}
	return arguments, err == nil, err
}

// printed is what an evaluation printed, on one line.
func printed(output string) string {
	return strings.Join(strings.Fields(source.Join(slices.DeleteFunc(source.Split(output), verdict))), " ")
}

// functionFor finds the function that a question is about: the one that it names, else the first of its matches
// that takes arguments, or that uses a matching value.
func (s *solver) functionFor(question string, matches []source.Block) (source.Block, bool) {
	var functions []source.Block
	for _, b := range matches {
		if b.Name != "" || !b.File.IsCode() {
			functions = append(functions, b)
			continue
		}
		for _, f := range s.neighbours(b) {
			functions = append(functions, slices.DeleteFunc(f.Blocks(), func(user source.Block) bool {
				return !slices.ContainsFunc(b.Names(), func(name string) bool { return words.Has(user.Text(), name) })
			})...)
		}
	}
	functions = slices.DeleteFunc(functions, func(b source.Block) bool {
		return b.Name == "" || !b.File.Offers(b.Name) || b.File.IsTest() || strings.Contains(b.Text(), b.Name+"()") || source.ClassLine().MatchString(b.Text())
	})
	if len(functions) == 0 {
		return source.Block{}, false
	}
	return functions[max(slices.IndexFunc(functions, func(b source.Block) bool { return words.CodeLike("x"+b.Name) && words.Has(question, b.Name) }), 0)], true
}

var (
	anyText = words.Pattern(`"\w`)
	signed  = words.Pattern(`(?:\B-)?\d+`)
)

// drawnFrom reports whether a call has just the numbers of a question, or else one of its words or no text at all.
func drawnFrom(question, arguments string) bool {
	numbers := func(text string) []string {
		found := signed().FindAllString(text, -1)
		return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(found, func(number string) bool { return strings.Trim(number, "0") == "" }))))
	}
	invented := !strings.ContainsAny(question, "0123456789") && anyText().MatchString(arguments) && !words.HoldsAny(words.Stems(arguments), words.Keywords(question))
	return !invented && slices.Equal(numbers(arguments), numbers(strings.Join(slices.DeleteFunc(words.Tokens(words.InDigits(question)), fileName), " ")))
}
