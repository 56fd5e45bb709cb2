package sandbox

import (
	"net"
	"os"
	"strings"
	"testing"

	"heddle/tools/permit"
)

func (f *fixture) landlock() *landlocked {
	k, _ := f.choose().mechanism.(*landlocked)
	return k
}

func (f *fixture) cannotReach(network, address string) {
	listener, err := net.Listen(network, address)
	must(f.t, err)
	defer listener.Close()
	must(f.t, dial(network, listener.Addr().String()))
	f.isBlocked(`"$SELF" dial ` + network + " " + listener.Addr().String())
}

func TestOutsideListenersCannotBeReached(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		f.needs(func(g permit.Guarantees) bool { return g.Network })
		f.cannotReach("tcp", "127.0.0.1:0")
	})
}

func TestOutsideSocketsCannotBeReached(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		if k := f.landlock(); k != nil && k.abi < abiSockets {
			t.Skip(f.Describe())
		}
		f.cannotReach("unix", f.home+"/agent.sock")
		f.cannotReach("unix", "@"+f.home)
		f.succeeds(`"$SELF" dial unix "own:$TMPDIR/own.sock"`)
	})
}

func TestACommandReachesItsOwnServer(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		if k := f.landlock(); k != nil && !k.ownNetwork {
			t.Skip(f.Describe())
		}
		f.succeeds(`"$SELF" dial tcp own:127.0.0.1:0`)
	})
}

func TestLandlockWithoutANamespaceRefusesTheNetwork(t *testing.T) {
	f := newFixture(t, Landlock)
	if f.landlock().abi < abiUDP {
		t.Skip(f.Describe())
	}
	f.landlock().ownNetwork = false
	f.cannotReach("tcp", "127.0.0.1:0")
	listener, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	f.isBlocked(`"$SELF" dial udp ` + listener.LocalAddr().String())
}

func TestCommandsKeepNoPowerToUndoTheSandbox(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		got := strings.TrimLeft(strings.TrimSpace(f.succeeds(`sed -n 's/^CapPrm://p' /proc/self/status`)), "0")
		if got != "" && got != "b" { // CHOWN, DAC_OVERRIDE and FOWNER
			t.Errorf("capabilities %s", got)
		}
	})
}

func TestTmpIsPrivateAndLasts(t *testing.T) {
	f := newFixture(t, Bubblewrap)
	name := f.temp + "-private"
	if !strings.HasPrefix(name, "/tmp/") {
		t.Skip("TMPDIR is not /tmp")
	}
	f.succeeds("echo kept > " + name)
	if got := f.succeeds("cat " + name); got != "kept\n" || exists(name) {
		t.Errorf("read %q, and on the machine: %v", got, exists(name))
	}
}

func TestBrokenBubblewrapFallsThroughToLandlock(t *testing.T) {
	f := newFixture(t, Landlock)
	f.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: no permission to create a namespace' >&2; exit 1")
	t.Setenv("PATH", f.project+"/bin:"+os.Getenv("PATH"))
	t.Setenv("HEDDLE_SANDBOX", "")
	box := New(Settings{Project: f.project})
	if box.Name() != Landlock || !strings.Contains(box.Describe(), "no permission to create a namespace") {
		t.Error(box.Describe())
	}
}
