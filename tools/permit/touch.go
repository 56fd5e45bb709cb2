package permit

import (
	"path/filepath"
	"strings"
	"unicode"
)

// access is what a command does with an argument.
type access int

const (
	// mentions is for a program of which nothing is known: the argument may be a path, or code that holds one.
	mentions access = iota
	lists
	reads
	// searches reads everything below a folder.
	searches
	// alters changes a path and loses no content, as mkdir and chmod do. altersAll does so below a folder too.
	alters
	altersAll
	writes
	redirects
	moves
	removes

	// These describe the operands of a reader as a whole.
	ignores
	setsClock
	filters
	queries
)

func device(path string) bool {
	return listed(path, "- /dev/null /dev/stdin /dev/stdout /dev/stderr /dev/zero /dev/random /dev/urandom /dev/fd/0 /dev/fd/1 /dev/fd/2")
}

// place locates an argument, unless it is not a file or cannot be known.
func (l *line) place(c invocation, w word) (place, bool) {
	if w.unknown || c.dir == unknownDir && !filepath.IsAbs(w.text) {
		l.hint(c.dir, w.text)
		return place{}, false
	}
	if w.text == "" || device(w.text) {
		return place{}, false
	}
	return l.locate(c.join(w.text)), true
}

func (l *line) touch(c invocation, how access, w word) {
	if how == searches {
		l.search(c, w, filter{follow: c.program() == "diff"})
		return
	}
	at, ok := l.place(c, w)
	if !ok {
		if how == removes && (w.unknown || c.dir == unknownDir) {
			l.ask("the files that it deletes cannot be told in advance", "")
		} else if how == redirects {
			l.unusual()
		}
		return
	}
	switch how {
	case mentions:
		l.mention(c, w.text)
	case lists:
		l.list(at)
	case reads:
		l.read(at)
	case moves, removes:
		// These act on a link itself, unless its name ends with a slash.
		if folder, name := filepath.Split(c.join(w.text)); name != "" && name != "." && name != ".." {
			at.real = filepath.Join(l.Files.Resolve(folder), name)
		}
		fallthrough
	default:
		l.edit(at, how != redirects || l.free)
		l.checkLoss(c, at, how)
	}
}

// mention judges an argument of an unknown program by the files that it turns out to name.
func (l *line) mention(c invocation, text string) {
	l.hint(c.dir, text)
	if _, value, ok := strings.Cut(text, "="); ok && strings.HasPrefix(text, "-") {
		text = value
	}
	if strings.Trim(text, "/") == "" || device(text) || strings.Contains(text, "\n") {
		return
	}
	at := l.locate(c.join(text))
	system := WithinAny(at.real, []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/opt", "/nix", "/Library"})
	switch folder := filepath.Dir(at.real); {
	case system:
	case l.exists(at.real):
		l.list(at)
	case l.outside(at.real) && folder != "/" && l.isFolder(folder):
		// A new name in a real folder is most likely an output.
		l.edit(at, true)
	}
}

// hint looks for the names of guarded files anywhere in a text, such as inline code.
func (l *line) hint(dir, text string) {
	if dir == unknownDir {
		dir = l.Project
	}
	parts := func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("'\"`()[]{}<>|&;,=:@", c) }
	seen := map[string]bool{}
	for name := range strings.FieldsFuncSeq(text, parts) {
		if seen[name] {
			continue
		}
		seen[name] = true
		for _, home := range []string{"~/", "$HOME/"} {
			if rest, ok := strings.CutPrefix(name, home); ok {
				name = filepath.Join(l.Home, rest)
			}
		}
		path := invocation{dir: dir}.join(strings.TrimPrefix(name, "$PWD/"))
		if !l.exists(path) && !controls(name) {
			continue
		}
		at := l.locate(path)
		l.refuse(l.denial(readRule, at))
		switch {
		case l.secret(at) && (!l.isFolder(at.real) || l.outside(at.real)):
			l.askSecret(readRule, at)
		case l.protected(at) && !l.sandbox.Git:
			l.ask("it names "+l.short(at.real)+", which controls git or Heddle", "")
		case !l.isFolder(at.real) && l.denial(editRule, at) != "":
			l.ask("it names "+l.short(at.real)+", which a rule keeps from being changed", "")
		}
	}
}
