package english

import (
	"strings"

	"heddle/agent/guided/words"
)

// Kind is what a clause of a request asks for.
type Kind int

// The kinds. From Changing on, a clause is a step of its own.
const (
	// stating is background, and Wishing a statement such as "the limit should be 5".
	stating Kind = iota
	Wishing
	// Requesting is an order or a favour with a verb that is not known here.
	Requesting
	// Forbidding names what must be left alone.
	Forbidding
	Changing
	Running
	Asking
)

// The words that open an order or a question, and those that may come before them.
const (
	changeVerbs = `accept|add|adjust|allow|append|apply|bring|bump|change|clean|comment|convert|copy|correct|create|cut|decrease|define|delete|` +
		`disable|document|double|drop|edit|enable|ensure|export|expose|extend|extract|fill|fix|flip|generate|guard|halve|` +
		`handle|hook|ignore|implement|import|improve|include|increase|insert|kill|limit|lower|make|mend|mention|modify|` +
		`move|register|patch|pin|place|prepend|put|raise|reduce|refactor|reformat|remove|rename|repair|replace|require|resolve|rewrite|save|set|` +
		`shorten|simplify|solve|sort|split|stop|strip|support|swap|switch|translate|turn|uncomment|update|upgrade|wire|` +
		`wrap|write|re-?(?:create|do|export|implement|word|order|work|set)`
	changePhrases = `(?:call|name) it \S+|(?:have|let) (?:the )?\w+ (?:print|call|use|return|log|pass|show|run)|link (?:to )?(?:it|them)|(?:list|note|record|use|call) (?:it|them) (?:in|from|with|under)|give(?: \S+){1,4} (?:an?|another|(?:its|their) own)|give (?:(?:the|our) (?:\S+ ){1,3}|\S+\.\w+ )\d\S*|` +
		`take (?:\S+ ){0,6}(?:out|off|away|care|(?:up |down )?to \d\S*)|start an?|let (?:people|users|\w{3,}s) \w+|break up|build (?:an?|me)|default to|do the same|get (?:it|them|the tests?|that|this|rid)|get .* (?:passing|green|working|building|compiling|to pass)|` +
		`(?:read|search|report|list|print|check) \w+ to \d\S*|keep .* (?:in step|in sync|up to date)|try (?:another|a different)|(?:(?:i|we)(?: need| want| would like|['’]d like)|need) (?:an?|some)`
	runVerbs   = `benchmark|(?:re-?)?build|compile|compute|count|execute|feed|invoke|launch|lint|pipe|profile|re-?run|run|test|time|try`
	runPhrases = `mind running|(?:check|verify|confirm|ensure|make sure|see)(?: \S+){0,6} (?:works?|runs|pass(?:es)?|builds?|compiles?|green|broke)|` +
		`call (?:\w+\(.*|it (?:with|on))|do an? (?:\S+ )?(?:(?:dry.)?run|build|\x60x+\x60)|do that|dry.run|fire (?:off|up)|follow (?:it|that|them)\W*$|` +
		`give (?:\S+ ){1,3}a (?:try|spin|go|run|whirl)|grep \S+ for|kick off|play the|smoke.test|start (?:the|it)|verify|` +
		`look (?:\S+ )?up .* (?:with|using)|use \S+ on|use (?:\S+ ){1,5}(?:to (?:count|tell|find|list|show|see|get|check|search|print|work))`
	askVerbs = `answer|check|clarify|compare|describe|describing|explain|explaining|figure|find|give|grep|how|identify|list|locate|look|` +
		`print|read|recommend|remind|report|review|say|search|see|show|suggest|sum|summari[sz]e|tell|tl;dr|trace|understand|` +
		`(?:what|where|who)(?:['’]s)?|when|which|whose|why`
	askPhrases = `take a look|(?:point|get|give|walk|talk|paste|send) (?:me|us)|paste (?:\S+ ){1,2}here|any idea|add up|total (?:up|the)|do you know|follow \S+ back|let me know|name the|point out|track down|work out`
	// vagueVerbs open orders of any kind, and are nouns too.
	vagueVerbs = `use|point|note|record|mark|log|port|cache|close|keep (?:.* (?:for|at) )?\d\S*`
	leadIns    = `afterwards|after that|alright|also|and|but|finally|first|great|hey|hi|just|kindly|next|nice|now|ok|okay|only|please|pls|quickly|` +
		`so|then|yeah|yes|in \S+|go ahead and|help me|let['’]s|(?:we|you|i) (?:need|have) to|i(?: need| want| would like|['’]d like) you to`
	favours = `(?:can|could|would|will) (?:you|u|we)|(?:(?:would|do) you )?mind|any chance (?:you|we) (?:could|can)|would it be possible (?:for you )?to`
)

