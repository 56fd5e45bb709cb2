package amend

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// slips pairs each piece of code with what is commonly meant instead, likeliest first.
var slips = [][2]string{
	{" < ", " <= "}, {" > ", " >= "}, {" <= ", " < "}, {" >= ", " > "}, {"min", "max"}, {"max", "min"},
	{" + 1", ""}, {" - 1", ""}, {"+1", ""}, {"-1", ""}, {" + ", " - "}, {" - ", " + "}, {" -= ", " += "}, {" += ", " -= "},
	{" && ", " || "}, {" || ", " && "}, {" and ", " or "}, {" or ", " and "},
	{"1", "0"}, {"0", "1"}, {" * ", " / "}, {" / ", " * "}, {" * ", " + "}, {" + ", " * "}, {" // ", " / "}, {" = ", " += "},
}

// negations turn a function's sense round. Tests that look at one side only pass with them by accident, so they come last of all.
var negations = [][2]string{
	{" < ", " > "}, {" > ", " < "}, {"True", "False"}, {"False", "True"}, {"true", "false"}, {"false", "true"},
	{" == ", " != "}, {" != ", " == "}, {" === ", " !== "}, {" !== ", " === "},
}

var discardedResult = [2]string{`(?m)^([ \t]+)(\w+)(\.(?:lower|upper|strip|trim|replace|to[A-Z])\w*\(.*\);?)$`, `$1$2 = $2$3`}

// pitfalls are the idioms that each language is known to trip people with, as a pattern and what was meant.
var pitfalls = map[string][][2]string{
	source.JavaScript: {
		discardedResult, {`\.sort\(\)`, `.sort((a, b) => a - b)`}, {` \|\| `, ` ?? `}, {`\.replace\((['"])`, `.replaceAll($1`},
		{`(\(/[^/\n]+/),`, `${1}g,`}, {`(/[^/\s][^/\n]*/)\.(test|exec)`, `${1}i.$2`}, {`(['"] \+ )(\w+ [-+] \d+)`, `$1($2)`},
		{`(for \((?:const|let) \w+) in `, `$1 of `}, {`\bMath\.floor\b`, `Math.ceil`}, {`\bMath\.(floor|trunc|ceil)\b`, `Math.round`},
		{`\b(\w+)\.(sort|reverse)\(`, `[...$1].$2(`}, {`\bMath\.abs\(`, `Math.max(0, `}, {`\breturn (.* - .*);`, `return Math.max(0, $1);`},
		{`\ba(\S*) - b(\S*)\)`, `b$2 - a$1)`}, {`\bb(\S*) - a(\S*)\)`, `a$2 - b$1)`},
	},
	source.Python: {
		{`(\w+)=(\[\]|\{\})(.*:\n(?:\s*""".*"""\n)?)([ \t]+)`, "$1=None$3${4}if $1 is None:\n$4    $1 = $2\n$4"},
		{`(\w+) // (\w+)`, `($1 + $2 - 1) // $2`}, {`\* \((\w+ // \w+)\)`, `* $1`}, {`\bint\(`, `round(`}, discardedResult,
		{`(sorted\(.*)\)`, `$1, reverse=True)`}, {`, reverse=True`, ``}, {`\.split\(" "\)`, `.split()`},
		{`\.rstrip\((["'])`, `.removesuffix($1`}, {`\.lstrip\((["'])`, `.removeprefix($1`}, {`\breturn (.* - .*)`, `return max(0, $1)`}, {`\bbreak\b`, `continue`}, {`(range\([^()\n]*(?:\(\w+\))?)\)`, `$1 + 1)`},
	},
	source.Go: {
		{`(\w+) / (\w+)`, `($1 + $2 - 1) / $2`}, {`float64\((\w+) ?/ ?(\w+|len\(\w+\))\)`, `float64($1) / float64($2)`},
		{`(?m)^func \((\w+) (\w+)\)`, `func ($1 *$2)`}, {`(?m)^(\t\t+\w+) := `, `$1 = `},
		{`\bTrimRight\(`, `TrimSuffix(`}, {`\bTrimLeft\(`, `TrimPrefix(`}, {`\.Index\(`, `.LastIndex(`}, {`\breturn (.* - .*)`, `return max(0, $1)`}, {`\bbreak\b`, `continue`},
	},
}

// Mutants are the texts of a file with one slip in a function reversed.
// A tiny model copies such slips faithfully.
func Mutants(function source.Block) []string {
	if function.Name == "" || !function.File.IsCode() {
		return nil
	}
	var bodies []string
	body := function.Text()
	inText := textTest(function)
	for _, pitfall := range pitfalls[function.File.Language()] {
		pattern := regexp.MustCompile(pitfall[0])
		for _, span := range pattern.FindAllStringSubmatchIndex(body, -1) {
			if !inText(span[0]) {
				bodies = append(bodies, body[:span[0]]+string(pattern.ExpandString(nil, pitfall[1], body, span))+body[span[1]:])
			}
		}
	}
	return textsWith(function, slices.Concat(bodies, withSwaps(function, slips), withOperandsSwapped(body), withUnusedName(function, inText), withNeighbouringNumber(body), withParameterShifted(function, inText)))
}

// Negations are the texts of a file with one condition or truth value in a function turned round.
func Negations(function source.Block) []string {
	if function.Name == "" || !function.File.IsCode() {
		return nil
	}
	return textsWith(function, withSwaps(function, negations))
}

