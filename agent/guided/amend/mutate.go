package amend

import (
	"slices"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// mostMutants bounds the runs of the tests that slips may cost.
const mostMutants = 14

// slips pairs each piece of code with what is commonly meant instead, likeliest first.
var slips = [][2]string{
	{" < ", " <= "}, {" > ", " >= "}, {" <= ", " < "}, {" >= ", " > "}, {" < ", " > "}, {" > ", " < "},
	{"True", "False"}, {"False", "True"}, {"true", "false"}, {"false", "true"}, {"min", "max"}, {"max", "min"},
	{" + 1", ""}, {" - 1", ""}, {"+1", ""}, {"-1", ""}, {" + ", " - "}, {" - ", " + "}, {" -= ", " += "}, {" += ", " -= "},
	{" && ", " || "}, {" || ", " && "}, {" and ", " or "}, {" or ", " and "}, {" == ", " != "}, {" != ", " == "}, {" === ", " !== "}, {" !== ", " === "},
	{"1", "0"}, {"0", "1"}, {" * ", " / "}, {" / ", " * "}, {" * ", " + "}, {" + ", " * "}, {" // ", " / "}, {" = ", " += "},
}

// Mutants are the texts of a file with one slip in a function reversed. A tiny model copies such slips faithfully.
func Mutants(function source.Block) []string {
	if function.Name == "" {
		return nil
	}
	var texts []string
	body := function.Text()
	skipped := source.NotCode[function.File.Language()]().FindAllStringIndex(body, -1)
	for _, slip := range slips {
		for _, at := range words.Indexes(body, slip[0]) {
			inText := slices.ContainsFunc(skipped, func(span []int) bool { return span[0] <= at && at < span[1] })
			if !inText && len(texts) < mostMutants {
				texts = append(texts, function.Replaced(source.Split(body[:at]+slip[1]+body[at+len(slip[0]):])))
			}
		}
	}
	return texts
}
