//go:build unix

package child

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Detached gives a program its own session, so that neither Ctrl-C nor a closing terminal reaches it.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// group is the session that a program leads.
type group struct {
	leader int
	// watchdog kills the group when lifeline closes, as it does even when Heddle is killed outright.
	watchdog *exec.Cmd
	lifeline io.Closer // held so that it stays open
}

func adopt(leader int) group {
	watchdog := exec.Command("/bin/sh", "-c", `read _; kill -s KILL -- "-$0"`, strconv.Itoa(leader))
	watchdog.Dir, watchdog.Env, watchdog.SysProcAttr = "/", []string{}, Detached()
	lifeline, err := watchdog.StdinPipe()
	if err != nil || watchdog.Start() != nil {
		return group{leader: leader}
	}
	return group{leader, watchdog, lifeline}
}

func (g group) terminate() { g.signal(unix.SIGTERM) }

func (g group) kill() bool {
	survivors := g.signal(unix.SIGKILL)
	if g.watchdog != nil {
		_ = g.watchdog.Process.Kill()
		_ = g.watchdog.Wait()
	}
	return survivors
}

func (g group) signal(signal syscall.Signal) (reached bool) {
	reached = unix.Kill(-g.leader, signal) == nil
	// Programs such as timeout leave the process group but not the session. Only /proc lists those.
	processes, _ := os.ReadDir("/proc")
	for _, process := range processes {
		if pid, err := strconv.Atoi(process.Name()); err == nil {
			if session, _ := unix.Getsid(pid); session == g.leader && unix.Kill(pid, signal) == nil {
				reached = true
			}
		}
	}
	return reached
}
