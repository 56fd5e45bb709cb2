package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"

	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"heddle/tools/permit"
)

// The Landlock versions that added what Heddle relies on.
const (
	abiRename  = 2
	abiTCP     = 4
	abiSignals = 6
	abiSockets = 9
	abiUDP     = 10
)

// landlocked starts this program again as a helper, which restricts itself and then becomes the command.
type landlocked struct {
	abi int
	// ownNetwork says that commands get a network namespace. Landlock's own rules name ports and not hosts,
	// so without one they must refuse loopback too.
	ownNetwork bool
}

func (*landlocked) name() string { return Landlock }

func (k *landlocked) describe() string {
	text := "commands write only to the project, $TMPDIR and build caches; "
	switch {
	case k.ownNetwork:
		text += "no network but their own loopback"
	case k.abi >= abiUDP:
		text += "no TCP or UDP, loopback included"
	case k.abi >= abiTCP:
		text += "no TCP, loopback included, but UDP is open"
	default:
		text += "the network is open"
	}
	if k.abi < abiSockets {
		text += "; Unix sockets are open"
	}
	return text + "; credentials are hidden; .git and secrets in the project are not, so commands that name them ask"
}

func (k *landlocked) probe() (permit.Guarantees, error) {
	if k.abi, _ = landlocksys.LandlockGetABIVersion(); k.abi < abiRename {
		return permit.Guarantees{}, errors.New("needs Linux 5.19 or later with Landlock enabled")
	}
	if !initialized {
		return permit.Guarantees{}, errors.New("the program did not call sandbox.Init")
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	var err error
	for _, k.ownNetwork = range []bool{true, false} {
		cmd := exec.CommandContext(ctx, "/bin/sh", "-c", ":")
		k.start(cmd, nil)
		if err = try(cmd); err == nil {
			break
		}
	}
	return permit.Guarantees{Writes: true, Network: k.ownNetwork || k.abi >= abiTCP, Signals: k.abi >= abiSignals}, err
}

func (k *landlocked) wrap(cmd *exec.Cmd, l layout) {
	var orders []string
	for order, paths := range map[string][]string{
		orderWrite: slices.Concat([]string{l.project, l.temp}, l.caches), orderRead: l.readable, orderHide: l.hidden,
	} {
		for _, path := range paths {
			orders = append(orders, order+"="+path)
		}
	}
	k.start(cmd, orders)
}

func (k *landlocked) start(cmd *exec.Cmd, orders []string) {
	if k.ownNetwork {
		orders = append(orders, orderLoopback)
		if cmd.SysProcAttr == nil {
			cmd.SysProcAttr = &syscall.SysProcAttr{}
		}
		attributes := cmd.SysProcAttr
		attributes.Cloneflags |= unix.CLONE_NEWNET
		if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
			attributes.Cloneflags |= unix.CLONE_NEWUSER
			attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
			attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
			attributes.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
		}
	}
	// This name still works when the program has been rebuilt or removed since it started.
	prepend(cmd, "/proc/self/exe", slices.Concat([]string{helperArgument}, orders, []string{"--"})...)
}
