package permit

import (
	"regexp"
	"sync"
)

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
