package guided

import (
	"path"
	"slices"
	"strings"
)

// kind is what a clause of a request asks for.
type kind int

const (
	// stating is background, and wishing a statement such as "the limit should be 5".
	stating kind = iota
	wishing
	// requesting asks a favour with a verb that is not known here.
	requesting
	// forbidding names what must be left alone.
	forbidding
	changing
	running
	asking
)

// clause is a sentence, or a part of one that has its own verb.
type clause struct {
	text string
	kind kind
	// files are the project's files that it names, and fresh the file names that do not exist yet.
	files, fresh []string
}

// request is a user's message, taken apart. The patterns read English; for the rest, the model picks the step.
type request struct {
	text    string
	clauses []clause
}

const (
	changeVerbs = `re-?(?:create|do|implement|word|order|work|set)|build (?:an?|me)|default to|keep .* (?:in step|in sync|up to date)|accept|add|apply|break up|copy|guard|hook|kill|limit|reformat|shorten|simplify|split|translate|do the same|try (?:another|a different)|adjust|allow|append|bump|change|clean|comment|convert|correct|create|cut|decrease|define(?: an?| the| \w+\()|delete|disable|document|double|drop|edit|enable|ensure|expose|export|extend|extract|fill|fix|generate|halve|handle|ignore|implement|import|improve|include|increase|insert|lower|make|mend|mention|modify|move|patch|pin|prepend|put|raise|reduce|refactor|remove|rename|repair|replace|resolve|rewrite|save|set|solve|sort|stop|strip|support|swap|switch|turn|uncomment|update|upgrade|wire|wrap|write|get rid|get (?:it|them|the tests?|that|this)|give (?:the|it|\S+ an?)`
	runVerbs    = `running|grep \S+ for|time|profile|feed|pipe|start (?:the|it)|smoke.test|compute|call \w+\(.*|give (?:\S+ ){1,3}a (?:try|spin|go|run|whirl)|verify|kick off|fire (?:off|up)|invoke|lint|benchmark|do an? (?:\S+ )?(?:dry.)?run|dry.run|do that|follow (?:it|that|them)|build|compile|count|execute|launch|re-?run|run|test|try|(?:check|verify|confirm|make sure) (?:that )?(?:it|they|the \w+) (?:still )?(?:works?|pass(?:es)?|builds?|compiles?)`
	askVerbs    = `what|what['’]s|which|where|where['’]s|who|who['’]s|whose|when|why|how|tell|show|explain|describe|summari[sz]e|find|locate|list|search|grep|look|read|report|say|check|see|figure|work out|remind|print|let me know|give me|do you know|any idea|(?:point|get|walk|talk) me|point out|suggest|recommend|understand|describing|explaining|tl;dr|track down|trace|identify|compare|clarify|review|name the`
	leadIns     = `(?:(?:please|pls|kindly|hey|hi|ok|okay|so|now|first|next|finally|also|then|just|and|but|quickly|afterwards|after that|go ahead and|let['’]s|help me|any chance (?:you|we) (?:could|can)|[^,]{1,60}, (?:can|could|would) you|(?:(?:would|do) you )?mind|would it be possible (?:for you )?to|yeah|yes|nice|great|alright|(?:can|could|would|will) (?:you|u|we)|i(?: need| want| would like|['’]d like) you to|(?:we|you|i) (?:need|have) to|(?:in|for|inside|under|once|after|when|if|at|on|according to) [^,]{1,60},|in \S+|[^,:]{1,40}:|[^, ]+(?: [^, ]+)?,)[, ]+)*`
)

var (
	sentenceEnd = pattern(`[.!?;]+[ \t]+|\n+|\s[-–—]+\s`)
	conjunction = pattern(`(?i)(?:,? (?:and then|and also|then|and|but)|,) `)
	// apposition matches the middle of "in a.py and b.py, change x", where no order begins.
	apposition  = pattern(`^[^, ]*[./][^, ]+,`)
	subordinate = pattern(`(?i)\b(should|must|that|which|so)\b`)
	startsWith  = func(verbs string) func(string) bool {
		expression := pattern(`(?i)^\W*` + leadIns + `(?:` + verbs + `)(?:$|[\s,.:!?])`)
		return func(text string) bool { return expression().MatchString(text) }
	}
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
	fileName = pattern(`^(?:[\w.-]+/)*(?:[\w-][\w.-]*\.(?:` + extensions + `)|\.[a-z][\w.-]{2,}|Makefile|Dockerfile|LICEN[CS]E|CODEOWNERS|Procfile|VERSION)$`)
	dotFile  = pattern(`(?i)\b(gitignore|dockerignore|editorconfig|npmrc|nvmrc|gitattributes)\b`)
	notAFile = wordSet(`node.js next.js vue.js express.js console.log`)
)

