package guided

import (
	"slices"
	"strings"
)

// The words that open an order or a question, and those that may come before them.
const (
	changeVerbs = `accept|add|adjust|allow|append|apply|bump|change|clean|comment|convert|copy|correct|create|cut|decrease|delete|` +
		`disable|document|double|drop|edit|enable|ensure|export|expose|extend|extract|fill|fix|generate|guard|halve|` +
		`handle|hook|ignore|implement|import|improve|include|increase|insert|kill|limit|lower|make|mend|mention|modify|` +
		`move|patch|pin|prepend|put|raise|reduce|refactor|reformat|remove|rename|repair|replace|resolve|rewrite|save|set|` +
		`shorten|simplify|solve|sort|split|stop|strip|support|swap|switch|translate|turn|uncomment|update|upgrade|wire|` +
		`wrap|write|break up|build (?:an?|me)|default to|define(?: an?| the| \w+\()|do the same|` +
		`get (?:it|them|the tests?|that|this)|get rid|give (?:the|it|\S+ an?)|keep .* (?:in step|in sync|up to date)|` +
		`re-?(?:create|do|implement|word|order|work|set)|try (?:another|a different)`
	runVerbs = `benchmark|build|compile|compute|count|execute|feed|invoke|launch|lint|pipe|profile|run|running|test|time|try|` +
		`verify|` +
		`(?:check|verify|confirm|make sure) (?:that )?(?:it|they|the \w+) (?:still )?(?:works?|pass(?:es)?|builds?|compiles?)|` +
		`call \w+\(.*|do an? (?:\S+ )?(?:dry.)?run|do that|dry.run|fire (?:off|up)|follow (?:it|that|them)|` +
		`give (?:\S+ ){1,3}a (?:try|spin|go|run|whirl)|grep \S+ for|kick off|re-?run|smoke.test|start (?:the|it)`
	askVerbs = `check|clarify|compare|describe|describing|explain|explaining|figure|find|grep|how|identify|list|locate|look|` +
		`print|read|recommend|remind|report|review|say|search|see|show|suggest|tell|trace|understand|what|when|where|` +
		`which|who|whose|why|(?:point|get|walk|talk) me|any idea|do you know|give me|let me know|name the|point out|` +
		`summari[sz]e|tl;dr|track down|what['’]s|where['’]s|who['’]s|work out`
	leadIns = `afterwards|alright|also|and|but|finally|first|great|hey|hi|just|kindly|next|nice|now|ok|okay|please|pls|quickly|` +
		`so|then|yeah|yes|(?:(?:would|do) you )?mind|(?:can|could|would|will) (?:you|u|we)|` +
		`(?:in|for|inside|under|once|after|when|if|at|on|according to) [^,]{1,60},|(?:we|you|i) (?:need|have) to|` +
		`[^, ]+(?: [^, ]+)?,|[^,:]{1,40}:|[^,]{1,60}, (?:can|could|would) you|after that|` +
		`any chance (?:you|we) (?:could|can)|go ahead and|help me|i(?: need| want| would like|['’]d like) you to|in \S+|` +
		`let['’]s|would it be possible (?:for you )?to`
)

// startsWith returns a test that a clause opens with one of some verbs.
func startsWith(verbs string) func(string) bool {
	expression := pattern(`(?i)^\W*(?:(?:` + leadIns + `)[, ]+)*(?:` + verbs + `)(?:$|[\s,.:!?])`)
	return func(text string) bool { return expression().MatchString(text) }
}

var (
	ordersChange = startsWith(changeVerbs + `|(?:i|we)(?: need| want| would like|['’]d like) (?:an?|some)|need an?|get .* (?:passing|green|working|to pass)`)
	// mayOrderChange matches the verbs that also open questions and commands.
	mayOrderChange = startsWith(`use|point|note|record|mark|log|port|cache|close|keep .* (?:for|at) \d\S*`)
	ordersRun      = startsWith(runVerbs)
	asks           = startsWith(askVerbs)
	forbids        = startsWith(`don['’]?t|do not|never|leave|keep|no need|without`)
	asksYesOrNo    = startsWith(`is|are|does|do (?:we|i|you|the|any|all)|did|was|has|have (?:we|i)|should (?:i|we)`)
	wonders        = pattern(`(?i)\b(know|wonder\w*|remember|recall|forg[eo]t\w*|curious|sure|understand|find|idea|explain|me|out|see)( \w+)? (where|which|what|who|why|how|whether|if)\b|^\W*(thanks|thank you|hello|hi)\W*$`)
	asksFavour     = pattern(`(?i)(^\W*(\w+\W+)?|, )((can|could|would|will) (you|u|we)\b|(can|could) .*\b(be|get|have)\b|any chance|mind \w+ing|is it possible to|(how|what) about)`)
	wishes         = pattern(`(?i)\b(should|must|needs? to|ought|supposed to|meant to|expect\w*|lacks?|needs \w+\(|has to|i want|i['’]d like|instead of|typo|wrong|missing|is now|are now)\b`)
	staysPut       = pattern(`(?i)\b(stays?|remains?|unchanged|untouched|(is|are) (fine|right|correct))\b`)
	needsToKnow    = pattern(`(?i)\b(need|want|like) (to (know|see|understand)|(the|a|an) (\S+ )?(names?|list of|values?|number|location|answer|output|result|exit code|explanation|summary)\b)|, (which|what|where)\b.*\?\s*$`)
	// cleft matches a wish that opens like a question.
	cleft    = pattern(`(?i)^\W*(what (i|we) (need|want) is|(where|when) .*\bshould\b[^?]*$)`)
	handsOff = pattern(`(?i)\b(don['’]?t|do not|without|no need to) (chang|fix|edit|touch|modif)\w* (anything|any (files?|code)|it\b)|\bwithout editing\W*$|\bno (changes|edits|fixes)\b|\b(explain|answer|read).only\b|\bmyself\b`)
)

// startsWithCommand reports whether a clause is just a command line, as opposed to a remark about one.
func startsWithCommand(text string) bool {
	text = strings.Trim(text, "`.?! \n")
	match := bareCommand().FindStringSubmatch(text)
	return match != nil && match[1] == text && !slices.ContainsFunc(strings.Fields(text), isProseWord)
}

func classify(text string) kind {
	plain := masked(text)
	switch {
	case indentOf(text) != "" && len(indentOf(text)) > 1:
		return stating // pasted output or code
	case mayOrderChange(plain) && !asks(plain):
		return wishing
	case forbids(plain) && !ordersChange(plain):
		return forbidding
	case ordersRun(plain) && !ordersChange(plain), startsWithCommand(text):
		return running
	case ordersChange(plain) && !asks(plain) && !needsToKnow().MatchString(plain):
		return changing
	case asksFavour().MatchString(plain) && (!asks(plain) || strings.Contains(plain, " about ")):
		return requesting
	case cleft().MatchString(plain):
		return wishing
	case asks(plain), needsToKnow().MatchString(plain), asksYesOrNo(plain), wonders().MatchString(plain), strings.HasSuffix(strings.TrimSpace(plain), "?"):
		return asking
	case staysPut().MatchString(plain):
		return forbidding
	case wishes().MatchString(plain):
		return wishing
	}
	return stating
}
