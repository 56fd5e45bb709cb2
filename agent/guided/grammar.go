package guided

import "strings"

// kind is what a clause of a request asks for.
type kind int

const (
	// stating is background, and wishing a statement such as "the limit should be 5".
	stating kind = iota
	wishing
	// requesting is an order or a favour with a verb that is not known here.
	requesting
	// forbidding names what must be left alone.
	forbidding
	changing
	running
	asking
)

// The words that open an order or a question, and those that may come before them.
const (
	changeVerbs = `accept|add|adjust|allow|append|apply|bump|change|clean|comment|convert|copy|correct|create|cut|decrease|define|delete|` +
		`disable|document|double|drop|edit|enable|ensure|export|expose|extend|extract|fill|fix|generate|guard|halve|` +
		`handle|hook|ignore|implement|import|improve|include|increase|insert|kill|limit|lower|make|mend|mention|modify|` +
		`move|patch|pin|place|prepend|put|raise|reduce|refactor|reformat|remove|rename|repair|replace|resolve|rewrite|save|set|` +
		`shorten|simplify|solve|sort|split|stop|strip|support|swap|switch|translate|turn|uncomment|update|upgrade|wire|` +
		`wrap|write|re-?(?:create|do|implement|word|order|work|set)`
	changePhrases = `give(?: \S+){1,4} (?:an?|another)|break up|build (?:an?|me)|default to|do the same|get (?:it|them|the tests?|that|this|rid)|get .* (?:passing|green|working|to pass)|` +
		`keep .* (?:in step|in sync|up to date)|try (?:another|a different)|(?:(?:i|we)(?: need| want| would like|['’]d like)|need) (?:an?|some)`
	runVerbs   = `benchmark|build|compile|compute|count|execute|feed|invoke|launch|lint|pipe|profile|re-?run|run|running|test|time|try`
	runPhrases = `(?:check|verify|confirm|ensure|make sure|see)(?: \S+){0,6} (?:works?|runs|pass(?:es)?|builds?|compiles?|green|broke)|` +
		`call (?:\w+\(.*|it (?:with|on))|do an? (?:\S+ )?(?:dry.)?run|do that|dry.run|fire (?:off|up)|follow (?:it|that|them)\W*$|` +
		`give (?:\S+ ){1,3}a (?:try|spin|go|run|whirl)|grep \S+ for|kick off|smoke.test|start (?:the|it)|verify|` +
		`use \S+ (?:on|to (?:count|tell|find|list|show|see|get|check|search|print|work))`
	askVerbs = `answer|check|clarify|compare|describe|describing|explain|explaining|figure|find|give|grep|how|identify|list|locate|look|` +
		`print|read|recommend|remind|report|review|say|search|see|show|suggest|summari[sz]e|tell|tl;dr|trace|understand|` +
		`(?:what|where|who)(?:['’]s)?|when|which|whose|why`
	askPhrases = `(?:point|get|give|walk|talk|paste|send) (?:me|us)|any idea|do you know|follow \S+ back|let me know|name the|point out|track down|work out`
	// vagueVerbs open orders of any kind, and are nouns too.
	vagueVerbs = `use|point|note|record|mark|log|port|cache|close|keep .* (?:for|at) \d\S*`
	leadIns    = `afterwards|after that|alright|also|and|but|finally|first|great|hey|hi|just|kindly|next|nice|now|ok|okay|only|please|pls|quickly|` +
		`so|then|yeah|yes|in \S+|go ahead and|help me|let['’]s|(?:we|you|i) (?:need|have) to|i(?: need| want| would like|['’]d like) you to`
	favours = `(?:can|could|would|will) (?:you|u|we)|(?:(?:would|do) you )?mind|any chance (?:you|we) (?:could|can)|would it be possible (?:for you )?to`
)

// startsWith returns a test that a clause opens with one of some verbs.
func startsWith(verbs string) func(string) bool {
	return matcher(`(?i)^[^\w` + "`" + `"']*(?:(?:` + leadIns + `|` + favours + `)[, ]+)*(?:` + verbs + `)(?:$|[\s,:!?]|\.(?:\s|$))`)
}

