//go:build !unix

package eval

import "os/exec"

// ownGroup returns what kills a command once it has started. Its children are not reached on this system.
func ownGroup(cmd *exec.Cmd) (kill func() error) {
	return func() error { return cmd.Process.Kill() }
}
