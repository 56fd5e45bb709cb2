package permit

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// reader describes a program that only looks, unless it is given certain options.
type reader struct {
	// access is what it does with its operands.
	access access
	// text lists the options whose value is not a path, and files those whose value is a file that it reads.
	text, files string
	// outputs lists the options whose value is a file that it writes.
	outputs string
	// unsafe lists the options that run something, change something or reach files that are not named.
	unsafe string
}

func readerOf(name string) (reader, bool) {
	r, ok := readers()[name]
	return r, ok
}

var readers = sync.OnceValue(func() map[string]reader {
	table := map[string]reader{}
	for names, r := range map[string]reader{
		"echo true false : pwd whoami id uname arch nproc basename dirname seq sleep tr which type": {access: ignores},
		"printf":               {access: ignores, unsafe: "-v"},
		"date":                 {access: setsClock, text: "-d --date -I", files: "-f --file -r --reference", unsafe: "-s --set"},
		"test [":               {access: lists, unsafe: "-v -R"},
		"realpath readlink df": {access: lists},
		"ls":                   {access: lists, text: "-I --ignore --hide", unsafe: "-L --dereference"},
		"stat":                 {access: lists, text: "-c --format --printf"},
		"du":                   {access: lists, text: "-d --exclude", files: "-X", unsafe: "-L --dereference --files0-from"},
		"tree":                 {access: lists, text: "-I -P -L", outputs: "-o", unsafe: "-l -R --fromfile"},
		"cat tac rev nl od cmp comm fold expand strings": {access: reads},
		"head tail": {access: reads, text: "-n -c"},
		"wc":        {access: reads, unsafe: "--files0-from"},
		"cut paste": {access: reads, text: "-d --delimiter"},
		"column":    {access: reads, text: "-s"},
		"hexdump":   {access: reads, files: "-f"},
		"file":      {access: reads, files: "-m", unsafe: "-C --compile -f --files-from -z -Z --uncompress"},
		"base64":    {access: reads, outputs: "-o --output"},
		"md5sum sha1sum sha256sum sha512sum shasum cksum": {access: reads, unsafe: "-c --check"},
		"sort": {access: reads, text: "-t -k", outputs: "-o --output", unsafe: "--compress-program --files0-from -T --temporary-directory"},
		"uniq": {access: filters, text: "-f -s -w"},
		"xxd":  {access: filters, text: "-l -s -c -g"},
		"diff": {access: searches, text: "-I -x --exclude -U -C", files: "-X", unsafe: "-l --paginate --from-file --to-file"},
		"jq":   {access: queries, unsafe: "-f --from-file -L --run-tests"},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = r
		}
	}
	return table
})

func (r reader) usage(args []word) usage {
	a := parseArguments(args, r.text+" "+r.files+" "+r.outputs, false)
	use := usage{readOnly: !a.has(r.unsafe) && !a.has(r.outputs)}
	if r.access == ignores {
		return use
	}
	use.add(writes, a.values(r.outputs)...)
	use.add(reads, a.otherValues(r.text+" "+r.outputs)...)
	switch r.access {
	case setsClock:
		use.readOnly = use.readOnly && (len(a.operands) == 0 || strings.HasPrefix(a.first(), "+"))
	case filters:
		use.readOnly = use.readOnly && len(a.operands) <= 1
		use.add(reads, word{text: a.first()})
		use.add(writes, a.rest()...)
	case queries:
		// A jq program can print the environment and load files.
		use.readOnly = use.readOnly && !jqReachesOut().MatchString(spell(a.operands))
		use.add(mentions, word{text: a.first()})
		use.add(reads, a.rest()...)
	default:
		use.add(r.access, a.operands...)
	}
	return use
}

