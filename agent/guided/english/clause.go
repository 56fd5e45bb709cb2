// Package english reads what a request asks for from its wording. It is pure, and knows nothing of the project.
package english

import (
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

// Clause is a sentence, or a part of one that has its own verb.
type Clause struct {
	// Text is the clause's own words, and Joint what tied it to the one before, such as ", then ".
	Text, Joint string
	Kind        Kind
}

var (
	sentenceEnd = words.Pattern(`[.!?;]+[ \t]+|\n+|\s[-–—]+\s`)
	conjunction = words.Pattern(`(?:,? (?:and then|and also|then|and|but not|but|except(?: for| in)?|instead of)|, not|[,:]) `)
	bracketed   = words.Pattern(`\([^()\n]*\)|\{[^{}\n]*\}`)

	relative    = words.Matcher(`^(which|where|when|who)\b`)
	subordinate = words.Matcher(`(?i)\b(should|must|will|so|(function|method|script|program) to)\b`)
	saysAble    = words.Matcher(`\w can \w`)
	// toTheAgent matches the orders that cannot be part of what some code should do.
	toTheAgent = words.Matcher(`(?i)^((use|call|(re-?)?export|import|mention|list) it (in|from)|add an? test|update|(tell|give|let|show) me)\b`)
	// nounLike matches the items of a list that only look like orders: "name and port 80".
	nounLike = words.Matcher(`^([A-Z]|(name|list|limit|test|build|time|count|document|export|import|support|copy|patch|comment|guard|search|profile|place|` +
		vagueVerbs + `)( (to|of|is|are|for|in|as|and)\b| \d|\W*$|,))`)
	hasValue = words.Matcher(`\b\d`)
	bareVerb = words.Matcher(`(?i)(^|[,:] )\w+$`)
	// Creates reports whether an order is to make something new.
	Creates     = StartsWith(`create|write|make an?`)
	anotherFile = words.Matcher(`^(an? |another |an empty )?(file )?(called |named )?([\w/-]+\.[a-z]+|[A-Z]{4,})( containing| with | that |:|,| and |\W*$)`)
	endsInFile  = words.Matcher(`\w\.[a-z]+$`)
	// aThing matches a phrase without a verb of its own: "the duplicate check on its result".
	aThing      = words.Matcher(`^the( \S+)? (\w+\.\w+|script|check|checker|report|tool|tests?|program)( (on|with|for) .*|\W*$| and |, )`)
	anotherPair = words.Matcher(`^((the|its) \w+ )?[^\s,]+ (to|->) [^\s,]+(\W*$|,| (and|in|everywhere|across|throughout)\b)`)

	// asksHow matches a question about an action, which is not to be taken.
	asksHow = StartsWith(`how (?:do|can|should|would) (?:i|we|you)|how to|what happens|what if|why (?:do|would|should) (?:i|we)`)
	// introduces matches a line that ends in a colon.
	introduces = words.Matcher(`:[ \t]*\n+$`)
	exclusion  = words.Matcher(`\b(not|except|instead)\b`)
	aCommand   = words.Matcher("^`[^`]+ [^`]+`")
	aFile      = words.Matcher("^(the )?`?(README|CHANGELOG|[\\w./-]+\\.[a-z]{1,4})\\b")
)

// mostJoints bounds the work on a sentence that is really a pasted list.
const mostJoints = 40

// excludes reports whether a joint sets a command or file aside. Other words after "not" belong to the order.
func excludes(joint, after string) bool {
	return exclusion(joint) && (aCommand(after) || aFile(after) && !strings.Contains(joint, "instead"))
}

// Clauses takes a request apart. What stands in a code fence, or follows "explain this:", is material and no order.
func Clauses(text string) []Clause {
	var found []Clause
	fenced, quoted := false, false
	for _, sentence := range sentences(text) {
		fence := strings.HasPrefix(strings.TrimSpace(sentence), "```")
		if fenced = fenced != fence; fenced || fence || quoted {
			found = append(found, Clause{Text: sentence})
			continue
		}
		found = append(found, clausesIn(sentence)...)
		quoted = found[len(found)-1].Kind == Asking && introduces(sentence)
	}
	if len(found) > 1 { // beside anything else, thanks need no answer
		found = append(found[:1], slices.DeleteFunc(found[1:], func(c Clause) bool { return courtesy(c.Text) })...)
	}
	return found
}

// outline also blanks out what stands in brackets.
func outline(text string) string {
	return bracketed().ReplaceAllStringFunc(words.Masked(text), func(span string) string { return "(" + strings.Repeat("x", len(span)-2) + ")" })
}

func sentences(text string) []string {
	var found []string
	from := 0
	for _, span := range append(sentenceEnd().FindAllStringIndex(outline(text), -1), []int{len(text), len(text)}) {
		if sentence := text[from:span[1]]; !strings.HasSuffix(sentence, "e.g. ") && !strings.HasSuffix(sentence, "i.e. ") {
			if from = span[1]; strings.TrimSpace(sentence) != "" {
				found = append(found, sentence)
			}
		}
	}
	return found
}

// clausesIn splits a sentence where a second order begins. A clause has the kind of its first verb.
func clausesIn(sentence string) []Clause {
	var found []Clause
	plain, from := outline(sentence), 0
	current := Clause{Kind: opens(plain)}
	finish := func(end int) {
		current.Text += sentence[from:end]
		current.Kind = classify(current.Text, current.Kind)
		found = append(found, current)
	}
	for _, span := range conjunction().FindAllStringIndex(plain, mostJoints) {
		before, after := plain[from:span[0]], plain[span[1]:]
		next := Clause{Joint: sentence[span[0]:span[1]], Kind: opens(after)}
		word := strings.Trim(next.Joint, ",: ")
		switch {
		case excludes(next.Joint, sentence[span[1]:]):
			next.Kind = Forbidding
		case exclusion(next.Joint), strings.HasPrefix(after, ".") && !anotherFile(after), current.Kind == Asking && asksHow(plain):
			continue
		case anotherFile(after) && Creates(current.Text+before) && (word != "" || endsInFile(before)):
			next.Text, next.Joint, next.Kind = "Create ", ". ", Changing
		case current.Kind == Running && strings.Contains(word, "then") && aThing(after):
			next.Text, next.Joint, next.Kind = "Run ", ". ", Running
		case anotherPair(after) && OrdersRename(current.Text+before):
			next.Text, next.Joint, next.Kind = "Rename ", ". ", Changing
		case next.Kind == stating && next.Joint == ": " && current.Kind == Forbidding: // the details of the order before it
		case next.Kind == stating, word == "" && relative(after) && !asksAfterAll(current.Kind, plain):
			continue
		case word == "" && current.Text == "" && current.Kind != Forbidding && opens(before) == stating && next.Kind != Forbidding:
			current.Kind = next.Kind // "In main.py, remove it" is one order
			continue
		case !beginsOrder(current.Kind, before, next, after):
			continue
		}
		finish(span[0])
		current, from = next, span[1]
	}
	finish(len(sentence))
	// Joined to an order and holding a value, a clause is an order with a verb that is not known here.
	if len(found) > 1 && found[0].Kind <= Requesting && found[1].Kind == Changing && strings.Contains(found[1].Joint, "and") && hasValue(found[0].Text) {
		found[0].Kind = Changing
	}
	return found
}

// asksAfterAll tells "x is slow, which file has it?" from "write x, which prints y".
func asksAfterAll(before Kind, sentence string) bool {
	return (before == stating || before == Running) && strings.HasSuffix(strings.TrimSpace(sentence), "?") && !asksFavour(sentence)
}

// beginsOrder reports whether a verb after a conjunction starts an order. In "it should read x and write y", none does.
func beginsOrder(last Kind, before string, next Clause, after string) bool {
	switch {
	case last == Forbidding && strings.Contains(" "+after, " or "): // "don't build, run or push"
		return false
	case last == Forbidding || strings.Contains(next.Joint, "then") || toTheAgent(after):
		return true
	case next.Joint == ": ", nounLike(after), last == stating && saysAble(before) && !asksFavour(before), bareVerb(before) && last == Changing:
		return false
	}
	return !subordinate(before) || last == Asking || last == Running || next.Kind == Running && !strings.HasPrefix(after, "count")
}
