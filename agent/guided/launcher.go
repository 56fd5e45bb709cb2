package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// script is the program that a step is about: the one named, the one just written, or the only likely one.
func (s *solver) script(st step) string {
	named, _ := s.project.named(st.text)
	ordered, _ := s.project.named(st.order)
	checks := english.AboutTests(st.order) || english.AboutBuild(st.order)
	if checks {
		named = slices.DeleteFunc(named, notATest)
	} else {
		for _, f := range s.open(slices.Concat(s.changed, s.request.all().files)) {
			if f.RunsByItself() {
				named = append(named, f.Path)
			}
		}
		named = append(named, s.changed[:min(len(s.changed), 1)]...)
	}
	for _, name := range slices.Concat(ordered, named) {
		if s.launcher(name) != "" && !s.request.protects(name) {
			return name
		}
	}
	if checks {
		return ""
	}
	if name := s.namesake(st.order); name != "" {
		return name
	}
	programs := s.programs()
	if fitting := slices.DeleteFunc(slices.Clone(programs), func(f *source.File) bool { return !namedAfter(f, st.order) }); len(fitting) == 1 {
		return fitting[0].Path
	}
	if len(programs) == 1 && (anyProgram(st.order) || len(s.changed) > 0 && pointsBack(st.order)) {
		return programs[0].Path
	}
	return ""
}

var runObject = words.Pattern(`(?i)\b(?:run|start|launch|rebuild|regenerate) (?:the|our|my) (\w+(?: \w+)?)`)

// namedAfter reports whether a program's name begins like a word for what an order says to run: plan.py for "the planner".
func namedAfter(program *source.File, order string) bool {
	match := runObject().FindStringSubmatch(order)
	return match != nil && slices.ContainsFunc(words.Keywords(source.BareName(program.Path)), func(part string) bool {
		return len(part) > 3 && slices.ContainsFunc(words.Keywords(match[1]), func(word string) bool { return strings.HasPrefix(word, part) })
	})
}

// anyProgram matches an order that can only mean the project's one program, as "run the linter" does not.
var anyProgram = words.Matcher(`(?i)\b(program|script|app|application|code|project|main|it|this|that)\b`)

func (s *solver) programs() []*source.File {
	files := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool {
		return s.launcher(f.Path) == "" || f.IsTest() || s.request.protects(f.Path)
	})
	if len(files) > 1 {
		files = slices.DeleteFunc(files, func(f *source.File) bool { return !f.IsProgram() })
	}
	return files
}

// checker is the project's one script for checking it, if it has just one.
func (s *solver) checker() string {
	if found := slices.DeleteFunc(s.programs(), func(f *source.File) bool { return !checkerName(path.Base(f.Path)) || f.Language() == source.Go }); len(found) == 1 {
		return found[0].Path
	}
	return ""
}

// namesake is the program whose whole name is among an order's words.
func (s *solver) namesake(order string) string {
	said := words.Listen(order)
	for _, f := range s.programs() {
		if name := source.BareName(f.Path); said.Names(name) || (name == "main" || name == "index") && said.Names(path.Base(path.Dir(f.Path))) {
			return f.Path
		}
	}
	return ""
}

// launcher is the usual command for a file, or empty if it is no program.
func (s *solver) launcher(name string) string {
	switch source.LanguageOf(name) {
	case source.Python:
		return s.python() + " " + shellWord(name)
	case source.JavaScript:
		return "node " + shellWord(name)
	case source.Shell:
		return "bash " + shellWord(name)
	case source.Go:
		if !strings.Contains(s.textOf(name), "func main(") {
			return ""
		}
		if s.project.has("go.mod") {
			return "go run " + shellWord(packagePath(name))
		}
		return "go run " + shellWord(name)
	}
	return ""
}

func packagePath(name string) string { return strings.TrimSuffix("./"+path.Dir(name), "/.") }

func (s *solver) python() string {
	if s.host.Installed("python3") {
		return "python3"
	}
	return "python"
}

var plainWord = words.Matcher(`^[\w.][\w./-]*$`)

func shellWord(name string) string {
	if plainWord(name) {
		return name
	}
	return shellQuote("./" + name)
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// testCommand is how this project's tests are run, or empty if it has none.
func (s *solver) testCommand() string {
	var tests []*source.File
	for _, f := range s.project.searchable() {
		if f.IsTest() && f.IsCode() && !source.Blank(f.Text) {
			tests = append(tests, f)
		}
	}
	switch {
	case strings.Contains(s.textOf("package.json"), `"test":`):
		return "npm test"
	case strings.Contains("\n"+s.textOf("Makefile"), "\ntest:"):
		return "make test"
	case s.project.has("go.mod"):
		return "go test ./..."
	case s.project.has("Cargo.toml"):
		return "cargo test"
	case len(tests) == 0:
		return ""
	case tests[0].Language() == source.JavaScript && len(tests) > 1:
		return "node --test"
	case tests[0].Language() != source.Python || !strings.Contains(tests[0].Text, "def test"):
		return s.launcher(tests[0].Path)
	case strings.Contains(tests[0].Text, "unittest"):
		if folder := path.Dir(tests[0].Path); folder != "." && !s.project.has(folder+"/__init__.py") {
			return s.python() + " -B -m unittest discover -s " + shellWord(folder)
		}
		return s.python() + " -B -m unittest"
	case strings.Contains(tests[0].Text, "__main__"):
		return s.launcher(tests[0].Path)
	}
	return s.python() + " -B -m pytest -q --tb=short -p no:cacheprovider"
}
