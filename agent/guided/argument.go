package guided

import (
	"regexp"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// literalArguments picks the numbers, quotations, flags and files out of some words. A folder stands for its files after "each".
func (s *solver) literalArguments(text, program string) []string {
	var flags, arguments []string
	awaitsValue := false
	tokens := argument().FindAllString(text, -1)
	for i, token := range tokens {
		if i+1 < len(tokens) && !awaitsValue && (words.Number(tokens[i+1]) || words.Unquoted(tokens[i+1]) != tokens[i+1]) {
			token = asFlag(token, program)
		}
		into := &arguments
		if awaitsValue {
			into = &flags // ahead of the rest, where every program accepts them
		}
		folder := s.project.folderIn(token)
		switch name := s.project.lookUp(words.Unquoted(token)); {
		case name != "":
			*into = append(*into, shellWord(name))
		case folder != "" && eachOne(text):
			for _, name := range s.project.filesIn(folder) {
				arguments = append(arguments, shellWord(name))
			}
		case flag(token):
			flags = append(flags, token)
		case words.Number(token):
			*into = append(*into, token)
		case token != words.Unquoted(token):
			*into = append(*into, shellQuote(words.Unquoted(token)))
		case awaitsValue && !words.Common(token):
			return nil // whether it is the flag's value is for the model to see
		}
		awaitsValue = flag(token) && !strings.Contains(token, "=")
	}
	return append(flags, arguments...)
}

// asFlag spells the "seed" of "with seed 7" as an option, if a program's text has one of that name.
func asFlag(word, program string) string {
	switch {
	case !plainWord(word):
	case strings.Contains(program, `"--`+word+`"`), strings.Contains(program, `'--`+word+`'`):
		return "--" + word
	case words.Matcher(`\bflag\.\w+\((&\w+, )?"` + regexp.QuoteMeta(word) + `"`)(program):
		return "-" + word
	}
	return word
}

// describedArgument finds the one data file that some words describe, as in "the March file". Where they are
// one of several inputs, their first telling word is taken failing that, as in "for mobile and then for infra".
func (s *solver) describedArgument(text string, oneOfSeveral bool) []string {
	said := words.Listen(text)
	files := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool { return f.IsCode() || !said.Names(source.BareName(f.Path)) })
	if len(files) == 1 && aFile(text) {
		return []string{shellWord(files[0].Path)}
	}
	for _, word := range words.All(text) {
		if oneOfSeveral && !words.Common(strings.ToLower(word)) && !strings.Contains(text, "-") {
			return []string{shellWord(word)}
		}
	}
	return nil
}

var aFile = words.Matcher(`(?i)\b(file|log|csv|data|sheet|timesheet|export|list|listing|input)\b`)
