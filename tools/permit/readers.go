package permit

import (
	"regexp"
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
		"xxd":  {access: filters},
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
