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
	location      = pattern(`([\w./-]+\.\w+)(?:", line |:)(\d+)`)
	testName      = pattern(`(?:--- FAIL: |FAIL: |ERROR: |::|_ )(Test\w+|test\w+)`)
	checkerName   = pattern(`(?i)check|lint|verif|valid`)
	telling       = pattern(`(?i)error|fail|assert|expect|want|got|actual|panic|undefined|cannot|broken|missing|invalid|!=|^E |^[+-] |\.\w+:\d+:`)
	uninformative = pattern(`^(FAIL|FAILED|ok|\?|#|Traceback|exit |\[exit|\(exit|=+|---)|^\s*(at |throw |File "|code:|operator:|generatedMessage|failureType|name:)`)
)

// failingCommand is the command that shows the failure which a request speaks of.
func (s *solver) failingCommand(st step) string {
	if command := s.spelledCommand(s.request.text); command != "" {
		return command
	}
	script := ""
	if len(st.files) > 0 {
		script = s.script(st)
	}
	switch {
	case aboutBuild().MatchString(st.text) && s.project.has("go.mod") && !aboutTests().MatchString(st.text):
		return "go vet ./..."
	case aboutTests().MatchString(st.text) || script == "":
		return s.testCommand()
	}
	return s.launcher(script)
}

// repair tries fixes for the last command's failure until that command passes. A fix that does not help is taken back.
func (s *solver) repair(st step) error {
	failure := *s.last
	suspects, evidence := s.suspects(st, failure.output)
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
		f, changedBefore := suspect.file, slices.Clone(s.changed)
		text := tidied(f.path, "", f.text) // a missing or spare import needs no model
		if text == f.text || slices.Contains(tried, text) {
			var err error
			if text, err = s.rewriter(suspect, request, evidence)(attempt); err != nil {
				return err
			}
		}
		fix := s.judge(f.path, f.text, text, nil)
		if fix.text == "" || slices.Contains(tried, fix.text) {
			continue
		}
		tried = append(tried, fix.text)
		if err := s.write(f.path, f.text, fix.text); err != nil || s.failed || failure.command == "" {
			return err
		}
		if ran, err := s.execute(failure.command); err != nil || !ran.failed {
			return err
		}
		if err := s.write(f.path, fix.text, f.text); err != nil {
			return err
		}
		s.changed = changedBefore
	}
	s.last = &failure
	s.giveUp("None of the model's fixes worked, so they were taken back. Say what the cause is, or try a larger model.")
	return nil
}

// suspects ranks the places where the cause may lie, never in the tests, and words the failure for the model.
func (s *solver) suspects(st step, output string) ([]block, string) {
	tests, blamed := s.traced(output)
	gist := slices.DeleteFunc(splitLines(output), func(line string) bool {
		return !telling().MatchString(line) || uninformative().MatchString(line)
	})
	if len(gist) == 0 {
		gist = splitLines(output)
	}
	summary := s.clipOutput(joinLines(appendNew(nil, gist...)), failureTokens)
	test := ""
	if len(tests) > 0 {
		test = s.within(tests[0], summary, failureTokens).text()
	}
	named, _ := s.project.named(summary)
	checker, _ := s.project.named(s.last.command)
	hits := s.candidates(strings.Join([]string{st.text, summary, test}, "\n"), "")
	for _, b := range blamed {
		if !slices.ContainsFunc(hits, func(h hit) bool { return h.block == b }) {
			hits = append(hits, hit{block: b, score: 1})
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
		judge := h.file.isTest() || slices.Contains(checker, h.file.path) && checkerName().MatchString(h.file.path)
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

// nearMisses points out the real files that the missing ones in a text are a slip away from.
func (s *solver) nearMisses(output string) string {
	const slip, sharedStart = 2, 5
	_, missing := s.project.named(output)
	for _, name := range missing {
		for _, actual := range s.project.paths {
			if base, other := path.Base(name), path.Base(actual); base != other && path.Ext(base) == path.Ext(other) &&
				(levenshtein.ComputeDistance(base, other) <= slip || len(base) > sharedStart+len(path.Ext(base)) && strings.HasPrefix(other, base[:sharedStart])) {
				return "\n" + prompt.DidYouMean(base, other)
			}
		}
	}
	return ""
}

// traced finds the blocks that an output names: the tests that failed, and the code on the way to the failure.
func (s *solver) traced(output string) (tests, code []block) {
	for _, match := range testName().FindAllStringSubmatch(output, -1) {
		for _, f := range s.project.searchable() {
			if !f.isTest() || !strings.Contains(f.text, match[1]) {
				continue
			}
			if b, found := f.definition(match[1]); found {
				tests = append(tests, b)
			}
		}
	}
	for _, match := range location().FindAllStringSubmatch(output, -1) {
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
