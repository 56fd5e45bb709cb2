package amend

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// mostMutants bounds the runs of the tests that one place's slips may cost.
const mostMutants = 16

// slips pairs each piece of code with what is commonly meant instead, likeliest first.
var slips = [][2]string{
	{" < ", " <= "}, {" > ", " >= "}, {" <= ", " < "}, {" >= ", " > "}, {" < ", " > "}, {" > ", " < "},
	{"True", "False"}, {"False", "True"}, {"true", "false"}, {"false", "true"}, {"min", "max"}, {"max", "min"},
	{" + 1", ""}, {" - 1", ""}, {"+1", ""}, {"-1", ""}, {" + ", " - "}, {" - ", " + "}, {" -= ", " += "}, {" += ", " -= "},
	{" && ", " || "}, {" || ", " && "}, {" and ", " or "}, {" or ", " and "}, {" == ", " != "}, {" != ", " == "}, {" === ", " !== "}, {" !== ", " === "},
	{"1", "0"}, {"0", "1"}, {" * ", " / "}, {" / ", " * "}, {" * ", " + "}, {" + ", " * "}, {" // ", " / "}, {" = ", " += "},
}

// pitfalls are the idioms that each language is known to trip people with, as a pattern and what was meant.
var pitfalls = map[string][][2]string{
	source.JavaScript: {
		{`\.sort\(\)`, `.sort((a, b) => a - b)`}, {` \|\| `, ` ?? `}, {`\.replace\((['"])`, `.replaceAll($1`},
		{`(\(/[^/\n]+/),`, `${1}g,`}, {`(/[^/\s][^/\n]*/)\.(test|exec)`, `${1}i.$2`}, {`(['"] \+ )(\w+ [-+] \d+)`, `$1($2)`},
		{`(for \((?:const|let) \w+) in `, `$1 of `}, {`\bMath\.floor\b`, `Math.ceil`}, {`\bMath\.(floor|trunc|ceil)\b`, `Math.round`},
		{`\b(\w+)\.(sort|reverse)\(`, `[...$1].$2(`}, {`\ba(\S*) - b(\S*)\)`, `b$2 - a$1)`}, {`\bb(\S*) - a(\S*)\)`, `a$2 - b$1)`},
	},
	source.Python: {
		{`(\w+)=(\[\]|\{\})(.*:\n(?:\s*""".*"""\n)?)([ \t]+)`, "$1=None$3${4}if $1 is None:\n$4    $1 = $2\n$4"},
		{`(\w+) // (\w+)`, `($1 + $2 - 1) // $2`}, {`\* \((\w+ // \w+)\)`, `* $1`}, {`\bint\(`, `round(`},
		{`(sorted\(.*)\)`, `$1, reverse=True)`}, {`, reverse=True`, ``}, {`\.split\(" "\)`, `.split()`}, {`(range\([^()\n]*(?:\(\w+\))?)\)`, `$1 + 1)`},
	},
	source.Go: {
		{`(\w+) / (\w+)`, `($1 + $2 - 1) / $2`}, {`float64\((\w+) ?/ ?(\w+|len\(\w+\))\)`, `float64($1) / float64($2)`},
		{`(?m)^func \((\w+) (\w+)\)`, `func ($1 *$2)`}, {`(?m)^(\t\t+\w+) := `, `$1 = `},
	},
}

// Mutants are the texts of a file with one slip in a function reversed: in one place, or wherever it stands.
// A tiny model copies such slips faithfully.
func Mutants(function source.Block) []string {
	if function.Name == "" || !function.File.IsCode() {
		return nil
	}
	var bodies []string
	body := function.Text()
	skipped := source.NotCode[function.File.Language()]().FindAllStringIndex(body, -1)
	inText := func(at int) bool {
		return slices.ContainsFunc(skipped, func(span []int) bool { return span[0] < at && at < span[1] })
	}
	for _, pitfall := range pitfalls[function.File.Language()] {
		pattern := regexp.MustCompile(pitfall[0])
		for _, span := range pattern.FindAllStringSubmatchIndex(body, -1) {
			if !inText(span[0]) {
				bodies = append(bodies, body[:span[0]]+string(pattern.ExpandString(nil, pitfall[1], body, span))+body[span[1]:])
			}
		}
	}
	var slipped []string
	for _, slip := range slips {
		places := slices.DeleteFunc(words.Indexes(body, slip[0]), inText)
		if len(places) == 2 && strings.ContainsAny(slip[0], "<>") && !strings.Contains(body[places[0]:places[1]], "\n") { // both ends of a range
			slipped = append(slipped, words.ReplaceAt(body, places, slip[0], slip[1]))
		}
		for _, at := range places {
			slipped = append(slipped, words.ReplaceAt(body, []int{at}, slip[0], slip[1]))
		}
	}
	return textsWith(function, slices.Concat(bodies[:min(len(bodies), mostMutants/4)], slipped))
}

func textsWith(b source.Block, bodies []string) []string {
	var texts []string
	for _, body := range bodies[:min(len(bodies), mostMutants)] {
		texts = append(texts, b.Replaced(source.Split(body)))
	}
	return texts
}

var placeholder = words.Matcher(`^\{\w+\}$`)

var echoToken = words.Pattern(`\{\w+\}|[\pL\pN_](?:[\pL\pN_./-]*[\pL\pN_])?`)

// Echoes are the texts of a data file with one of its words replaced by one that a failure names and it lacks:
// a near spelling, another placeholder, or the other of two numbers that the failure compares.
func Echoes(b source.Block, failure string) []string {
	if b.File.IsCode() {
		return nil
	}
	const slip, shortest = 2, 4
	var bodies []string
	body, told := b.Text(), words.AppendNew(nil, echoToken().FindAllString(failure, -1)...)
	for _, right := range told {
		for _, wrong := range words.AppendNew(nil, echoToken().FindAllString(body, -1)...) {
			near := len(right) > shortest && !words.Has(body, right) && levenshtein.ComputeDistance(strings.ToLower(wrong), strings.ToLower(right)) <= slip
			compared := words.Number(right) && words.Number(wrong) && len(wrong) > 1 && len(right) > 1 && slices.Contains(told, wrong)
			if wrong != right && (near || compared || placeholder(right) && placeholder(wrong)) {
				for _, at := range words.Indexes(body, wrong) {
					bodies = append(bodies, words.ReplaceAt(body, []int{at}, wrong, right))
				}
			}
		}
	}
	return textsWith(b, bodies)
}

var returnsLiteral = words.Pattern(`(?m)\breturn (\d\d[\d.]*|"[^"\n{]+"|'[^'\n{]+'|\[[\d"'][^\]\n]*\]);?$`)

// HardCodes reports whether a fix passes a test by adding a return of the very value that the test expects.
func HardCodes(before, after, test string) bool {
	returned := returnsLiteral().FindAllStringSubmatch(after, -1)
	return len(returned) > len(returnsLiteral().FindAllString(before, -1)) && slices.ContainsFunc(returned, func(match []string) bool {
		value := strings.Trim(match[1], `"'`)
		return words.Has(test, value) && !words.Has(before, value)
	})
}
