package tools

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"heddle/internal/chat"
	"heddle/internal/child"
)

const (
	liveInterval = 50 * time.Millisecond
	// grace is how long a command gets to clean up, and its background children to finish printing.
	grace = 200 * time.Millisecond
	// drainLimit bounds the wait for a pipe that is held by a process out of reach.
	drainLimit = time.Second
)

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
	in.Budget -= len(note) + 1
	if text != "" && (result.Status != chat.OK || e.advice != "") {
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
