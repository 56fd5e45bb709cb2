package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"heddle/tools/permit"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// seatbeltBase allows everything and then takes away. In a profile the last matching rule wins.
const seatbeltBase = `(version 1)
(allow default)
(deny file-write*)
(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(deny network*)
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(deny signal)
(allow signal (target same-sandbox))
(deny appleevent-send)
(deny lsopen)
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc") (global-name "com.apple.pasteboard.1"))
`

func mechanisms() []mechanism { return []mechanism{seatbelt{}} }

type seatbelt struct{}

func (seatbelt) name() string { return Seatbelt }

func (seatbelt) describe() string {
	return "commands write only to the project, $TMPDIR and build caches; no network but this machine's loopback; " +
		".git is read-only; credentials and the project's untracked secrets are hidden"
}

func (s seatbelt) probe() (permit.Guarantees, error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	// A whole profile is tried, so that a rule that this macOS rejects means no sandbox and not failing commands.
	cmd := exec.CommandContext(ctx, "/usr/bin/true")
	s.start(cmd, layout{project: "/var/empty", temp: resolve(os.TempDir()), hidden: []string{"/var/empty/x"}}, nil)
	return permit.Guarantees{Writes: true, Git: true, Network: true, Signals: true}, try(cmd)
}

func (s seatbelt) wrap(cmd *exec.Cmd, l layout) {
	readOnly, secrets := l.survey()
	l.hidden = append(l.hidden, secrets...)
	s.start(cmd, l, readOnly)
}

// start passes paths as parameters, so that no name can become part of the profile.
func (seatbelt) start(cmd *exec.Cmd, l layout, readOnly []string) {
	type rule struct{ format, path string }
	var rules []rule
	add := func(format string, paths ...string) {
		for _, path := range paths {
			rules = append(rules, rule{format, path})
		}
	}
	add("(allow file-read* file-write* %s)", append([]string{l.project, l.temp}, l.caches...)...)
	add("(allow network-bind network-inbound (local unix-socket %s))", l.temp)
	add("(allow network-outbound (remote unix-socket %s))", l.temp)
	add("(allow file-read* %s)", l.readable...)
	add("(deny file-write* %s)", readOnly...)
	add("(deny file-read-data file-write* %s)", l.hidden...)
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(len(a.path), len(b.path)) })
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	var args []string
	for i, r := range rules {
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		fmt.Fprintf(&profile, r.format+"\n", fmt.Sprintf(`(subpath (param "P%d"))`, i))
	}
	prepend(cmd, sandboxExec, append(args, "-p", profile.String(), "--")...)
}