// openings are tried in order, so that a phrase wins over the verb that it begins with.
var openings = []struct {
	matches func(string) bool
	kind    kind
}{
	{startsWith(runPhrases), running},
	{startsWith(askPhrases), asking},
	{startsWith(changePhrases), changing},
	{mayOrderChange, wishing},
	{startsWith(`don['’]?t|do not|never|leave|keep|no need|without`), forbidding},
	{startsWith(changeVerbs), changing},
	{startsWith(runVerbs), running},
	{startsWith(askVerbs), asking},
}

var (
	mayOrderChange = startsWith(vagueVerbs)
	// onlyCommand matches a clause that is nothing but a command line.
	onlyCommand = matcher("^\\W*`x+`(?:\\W*$|,| and | then )")
	// imperative captures the first word of a clause that goes on with an object, as an order does.
	imperative = pattern(`(?i)^\W*(?:(?:` + leadIns + `)[, ]+)*([a-z]+) (?:the|an?|our|my|it|them|all|every|both)\b`)
	noVerbs    = wordSet(`according among around because between during inside like since though through under unless until within`)

	asksYesOrNo = startsWith(`is|are|does|do (?:we|i|you|the|any|all)|did|was|has|have (?:we|i)|should (?:i|we)`)
	wonders     = matcher(`(?i)\b(know|wonder\w*|remember|recall|forg[eo]t\w*|curious|sure|understand|find|idea|explain|me|out|see)( \w+)? ` +
		`(where|which|what|who|why|how|whether|if)\b|^\W*(thanks|thank you|hello|hi)\W*$`)
	needsToKnow = matcher(`(?i)\b(need|want|like) (to (know|see|understand)|(the|an?|its) (\S+ )?` +
		`(names?|list of|values?|number|location|answer|output|result|exit code|explanation|summary)\b)`)
	asksFavour = matcher(`(?i)(^\W*(\w+\W+)?|, )(` + favours + `|(can|could) .*\b(be|get|have)|is it possible to|(how|what) about)\b`)
	wishes     = matcher(`(?i)\b(should|must|needs?|ought|supposed to|meant to|expect\w*|lacks?|has to|i want|i['’]d like|instead of|typo|wrong|missing|(is|are) now)\b`)
	staysPut   = matcher(`(?i)\b(stays?|remains?|unchanged|untouched|(is|are) (fine|right|correct))\b`)
	// wishAsQuestion matches "what I need is", "when x, it should" and "how about".
	wishAsQuestion = matcher(`(?i)^\W*(what (i|we) (need|want) is|(where|when) .*\bshould\b[^?]*$|(how|what) about\b)`)
	handsOff       = matcher(`(?i)\b(don['’]?t|do not|without|no need to) (chang|fix|edit|touch|modif)\w* (anything|any (files?|code)|it\b)` +
		`|\bwithout editing\W*$|\bno (changes|edits|fixes)\b|\b(explain|answer|read).only\b|\bmyself\b`)
)

// opens tells what a masked text asks for by its first words alone.
func opens(plain string) kind {
	if onlyCommand(plain) {
		return running
	}
	for _, opening := range openings {
		if opening.matches(plain) {
			return opening.kind
		}
	}
	return stating
}

// classify tells what a whole clause asks for, given the kind that it opens with.
func classify(text string, opened kind) kind {
	plain := masked(text)
	switch {
	case len(indentOf(text)) > 1:
		return stating // pasted output or code
	case opened == asking && wishAsQuestion(plain):
		return wishing
	case opened == changing && needsToKnow(plain) && !startsWithChange(plain):
		return asking
	case opened != stating:
		return opened
	case asksFavour(plain):
		return requesting
	case needsToKnow(plain), asksYesOrNo(plain), wonders(plain), strings.HasSuffix(strings.TrimSpace(plain), "?"):
		return asking
	case staysPut(plain):
		return forbidding
	case isImperative(plain):
		return requesting
	case wishes(plain):
		return wishing
	}
	return stating
}

var startsWithChange = startsWith(changeVerbs)

// isImperative recognises an order by its shape, since the verbs for changing things are an open class.
func isImperative(plain string) bool {
	match := imperative().FindStringSubmatch(plain)
	if match == nil {
		return false
	}
	verb := strings.ToLower(match[1])
	inflected := strings.HasSuffix(verb, "ing") || strings.HasSuffix(verb, "ed") || strings.HasSuffix(verb, "ly") || strings.HasSuffix(verb, "s")
	return !inflected && !stopWords()[verb] && !noVerbs()[verb]
}
