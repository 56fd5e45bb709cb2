package permit

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

func (l *line) find(c invocation) usage {
	args := c.args[1:]
	use := usage{readOnly: true}
	for len(args) > 0 && listed(args[0].text, "-H -L -P -E -X -s -x --") {
		use.readOnly = use.readOnly && args[0].text != "-L"
		args = args[1:]
	}
	start := slices.IndexFunc(args, func(w word) bool { return hasAnyPrefix(w.text, "-", "(", "!") })
	if start < 0 {
		start = len(args)
	}
	roots, expression := orHere(args[:start]), args[start:]
	use.add(lists, roots...)
	for i := 0; i < len(expression); i++ {
		switch action := expression[i].text; {
		case listed(action, "-exec -execdir -ok -okdir"):
			use.readOnly = false
			length := slices.IndexFunc(expression[i:], func(w word) bool { return w.text == ";" || w.text == "+" })
			if length < 0 {
				length = len(expression) - i
			}
			l.findExec(c, expression[i+1:i+length], l.found(c, roots, expression[:i]))
			i += length
		case action == "-delete":
			use.readOnly = false
			use.add(removes, l.found(c, roots, expression[:i])...)
		case listed(action, "-fprint -fprint0 -fprintf -fls -files0-from -follow -f"):
			use.readOnly = false
			use.add(writes, expression[i+1:min(i+2, len(expression))]...)
		}
	}
	return use
}

// findExec judges the command that find runs, with the files that it may find in place of {}.
func (l *line) findExec(c invocation, command, found []word) {
	inner := invocation{dir: c.dir, depth: c.depth + 1}
	for _, w := range command {
		if w.text == "{}" {
			inner.args = append(inner.args, found...)
		} else {
			inner.args = append(inner.args, w)
		}
	}
	l.run(inner)
}

// found returns a superset of what find's tests select. Of the tests it knows only -name and -type.
func (l *line) found(c invocation, roots, tests []word) []word {
	selects := findTests(texts(tests))
	var found []word
	for _, root := range roots {
		if root.unknown || c.dir == unknownDir || l.outside(l.Files.Resolve(c.join(root.text))) {
			return []word{{text: "{}", unknown: true}}
		}
		complete := l.walk(l.Files.Resolve(c.join(root.text)), func(file string, entry fs.DirEntry) bool {
			if len(found) <= maxFields && selects(entry) {
				found = append(found, word{text: file})
			}
			return true
		})
		if !complete || len(found) > maxFields {
			return []word{{text: "{}", unknown: true}}
		}
	}
	return found
}

func findTests(tests []string) func(fs.DirEntry) bool {
	alternatives := slices.ContainsFunc(tests, func(test string) bool { return listed(test, "-o -or , (") })
	return func(entry fs.DirEntry) bool {
		for i := 1; i < len(tests) && !alternatives; i++ {
			if i > 1 && listed(tests[i-2], "! -not") {
				continue
			}
			switch test, value := tests[i-1], tests[i]; {
			case test == "-name" && !strings.Contains(value, "["):
				if matched, err := path.Match(value, entry.Name()); !matched && err == nil {
					return false
				}
			case test == "-type" && (value == "f" && entry.IsDir() || value == "d" && !entry.IsDir()):
				return false
			}
		}
		return true
	}
}
