package child

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detached gives a program its own hidden console, so that neither Ctrl-C nor a closing terminal reaches it.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// group is a job object. Windows kills its processes when the handle closes, also if Heddle is killed outright.
type group struct {
	job, process windows.Handle
}

// adopt does its best: without a job, the program itself can still be ended.
func adopt(pid int) group {
	var g group
	g.process, _ = windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	g.job, _ = windows.CreateJobObject(nil, nil)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = windows.AssignProcessToJobObject(g.job, g.process)
	return g
}

func (g group) terminate() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = windows.TerminateProcess(g.process, 1)
}

func (g group) kill() bool {
	g.terminate()
	_ = windows.CloseHandle(g.job)
	_ = windows.CloseHandle(g.process)
	return false
}