// StartsWith returns a test that a clause opens with one of some verbs.
func StartsWith(verbs string) func(string) bool {
	return words.Matcher(`(?i)^[^\w` + "`" + `"']*(?:(?:` + leadIns + `|` + favours + `)[, ]+)*(?:` + verbs + `)(?:$|[\s,:!?]|\.(?:\s|$))`)
}

// openings are tried in order, so that a phrase wins over the verb that it begins with.
var openings = []struct {
	matches func(string) bool
	kind    Kind
}{
	{StartsWith(`see (?:\S+\.\w+|the (?:\w+ )?tests?)\W*$`), stating},
	{words.Matcher(`(?i)^\W*(\w+ ){0,2}(question|asking|curious|wondering)( only)?[,:]`), Asking},
	// In "port 80 is taken" and "support asks why", the first word is a noun.
	{StartsWith(`(?:` + changeVerbs + `|` + runVerbs + `|port|log|cache|note|record)(?: \d+)? (?:is|are|was|needs|asks|wants|says|fails|seems)|make \S+ fails`), stating},
	{words.Matcher(`(?i)^\W*(i|we)( need to| will|['’]ll| plan to) .* (later|myself)\W*$`), Forbidding},
	{StartsWith(`is it (?:safe|ok|okay|fine|wise)|should (?:i|we)`), Asking},
	{StartsWith(`start the next`), Changing},
	{StartsWith(runPhrases), Running},
	{StartsWith(askPhrases), Asking},
	{StartsWith(changePhrases), Changing},
	{MayOrderChange, Wishing},
	{StartsWith(`don['’]?t|do not|never (?:touch|change|edit|modify|run|delete|remove)|leave|keep|no need|without|hands off`), Forbidding},
	{StartsWith(changeVerbs), Changing},
	{StartsWith(runVerbs), Running},
	{StartsWith(askVerbs), Asking},
}

