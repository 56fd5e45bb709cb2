//go:build unix

package eval

import (
	"os/exec"
	"syscall"
)

// ownGroup makes a command lead a process group, and returns what kills that group once it has started.
func ownGroup(cmd *exec.Cmd) (kill func() error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	return func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
