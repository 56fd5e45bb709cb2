//go:build unix

package setup

import (
	"os"
	"syscall"
)

// detached gives a program its own session, so that neither Ctrl-C nor a closing terminal reaches it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// terminate asks a detached program and its children to stop, which lets a package manager release its locks.
func terminate(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGTERM) }