const extensions = `bash|c|cfg|cjs|conf|cpp|cs|css|csv|go|h|html|ini|java|js|json|jsx|kt|lua|md|mjs|php|properties|py|rb|rs|rst|sh|sql|swift|toml|ts|tsv|tsx|txt|xml|yaml|yml`

func parse(text string, p *project) request {
	r := request{text: text}
	for _, sentence := range sentences(text) {
		parts := parts(sentence)
		for i, part := range parts {
			c := clause{text: part, kind: classify(part)}
			// Joined to an order and holding a value, it is an order with a verb that is not known here.
			if c.kind == stating && i+1 < len(parts) && classify(parts[i+1]) == changing && strings.ContainsAny(part, "0123456789") && strings.Contains(sentence, " and ") {
				c.kind = changing
			}
			c.files, c.fresh = p.named(part)
			r.clauses = append(r.clauses, c)
		}
	}
	return r
}

// masked blanks out quotations, so that nothing inside one is taken for the request's own grammar.
func masked(text string) string {
	out := []byte(text)
	for _, span := range quotePattern().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(span); group += 2 {
			for i := span[group]; i < span[group+1]; i++ {
				out[i] = 'x'
			}
		}
	}
	return string(out)
}

func sentences(text string) []string {
	var found []string
	from := 0
	for _, span := range append(sentenceEnd().FindAllStringIndex(masked(text), -1), []int{len(text), len(text)}) {
		if sentence := text[from:span[1]]; !strings.HasSuffix(sentence, "e.g. ") && !strings.HasSuffix(sentence, "i.e. ") {
			if from = span[1]; !blank(sentence) {
				found = append(found, sentence)
			}
		}
	}
	return found
}

// parts splits a sentence where a second order begins. In "it should read x and write y", none does.
func parts(sentence string) []string {
	var found []string
	plain, from := masked(sentence), 0
	for _, span := range conjunction().FindAllStringIndex(plain, -1) {
		before, after := plain[from:span[0]], plain[span[1]:]
		joint := strings.Trim(plain[span[0]:span[1]], ", ")
		newOrder := ordersChange(after) || mayOrderChange(after) || ordersRun(after) || forbids(after) || asks(after)
		switch {
		case !newOrder, apposition().MatchString(after), strings.HasPrefix(after, "which "), strings.HasPrefix(after, "when "), strings.HasPrefix(after, "where "):
		case joint == "" && classify(before) == stating && classify(plain[from:]) != stating:
		case (joint == "and" || joint == "") && subordinate().MatchString(before) && classify(before) != asking && !ordersRun(after) && !refersBack().MatchString(after):
		default:
			found, from = append(found, sentence[from:span[0]]+". "), span[1]
		}
	}
	return append(found, sentence[from:])
}

// refersBack matches an order about what was just made, such as "use it in main.go".
var refersBack = pattern(`(?i)^((use|call|export|import|mention|list) it (in|from)|add an? test|tell me|update)\b`)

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

// named finds the file names in a text: those of the project, by any tail of their path, and new ones.
func (p *project) named(text string) (files, fresh []string) {
	for _, token := range slices.Concat(quotes(text), tokenPattern().FindAllString(text, -1)) {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(token, "@"), "./"), ":")
		if dotFile().FindString(name) == name && name != "" {
			name = "." + strings.ToLower(name)
		}
		switch found := p.lookUp(name); {
		case found != "":
			files = appendNew(files, found)
		case fileName().MatchString(name) && !notAFile()[strings.ToLower(name)] && !isExtension(name):
			fresh = appendNew(fresh, name)
		}
	}
	return files, fresh
}

// isExtension tells ".log" from ".babelrc".
func isExtension(name string) bool { return name == path.Ext(name) && len(name) <= 5 && name != ".env" }

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (r request) has(wanted kind) bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.kind == wanted })
}

// protected lists the files that the request says to leave alone.
func (r request) protected() []string {
	var files []string
	for _, c := range r.clauses {
		if c.kind == forbidding {
			files = append(files, c.files...)
		}
	}
	return files
}

// all is the whole request as one change.
func (r request) all() step {
	whole := step{kind: changing, text: r.text, order: r.text}
	for _, c := range r.clauses {
		whole.files, whole.fresh = appendNew(whole.files, c.files...), appendNew(whole.fresh, c.fresh...)
	}
	return whole
}
