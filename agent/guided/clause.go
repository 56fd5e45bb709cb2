package guided

import "strings"

// clause is a sentence, or a part of one that has its own verb.
type clause struct {
	// text is the clause's own words, and joint what tied it to the one before, such as ", then ".
	text, joint string
	kind        kind
	// files are the project's files that it names, and fresh the file names that do not exist yet.
	files, fresh []string
}

var (
	sentenceEnd = pattern(`[.!?;]+[ \t]+|\n+|\s[-–—]+\s`)
	conjunction = pattern(`(?:,? (?:and then|and also|then|and|but)|[,:]) `)
	bracketed   = pattern(`\([^()\n]*\)|\{[^{}\n]*\}`)

	relative    = matcher(`^(which|where|when|who)\b`)
	subordinate = matcher(`(?i)\b(should|must|that|which|so)\b`)
	// toTheAgent matches the orders that cannot be part of what some code should do.
	toTheAgent = matcher(`(?i)^((use|call|export|import|mention|list) it (in|from)|add an? test|update|(tell|give|let|show) me)\b`)
	// nounLike matches the items of a list that only look like orders: "name and port 80".
	nounLike = matcher(`^([A-Z]|(name|list|limit|test|build|time|count|document|export|import|support|copy|patch|comment|guard|search|profile|place|` +
		vagueVerbs + `)( (to|of|is|are|for|in|as|and)\b| \d|\W*$|,))`)
	bareVerb    = matcher(`(?i)(^|[,:] )\w+$`)
	creates     = startsWith(`create|write|make an?`)
	anotherFile = matcher(`^(an? |another |an empty )?(file )?(called |named )?([\w/-]+\.[a-z]+|[A-Z]{4,})( containing| with | that |:|\W*$)`)
)

// clauses takes a request apart.
func clauses(text string) []clause {
	var found []clause
	for _, sentence := range sentences(text) {
		found = append(found, clausesIn(sentence)...)
	}
	return found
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

// outline also blanks out what stands in brackets.
func outline(text string) string {
	return bracketed().ReplaceAllStringFunc(masked(text), func(span string) string { return "(" + strings.Repeat("x", len(span)-2) + ")" })
}

func sentences(text string) []string {
	var found []string
	from := 0
	for _, span := range append(sentenceEnd().FindAllStringIndex(outline(text), -1), []int{len(text), len(text)}) {
		if sentence := text[from:span[1]]; !strings.HasSuffix(sentence, "e.g. ") && !strings.HasSuffix(sentence, "i.e. ") {
			if from = span[1]; !blank(sentence) {
				found = append(found, sentence)
			}
		}
	}
	return found
}

// clausesIn splits a sentence where a second order begins. A clause has the kind of its first verb.
func clausesIn(sentence string) []clause {
	var found []clause
	plain, from := outline(sentence), 0
	current := clause{kind: opens(plain)}
	finish := func(end int) {
		current.text += sentence[from:end]
		current.kind = classify(current.text, current.kind)
		found = append(found, current)
	}
	for _, span := range conjunction().FindAllStringIndex(plain, -1) {
		before, after := plain[from:span[0]], plain[span[1]:]
		next := clause{joint: sentence[span[0]:span[1]], kind: opens(after)}
		word := strings.Trim(next.joint, ",: ")
		switch {
		case word != "" && anotherFile(after) && creates(current.text+before):
			next.text, next.joint, next.kind = "Create ", ". ", changing
		case next.kind == stating, word == "" && relative(after) && !asksAfterAll(current.kind, plain):
			continue
		case word == "" && current.text == "" && opens(before) == stating && next.kind != forbidding:
			current.kind = next.kind // "In main.py, remove it" is one order
			continue
		case !beginsOrder(current.kind, before, next, after):
			continue
		}
		finish(span[0])
		current, from = next, span[1]
	}
	finish(len(sentence))
	return found
}

// asksAfterAll tells "x is slow, which file has it?" from "write x, which prints y".
func asksAfterAll(before kind, sentence string) bool {
	return (before == stating || before == running) && strings.HasSuffix(strings.TrimSpace(sentence), "?") && !asksFavour(sentence)
}

// beginsOrder reports whether a verb after a conjunction starts an order. In "it should read x and write y", none does.
func beginsOrder(last kind, before string, next clause, after string) bool {
	switch {
	case last == forbidding || strings.Contains(next.joint, "then") || toTheAgent(after):
		return true
	case next.joint == ": ", nounLike(after), bareVerb(before) && last == changing:
		return false
	}
	return !subordinate(before) || last == asking || last == running || next.kind == running && !strings.HasPrefix(after, "count")
}
