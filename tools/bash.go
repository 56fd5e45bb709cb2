package tools

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"heddle/internal/chat"
	"heddle/internal/child"
)

const (
	defaultTimeout = 2 * time.Minute
	maxTimeout     = time.Hour
)

// unattended tells programs that nobody is there to page, edit or type a password.
var unattended = []string{
	"TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat",
	"EDITOR=false", "VISUAL=false", "GIT_EDITOR=false", "GIT_SEQUENCE_EDITOR=false", "GIT_TERMINAL_PROMPT=0",
	"DEBIAN_FRONTEND=noninteractive", "PYTHONUNBUFFERED=1",
}

type bashArgs struct {
	Command string
	Timeout float64
}

func (w *workspace) bash(_ context.Context, args bashArgs, in Input) (Action, error) {
	if strings.TrimSpace(args.Command) == "" {
		return Action{}, errors.New("command is empty")
	}
	return Action{Effect: chat.Exec, Command: args.Command, Run: func(ctx context.Context, lent Runtime) chat.Result {
		program, flags := shell()
		cmd := child.Command(w.project, w.hidden, program, append(flags, args.Command)...)
		cmd.Env = append(cmd.Env, unattended...)
		run := execution{cmd: cmd, lent: lent, timeout: args.timeout(), backgrounds: args.backgrounds()}
		if err := run.complete(ctx); err != nil {
			return errorResult(fmt.Errorf("the command did not start: %w", err))
		}
		return run.result(in)
	}}, nil
}

func (a bashArgs) timeout() time.Duration {
	seconds := a.Timeout
	if seconds <= 0 {
		return defaultTimeout
	}
	// Models trained on other agents send milliseconds.
	if seconds >= 5000 && int64(seconds)%1000 == 0 {
		seconds /= 1000
	}
	return time.Duration(min(seconds, maxTimeout.Seconds()) * float64(time.Second))
}

func (a bashArgs) backgrounds() bool {
	return strings.Contains(strings.NewReplacer("&&", "", ">&", "", "&>", "", "|&", "").Replace(a.Command), "&")
}

func shell() (program string, flags []string) {
	switch path, err := exec.LookPath("bash"); {
	case err == nil:
		return path, []string{"-c"}
	case runtime.GOOS == "windows":
		return "powershell", []string{"-NoProfile", "-NonInteractive", "-Command"}
	}
	return "/bin/sh", []string{"-c"}
}
