package english

import (
	"strings"

	"heddle/agent/guided/words"
)

// anyOf matches a text that holds one of some phrases as whole words, in any case.
func anyOf(phrases ...string) func(string) bool {
	return words.Matcher(`(?is)\b(?:` + strings.Join(phrases, "|") + `)\b`)
}

// What a request asks to have done.
var (
	removes      = anyOf(`remove|delete|drop|get rid|strip|take out|no longer|unused|duplicates?|dedupe|simplify|refactor|rewrite`)
	Reorders     = anyOf(`sort|move|reorder|swap|alphabeti\w+`)
	restructures = anyOf(`add|append|insert|include|allow|remove|delete|drop|comment|rename|move|new|as well|also|document|describe|spell\w*`)
	Fixes        = anyOf(`fix|repair|mend|correct (it|that|the)|bug|buggy|wrong|broken|incorrect\w*|crash\w*|off.by.one|expect\w*|meant to|supposed to`,
		`(returns|gives|prints|shows|puts|(i|we) get|getting)\b.*\b(instead of|but|should)`)
	Renaming = anyOf(`renam\w+|rebrand\w*|(?:^|\w\W\s|please |you |and |then |to )replace|misspel\w+|(be|is now|are now) (called|named)|(?-i:[A-Z]\w+ (\w+ )?is now (the )?[A-Z][a-z]+)`,
		`call it|name it|call the|is an? (\w+ ){1,2}name|(better|new) name|the name of|as (the|its) (\w+ )?name|make it \S+\.[a-z]+`,
		`change the (key|variable|function|class|method|field|type|word|name)|move (it|the file|\S+\.\w+) (to|into)`)
	OrdersRename = StartsWith(`rename`)
	AddsEntry    = anyOf(`^new|add|append|put|insert|include|mention|note|record|link|register|teach|list it|one more|another|a new|needs? (an?|the)|document the new|^\W*document`)
	Appends      = anyOf(`append|(at|to) the (end|bottom) of`)
	AddsTest     = anyOf(`(add|write|create)( \w+){0,3} tests?`)

	AddsDefinition = words.Matcher(`(?i)\b(add|write|implement|create|define|needs?|want|could use|give|get|put|append|extend)\b.*?` +
		"(\\b(an?|new|the)( [\\w`.()-]+){0,3} (function|func|method|helper|class|test)\\b|\\b(two|three|some) (new )?(functions|methods|helpers)\\b|\\ban? `?[\\w.]+\\()")
	// AddsName captures the word that follows a verb of adding.
	AddsName = words.Pattern("(?i)\\b(?:add|write|implement|define|need) (?:an? )?(?:new )?`?(\\w+)")
)

// lowersTo matches a verb that only gives a new value: "drop the rate to 0.1".
var lowersTo = words.Pattern(`(?i)\b(?:drop|move)((?: \S+){1,4} to \W?\d)`)

// Removes reports whether a request may take lines out.
func Removes(text string) bool { return removes(lowersTo().ReplaceAllString(text, "set$1")) }

// Restructures reports whether a request asks for more than a new value.
func Restructures(text string) bool { return restructures(lowersTo().ReplaceAllString(text, "set$1")) }

// How far a request reaches.
var (
	InEveryFile = anyOf(`every|everywhere|all|both|each`)
	// FarReaching also fits other changes, so it speaks for a renaming only to a name that the project lacks.
	FarReaching = anyOf(`everywhere|wherever|throughout|across|callers|call sites|refs|references|usages|its users|that uses? it|becom\w+`,
		`all (the )?(files|docs|occurrences|references)|every (file|occurrence|mention|reference)`)
)

var aboutUsers = anyOf(`caller|call site|files|uses?|usage|reference|imports?|other`)

// ReachesFurther reports whether a renaming is for more than the places that it names.
func ReachesFurther(text string) bool {
	return FarReaching(text) || InEveryFile(text) || aboutUsers(text)
}

// What a request is about.
var (
	AboutBug      = anyOf(`bug|buggy|broken|crash(es)?|incorrect(ly)?|off.by.one|wrong`)
	AboutTests    = anyOf(`tests?|unittests?|pytest|specs?|suite|Test[A-Z]\w+|test_\w+`)
	AboutBuild    = anyOf(`builds?|building|compiles?|compiling|compilation`)
	AboutComments = anyOf(`comments?|uncomment|docstrings?|document\w*|jsdoc|header|todo|typo|licen[cs]e|copyright`)
	AboutLayout   = anyOf(`indent\w*|format\w*|whitespace|spaces?|tabs?|quotes?|semicolons?`)
)

var (
	checkFails = words.Matcher(`(?i)\b(tests?|suite|build|ci|check|script|Test[A-Z]\w+|test_\w+|\S+\.(sh|py|js|go))\b.*` +
		`\b(fail\w*|red|broke\w*|pass(es|ing)?|green|crash\w*|complain\w*|(shows?|reproduces?|catch(es)?) (it|this))\b`)
	doesNotBuild = anyOf(`(failing|broken|red) (\w+ )?(tests?|build)|(compile|build|syntax) errors?`,
		`(doesn['’]t|does not|won['’]t|fails to|no longer) (compile|build|run|start)s?|stopped (compiling|building|passing)`)
	pastedError  = words.Matcher(`(?i)\w+Error\b.*[:\]]|\bTraceback\b|\bpanic:|\bFAIL\b`)
	commandFails = words.Matcher("(?i)`[^`]+ [^`]+`.*\\b(fail|crash|error|die|throw|blow|panic|red\\b|reject|complain|problem|broke|pass|(shows|reproduces|catches) (it|this|that)\\b|working)")
)

// AboutFailure reports whether a text speaks of a test, build or command that fails.
func AboutFailure(text string) bool {
	return checkFails(text) || doesNotBuild(text) || pastedError(text) || commandFails(text)
}
