package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"heddle/tools/permit"
)

// The helper's command line is helperArgument, orders such as write=PATH, "--" and the command.
const (
	helperArgument = "__confine"
	orderWrite     = "write"
	orderRead      = "read"
	orderHide      = "hide"
	orderLoopback  = "loopback"
)

var initialized bool

// Init must be the first call in main, and in the TestMain of tests that confine commands. When the process
// was started as the Landlock helper, it does not return.
func Init() {
	initialized = true
	if len(os.Args) > 1 && os.Args[1] == helperArgument {
		fmt.Fprintln(os.Stderr, "heddle: cannot confine the command:", become(os.Args[2:]))
		os.Exit(126)
	}
}

// become restricts this thread and replaces the process by the command. It returns only on failure.
func become(args []string) error {
	end := slices.Index(args, "--")
	if end < 0 || end == len(args)-1 {
		return errors.New("no command given")
	}
	orders := map[string][]string{}
	for _, arg := range args[:end] {
		order, path, _ := strings.Cut(arg, "=")
		orders[order] = append(orders[order], path)
	}
	runtime.LockOSThread()
	config := landlock.V11.BestEffort()
	if orders[orderLoopback] != nil {
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("loopback: %w", err)
		}
		config.HandledAccessNet = 0
	}
	ruleset, flags, err := config.NewRulesetFD(rules(orders)...)
	if err != nil {
		return err
	}
	if err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), dropCapabilities()); err != nil {
		return err
	}
	if err := landlocksys.LandlockRestrictSelf(ruleset, flags); err != nil {
		return err
	}
	return syscall.Exec(args[end+1], args[end+1:], os.Environ())
}

func rules(orders map[string][]string) []landlock.Rule {
	// Raw disks and the user's terminals are in /dev.
	folders, files := around("/", append(orders[orderHide], "/dev"))
	rules := []landlock.Rule{
		landlock.PathAccess(landlocksys.AccessFSReadDir, "/"),
		landlock.RODirs(append(folders, orders[orderRead]...)...).IgnoreIfMissing(),
		landlock.ROFiles(files...).IgnoreIfMissing(),
		landlock.RWFiles("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom").WithIoctlDev().IgnoreIfMissing(),
		landlock.RWDirs("/dev/shm").WithRefer().IgnoreIfMissing(),
	}
	for _, path := range orders[orderWrite] {
		if isFolder(path) {
			rules = append(rules, landlock.RWDirs(path).WithRefer())
		} else {
			rules = append(rules, landlock.RWFiles(path))
		}
	}
	return rules
}

// around lists the largest pieces of a folder that hold nothing hidden, since Landlock can only grant.
func around(folder string, hidden []string) (folders, files []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case entry.Type() == fs.ModeSymlink || slices.Contains(hidden, path):
		case slices.ContainsFunc(hidden, func(secret string) bool { return permit.Within(secret, path) }):
			innerFolders, innerFiles := around(path, hidden)
			folders, files = append(folders, innerFolders...), append(files, innerFiles...)
		case !exists(path):
			// It is gone, or its folder may be listed and not entered.
		case entry.IsDir():
			folders = append(folders, path)
		case entry.Type().IsRegular():
			files = append(files, path)
		}
	}
	return folders, files
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// dropCapabilities leaves root only what it needs for a project that is not its own. With no_new_privs set,
// exec does not give the rest back.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	kept := sets[0].Permitted & (1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER)
	sets = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&header, &sets[0])
}
