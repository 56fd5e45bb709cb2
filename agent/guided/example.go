package guided

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

const (
	value = `-?\d+(?:\.\d+)?|"[^"\n]*"|'[^'\n]*'|\[[^\n]*?\]+|\{[^\n]*?\}|true|True|false|False|None|null`
	tick  = "`?"
)

var (
	// The first form is a wish, as in `f(1) should return 2`, and the second a complaint, as in `f(1) gives 3 instead of 2`.
	calledExample = pattern(`(\w+)\(((?:` + value + `)(?:, ?(?:` + value + `))*)\)` + tick +
		`(?: (?:currently |now )?(?:returns|gives(?: me)?|is) ` + tick + `(?:` + value + `|\w+)` + tick + `[,;.]?)?` +
		` (?:(?:but )?(?:it )?(?:should|must|would|to) (?:return|give|be|equal|produce|become)|instead of|rather than|not|(?:but )?(?:I )?expected|returns|gives|is|==?=?|[-=]>|→) ` + tick + `(` + value + `)`)
	arrowExample   = pattern(tick + `(` + value + `)` + tick + ` (?:[-=]>|→|becomes|should become|gives|turns into) ` + tick + `(` + value + `)`)
	printedExample = pattern("`([^`\n]+ [^`\n]+)` (?:should |must )?(?:prints?|outputs?) (?:\"([^\"\n]+)\"|`([^`\n]+)`|'([^'\n]+)'|(\\d+))")
	pythonic       = strings.NewReplacer("true", "True", "false", "False", "null", "None")
	scriptish      = strings.NewReplacer("True", "true", "False", "false", "None", "null")
)

// exampleCheck returns a command that tries the examples in a request on a file's functions, or "" if there are none.
func (s *solver) exampleCheck(f *file, request string) string {
	var checks []string
	for _, match := range printedExample().FindAllStringSubmatch(request, -1) {
		if strings.Contains(match[1], path.Base(f.path)) && len(s.spelledCommands("`"+match[1]+"`")) > 0 {
			checks = append(checks, match[1]+" | grep -F -- "+shellQuote(cmp.Or(match[2:]...)))
		}
	}
	if len(checks) > 0 {
		return strings.Join(checks, " && ")
	}
	add := func(name, args, want string) {
		if b, found := f.definition(name); !found || indentOf(b.lines()[0]) != "" {
			return
		}
		if f.language() == python {
			checks = append(checks, fmt.Sprintf("got = m.%s(%s); assert got == %s, got", name, inLanguage(args, pythonic), inLanguage(want, pythonic)))
		} else {
			checks = append(checks, fmt.Sprintf(`require("assert").deepStrictEqual(m.%s(%s), %s)`, name, inLanguage(args, scriptish), inLanguage(want, scriptish)))
		}
	}
	for _, match := range calledExample().FindAllStringSubmatch(request, -1) {
		add(match[1], match[2], match[3])
	}
	if name := requestedName(request); len(checks) == 0 && pattern(`\b`+name+`\(\w+\)`)().MatchString(f.text) {
		for _, match := range arrowExample().FindAllStringSubmatch(request, -1) {
			add(name, match[1], match[2])
		}
	}
	return s.withModule(f, checks)
}

// withModule returns a command that runs some statements with a file imported as m, or "" if there is none.
func (s *solver) withModule(f *file, statements []string) string {
	switch {
	case len(statements) == 0 || !plainWord(f.path):
		return ""
	case f.language() == python:
		module := strings.ReplaceAll(strings.TrimSuffix(f.path, ".py"), "/", ".")
		return s.python() + " -B -c " + shellQuote("import "+module+" as m; "+strings.Join(statements, "; "))
	case f.language() == javascript && strings.HasSuffix(path.Ext(f.path), "js"):
		return "node -e " + shellQuote(`import("./`+f.path+`").then(m => { m = { ...m.default, ...m }; `+strings.Join(statements, "; ")+" })")
	}
	return ""
}

var (
	spelledCall = pattern(`(\w+)\(((?:` + value + `)(?:, ?(?:` + value + `))*)?\)`)
	anyValue    = pattern(value)
)

// callCommand prints what a function returns, when an order calls one, or hands values to the one just written.
func (s *solver) callCommand(name, order string) string {
	f, function, arguments := s.project.file(name), requestedName(s.request.text), ""
	if match := spelledCall().FindStringSubmatch(order); match != nil {
		function, arguments = match[1], match[2]
	} else if input := takesInput().FindString(order); f != nil && !f.runsByItself() {
		arguments = strings.Join(anyValue().FindAllString(input, -1), ", ")
	}
	if f == nil || arguments == "" || !defines(f, function) {
		return ""
	}
	if f.language() == python {
		return s.withModule(f, []string{fmt.Sprintf("print(m.%s(%s))", function, inLanguage(arguments, pythonic))})
	}
	return s.withModule(f, []string{fmt.Sprintf("console.log(m.%s(%s))", function, inLanguage(arguments, scriptish))})
}

func inLanguage(literal string, words *strings.Replacer) string {
	if strings.ContainsAny(literal, `"'`) {
		return literal
	}
	return words.Replace(literal)
}
