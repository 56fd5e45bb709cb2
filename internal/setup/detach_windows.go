package setup

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives a program its own hidden console, so that neither Ctrl-C nor a closing terminal reaches it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func terminate(process *os.Process) error { return process.Kill() }
