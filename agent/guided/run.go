package guided

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
)

// run is a command that has run.
type run struct {
	command, output, exit string
	failed                bool
	// took includes any wait for approval.
	took time.Duration
}

var exitNote = words.Pattern(`\[exit \d+\]\s*$`)

func (s *solver) execute(command string, more ...chat.Field) (*run, error) {
	start := time.Now()
	result, err := s.callWith(chat.Bash, append(fields("command", command), more...))
	s.project.forgetAll()
	output := strings.TrimRight(exitNote().ReplaceAllString(result.Text, ""), "\n")
	return &run{command: command, output: output, exit: result.Summary, failed: result.Status != chat.OK, took: time.Since(start)}, err
}

// briefly limits a command that is known to be quick, since a wrong draft can make a loop endless.
func briefly() chat.Field {
	return chat.Field{Name: "timeout", Value: chat.JSON(int(2 * quickCheck / time.Second))}
}

// perform runs a command whose outcome the user is to hear of. It replaces an earlier outcome of the same command.
func (s *solver) perform(command string, more ...chat.Field) (*run, error) {
	ran, err := s.execute(command, more...)
	s.runs = append(slices.DeleteFunc(s.runs, func(r *run) bool { return r.command == command }), ran)
	return ran, err
}

// doQuietly runs a command that is a change in itself, and reports only what it did or how it failed.
func (s *solver) doQuietly(command, done string) error {
	ran, err := s.execute(command)
	switch {
	case err != nil:
	case ran.failed:
		s.giveUp("%s", ran.quote())
	default:
		s.report = append(s.report, done)
	}
	return err
}

// lastRun is the latest command that was performed, or nil.
func (s *solver) lastRun() *run {
	if len(s.runs) == 0 {
		return nil
	}
	return s.runs[len(s.runs)-1]
}

// quote shows a short output as it was, since a tiny model's retelling cannot be trusted.
func (r *run) quote() string {
	const mostLines, mostBytes = 12, 1000
	outcome := "succeeded"
	if r.failed {
		outcome = "failed (" + r.exit + ")"
	}
	lines := source.Split(r.output)
	if len(lines) > mostLines || len(r.output) > mostBytes {
		lines = r.gist()
	}
	if len(lines) == 0 || len(lines) > mostLines || len(source.Join(lines)) > mostBytes {
		return fmt.Sprintf("`%s` %s.", r.command, outcome)
	}
	return fmt.Sprintf("`%s` %s:\n\n    %s", r.command, outcome, strings.Join(lines, "\n    "))
}

var (
	telling       = words.Matcher(`(?i)error|fail|assert|expect|want|got|actual|panic|undefined|cannot|broken|missing|invalid|!=|^E |^[+-] |\.\w+:\d+:`)
	uninformative = words.Matcher(`^(FAIL\s|FAIL$|FAILED|ok|\?|#|Traceback|exit |\[exit|\(exit|=+|---+$)|^\s*(at |throw |File "|code:|operator:|generatedMessage|failureType|name:)`)
)

// telling is the gist, or all lines if they are few or none stands out.
func (r *run) telling() []string {
	const few = 3
	if gist := r.gist(); len(gist) > 0 && strings.Count(r.output, "\n") >= few {
		return gist
	}
	return source.Split(r.output)
}

// gist keeps the lines of a failure that say what went wrong.
func (r *run) gist() []string {
	if !r.failed {
		return nil
	}
	return words.AppendNew(nil, slices.DeleteFunc(source.Split(r.output), func(line string) bool { return !telling(line) || uninformative(line) })...)
}
