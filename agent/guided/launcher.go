package guided

import (
	"path"
	"slices"
	"strings"
)

// script is the program that a step is about: the one named, the one just written, or the only likely one.
func (s *solver) script(st step) string {
	named, _ := s.project.named(st.text)
	ordered, _ := s.project.named(st.order)
	checks := aboutTests(st.order) || aboutBuild(st.order)
	if checks {
		named = slices.DeleteFunc(named, func(name string) bool { return !testPath(name) })
	} else if len(s.changed) == 1 {
		named = append(named, s.changed...)
	}
	for _, name := range slices.Concat(ordered, named) {
		if s.launcher(name) != "" {
			return name
		}
	}
	if checks {
		return ""
	}
	var programs []*file
	for _, f := range s.project.searchable() {
		if s.launcher(f.path) != "" && !f.isTest() {
			programs = append(programs, f)
		}
	}
	for _, f := range programs {
		if base := strings.TrimSuffix(path.Base(f.path), path.Ext(f.path)); len(programs) == 1 || stems(st.order)[stem(base)] {
			return f.path
		}
	}
	if programs = slices.DeleteFunc(programs, func(f *file) bool { return !f.runsByItself() }); len(programs) == 1 {
		return programs[0].path
	}
	return ""
}

var entryPoint = matcher(`(?m)^(#!|func main\(|if __name__|print\(|console\.log\(|main\()`)

// runsByItself tells a program from a module that only defines things.
func (f *file) runsByItself() bool {
	return entryPoint(f.text)
}

// launcher is the usual command for a file, or empty if it is no program.
func (s *solver) launcher(name string) string {
	switch languageOf(name) {
	case python:
		return s.python() + " " + shellWord(name)
	case javascript:
		return "node " + shellWord(name)
	case shell:
		return "bash " + shellWord(name)
	case golang:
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

var plainWord = matcher(`^[\w.][\w./-]*$`)

func shellWord(name string) string {
	if plainWord(name) {
		return name
	}
	return shellQuote("./" + name)
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// testCommand is how this project's tests are run, or empty if it has none.
func (s *solver) testCommand() string {
	var tests []*file
	for _, f := range s.project.searchable() {
		if f.isTest() && f.isCode() && !blank(f.text) {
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
	case tests[0].language() == javascript && len(tests) > 1:
		return "node --test"
	case tests[0].language() != python || !strings.Contains(tests[0].text, "def test"):
		return s.launcher(tests[0].path)
	case strings.Contains(tests[0].text, "unittest"):
		if folder := path.Dir(tests[0].path); folder != "." && !s.project.has(folder+"/__init__.py") {
			return s.python() + " -B -m unittest discover -s " + shellWord(folder)
		}
		return s.python() + " -B -m unittest"
	case strings.Contains(tests[0].text, "__main__"):
		return s.launcher(tests[0].path)
	}
	return s.python() + " -B -m pytest -q --tb=short -p no:cacheprovider"
}
