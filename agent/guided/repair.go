package guided

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"heddle/prompt"
)

const (
	repairAttempts = 9
	// failureTokens is how much of a failure the model reads.
	failureTokens = 160
)

var (
	location    = pattern(`([\w./-]+\.\w+)(?:", line |:)(\d+)`)
	testName    = pattern(`(?:--- FAIL: |FAIL: |ERROR: |::|_ )(Test\w+|test\w+)`)
	checkerName = matcher(`(?i)check|lint|verif|valid|^(Makefile|package\.json)$`)
	// runners are the files that say what a program's checks are.
	runners   = map[string]string{"make": "Makefile", "npm": "package.json"}
	malformed = matcher(`(?i)syntax|pars(e|ing)|separator`)
)

// failingCommand is the command that shows the failure which a step speaks of, if it speaks of one.
func (s *solver) failingCommand(st step) string {
	if !aboutFailure(st.text) {
		return ""
	}
	if commands := s.spelledCommands(s.request.text); len(commands) > 0 {
		return commands[0]
	}
	script := ""
	if len(st.files) > 0 {
		script = s.script(st)
	}
	switch {
	case aboutBuild(st.text) && s.project.has("go.mod") && !aboutTests(st.text):
		return "go vet ./..."
	case aboutTests(st.text) || script == "":
		return s.testCommand()
	}
	return s.launcher(script)
}

// repair tries fixes for a command's failure until that command passes. A fix that does not help is taken back.
func (s *solver) repair(st step, failure *run) error {
	suspects, evidence := s.suspects(st, failure)
	if len(suspects) == 0 {
		s.giveUp("The failure could not be traced to a file. Name the file to fix.")
		return nil
	}
	if err := s.read(suspects[0]); err != nil {
		return err
	}
	// An error that the user pasted is in the evidence already.
	request := joinLines(slices.DeleteFunc(splitLines(st.text), func(line string) bool { return strings.Contains(failure.output, strings.TrimSpace(line)) }))
	var tried []string
	for attempt := range repairAttempts {
		// Two tries in three go to the likeliest place, and they come in runs so that the server's cache serves them.
		suspect := suspects[[...]int{0, 0, 0, 0, 1, 1, 0, 0, 2}[attempt]%len(suspects)]
		f := suspect.file
		text := tidied(f.path, "", f.text) // a missing or spare import needs no model
		if text == f.text || slices.Contains(tried, text) {
			var err error
			if text, err = s.rewriter(suspect, request, evidence)(attempt); err != nil {
				return err
			}
		}
		if text = s.judge(f.path, f.text, text, nil).text; text == "" || slices.Contains(tried, text) {
			continue
		}
		tried = append(tried, text)
		switch left, err := s.tryFix(f, text, failure); {
		case err != nil || left == nil:
			return err
		case left != failure:
			return s.repair(st, left)
		}
	}
	s.giveUp("None of the model's fixes worked, so they were taken back. Say what the cause is, or try a larger model.")
	return nil
}

// tryFix writes a fix, and keeps it if the command then passes or fewer tests fail. It returns the failure that is left.
func (s *solver) tryFix(f *file, text string, failure *run) (*run, error) {
	changed, runs := slices.Clone(s.changed), slices.Clone(s.runs)
	if err := s.write(f.path, text); err != nil || s.failed || failure.command == "" {
		return nil, err
	}
	ran, err := s.perform(failure.command)
	if err != nil || !ran.failed {
		return nil, err
	}
	before, after := failure.failedTests(), ran.failedTests()
	if len(after) > 0 && len(after) < len(before) && len(appendNew(before, after...)) == len(before) && !strings.Contains(ran.output, "panic:") {
		return ran, nil
	}
	err = s.write(f.path, f.text)
	s.changed, s.runs = changed, runs
	return failure, err
}

func (r *run) failedTests() []string {
	var names []string
	for _, match := range testName().FindAllStringSubmatch(r.output, -1) {
		names = appendNew(names, match[1])
	}
	return names
}

