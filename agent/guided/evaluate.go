package guided

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// trial is a call of a function, and what it should return if that is known.
type trial struct{ function, arguments, want string }

var (
	pythonic  = strings.NewReplacer("true", "True", "false", "False", "null", "None")
	scriptish = strings.NewReplacer("True", "true", "False", "false", "None", "null")
)

// evaluation returns a command that makes some calls of a file's functions, or "" if there is none. It fails on a
// result other than the one wanted, and prints a result that nobody foretold.
func (s *solver) evaluation(f *source.File, trials []trial) string {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool {
		b, found := f.Definition(t.function)
		return !found || source.IndentOf(b.Lines()[0]) != "" || strings.Contains(b.Text(), "func (")
	})
	statements := func(spelling *strings.Replacer, compare, show string) string {
		var all []string
		for _, t := range trials {
			call := t.function + "(" + inLanguage(t.arguments, spelling) + ")"
			if t.want == "" {
				all = append(all, fmt.Sprintf(show, call))
			} else {
				all = append(all, fmt.Sprintf(compare, call, inLanguage(t.want, spelling)))
			}
		}
		return strings.Join(all, "; ")
	}
	switch {
	case len(trials) == 0 || !plainWord(f.Path):
		return ""
	case f.Language() == source.Python:
		module := strings.ReplaceAll(strings.TrimSuffix(f.Path, ".py"), "/", ".")
		return s.python() + " -B -c " + shellQuote("import "+module+" as m; "+statements(pythonic, "got = m.%s; assert got == %s, got", "print(m.%s)"))
	case f.Language() == source.JavaScript && strings.HasSuffix(f.Path, "js"):
		code := statements(scriptish, `require("assert").deepStrictEqual(m.%s, %s)`, "console.log(m.%s)")
		return "node -e " + shellQuote(`import("./`+f.Path+`").then(m => { m = { ...m.default, ...m }; `+code+" })")
	case f.Language() == source.Go && s.project.has("go.mod") && !slices.ContainsFunc(trials, func(t trial) bool { return untyped(t.arguments + " " + t.want) }):
		return goEvaluation(f, statements(scriptish, "if got := fmt.Sprint(%s); got != fmt.Sprint(%s) { t.Error(got) }", "fmt.Println(%s)"))
	}
	return ""
}

// untyped matches the literals that Go cannot read without a type.
var untyped = words.Matcher(`(^|[ ,])(\[[^\]]|\{|'|None|null)`)

// goEvaluation runs statements as a test that is laid over the package, so that no file is added to the project.
func goEvaluation(f *source.File, statements string) string {
	test := source.GoPackage().FindString(f.Text) + `; import ("fmt"; "testing"); func TestHeddleTrial(t *testing.T) { ` + statements + " }"
	overlay := `{"Replace": {"heddle_trial_test.go": "%s/test"}}`
	return `d=$(mktemp -d) && printf '%s' ` + shellQuote(test) + ` >"$d/test" && printf ` + shellQuote(overlay) + ` "$d" >"$d/overlay" && ` +
		`go test -C ` + shellWord(path.Dir(f.Path)) + ` -vet=off -overlay "$d/overlay" -run '^TestHeddleTrial$'`
}

func inLanguage(literal string, spelling *strings.Replacer) string {
	if strings.ContainsAny(literal, `"'`) {
		return literal
	}
	return spelling.Replace(literal)
}

var (
	asksResult = words.Matcher(`(?i)\b(what|which)\b.*\b((return|give|get|produce|yield)s?|comes? back)\b`)
	calledName = words.Pattern(`(\w+)\(`)
	harmless   = words.Set(`abs float float64 int len max min round str floor ceil Sprintf Itoa if for switch return`)
)

// evaluate answers "what does f return for 72" by calling it, since a tiny model misreads branches. It is only for
// a function that calls nothing, in a file that does nothing when it is loaded.
func (s *solver) evaluate(question string, b source.Block) (result string, err error) {
	_, body, _ := strings.Cut(b.Text(), b.Name+"(")
	parameters, body, _ := strings.Cut(body, ")")
	arguments := anyValue().FindAllString(source.WithoutNames(question, []*source.File{b.File}), -1)
	acts := slices.ContainsFunc(calledName().FindAllStringSubmatch(body, -1), func(call []string) bool { return !harmless(call[1]) })
	// A value that a question mentions cannot stand for an object.
	takesObject := slices.ContainsFunc(words.All(parameters), func(name string) bool {
		return words.Has(body, name+"[") || words.Has(body, name+".")
	})
	fits := !takesObject && len(arguments) == strings.Count(parameters, ",")+1
	if b.Name == "" || !asksResult(question) || !words.Has(question, b.Name) || !fits || acts || b.File.ActsOnLoad() {
		return "", nil
	}
	t := trial{function: b.Name, arguments: strings.Join(arguments, ", ")}
	ran, err := s.offer(s.evaluation(b.File, []trial{t}))
	if ran == nil || ran.failed || source.Blank(ran.output) {
		return "", err
	}
	return fmt.Sprintf("`%s(%s)` returns `%s`.", t.function, t.arguments, source.Split(ran.output)[0]), err
}
