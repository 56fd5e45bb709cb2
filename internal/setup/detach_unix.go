//go:build unix

package setup

import (
	"os"
	"syscall"
)

// terminate asks a detached program and its children to stop, which lets a package manager release its locks.
func terminate(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGTERM) }
