package eval

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"heddle/internal/child"
	"heddle/tools/sandbox"
)

// checkTimeout leaves room for a first compilation with empty caches.
const checkTimeout = 2 * time.Minute

// The reasons for a failure. They say nothing of a task's content, so a held-out set can be run unseen.
const (
	damagedFiles = "damaged files"
	wrongAnswer  = "wrong answer"
	failedCheck  = "check failed"
)

// Confinement limits what a check can reach, since it runs what the model wrote.
type Confinement struct {
	// Private lists Heddle's own folders, and Hidden the environment variables that hold keys.
	Private, Hidden []string
	// Off runs checks without a sandbox.
	Off bool
}

// apply rewrites a command that runs in the project. release is to be called once it has ended.
func (c Confinement) apply(cmd *exec.Cmd) (release func(), err error) {
	cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(c.Hidden, name)
	})
	if c.Off {
		return func() {}, nil
	}
	box := sandbox.New(sandbox.Settings{Project: cmd.Dir, Private: c.Private})
	restore, err := box.Confine(cmd)
	if err != nil {
		box.Close()
		return nil, fmt.Errorf("cannot confine the check: %w", err)
	}
	return func() { restore(); box.Close() }, nil
}

// verdict is the judgement of one attempt. It is a pass when failure is empty.
type verdict struct {
	inspection
	failure, detail string
}

func judge(ctx context.Context, task *Task, dir, answer string, confinement Confinement) (verdict, error) {
	found, err := inspect(task, dir)
	if err != nil {
		return verdict{failure: damagedFiles, detail: err.Error()}, nil // The agent ruined its folder.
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
	passed, output, err := runCheck(ctx, task, dir, confinement)
	if passed {
		return verdict{found, "", output}, err
	}
	return verdict{found, failedCheck, output}, err
}

func runCheck(ctx context.Context, task *Task, dir string, confinement Confinement) (passed bool, output string, err error) {
	if err := task.Hidden.write(dir); err != nil {
		return false, err.Error(), nil // Something that the agent made is in the way.
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	var printed capture
	cmd := script(dir, "set -e\n"+task.Check)
	// Python trusts bytecode by a source's size and second, which a quick edit can leave the same.
	cmd.Env = append(cmd.Env, "PYTHONDONTWRITEBYTECODE=1", "PYTHONPYCACHEPREFIX=.no-bytecode", "GOWORK=off")
	cmd.Stdout, cmd.Stderr = &printed, &printed
	release, err := confinement.apply(cmd)
	if err != nil {
		return false, "", err
	}
	defer release()
	failure := child.Run(ctx, cmd)
	switch {
	case failure == nil:
		return true, printed.kept.String(), nil
	case ctx.Err() != nil:
		return false, printed.kept.String() + "the check was stopped after " + checkTimeout.String(), nil
	}
	return false, printed.kept.String() + failure.Error(), nil
}