// suspects ranks the places where the cause may lie, never in the tests, and words the failure for the model.
func (s *solver) suspects(st step, failure *run) ([]block, string) {
	tests, blamed := s.traced(failure)
	gist := failure.gist()
	if len(gist) == 0 {
		gist = splitLines(failure.output)
	}
	summary := s.clipOutput(joinLines(gist), failureTokens)
	test := ""
	if len(tests) > 0 {
		test = s.within(tests[0], summary, failureTokens).text()
	}
	named, _ := s.project.named(summary)
	checker, _ := s.project.named(failure.command)
	if runner := runners[strings.Split(failure.command, " ")[0]]; runner != "" {
		checker = append(checker, runner)
	}
	hits := s.candidates(strings.Join([]string{st.text, summary, test}, "\n"), "")
	for _, b := range blamed {
		if !slices.ContainsFunc(hits, func(h hit) bool { return h.block == b }) {
			hits = append(hits, hit{block: b, score: 1})
		}
	}
	for _, h := range s.fewFiles() { // in a small project, any function may be the one
		for _, b := range h.file.blocks() {
			if !slices.ContainsFunc(hits, func(h hit) bool { return h.block == b }) && b.name != "" {
				hits = append(hits, hit{block: b})
			}
		}
	}
	for i, h := range hits {
		const pointedAt = 2
		if slices.Contains(st.files, h.file.path) && !slices.Contains(checker, h.file.path) || slices.Contains(named, h.file.path) {
			hits[i].score *= pointedAt
		}
		if slices.ContainsFunc(blamed, func(b block) bool { return b.file == h.file && b.start == h.start }) {
			hits[i].score *= pointedAt
		}
		if h.file.isCode() && (h.name == "" || len(h.lines()) == 1) {
			hits[i].score /= pointedAt
		}
	}
	sortHits(hits)
	var suspects []block
	for _, h := range hits {
		// Silencing the checker would make any failure pass.
		judge := h.file.isTest() || slices.Contains(checker, h.file.path) && checkerName(h.file.path) && !blamesItself(failure, h.file)
		if !judge || slices.Contains(s.changed, h.file.path) {
			suspects = append(suspects, s.within(h.block, summary, s.evidenceRoom()/2))
		}
	}
	if len(suspects) > 0 { // what the first suspect calls is the next one
		callees := slices.DeleteFunc(s.definitionsUsedBy(suspects[0]), func(b block) bool { return b.name == "" })
		suspects = slices.Concat(suspects[:1], callees, suspects[1:])
	}
	return suspects, prompt.TestFailure(test, summary+s.nearMisses(summary))
}

// blamesItself reports whether a checker fails because it is malformed.
func blamesItself(failure *run, checker *file) bool {
	return slices.ContainsFunc(splitLines(failure.output), func(line string) bool { return strings.Contains(line, path.Base(checker.path)) && malformed(line) })
}

// nearMisses points out the real files that the missing ones in a text are a slip away from.
func (s *solver) nearMisses(output string) string {
	const slip, sharedStart = 2, 5
	_, missing := s.project.named(output)
	for _, name := range missing {
		for _, actual := range s.project.paths() {
			if base, other := path.Base(name), path.Base(actual); base != other && path.Ext(base) == path.Ext(other) &&
				(levenshtein.ComputeDistance(base, other) <= slip || len(base) > sharedStart+len(path.Ext(base)) && strings.HasPrefix(other, base[:sharedStart])) {
				return "\n" + prompt.DidYouMean(base, other)
			}
		}
	}
	return ""
}

// traced finds the blocks that an output names: the tests that failed, and the code on the way to the failure.
func (s *solver) traced(failure *run) (tests, code []block) {
	for _, name := range failure.failedTests() {
		for _, f := range s.project.searchable() {
			if !f.isTest() || !strings.Contains(f.text, name) {
				continue
			}
			if b, found := f.definition(name); found {
				tests = append(tests, b)
			}
		}
	}
	for _, match := range location().FindAllStringSubmatch(failure.output, -1) {
		line, _ := strconv.Atoi(match[2])
		f := s.fileAt(match[1])
		if f == nil || line < 1 || line > len(f.lines) {
			continue
		}
		for _, b := range f.blocks() {
			switch {
			case line <= b.start || line > b.end:
			case !f.isTest():
				code = append(code, b)
			case b.name == "":
				tests = append(tests, block{file: f, start: line - 1, end: line})
			default:
				tests = append(tests, b)
			}
		}
	}
	return tests, code
}

// fileAt finds a project file by a path from a stack trace, which may be absolute.
func (s *solver) fileAt(name string) *file {
	for found := true; found; _, name, found = strings.Cut(name, "/") {
		if known := s.project.lookUp(name); known != "" {
			return s.project.file(known)
		}
	}
	return nil
}
