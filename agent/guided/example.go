package guided

import (
	"cmp"
	"path"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

const (
	value  = `-?\d+(?:\.\d+)?|"[^"\n]*"|'[^'\n]*'|\[\]\w+\{[^\n]*?\}|\[[^\n]*?\]+|\{[^\n]*?\}|true|True|false|False|None|null`
	values = `(?:` + value + `)(?:, ?(?:` + value + `))*`
	tick   = "`?"
	// wrongResult is the complaint in "f(1) gives 3 instead of 2", and leadsToResult what comes before the right value.
	wrongResult   = ` (?:currently |now )?(?:returns|gives(?: me)?|is|comes back as) ` + tick + `(?:` + value + `|\w+)` + tick + `[,;.]?`
	leadsToResult = `(?:but )?(?:it )?(?:should|must|would|to) (?:return|give|be|equal|produce|become)|instead of|rather than|not` +
		`|(?:but |where )?(?:I )?expect(?:ed)?|returns|gives|is|==?=?|[-=]>|→`
)

var (
	saidToPrint    = words.Matcher("` (should |must )?prints?")
	anyValue       = words.Pattern(value)
	spelledCall    = words.Pattern(`(\w+)\((` + values + `)\)`)
	calledExample  = words.Pattern(`(\w+)\((` + values + `)\)` + tick + `(?:` + wrongResult + `)? (?:` + leadsToResult + `) (?:the (?:string|number|list|array) )?` + tick + `(` + value + `)`)
	arrowExample   = words.Pattern(tick + `(` + value + `)` + tick + ` (?:[-=]>|→|becomes|should become|gives|(?:turns )?into) ` + tick + `(` + value + `)`)
	printedExample = words.Pattern("`([^`\n]+ [^`\n]+)` (?:should |must )?(?:prints?|outputs?) (?:\"([^\"\n]+)\"|`([^`\n]+)`|'([^'\n]+)'|(\\d+)|([A-Z]\\w*,? [A-Z]\\w*))")
)

// exampleCheck returns a command that tries the examples in a request on a file, or "" if there are none.
func (s *solver) exampleCheck(f *source.File, request string) string {
	var checks []string
	for _, match := range printedExample().FindAllStringSubmatch(request, -1) {
		if commands := s.spelledCommands("`" + match[1] + "`"); len(commands) > 0 && strings.Contains(match[1], path.Base(f.Path)) {
			checks = append(checks, commands[0]+" | grep -F -- "+shellQuote(cmp.Or(match[2:]...)))
		}
	}
	for _, command := range s.spelledCommands(request) { // a program that is said to print something must at least do so
		if len(checks) == 0 && command == s.launcher(f.Path) && saidToPrint(request) {
			checks = append(checks, "output=$("+command+`) && test -n "$output"`)
		}
	}
	if len(checks) > 0 {
		return strings.Join(checks, " && ")
	}
	var trials []trial
	for _, match := range calledExample().FindAllStringSubmatch(request, -1) {
		trials = append(trials, trial{match[1], match[2], match[3]})
	}
	if name := english.RequestedName(request); name != "" && len(trials) == 0 && words.Matcher(`\b`+name+`\(\w+( [\w\[\]]+)?\)`)(f.Text) {
		for _, match := range arrowExample().FindAllStringSubmatch(request, -1) {
			trials = append(trials, trial{name, match[1], match[2]})
		}
	}
	return s.evaluation(f, trials)
}

// callCommand prints what a function returns, when an order calls one, or hands values to the one just written.
func (s *solver) callCommand(name, order string) string {
	f, call := s.project.file(name), trial{function: english.RequestedName(s.request.text)}
	if match := spelledCall().FindStringSubmatch(order); match != nil {
		call = trial{function: match[1], arguments: match[2]}
	} else if f != nil && !f.RunsByItself() {
		call.arguments = strings.Join(anyValue().FindAllString(takesInput().FindString(order), -1), ", ")
	}
	if f == nil || call.arguments == "" {
		return ""
	}
	return s.evaluation(f, []trial{call})
}
