package eval

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// checkTimeout leaves room for a first compilation with empty caches.
const checkTimeout = 2 * time.Minute

// The reasons for a failure. They say nothing of a task's content, so a held-out set can be run unseen.
const (
	damagedFiles = "damaged files"
	wrongAnswer  = "wrong answer"
	failedCheck  = "check failed"
)

// Confiner rewrites a command, whose Dir is the project, to run in a sandbox. release is called once it has ended.
type Confiner func(cmd *exec.Cmd) (release func(), err error)

// verdict is the judgement of one attempt. It is a pass when failure is empty.
type verdict struct {
	inspection
	failure, detail string
}

func judge(ctx context.Context, task *Task, dir, answer string, confine Confiner) (verdict, error) {
	found, err := inspect(task, dir)
	if err != nil {
		return verdict{failure: damagedFiles, detail: err.Error()}, nil //nolint:nilerr // The agent destroyed its folder.
	}
	if found.damage != nil {
		return verdict{found, damagedFiles, strings.Join(found.damage, "\n")}, nil
	}
	if wrong := judgeAnswer(task, answer); wrong != "" {
		return verdict{found, wrongAnswer, wrong}, nil
	}
	if task.Check == "" {
		return verdict{inspection: found}, nil
	}
	passed, output, err := runCheck(ctx, task, dir, confine)
	if passed {
		return verdict{found, "", output}, err
	}
	return verdict{found, failedCheck, output}, err
}

func runCheck(ctx context.Context, task *Task, dir string, confine Confiner) (passed bool, output string, err error) {
	if err := task.Hidden.write(dir); err != nil {
		return false, err.Error(), nil //nolint:nilerr // Something that the agent made is in the way.
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	var printed capture
	cmd := script(ctx, dir, "set -e\n"+task.Check)
	// Python trusts bytecode by a source's size and second, which a quick edit can leave the same.
	cmd.Env = append(cmd.Env, "PYTHONDONTWRITEBYTECODE=1", "PYTHONPYCACHEPREFIX=.no-bytecode", "GOWORK=off")
	cmd.Stdout, cmd.Stderr = &printed, &printed
	if confine != nil {
		release, err := confine(cmd)
		if err != nil {
			return false, "", fmt.Errorf("cannot confine the check: %w", err)
		}
		defer release()
	}
	failure := finish(cmd)
	switch {
	case failure == nil:
		return true, printed.kept.String(), nil
	case ctx.Err() != nil:
		return false, printed.kept.String() + "the check was stopped after " + checkTimeout.String(), nil
	}
	return false, printed.kept.String() + failure.Error(), nil
}