var jqReachesOut = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^.\w])(env|ENV|import|include)\b`) })

// sedOnlyPrints matches scripts made of addresses, p, d, q, = and substitutions without the w and e flags.
var sedOnlyPrints = sync.OnceValue(func() *regexp.Regexp {
	// A bracket expression may not hold the delimiter, since sed would not end the pattern there.
	const pattern = `(?:[^/\\\n\[]|\\.|\[\^?(?:[^/\]\[\n^]|\[:\w+:\])(?:[^/\]\[\n]|\[:\w+:\])*\])*`
	const address = `(?:\d+|\$|/` + pattern + `/)`
	const command = `\s*(?:` + address + `(?:,(?:\+\d+|` + address + `))?)?\s*!?(?:[pdq=]|s/` + pattern + `/(?:[^/\\\n]|\\.)*/[gpiI\d]*)\s*`
	return regexp.MustCompile(`^` + command + `(?:;` + command + `)*;?$`)
})

func sed(args []word) usage {
	const scripted = "-e --expression"
	a := parseArguments(args, scripted+" -f --file -l", false)
	scripts, files := a.values(scripted), a.operands
	if !a.has(scripted + " -f --file") {
		scripts, files = []word{{text: a.first()}}, a.rest()
	}
	use := usage{readOnly: !a.has("-i -I --in-place -f --file")}
	for _, script := range scripts {
		if !sedOnlyPrints().MatchString(script.text) {
			use.readOnly = false
			use.add(mentions, script)
		}
	}
	use.add(reads, a.values("-f --file")...)
	if a.has("-i -I --in-place") {
		use.add(writes, files...)
	} else {
		use.add(reads, files...)
	}
	return use
}

func (l *line) grep(c invocation) usage {
	ripgrep := c.program() == "rg"
	text := "-e --regexp -A -B -C -m --max-count --after-context --before-context "
	if ripgrep {
		text += "-g --glob --iglob -t --type -T --type-not -r --replace -j -M -d --max-depth --context"
	} else {
		text += "--include --exclude --exclude-dir -d --directories"
	}
	a := parseArguments(c.args[1:], text+" -f --file", false)
	use := usage{readOnly: !ripgrep || !a.has("--pre --hostname-bin -z --search-zip")}
	use.add(reads, a.otherValues(text)...)
	files := a.operands
	if !a.has("-e --regexp -f --file") && !listed("--files", spell(c.args)) {
		files = a.rest()
	}
	if !ripgrep && !a.has("-r -R --recursive --dereference-recursive -d --directories") {
		use.add(reads, files...)
		return use
	}
	if !slices.ContainsFunc(files, func(w word) bool { return l.exists(c.join(w.text)) }) {
		files = slices.Concat(files, here)
	}
	filter := grepFilter(a)
	if ripgrep {
		filter = ripgrepFilter(a)
	}
	for _, file := range files {
		l.search(c, file, filter)
	}
	return use
}

func matchesAny(globs []word, name string) bool {
	return slices.ContainsFunc(globs, func(glob word) bool {
		matched, _ := path.Match(glob.text, name)
		return matched
	})
}

func grepFilter(a arguments) filter {
	exact := func(name string) (globs []word) {
		for _, o := range a.options {
			if o.name == name {
				globs = append(globs, o.value)
			}
		}
		return globs
	}
	include, exclude, excludeDir := exact("--include"), exact("--exclude"), exact("--exclude-dir")
	return filter{follow: a.has("-R --dereference-recursive"), skip: func(name string, folder bool) bool {
		switch {
		case folder:
			return matchesAny(excludeDir, name)
		case len(include) > 0:
			// Mixed with --exclude, the outcome depends on the order of the options.
			return len(exclude) == 0 && !matchesAny(include, name) && !slices.ContainsFunc(include, func(glob word) bool { return strings.Contains(glob.text, "[") })
		}
		return matchesAny(exclude, name)
	}}
}

func ripgrepFilter(a arguments) filter {
	// A glob overrides ripgrep's habit of passing over hidden and ignored files.
	globs := a.values("-g --glob --iglob")
	everything := a.has("-u --unrestricted -. --hidden --type-add") ||
		slices.ContainsFunc(a.options, func(o option) bool { return strings.HasPrefix(o.name, "--no-ignore") })
	return filter{follow: a.has("-L --follow"), skip: func(name string, _ bool) bool {
		if everything || slices.ContainsFunc(globs, func(glob word) bool { return strings.ContainsAny(glob.text, "/{[") }) {
			return false
		}
		return (name[0] == '.' || name == "node_modules") && !matchesAny(globs, name)
	}}
}
