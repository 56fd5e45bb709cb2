package sandbox

import (
	"slices"
	"strings"
)

// Blocked guesses from a failed command's output whether the sandbox stopped it, and explains that to the model.
func (s *Sandbox) Blocked(output string) (why string, blocked bool) {
	guarantees := s.Guarantees()
	output = strings.ToLower(output)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
	}
	denied := says("permission denied", "operation not permitted", "eacces", "eperm")
	switch {
	case !guarantees.Writes:
		return "", false
	case guarantees.Network && (denied && says("connect", "dial ", "socket", "listen ", "bind") || says(
		"network is unreachable", "enetunreach", "could not resolve", "couldn't resolve", "name resolution", "no such host",
		"name or service not known", "nodename nor servname", "eai_again", "enotfound", "unable to resolve host",
		"connection refused", "econnrefused", "failed to connect", "couldn't connect", "cannot connect to", "unknownhostexception",
	)):
		return "The sandbox may have blocked this: a command cannot reach the network or any server started outside it.", true
	case denied || says("read-only file system", "erofs", "device or resource busy", "invalid cross-device link", "bwrap: "):
		return "The sandbox may have blocked this: a command can write only to the project and $TMPDIR, and cannot read secrets or change .git.", true
	}
	return "", false
}
