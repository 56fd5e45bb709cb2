package agent

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"heddle/internal/chat"
	"heddle/session"
	"heddle/session/checkpoint"
	"heddle/tools"
	"heddle/tools/permit"
)

const interruptedText = "Not run: the turn was stopped."

// run carries out a permitted action between two snapshots, and logs what it changed.
func (a *Agent) run(ctx context.Context, t *turn, call pending, action tools.Action, verdict permit.Verdict) (result chat.Result, elapsed time.Duration) {
	var snapshot *checkpoint.Snapshot
	if action.Effect != chat.Read && !verdict.ReadOnly {
		snapshot = a.snapshot(ctx, action)
	}
	result = chat.Result{Status: chat.Failed, Text: interruptedText}
	if ctx.Err() == nil {
		result, elapsed = a.runAction(ctx, call, action, verdict.Confine)
	}
	changed := a.logChanges(ctx, snapshot) || (action.Effect == chat.Write && result.Status == chat.OK)
	if changed && call.origin == byModel {
		t.changed, t.unchecked = true, true
	}
	return result, elapsed
}

func (a *Agent) snapshot(ctx context.Context, action tools.Action) (snapshot *checkpoint.Snapshot) {
	var paths []string // for anything but a file tool, the whole project
	if action.Effect == chat.Write {
		paths = action.Paths
	}
	var err error
	a.await(func() { snapshot, err = a.env.Checkpoints.Snapshot(ctx, paths) })
	switch {
	case err == nil:
		a.warnOnce("snapshot", "")
		if snapshot.Uncovered != "" {
			a.warnOnce(snapshot.Uncovered, snapshot.Uncovered)
		}
	case ctx.Err() == nil:
		a.warnOnce("snapshot", "Changes cannot be undone for now: "+err.Error())
	}
	return snapshot
}

func (a *Agent) logChanges(ctx context.Context, snapshot *checkpoint.Snapshot) (changed bool) {
	if snapshot == nil {
		return false
	}
	var changes []checkpoint.Change
	var err error
	a.await(func() {
		// An interrupted command has changed files too.
		if changes, err = snapshot.Changes(context.WithoutCancel(ctx)); err == nil && len(changes) > 0 {
			_ = a.env.Checkpoints.Prune() // it is tried again after the next change
		}
	})
	if err != nil {
		a.warn("This call's changes cannot be undone: " + err.Error())
	}
	if len(changes) > 0 {
		a.record(session.Checkpoint{Changes: changes})
	}
	return len(changes) > 0
}

// runAction runs an action, and offers to run a command again without the sandbox that stopped it.
// The wait for that answer is no part of elapsed.
func (a *Agent) runAction(ctx context.Context, call pending, action tools.Action, confine bool) (result chat.Result, elapsed time.Duration) {
	runtime := tools.Runtime{Output: func(text string) { a.emit(CallOutput{ID: call.ID, Text: text}) }}
	restore := func() []string { return nil }
	if confine {
		runtime.Confine = func(cmd *exec.Cmd) error {
			undo, err := a.sandbox.Confine(cmd)
			if err == nil {
				restore = undo
			}
			return err
		}
	}
	var putBack []string
	start := time.Now()
	a.await(func() {
		if err := caught(func() error { result = action.Run(ctx, runtime); return nil }); err != nil {
			result = failure(err)
		}
		putBack = restore()
	})
	elapsed = time.Since(start)
	if len(putBack) > 0 {
		text := "The command changed protected settings, which were put back: " + strings.Join(putBack, ", ")
		a.warn(text)
		result.Text = paragraphs(result.Text, text)
	}
	if !confine || result.Status != chat.Failed {
		return result, elapsed
	}
	why, blocked := a.sandbox.Blocked(result.Text)
	if !blocked {
		return result, elapsed
	}
	if a.ask(ctx, Question{Title: "Run it again without the sandbox?", Reason: why, Detail: action.Command}).Answer != No {
		a.emit(Activity{Phase: Running, Detail: call.Name})
		again, more := a.runAction(ctx, call, action, false)
		return again, elapsed + more
	}
	result.Text = paragraphs(result.Text, why)
	return result, elapsed
}
