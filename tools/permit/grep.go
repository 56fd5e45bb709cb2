package permit

import (
	"path"
	"slices"
	"strings"
)

func (l *line) grep(c invocation) usage {
	ripgrep := c.program() == "rg"
	text := "-e --regexp -A -B -C -m --max-count --after-context --before-context "
	if ripgrep {
		text += "-g --glob --iglob -t --type -T --type-not -r --replace -j -M -d --max-depth --context " +
			"-E --encoding --color --colors --sort --sortr --engine --threads --max-columns --max-filesize --context-separator --path-separator"
	} else {
		text += "--include --exclude --exclude-dir -d --directories -D --devices --label --context --binary-files --group-separator"
	}
	a := parseArguments(c.args[1:], text+" -f --file", false)
	use := usage{readOnly: !ripgrep || !a.has("--pre --hostname-bin -z --search-zip")}
	use.add(reads, a.otherValues(text)...)
	files := a.operands
	if !a.has("-e --regexp -f --file") && !slices.Contains(texts(c.args), "--files") {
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
	// A glob or a type overrides ripgrep's habit of passing over hidden and ignored files.
	globs := a.values("-g --glob --iglob")
	everything := a.has("-u --unrestricted -. --hidden --type-add") || matchesAny(a.values("-t --type"), "sh") || matchesAny(a.values("-t --type"), "all") ||
		slices.ContainsFunc(a.options, func(o option) bool { return strings.HasPrefix(o.name, "--no-ignore") })
	return filter{follow: a.has("-L --follow"), skip: func(name string, _ bool) bool {
		if everything || slices.ContainsFunc(globs, func(glob word) bool { return strings.ContainsAny(glob.text, "/{[") }) {
			return false
		}
		return (name[0] == '.' || name == "node_modules") && !matchesAny(globs, name)
	}}
}
