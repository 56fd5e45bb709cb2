package guided

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
)

// failureTokens is how much of a failure the model reads.
const failureTokens = 160

// quickCheck is the time under which a failing command is cheap to run again and again.
const quickCheck = 5 * time.Second

// repairOrder says which suspect each try goes to. Most go to the likeliest, and in runs, so that the server's cache serves them.
var repairOrder = []int{0, 0, 0, 1, 1, 0, 0, 0, 1, 2}

var testName = words.Pattern(`(?:--- FAIL: |FAIL: |ERROR: |::|_ )(Test\w+|test\w+)|(?m)^\s*not ok \d+ - (.+)`)

// reportsFailure reports whether a text speaks of something that can be seen to fail.
func (s *solver) reportsFailure(text string) bool {
	return english.AboutFailure(text) || english.Fixes(text) && (english.AboutTests(text) && !english.AddsTest(text) || len(s.spelledCommands(text)) > 0 && !words.Has(text, "should"))
}

// failingCommand is the command that shows the failure which a step speaks of, if it speaks of one.
func (s *solver) failingCommand(st step) string {
	if !s.request.mayRun() {
		return ""
	}
	if !s.reportsFailure(st.text) {
		return s.complainant(st)
	}
	for _, c := range s.request.clauses { // the one that is said to fail, and not any that is mentioned
		commands := s.spelledCommands(c.Text)
		if len(commands) > 0 && c.Kind != english.Forbidding && (c.Kind == english.Running || s.reportsFailure(c.Text) || len(s.request.clauses) <= 2 && routine(commands[0])) {
			return commands[0]
		}
	}
	if commands := s.spelledCommands(s.request.allowed()); len(commands) == 1 && routine(commands[0]) && strings.Contains(st.text, commands[0]) {
		return commands[0]
	}
	script, tests := "", s.testCommand()
	if len(st.files) > 0 {
		script = s.script(st)
	} else if !english.AboutTests(st.text) || tests == "" {
		script = s.checker()
	}
	switch {
	case english.AboutBuild(st.text) && s.project.has("go.mod") && !english.AboutTests(st.text):
		return "go vet ./..."
	case english.AboutTests(st.text) && tests != "" || script == "":
		return tests
	}
	return s.launcher(script)
}

var startsCommand = words.Matcher(`(?i)^((the|(ba)?sh|python3?|node) )?\S*$`)

// complainant is the command of a checker that a step opens with, as the subject of a remark: "lint.sh trips over the list".
func (s *solver) complainant(st step) string {
	subject := strings.TrimPrefix(strings.TrimSpace(st.text), "`")
	if len(st.files) == 0 || len(st.fresh) > 0 || english.AddsEntry(st.order) || english.Wishes(st.text) && !english.Fixes(st.text) {
		return ""
	}
	name := st.files[0]
	before, after, _ := strings.Cut(subject, path.Base(name))
	if !checkerName(path.Base(name)) || s.launcher(name) == "" || !startsCommand(before) || strings.HasPrefix(after, ":") {
		return ""
	}
	return append(s.spelledCommands(st.text), s.launcher(name))[0]
}

// repair looks for the cause of a command's failure, and fixes it.
func (s *solver) repair(st step, failure *run) error {
	suspects, evidence := s.suspects(st, failure)
	if len(suspects) == 0 {
		s.giveUp("The failure could not be traced to a file. Name the file to fix.")
		return nil
	}
	return s.tryFixes(st, failure, suspects, evidence)
}

