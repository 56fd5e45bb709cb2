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
		return !f.Offers(t.function)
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
	case f.Language() == source.Go && s.project.has("go.mod") && !slices.ContainsFunc(trials, func(t trial) bool { return untyped(typedLiteral().ReplaceAllString(t.arguments+" "+t.want, "x")) }):
		return goEvaluation(f, statements(scriptish, "if got := fmt.Sprint(%s); got != fmt.Sprint(%s) { t.Error(got) }", "fmt.Println(%s)"))
	}
	return ""
}

// untyped matches the literals that Go cannot read without a type.
var untyped = words.Matcher(`(^|[ ,])(\[[^\]]|\{|'|None|null)`)

var typedLiteral = words.Pattern(`\w\{.*\}`)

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
