// Package guided leads a tiny model through a request, one easy question at a time. Heddle finds the files,
// narrows the choices and checks the results; the model only picks from a list or writes a short fenced text.
// Everything that touches the project is an ordinary tool call. The subpackages are pure: english reads the request,
// source reads files, amend works out new texts, and words serves them all.
package guided

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
)

// Job is one request and what is known around it.
type Job struct {
	Request string
	// Recent lists the files changed lately, newest first.
	Recent []string
	// Failure is the output of a check that failed after this request's changes.
	Failure string
	// Custom is the user's own standing instructions.
	Custom string
	// Room is how many tokens of evidence one question may carry.
	Room int
	// ReadOnly turns every request into a question.
	ReadOnly bool
	// Unattended says that edits and commands need no approval, so that many cheap tries trouble nobody.
	Unattended bool
}

// Host is the agent, as far as a job needs it.
type Host interface {
	// Ask puts one question to the model, out of the user's sight.
	Ask(question Question) (text string, cut bool, err error)
	// Call runs a tool through the agent's pipeline.
	Call(name string, args ...chat.Field) (chat.Result, error)
	// Files lists the project in sorted order, and Read returns a file that the model may see unasked.
	Files() []string
	Read(path string) (text string, ok bool)
	// Syntax describes what is malformed in a file's text, if anything.
	Syntax(path, text string) string
	Tokens(text string) int
	Installed(program string) bool
}

// Question is one small request to the model.
type Question struct {
	Messages []chat.Message
	// Choices, if any, are the only answers allowed.
	Choices []string
	Stop    []string
	Tokens  int
	// Attempt seeds the sample that a repeated question gets. The first time, the answer is the likeliest one.
	Attempt int
}

// Closing is how a job ends.
type Closing struct {
	// Question, if set, is the request with its evidence, for the model to answer with no tools in sight.
	Question string
	// Narrower, if set, is the same with only the best evidence, for when the rest has misled the model.
	// Its answer is begun with Opening.
	Narrower, Opening string
	// Grounded, if set, reports whether an answer keeps to all that the model was shown.
	Grounded func(answer, shown string) bool
	// Sources, if set, quotes the lines that an answer rests on.
	Sources func(answer string) string
	// Report is Heddle's own account of what was done and seen. It follows any answer.
	Report string
	// Failed says that a change was asked for and not made.
	Failed bool
}

// errDenied ends a job whose call the user refused.
var errDenied = errors.New("denied")

// solver is one job in progress.
type solver struct {
	Job
	host    Host
	project *project
	request request
	// runs are the commands whose outcome the user is to hear of.
	runs []*run
	// beforeRuns is the project as the first command found it.
	beforeRuns *snapshot
	changed    []string
	report     []string
	failed     bool
	// brokenCalls is a check that failed because a function's parameters were changed.
	brokenCalls *run
	// goal is the file written last.
	goal *goal
	// written counts the tokens that the model has written.
	written int
	// guessed says that only the model took the request for a change.
	guessed bool
	// enlisted says that something new has been listed with the others of its kind.
	enlisted bool
	// guessedRun says that only Heddle took a question for one that needs a command.
	guessedRun bool
	// offersRefused says that the user turned down a command that Heddle thought of.
	offersRefused bool
}

// Solve carries out a job. Its errors are the host's.
func Solve(job Job, host Host) (Closing, error) {
	s := &solver{Job: job, host: host, project: gather(host)}
	s.request = s.parse(job.Request)
	closing, err := s.solve()
	if errors.Is(err, errDenied) {
		return Closing{Report: s.account("Stopped, because a step was not allowed.")}, nil
	}
	return closing, err
}

func (s *solver) solve() (Closing, error) {
	if s.Failure != "" {
		err := s.repair(s.request.all(), &run{output: s.Failure, failed: true})
		return Closing{Report: s.account(), Failed: s.failed}, err
	}
	if result, err := s.tally(); result != "" || err != nil {
		return Closing{Report: result}, err
	}
	steps, err := s.plan()
	if err != nil {
		return Closing{}, err
	}
	for i, step := range steps {
		switch step.kind {
		case english.Running:
			err = s.runStep(step)
		case english.Changing:
			err = s.change(step)
			if err == nil && s.brokenCalls != nil && (i+1 == len(steps) || steps[i+1].kind != english.Changing) {
				err = s.mendCalls(step)
			}
		}
		if err != nil {
			return Closing{}, err
		}
		if s.failed && len(s.changed) == 0 {
			break // the later steps build on this one
		}
	}
	if s.guessed && s.failed && len(s.changed) == 0 && len(s.runs) == 0 {
		s.report = []string{"No file was changed."}
		s.failed = false
		return s.answer()
	}
	stranded := s.failed && len(s.changed) == 0 // asked about work that was not done, a model makes it up
	if len(steps) == 0 || !stranded && slices.ContainsFunc(steps, func(step step) bool { return step.kind == english.Asking }) {
		return s.answer()
	}
	return Closing{Report: s.account(), Failed: s.failed}, nil
}

// account lists the edits and checks from the record, so that it cannot claim what did not happen.
func (s *solver) account(more ...string) string {
	var lines []string
	if len(s.changed) > 0 {
		lines = append(lines, fmt.Sprintf("Changed `%s`.", strings.Join(s.changed, "`, `")))
	}
	lines = append(lines, s.report...)
	for _, r := range s.runs {
		lines = words.AppendNew(lines, r.quote())
	}
	return strings.Join(append(lines, more...), "\n\n")
}

func (s *solver) giveUp(format string, args ...any) {
	s.failed = true
	s.report = append(s.report, fmt.Sprintf(format, args...))
}

// call runs a tool with arguments given as names and values in turn.
func (s *solver) call(name string, pairs ...string) (chat.Result, error) {
	return s.callWith(name, fields(pairs...))
}

func (s *solver) callWith(name string, args []chat.Field) (chat.Result, error) {
	result, err := s.host.Call(name, args...)
	if err == nil && result.Status == chat.Denied {
		err = errDenied
	}
	return result, err
}

func fields(pairs ...string) []chat.Field {
	var args []chat.Field
	for pair := range slices.Chunk(pairs, 2) {
		args = append(args, chat.Field{Name: pair[0], Value: chat.JSON(pair[1])})
	}
	return args
}

func (s *solver) ask(question Question) (text string, cut bool, err error) {
	text, cut, err = s.host.Ask(question)
	s.written += s.host.Tokens(text)
	return text, cut, err
}

// choose has the model pick one of several answers. Not every server enforces the list, so the first is the default.
func (s *solver) choose(messages []chat.Message, choices []string) (string, error) {
	if len(choices) == 1 {
		return choices[0], nil
	}
	const longestChoice = 60
	text, _, err := s.ask(Question{Messages: messages, Choices: choices, Tokens: longestChoice})
	best := ""
	for _, choice := range choices {
		if strings.Contains(text, choice) && len(choice) > len(best) {
			best = choice
		}
	}
	if best == "" {
		best = choices[0]
	}
	return best, err
}