var (
	// MayOrderChange matches the verbs that also open questions and commands.
	MayOrderChange = StartsWith(vagueVerbs)
	// onlyCommand matches a clause that is nothing but a command line.
	onlyCommand = words.Matcher("^\\W*`x+`(?:\\W*$|,| and | then | please)")
	// imperative captures the first word of a clause that goes on with an object, as an order does.
	imperative = words.Pattern(`(?i)^\W*(?:(?:` + leadIns + `)[, ]+)*([a-z]+) (?:the|an?|our|my|its?|their|them|all|every|both)\b`)
	noVerbs    = words.Set(`according among around because between during inside like since though through under unless until within`)

	asksYesOrNo = StartsWith(`is|are|does|do (?:we|i|you|any|all)|did|was|has|have (?:we|i)|should (?:i|we)`)
	wonders     = words.Matcher(`(?i)\b(know|wonder\w*|remember|recall|forg[eo]t\w*|curious|sure|understand|find|idea|explain|me|out|see)( \w+)? ` +
		`(where|which|what|who|why|how|whether|if)\b`)
	courtesy    = words.Matcher(`(?i)^\W*(many thanks|thanks|thank you|thx|cheers|hello|hi|help)( a lot| in advance| there)?\W*$`)
	needsToKnow = words.Matcher(`(?i)\b(need|want|like) (to (know|see|understand)|(the|an?|its) (\S+ )?` +
		`(names?|list of|values?|number|location|answer|output|result|exit code|explanation|summary)\b)` +
		`|^\W*i (just |only )?(need|want) (the|its) \w+( (of|for|in|from) (the )?\S+)?\W*$`)
	asksFavour = words.Matcher(`(?i)(^\W*(\w+\W+)?|, )(` + favours + `|(can|could) .*\b(be|get|have)|is it possible to|(how|what) about)\b`)
	// Wishes reports whether a statement says how things ought to be.
	Wishes = words.Matcher(`(?i)\b(should|must|needs?|ought|supposed to|meant to|expect\w*|lacks?|could use|be (handy|nice|useful) (if|to)|has to|i want|i['’]d like|instead of|typo|wrong|missing|(is|are) now)\b|^new\b`)
	// followsSuit matches a wish that another place keeps up with a change.
	followsSuit = words.Matcher(`(?i)^\W*(the|our) .*\b(has to|have to|needs? to|should|must) (follow( it| suit)?|match( it)?|(go (up|down)|change|be (updated|changed)) (too|as well))\W*$`)
	staysPut    = words.Matcher(`(?i)\b(stays?|remains?|keeps? (its|their)|(is|are) (the )?(fine|right|correct|unchanged|untouched))\b`)
	// wishAsQuestion matches "what I need is", "when x, it should" and "how about".
	wishAsQuestion = words.Matcher(`(?i)^\W*(what (i|we) (need|want) is|(where|when) .*\bshould\b[^?]*$|(how|what) about\b)`)
	// HandsOff reports whether a request says to change nothing.
	HandsOff = words.Matcher(`(?i)\b(don['’]?t|do not|without|no need to) (chang|fix|edit|touch|modif)\w* (anything|any (files?|code)|it\b)` +
		`|\bwithout editing\W*$|\bno (changes|edits|fixes|fixing)\b|\b(explain|answer|read).only\b|\bmyself\b`)
)

// opens tells what a masked text asks for by its first words alone.
func opens(plain string) Kind {
	const enough = 400 // bytes
	plain = plain[:min(len(plain), enough)]
	if onlyCommand(plain) {
		return Running
	}
	for _, opening := range openings {
		if opening.matches(plain) {
			return opening.kind
		}
	}
	return stating
}

// classify tells what a whole clause asks for, given the kind that it opens with.
func classify(text string, opened Kind) Kind {
	plain := words.Masked(text)
	switch {
	case strings.HasPrefix(text, "  "), strings.HasPrefix(text, "\t"):
		return stating // pasted output or code
	case opened == Asking && wishAsQuestion(plain):
		return Wishing
	case opened == Changing && needsToKnow(plain) && !startsWithChange(plain):
		return Asking
	case opened != stating:
		return opened
	case asksFavour(plain):
		return Requesting
	case courtesy(plain), needsToKnow(plain), asksYesOrNo(plain), wonders(plain), strings.HasSuffix(strings.TrimSpace(plain), "?"):
		return Asking
	case staysPut(plain):
		return Forbidding
	case followsSuit(plain):
		return Changing
	case isImperative(plain):
		return Requesting
	case Wishes(plain):
		return Wishing
	}
	return stating
}

var startsWithChange = StartsWith(changeVerbs)

// isImperative recognises an order by its shape, since the verbs for changing things are an open class.
func isImperative(plain string) bool {
	match := imperative().FindStringSubmatch(plain)
	if match == nil {
		return false
	}
	verb := strings.ToLower(match[1])
	inflected := strings.HasSuffix(verb, "ing") || strings.HasSuffix(verb, "ed") || strings.HasSuffix(verb, "ly") || strings.HasSuffix(verb, "s")
	return !inflected && !words.Common(verb) && !noVerbs(verb)
}
