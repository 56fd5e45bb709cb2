package permit

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// usage is what one simple command does, as far as its arguments tell.
type usage struct {
	readOnly bool
	touches  []touch
	// caution is a reason to ask even in auto mode, unless a rule covers the command.
	caution string
	// danger is the same, but only a rule without a wildcard settles it.
	danger string
	// unconfined says that the command cannot do its job in a sandbox.
	unconfined bool
}

type touch struct {
	access access
	word   word
}

func (u *usage) add(access access, words ...word) {
	for _, w := range words {
		u.touches = append(u.touches, touch{access, w})
	}
}

var here = []word{{text: "."}}

func orHere(words []word) []word {
	if len(words) == 0 {
		return here
	}
	return words
}

func (l *line) usageOf(c invocation) usage {
	name, args := c.program(), c.args[1:]
	if len(args) == 1 && asksVersion(name, args[0].text) {
		return usage{readOnly: true}
	}
	switch name {
	case "cd":
		target := cdTarget(c, l.variable(c.dir, "HOME"))
		if !target.unknown {
			target.text = filepath.Clean(target.text)
		}
		return usage{readOnly: !target.unknown, touches: []touch{{lists, target}}}
	case "git":
		return l.git(c)
	case "find":
		return l.find(c)
	case "grep", "egrep", "fgrep", "rg":
		return l.grep(c)
	case "sed":
		return sed(args)
	case "sh", "bash", "dash", "zsh", "ksh", "eval", "trap", "watch":
		return l.shell(c)
	case "printf":
		// Both -v and %n set a variable.
		return usage{readOnly: len(args) > 0 && !strings.HasPrefix(args[0].text, "-") && !printfAssigns().MatchString(args[0].text)}
	case "command":
		if len(args) > 0 && listed(args[0].text, "-v -V") {
			return usage{readOnly: true}
		}
	}
	if r, ok := readerOf(name); ok {
		return r.usage(args)
	}
	if use, ok := l.writer(c); ok {
		return use
	}
	if w, ok := wrapperOf(c); ok {
		return l.unwrap(c, w)
	}
	return l.unknownProgram(c)
}

var printfAssigns = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-zA-Z]*[hjlLtz]*n`) })

func asksVersion(name, arg string) bool {
	return name == "go" && arg == "version" || name == "node" && arg == "-v" || arg == "--version" &&
		listed(name, "git node npm python python3 pip pip3 ruby java gcc g++ clang make cmake bash")
}

func (l *line) unknownProgram(c invocation) usage {
	var use usage
	use.add(mentions, c.args[1:]...)
	l.hint(c.dir, c.input)
	name := c.program()
	subcommand := parseArguments(c.args[1:], "", true).first()
	switch {
	case listed(name, "shutdown reboot halt poweroff mkfs fdisk mount umount systemctl launchctl crontab"):
		use.danger, use.unconfined = name+" changes the system", true
	case listed(name, "pkill killall") && !l.sandbox.Signals:
		use.danger = name + " may end the user's programs"
	case name == "rsync" && slices.ContainsFunc(c.args, func(w word) bool { return hasAnyPrefix(w.text, "--del", "--remove") }):
		use.danger = "it deletes files that cannot be told in advance"
	case l.sandbox.Writes && !l.sandbox.Network &&
		(listed(name, "curl wget ssh scp sftp rsync nc ncat socat telnet ftp gh") || listed(subcommand, "install publish push upload")):
		use.caution = "it may use the network, which this sandbox cannot block"
	}
	return use
}
