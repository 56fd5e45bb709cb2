// Package child runs programs so that neither they nor what they start outlive their use.
package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Command returns a command to pass to Start. It has no controlling terminal, and lacks the hidden variables.
func Command(dir string, hidden []string, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = dir, Detached()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(hidden, func(secret string) bool { return strings.EqualFold(secret, name) })
	})
	cmd.Env = append(cmd.Env, "PWD="+dir)
	return cmd
}

// Family is a running program and its descendants.
type Family struct {
	// Exited is closed when the program itself has ended. Its ProcessState may be read from then on.
	Exited <-chan struct{}
	group  group
	err    error
}

// Start starts the command, whose streams must be files or nil. The caller must Kill the family in the end.
func Start(cmd *exec.Cmd) (*Family, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	family := &Family{Exited: exited, group: adopt(cmd.Process.Pid)}
	go func() {
		family.err = cmd.Wait()
		close(exited)
	}()
	return family, nil
}

// Run runs the command until it or ctx ends, and then kills whatever it left running.
// Its streams need not be files if it has a WaitDelay.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	family, err := Start(cmd)
	if err != nil {
		return err
	}
	select {
	case <-family.Exited:
	case <-ctx.Done():
	}
	family.Kill()
	if <-family.Exited; errors.Is(family.err, exec.ErrWaitDelay) {
		return nil
	}
	return family.err
}

// Terminate asks the family to end, which lets programs remove their lock files.
func (f *Family) Terminate() { f.group.terminate() }

// Kill ends what is left of the family, and reports whether anything was.
func (f *Family) Kill() (survivors bool) { return f.group.kill() }
