package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heddle/tools/permit"
)

const mayHaveBlocked = "The sandbox may have blocked this: "

// Blocked guesses from a failed command's output whether the sandbox stopped it, and explains that to the model.
func (s *Sandbox) Blocked(output string) (why string, blocked bool) {
	guarantees := s.Guarantees()
	says := saying(output)
	denied := says("permission denied", "operation not permitted", "eacces", "eperm")
	switch {
	case !guarantees.Writes:
		return "", false
	case guarantees.Network && (denied && says("connect", "dial ", "socket", "listen ", "bind") || says(
		"network is unreachable", "enetunreach", "could not resolve", "couldn't resolve", "name resolution", "no such host",
		"name or service not known", "nodename nor servname", "eai_again", "enotfound", "unable to resolve host",
		"connection refused", "econnrefused", "failed to connect", "couldn't connect", "cannot connect to", "unknownhostexception",
	)):
		return mayHaveBlocked + "a command cannot reach the network or any server started outside it.", true
	case denied || says("read-only file system", "erofs", "device or resource busy", "invalid cross-device link", "bwrap: "):
		return mayHaveBlocked + "a command can write only to the project and $TMPDIR, and cannot read secrets or change .git.", true
	case guarantees.OwnTmp && s.missesHidden(output):
		return mayHaveBlocked + "it hides credentials, denied paths, /tmp and /run, so what is in them seems not to exist.", true
	}
	return "", false
}

func saying(output string) func(phrases ...string) bool {
	output = strings.ToLower(output)
	return func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
	}
}

// missesHidden reports whether the output calls a path missing that is in a folder which bubblewrap shows as empty.
func (s *Sandbox) missesHidden(output string) bool {
	l := s.layout(os.Environ())
	for line := range strings.Lines(output) {
		if !saying(line)("no such file", "enoent", "not found", "not exist", "cannot find", "can't find", "nonexistent") {
			continue
		}
		// A name with spaces stands between quotes or colons.
		names := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("'\"`‘’:()\n", r) })
		if slices.ContainsFunc(append(names, strings.Fields(strings.Join(names, " "))...), l.hides) {
			return true
		}
	}
	return false
}

// hides reports whether a name leads to something that exists and that a command does not see. A relative name is
// tried from the home folder too, since the command may have gone there.
func (l *layout) hides(name string) bool {
	name = strings.TrimPrefix(strings.TrimSpace(name), "~/")
	paths := []string{name}
	if !filepath.IsAbs(name) {
		paths = []string{filepath.Join(l.project, name), filepath.Join(l.home, name)}
	}
	return slices.ContainsFunc(existing(paths), func(path string) bool {
		if permit.WithinAny(path, l.hidden) {
			return !permit.WithinAny(path, l.readable) && !slices.Contains(l.hidden, path)
		}
		return permit.WithinAny(filepath.Dir(path), []string{"/tmp", "/run"}) && !permit.WithinAny(path, []string{l.project, l.home, l.temp})
	})
}
