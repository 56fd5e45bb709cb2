package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"heddle/internal/child"
)

const (
	shell = "sh"
	// largestOutput bounds what is kept of a script's output.
	largestOutput = 1 << 20
)

// script prepares a shell script to run in a folder. child.Run ends what it leaves running, which could touch the next task.
func script(dir, text string) *exec.Cmd {
	cmd := child.Command(dir, nil, shell, "-c", text)
	cmd.Env = append(environment(), "PWD="+dir)
	cmd.WaitDelay = time.Second
	return cmd
}

// capture keeps the start of a command's output.
type capture struct{ kept bytes.Buffer }

func (c *capture) Write(p []byte) (int, error) {
	c.kept.Write(p[:min(len(p), largestOutput-c.kept.Len())])
	return len(p), nil
}

// PromptVariable is the environment variable in which another agent finds the request.
const PromptVariable = "HEDDLE_EVAL_PROMPT"

// Command returns a Solver that runs another agent as a shell command. Its standard output is the answer.
// It is not confined, since it has to reach its model.
func Command(command string) Solver {
	return func(ctx context.Context, job Job) (Attempt, error) {
		var answer, log capture
		cmd := script(job.Project, command)
		cmd.Env = append(cmd.Env, PromptVariable+"="+job.Request)
		cmd.Stdout, cmd.Stderr = &answer, &log
		err := child.Run(ctx, cmd)
		attempt := Attempt{Answer: answer.kept.String(), Transcript: log.kept.String()}
		if err == nil || ctx.Err() != nil {
			return attempt, nil
		}
		// A shell exits with 126 or 127 when it cannot start a program, which would fail every task alike.
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() == 126 || exit.ExitCode() == 127 {
			return attempt, fmt.Errorf("the agent's command did not start (%w): %s", err, bytes.TrimSpace(log.kept.Bytes()))
		}
		attempt.Problem = err.Error()
		return attempt, nil
	}
}
