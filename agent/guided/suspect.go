package guided

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	location    = words.Pattern(`([\w./-]+\.\w+)(?:", line |:)(\d+)`)
	notExported = words.Pattern(`(\w+) is not a function|does not provide an export named '(\w+)`)
	checkerName = words.Matcher(`(?i)check|lint|verif|valid|^(Makefile|package\.json)$`)
	// runners are the files that say what a program's checks are.
	runners   = map[string]string{"make": "Makefile", "npm": "package.json"}
	malformed = words.Matcher(`(?i)syntax|pars(e|ing)|separator`)
)

// suspects lists the places where the cause may lie, likeliest first, and words the failure for the model.
func (s *solver) suspects(st step, failure *run) ([]source.Block, string) {
	tests, blamed := s.traced(failure)
	clues := clues{summary: s.clipOutput(source.Join(failure.telling()), failureTokens), blamed: blamed}
	if len(tests) > 0 {
		clues.test = s.within(tests[0], clues.summary, failureTokens).Text()
	}
	clues.named, _ = s.project.named(clues.summary)
	clues.checker, _ = s.project.named(failure.command + " " + runners[words.First(failure.command)])
	var suspects []source.Block
	for _, h := range s.weighed(st, clues) {
		// Silencing the checker would make any failure pass.
		judge := h.File.IsTest() || slices.Contains(clues.checker, h.File.Path) && checkerName(h.File.Path) && !blamesItself(failure, h.File)
		if !judge || slices.Contains(s.changed, h.File.Path) {
			suspects = append(suspects, s.within(h.Block, clues.summary, s.evidenceRoom()/2))
		}
	}
	// "A typo in talks.tsv" is not to be cured by making another data file agree with it.
	if named := func(b source.Block) bool { return slices.Contains(st.files, b.File.Path) }; len(suspects) > 0 && named(suspects[0]) && !suspects[0].File.IsCode() {
		suspects = slices.DeleteFunc(suspects, func(b source.Block) bool { return !named(b) && !b.File.IsCode() })
	}
	if len(suspects) == 0 {
		return nil, ""
	}
	callees := slices.DeleteFunc(s.definitionsUsedBy(suspects[0]), func(b source.Block) bool { return b.Name == "" })
	reference := "" // a file that the failure compares with
	for _, f := range s.open(clues.named) {
		if f != suspects[0].File && !f.IsCode() && s.host.Tokens(f.Text) <= failureTokens/2 && !slices.Contains(clues.checker, f.Path) {
			reference += s.excerpt(f.Whole()).String()
		}
	}
	return slices.Concat(suspects[:1], callees, suspects[1:]), reference + prompt.TestFailure(clues.test, clues.summary+s.nearMisses(clues.summary))
}

// clues are what a failure gives away.
type clues struct {
	// summary is its telling lines, and test the first test that failed.
	summary, test string
	// named are the files in its output, and checker those that its command runs.
	named, checker []string
	// blamed are the blocks on the way to it.
	blamed []source.Block
}

// weighed ranks the project's blocks by how much a step and a failure point at them.
func (s *solver) weighed(st step, c clues) []source.Hit {
	hits := s.candidates(st.text+"\n"+c.summary+"\n"+c.test, "")
	others, top := slices.Clone(c.blamed), 1.0
	if len(hits) > 0 {
		top += hits[0].Score
	}
	for _, h := range s.fewFiles() { // in a small project, any function may be the one
		others = append(others, slices.DeleteFunc(h.File.Blocks(), func(b source.Block) bool { return b.Name == "" })...)
	}
	for _, b := range others {
		if !slices.ContainsFunc(hits, func(h source.Hit) bool { return h.Block == b }) {
			hits = append(hits, source.Hit{Block: b})
		}
	}
	ordered, _ := s.project.named(st.order)
	for i, h := range hits {
		runs := slices.Contains(c.checker, h.File.Path)
		for _, pointedAt := range []bool{
			slices.Contains(st.files, h.File.Path) && !runs || slices.Contains(c.named, h.File.Path),
			slices.Contains(ordered, h.File.Path) && !runs,
			slices.Contains(c.blamed, h.Block),
		} {
			if pointedAt {
				hits[i].Score = 2*hits[i].Score + 1
			}
		}
		hits[i].Score += top * testedShare(h.Block, c.test)
		if h.File.IsCode() && (h.Name == "" || len(h.Lines()) == 1) {
			hits[i].Score /= 2
		}
		// Data and documents share many words with a failure, and are seldom its cause where a test calls code.
		if !h.File.IsCode() && !slices.Contains(slices.Concat(st.files, c.named), h.File.Path) && (c.test != "" || source.BareName(h.File.Path) == "README") {
			hits[i].Score /= 8
		}
	}
	source.SortHits(hits)
	return hits
}

// testedShare is above 0 for the code that a test calls, since the test that the model is shown must be about the code
// that it is shown. A test's first calls mostly set the scene, so later ones count more.
func testedShare(b source.Block, test string) float64 {
	if b.Name != "" && words.Has(test, b.Name+"(") {
		return 1 + float64(strings.LastIndex(test, b.Name+"("))/float64(len(test))
	}
	if b.Name == "__init__" || b.Name == "constructor" {
		if _, made := source.Owner(b.File, test); made {
			return 1
		}
	}
	return 0
}

// blamesItself reports whether a checker fails because it is malformed.
func blamesItself(failure *run, checker *source.File) bool {
	return slices.ContainsFunc(source.Split(failure.output), func(line string) bool { return strings.Contains(line, path.Base(checker.Path)) && malformed(line) })
}

// traced finds the blocks that an output names: the tests that failed, and the code on the way to the failure.
func (s *solver) traced(failure *run) (tests, code []source.Block) {
	for _, name := range failure.failedTests() {
		for _, f := range s.project.searchable() {
			if !f.IsTest() || !strings.Contains(f.Text, name) {
				continue
			}
			if b, found := f.Definition(name); found {
				tests = append(tests, b)
			}
		}
	}
	for _, match := range location().FindAllStringSubmatch(failure.output, -1) {
		line, _ := strconv.Atoi(match[2])
		f := s.fileAt(match[1])
		if f == nil || line < 1 || line > len(f.Lines) {
			continue
		}
		for _, b := range f.Blocks() {
			switch {
			case line <= b.Start || line > b.End:
			case !f.IsTest():
				code = append(code, b)
			case b.Name == "":
				tests = append(tests, f.Statement(line-1))
			default:
				tests = append(tests, b)
			}
		}
	}
	return tests, code
}

// fileAt finds a project file by a path from a stack trace, which may be absolute.
func (s *solver) fileAt(name string) *source.File {
	for found := true; found; _, name, found = strings.Cut(name, "/") {
		if known := s.project.lookUp(name); known != "" {
			return s.project.file(known)
		}
	}
	return nil
}
