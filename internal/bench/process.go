package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of CPU time in /proc, which is the same on every Linux.
const tick = 10 * time.Millisecond

// load is what a process and its descendants have used so far.
type load struct {
	cpu time.Duration
	// resident and peak are in KiB.
	resident, peak int
	wakeUps        int
}

// stat returns the fields of /proc/PID/stat from the state on, or nil when the process is gone.
func stat(pid int) []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The name before the last bracket may hold spaces.
	return strings.Fields(string(data[strings.LastIndexByte(string(data), ')')+1:]))
}

// family lists a process and, on Linux, its descendants.
func family(root int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid := number(entry.Name()); pid > 0 {
			if fields := stat(pid); len(fields) > 1 {
				children[number(fields[1])] = append(children[number(fields[1])], pid)
			}
		}
	}
	pids := []int{root}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

func measureLoad(root int) (load, error) {
	var total load
	for _, pid := range family(root) {
		fields := stat(pid)
		if len(fields) < 15 {
			continue
		}
		// User and system time, of the process and of the children that it has waited for.
		for _, field := range fields[11:15] {
			total.cpu += time.Duration(number(field)) * tick
		}
		status := fmt.Sprintf("/proc/%d/status", pid)
		total.resident += statusValue(status, "VmRSS")
		total.peak += statusValue(status, "VmHWM")
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
		for _, thread := range threads {
			total.wakeUps += statusValue(thread, "voluntary_ctxt_switches")
		}
	}
	if total.resident == 0 {
		return load{}, fmt.Errorf("/proc shows no process %d: it has ended, or this is not Linux", root)
	}
	return total, nil
}

func statusValue(path, key string) (value int) {
	data, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(data), "\n"+key+":")
	_, _ = fmt.Sscan(rest, &value) // A thread that has just ended counts as nothing.
	return value
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// killTree ends a process with its descendants, since some peers are launchers for another program.
func killTree(root *os.Process) error {
	for _, pid := range family(root.Pid)[1:] {
		if child, err := os.FindProcess(pid); err == nil {
			_ = child.Kill() // It may have ended by itself.
		}
	}
	return root.Kill()
}