// textTest tells whether an offset in a block lies within a string or comment.
func textTest(b source.Block) func(at int) bool {
	spans := source.NotCode[b.File.Language()]().FindAllStringIndex(b.Text(), -1)
	return func(at int) bool {
		return slices.ContainsFunc(spans, func(span []int) bool { return span[0] < at && at < span[1] })
	}
}

func withSwaps(function source.Block, swaps [][2]string) (bodies []string) {
	body, inText := function.Text(), textTest(function)
	for _, swap := range swaps {
		places := slices.DeleteFunc(words.Indexes(body, swap[0]), inText)
		if len(places) == 2 && strings.ContainsAny(swap[0], "<>") && !strings.Contains(body[places[0]:places[1]], "\n") { // both ends of a range
			bodies = append(bodies, words.ReplaceAt(body, places, swap[0], swap[1]))
		}
		for _, at := range places {
			bodies = append(bodies, words.ReplaceAt(body, []int{at}, swap[0], swap[1]))
		}
	}
	return bodies
}

var (
	localName = words.Pattern(`\b[a-z_]\w*\b`)
	binds     = words.Pattern(`(?m)^\s*(?:const |let |var )?[\[{]? ?([\w, ]+?) ?[\]}]? :?= `)
	smallInt  = words.Pattern(`(?:\b|%0|:0)([1-9])(?:\b|[df])`)
)

var unevenPair = words.Pattern(`\b([A-Za-z_][\w.]*) ([-/]) ([A-Za-z_][\w.]*)([^\w.(\[])|\(([a-z_]\w*)(, )([a-z_]\w*)\)[^:{ ]`)

// withOperandsSwapped turns round a difference, a quotient or a call's two arguments.
func withOperandsSwapped(body string) (bodies []string) {
	for _, at := range unevenPair().FindAllStringSubmatchIndex(body, -1) {
		if at[2] < 0 {
			at = at[8:]
		}
		bodies = append(bodies, body[:at[2]]+body[at[6]:at[7]]+body[at[3]:at[6]]+body[at[2]:at[3]]+body[at[7]:])
	}
	return bodies
}

// Respellings are the texts of a file with a member's name changed to a near spelling that its test has in place of it.
func Respellings(function source.Block, test string) []string {
	var bodies []string
	body, others := function.Text(), words.AppendNew(nil, words.All(test)...)
	for _, word := range words.AppendNew(nil, words.All(body)...) {
		if slices.Contains(others, word) || words.Number(word) || !words.Has(body, "."+word) {
			continue
		}
		for _, other := range others {
			if words.Near(word, other) && !words.Has(body, other) {
				bodies = append(bodies, words.Replace(body, "."+word, "."+other))
			}
		}
	}
	return textsWith(function, bodies)
}

// withUnusedName puts a parameter or variable that a function never uses in the place of one that it uses several times.
func withUnusedName(function source.Block, inText func(int) bool) (bodies []string) {
	body := function.Text()
	parameters := function.Parameters()
	var locals []string
	for _, parameter := range parameters {
		locals = append(locals, parameter.Name)
	}
	for _, match := range binds().FindAllStringSubmatch(body, -1) {
		locals = words.AppendNew(locals, localName().FindAllString(match[1], -1)...)
	}
	places := func(name string) []int { return slices.DeleteFunc(words.Indexes(body, name), inText) }
	for _, unused := range locals {
		if len(places(unused)) != 1 {
			continue
		}
		for _, used := range locals {
			if uses := places(used); len(uses) > 2 {
				for _, at := range slices.Backward(uses[1:]) {
					bodies = append(bodies, words.ReplaceAt(body, []int{at}, used, unused))
				}
			}
		}
	}
	return bodies
}

// withParameterShifted is for counting from 0 where people count from 1, and the reverse.
func withParameterShifted(function source.Block, inText func(int) bool) (bodies []string) {
	body := function.Text()
	parameters := function.Parameters()
	for _, parameter := range parameters {
		for _, at := range words.Indexes(body, parameter.Name) {
			isOperand := operator(body[max(at-2, 0):at]) || operator(body[at+len(parameter.Name):min(at+len(parameter.Name)+2, len(body))])
			for _, shift := range []string{" + 1)", " - 1)"} {
				if isOperand && !inText(at) {
					bodies = append(bodies, words.ReplaceAt(body, []int{at}, parameter.Name, "("+parameter.Name+shift))
				}
			}
		}
	}
	return bodies
}

var operator = words.Matcher(`^([+*] | [*])$`)

// withNeighbouringNumber is for the widths, digits and offsets that are one off.
func withNeighbouringNumber(body string) (bodies []string) {
	for _, span := range smallInt().FindAllStringSubmatchIndex(body, -1) {
		if line := body[strings.LastIndex(body[:span[2]], "\n")+1:]; !source.CommentLine(line) {
			for _, digit := range []int{int(body[span[2]]-'0') + 1, int(body[span[2]]-'0') - 1} {
				bodies = append(bodies, body[:span[2]]+strconv.Itoa(digit)+body[span[3]:])
			}
		}
	}
	return bodies
}

func textsWith(b source.Block, bodies []string) []string {
	const mostMutants = 40
	var texts []string
	for _, body := range bodies[:min(len(bodies), mostMutants)] {
		texts = append(texts, b.Replaced(source.Split(body)))
	}
	return texts
}
