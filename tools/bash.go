package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"heddle/internal/chat"
	"heddle/internal/child"
)

const (
	defaultTimeout = 2 * time.Minute
	maxTimeout     = time.Hour
	liveInterval   = 50 * time.Millisecond
	// grace is how long a command gets to clean up, and its background children to finish printing.
	grace = 200 * time.Millisecond
	// drainLimit bounds the wait for a pipe that is held by a process out of reach.
	drainLimit = time.Second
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

// execution is one run of a command.
type execution struct {
	cmd     *exec.Cmd
	lent    Runtime
	timeout time.Duration
	// backgrounds tells survivors that the model asked for from helpers that were about to end anyway.
	backgrounds bool

	output capture
	// stopped says why the command was ended, if it was.
	stopped, advice string
}

func (e *execution) complete(ctx context.Context) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	e.cmd.Stdout, e.cmd.Stderr = writer, writer
	family, err := e.start(ctx)
	writer.Close()
	if err != nil {
		return err
	}
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(&e.output, reader)
		close(drained)
	}()
	if e.watch(ctx, family.Exited); e.stopped != "" {
		family.Terminate()
		waitFor(family.Exited, grace)
	} else {
		waitFor(drained, grace)
	}
	if family.Kill() && e.backgrounds && e.stopped == "" {
		e.advice = "Background processes were stopped. Start and use a server in one command."
	}
	waitFor(drained, drainLimit)
	e.show()
	return nil
}

func (e *execution) start(ctx context.Context) (*child.Family, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if e.lent.Confine != nil {
		if err := e.lent.Confine(e.cmd); err != nil {
			return nil, err
		}
	}
	return child.Start(e.cmd)
}

// watch passes output on until the command exits or has to be stopped.
func (e *execution) watch(ctx context.Context, exited <-chan struct{}) {
	deadline, ticks := time.After(e.timeout), time.Tick(liveInterval)
	for e.stopped == "" {
		select {
		case <-exited:
			return
		case <-ticks:
			e.show()
		case <-ctx.Done():
			e.stopped = "interrupted"
		case <-deadline:
			e.stopped = fmt.Sprintf("timed out after %gs", e.timeout.Seconds())
			e.advice = "If it only needs longer, set timeout in seconds."
		}
	}
}

func (e *execution) show() {
	if e.lent.Output != nil {
		if text := e.output.fresh(); text != "" {
			e.lent.Output(text)
		}
	}
}

func waitFor(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

func (e *execution) result(in Input) chat.Result {
	result := chat.Result{Status: chat.Failed, Summary: e.stopped}
	if e.stopped == "" {
		if result.Summary = exitOf(e.cmd.ProcessState); e.cmd.ProcessState.Success() {
			result.Status = chat.OK
		}
	}
	note, text := "["+result.Summary+"]", e.output.text()
	if e.advice != "" {
		note = "[" + result.Summary + ". " + e.advice + "]"
	}
	if in.Budget -= len(note) + 1; text != "" && (result.Status != chat.OK || e.advice != "") {
		result.Text = in.Clip(text) + "\n" + note
	} else {
		result.Text = cmp.Or(in.Clip(text), note)
	}
	return result
}

// exitOf numbers a death by signal as shells do.
func exitOf(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return fmt.Sprintf("exit %d (%v)", 128+int(status.Signal()), status.Signal())
	}
	return fmt.Sprintf("exit %d", state.ExitCode())
}
