package permit

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the command in its arguments.
type wrapper struct {
	// valued lists its options that take a value.
	valued string
	// skip is how many operands come before the command.
	skip int
}

func wrapperOf(c invocation) (wrapper, bool) {
	switch c.program() {
	case "nohup", "setsid", "command", "builtin", "busybox", "caffeinate":
		return wrapper{}, true
	case "env":
		return wrapper{valued: "-u --unset -C --chdir -S --split-string"}, true
	case "sudo", "doas":
		return wrapper{valued: "-u --user -g --group -C -D -h -p"}, true
	case "nice", "ionice", "stdbuf", "time", "exec", "strace":
		return wrapper{valued: "-n --adjustment -c -i -o -e -f -a"}, true
	case "timeout":
		return wrapper{valued: "-s --signal -k --kill-after", skip: 1}, true
	case "flock", "taskset", "chroot":
		return wrapper{valued: "-w", skip: 1}, true
	case "npx", "bunx":
		return wrapper{valued: "-p --package"}, true
	case "xargs":
		return wrapper{valued: "-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter --arg-file"}, true
	case "uv", "poetry", "pipenv", "bundle":
		return wrapper{skip: 1}, len(c.args) > 2 && listed(c.args[1].text, "run exec")
	}
	return wrapper{}, false
}

// unwrap judges the inner command on its own. The wrapper itself is never read-only.
func (l *line) unwrap(c invocation, w wrapper) usage {
	name := c.program()
	a := parseArguments(c.args[1:], w.valued, true)
	inner := invocation{args: a.operands[min(w.skip, len(a.operands)):], dir: c.dir, input: c.input, depth: c.depth + 1}
	for len(inner.args) > 0 && (strings.Contains(inner.args[0].text, "=") || strings.HasPrefix(inner.args[0].text, "-")) {
		l.hint(c.dir, inner.args[0].text)
		inner.assignments, inner.args = append(inner.assignments, inner.args[0]), inner.args[1:]
	}
	var use usage
	use.add(mentions, a.otherValues("")...)
	switch {
	case name == "sudo" || name == "doas":
		use.danger, use.unconfined = "it runs as another user", true
	case name == "env" && a.has("-S --split-string"):
		l.parse(strings.Join(texts(slices.Concat(a.values("-S --split-string"), inner.args)), " "), dirs{c.dir}, inner.depth)
		return use
	case name == "env" && a.has("-C --chdir"):
		inner.dir = unknownDir
	case name == "xargs" && len(inner.args) > 0:
		inner.args = append(slices.Clone(inner.args), word{text: "...", unknown: true})
	}
	if len(inner.args) > 0 {
		l.run(inner)
	}
	return use
}

// shell judges the code that is handed to another shell.
func (l *line) shell(c invocation) usage {
	valued := "-o -O --rcfile"
	if c.program() == "watch" {
		valued = "-n --interval"
	}
	a := parseArguments(c.args[1:], valued, true)
	code := a.operands
	var use usage
	switch name := c.program(); {
	case name == "eval" || name == "watch":
	case name == "trap" || a.has("-c"):
		code = code[:min(1, len(code))]
		use.add(mentions, a.rest()...)
	case len(code) > 0 && !a.has("-s") && !device(a.first()):
		use.add(mentions, code...)
		return use
	default:
		code = []word{{text: c.input, unknown: c.input == ""}}
	}
	if anyUnknown(code) {
		l.opaque("the shell code that it runs cannot be told in advance")
	} else {
		l.parse(strings.Join(texts(code), " "), dirs{c.dir}, c.depth+1)
	}
	return use
}
