package permit

import (
	"path/filepath"
	"slices"
	"strings"
)

// dirs are the folders that the shell may be in at some point.
type dirs []string

func (d dirs) or(other dirs) dirs {
	union := slices.Compact(slices.Sorted(slices.Values(slices.Concat(d, other))))
	if len(union) > maxDirs {
		return dirs{unknownDir}
	}
	return union
}

// outcome is where the shell may be after a statement succeeded, and after it failed.
type outcome struct{ ok, failed dirs }

func (o outcome) either() dirs { return o.ok.or(o.failed) }

// move follows cd and its relatives.
func (s *script) move(c invocation) outcome {
	here := dirs{c.dir}
	switch name := c.program(); {
	case listed(name, "pushd popd eval builtin command"):
		if name == "pushd" || name == "popd" || strings.Contains(spell(c.args), "cd") {
			here = dirs{c.dir, unknownDir}
		}
		return outcome{here, here}
	case name != "cd":
		return outcome{here, here}
	}
	target := cdTarget(c, s.variable(c.dir, "HOME"))
	switch {
	case target.unknown || c.dir == unknownDir && !filepath.IsAbs(target.text):
		return outcome{dirs{unknownDir}, here}
	case c.args[0].text == "cd" && s.isFolder(s.Files.Resolve(filepath.Clean(c.join(target.text)))):
		here = nil
	}
	return outcome{dirs{filepath.Clean(c.join(target.text))}, here}
}

func cdTarget(c invocation, home string) word {
	switch {
	case len(c.args) == 1:
		return word{text: home, unknown: home == ""}
	case len(c.args) > 2 || strings.HasPrefix(c.args[1].text, "-"):
		return word{text: spell(c.args[1:]), unknown: true}
	}
	return c.args[1]
}
