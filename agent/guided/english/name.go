package english

import (
	"regexp"
	"strings"

	"heddle/agent/guided/words"
)

const definitionKinds = `(?:function|func|method|helper|class)`

// BuiltIn reports whether a name is one of those that Python and JavaScript have without an import.
var BuiltIn = words.Set(`require import print len str int float range abs all any bool dict divmod enumerate filter format hash input isinstance iter list
	map max min next open pow repr reversed round set sorted sum tuple type zip fetch parseInt parseFloat setTimeout test describe it`)

var oftenQuoted = words.Set(`require import print len str int float range`)

var describingWord = words.Set(`helper utility small simple little unit test public private static exported go python js javascript another second short own`)

var nameForms = []func() *regexp.Regexp{
	words.Pattern("(?:^|[^\\w.]|[A-Z]\\w*\\.)(\\w+)\\("),
	words.Pattern("\\b" + definitionKinds + " [`\"']?(\\w*[a-z][A-Z_]\\w*)"),
	words.Pattern("\\b(?:an?|new) [`\"']?([A-Z]\\w*|\\w*[a-z][A-Z_]\\w*)[`\"']? " + definitionKinds + "\\b"),
	words.Pattern(`\bexport(?:s|ing)? \W?\{ ?(\w+) ?\}`),
	words.Pattern("\\b(?:called|named) [`\"']?(\\w+)"),
	words.Pattern("\\b" + definitionKinds + "\\b[^.]*?[,:] `?(\\w*[a-z][A-Z_]\\w*)`?(?:,|\\.?$|\\. )"),
	words.Pattern("\\b" + definitionKinds + " [`\"']?(\\w+)"),
	words.Pattern("(\\w+)[`\"']? " + definitionKinds + "\\b"),
}

// RequestedName is the name that a request gives a function. The ways of giving one are tried from the surest down.
func RequestedName(text string) string {
	for _, form := range nameForms {
		for _, match := range form().FindAllStringSubmatch(text, -1) {
			if name, lower := match[1], strings.ToLower(match[1]); (!oftenQuoted(name) || len(words.Indexes(text, name)) > 1) && (!words.Common(lower) && !describingWord(lower) || strings.Contains(text, name+"(")) {
				return name
			}
		}
	}
	return ""
}