// tryFixes rewrites the suspects until the command passes. A fix that does not help is taken back.
func (s *solver) tryFixes(st step, failure *run, suspects []source.Block, evidence string) error {
	if err := s.read(suspects[0]); err != nil {
		return err
	}
	// An error that the user pasted is in the evidence already.
	request := source.Join(slices.DeleteFunc(source.Split(st.text), func(line string) bool { return strings.Contains(failure.output, strings.TrimSpace(line)) }))
	var tried []string
	for fix := range s.fixesFor(suspects, request, evidence, failure) {
		f := fix.file
		if fix.err != nil {
			return fix.err
		}
		text := s.judge(f.Path, f.Text, fix.text, nil).text
		if text == "" || slices.Contains(tried, text) || fix.drafted && f.IsCode() && (amend.HardCodes(f, text, evidence) || bypasses(f, text, suspects)) {
			continue
		}
		tried = append(tried, text)
		left, err := s.tryFix(f, text, failure)
		if left != failure && err == nil && fix.blind {
			s.report = words.AppendNew(s.report, "The fix in `"+f.Path+"` was found by trying small changes in turn. Check that it is right for more than the tests.")
		}
		switch {
		case err != nil || left == nil:
			return err
		case left != failure:
			return s.repair(st, left)
		}
	}
	s.giveUp("None of the fixes worked, so they were taken back. Say what the cause is, or try a larger model.")
	return nil
}

// bypasses reports whether a fix stops calling another suspect, which would leave the fault there for its other callers.
func bypasses(f *source.File, after string, suspects []source.Block) bool {
	gone, added := amend.SmallestEdit(f.Text, after)
	calls := func(text string) bool {
		return slices.ContainsFunc(suspects, func(b source.Block) bool { return b.Name != "" && words.Has(text, b.Name+"(") })
	}
	return calls(gone) && !calls(added)
}

// tryFix writes a fix, and keeps it if the command then passes or fewer tests fail. It returns the failure that is left.
func (s *solver) tryFix(f *source.File, text string, failure *run) (*run, error) {
	changed, runs := slices.Clone(s.changed), slices.Clone(s.runs)
	if err := s.write(f.Path, text); err != nil || s.failed || failure.command == "" {
		return nil, err
	}
	var limit []chat.Field
	if failure.took < quickCheck {
		limit = []chat.Field{briefly()}
	}
	ran, err := s.perform(failure.command, limit...)
	if err != nil || !ran.failed {
		return nil, err
	}
	if ran.improvesOn(failure) {
		return ran, nil
	}
	err = s.write(f.Path, f.Text)
	s.changed, s.runs = changed, runs
	return failure, err
}

var failureCount = words.Pattern(`(?m)^\W+ fail (\d+)$`)

// improvesOn reports whether fewer tests fail than before, and no new one. Node's names may have been cut, but it ends with a count.
func (r *run) improvesOn(earlier *run) bool {
	if now, then := failureCount().FindStringSubmatch(r.output), failureCount().FindStringSubmatch(earlier.output); now != nil && then != nil {
		fails, _ := strconv.Atoi(now[1])
		failed, _ := strconv.Atoi(then[1])
		return fails < failed && !strings.Contains(r.output, "Node.js v") // a file that crashes counts as one
	}
	before, after := earlier.failedTests(), r.failedTests()
	if len(before) == 0 { // it now builds, or a script of assertions gets further
		return strings.Contains(earlier.output, "[build failed]") && len(after) > 0 && !strings.Contains(r.output, "[build failed]") ||
			earlier.assertionLine() > 0 && r.assertionLine() > earlier.assertionLine()
	}
	return len(after) > 0 && len(after) < len(before) && len(words.AppendNew(before, after...)) == len(before) && !strings.Contains(r.output, "panic:")
}

// assertionLine is the line of a test at which an assertion stopped it, or 0.
func (r *run) assertionLine() (line int) {
	for _, match := range location().FindAllStringSubmatch(r.output, -1) {
		if source.TestPath(match[1]) && strings.Contains(r.output, "AssertionError") {
			line, _ = strconv.Atoi(match[2])
		}
	}
	return line
}

func (r *run) failedTests() []string {
	var names []string
	for _, match := range testName().FindAllStringSubmatch(r.output, -1) {
		names = words.AppendNew(names, match[1]+match[2])
	}
	return names
}
