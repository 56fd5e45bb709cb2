package permit

import (
	"path/filepath"
	"strings"
)

// writer describes the programs whose arguments say which files they change.
func (l *line) writer(c invocation) (usage, bool) {
	var use usage
	operands := func(valued string) []word { return parseArguments(c.args[1:], valued, false).operands }
	switch c.program() {
	case "rm", "unlink", "shred", "rimraf":
		use.add(removes, operands("")...)
	case "mkdir", "rmdir", "touch":
		use.add(alters, operands("-m --mode -d --date -t -r")...)
	case "chmod", "chown", "chgrp":
		a := parseArguments(c.args[1:], "", false)
		if a.has("-R --recursive") {
			use.add(altersAll, a.operands...)
		} else {
			use.add(alters, a.operands...)
		}
	case "tee":
		use.add(writes, operands("")...)
	case "truncate":
		use.add(writes, operands("-s --size -r")...)
	case "dd":
		for _, w := range c.args[1:] {
			if file, ok := strings.CutPrefix(w.text, "of="); ok {
				use.add(writes, word{file, w.unknown})
			} else if file, ok := strings.CutPrefix(w.text, "if="); ok {
				use.add(reads, word{file, w.unknown})
			}
		}
	case "cp", "install":
		use = l.transfer(c, searches)
	case "ln":
		use = l.transfer(c, mentions)
	case "mv":
		use = l.transfer(c, moves)
	default:
		return use, false
	}
	return use, true
}

// transfer describes a program that takes sources and a destination.
func (l *line) transfer(c invocation, source access) usage {
	const targeted = "-t --target-directory"
	a := parseArguments(c.args[1:], targeted+" -m -S", false)
	sources, targets := a.operands, a.values(targeted)
	if last := len(sources) - 1; len(targets) == 0 && last > 0 {
		sources, targets = sources[:last], sources[last:]
	}
	var use usage
	use.add(source, sources...)
	for _, target := range targets {
		if target.unknown || !l.isFolder(l.Files.Resolve(c.join(target.text))) {
			use.add(writes, target)
			continue
		}
		for _, w := range sources {
			use.add(writes, word{text: target.text + "/" + filepath.Base(w.text)})
		}
	}
	return use
}
