package guard

import (
	"regexp"
	"strings"
	"sync"
)

// These patterns read English. In other languages they match nothing, and the reply stands as it is.

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) })
}

const (
	changeVerbs = `add|append|bump|change|convert|correct|create|delete|disable|edit|enable|fix|implement|insert|make|modify|move|refactor|remove|rename|replace|rewrite|save|set|update`
	toolVerbs   = changeVerbs + `|apply|check|examine|execute|inspect|list|look|open|read|run|search|start|test|use|verify|write`
)

var (
	asksForChange = lazy(`(^|[.!:;,\n]\s*|\b(please|and|then|you|to)\s+)(` + changeVerbs + `)\b|\bwrite\b.*\b(file|\w+\.\w+)\b`)
	asksToBeTold  = lazy(`^\W*((please|(can|could|would) you) )*(suggest|propose|recommend|compare|how|what|why|where|which|when|who|is|are|does|do|did|should|explain|describe|show|tell|summari[sz]e|review)\b|\b(don['’]t|do not|without) (chang|edit|touch|modif|writ)\w* (any|the files?|files)|\b(show|tell) me\b|\bin (the )?chat\b|\bhow (to|(do|can|would|should) (i|we|you))\b|\b(give me|want|need) (an? )?(example|snippet)\b`)
	asksPolitely  = lazy(`\b(please|(can|could|would|will) (you|we))\b`)
	// noOrders are pasted code, and phrases in which a verb of change asks for none.
	noOrders = lazy("(?s)```.*?```|" + `\bmake (sure|sense|certain)\b|\bupdate me\b`)
	// excuses say, ahead of any code, that there was nothing to do.
	excuses     = lazy(`^[^\x60]*\balready\b|\bno (changes?|edits?) (is |are |was |were )?(needed|necessary|required)\b`)
	announces   = lazy(`\b(i['’]ll|i will|let me|let['’]s|i['’]m going to|i am going to|i need to)( (now|first|next|then|also|just|go ahead and))* (` + toolVerbs + `)\b`)
	conditional = lazy(`\b(if|once|when|unless|whenever|let me know|from now on|going forward|in (the )?future|next time|later)\b|\?`)
	claims      = lazy(`\b(i|i['’]ve|i have|has been|have been)( (now|just|successfully|also))? (added|changed|created|deleted|edited|fixed|implemented|modified|removed|renamed|replaced|saved|updated|written|wrote)\b|^(done|added|changed|created|fixed|renamed|updated)\b`)
	refuses     = lazy(`\b(cannot|can['’]t|unable|not able|not possible|none of|(do|does)(n['’]t| not) (have|support))\b.{0,80}\b(provided|available|given|these|my|suitable) (tools|functions?)\b|\b(tools|functions) (provided|available|given)\b.{0,40}\b(cannot|can['’]t|not)\b|\b(no|(don['’]t|do not) have an?) (suitable |such )?tool (for|to|that)\b`)
)

// WantsChange reports whether a request plainly asks for files to be changed.
func WantsChange(request string) bool {
	request = strings.TrimSpace(noOrders().ReplaceAllString(request, ""))
	question := strings.HasSuffix(request, "?") && !asksPolitely().MatchString(request)
	return !question && asksForChange().MatchString(request) && !asksToBeTold().MatchString(request)
}

// Announces reports whether a reply ends by saying what the model is about to do.
func Announces(reply string) bool {
	reply = strings.TrimRight(reply, " \n.:…")
	last := reply[max(strings.LastIndex(reply, "\n"), strings.LastIndex(reply, ". "))+1:]
	return announces().MatchString(last) && !conditional().MatchString(last)
}

// Describes reports whether a reply prints code or claims a change, which is wrong only when none was made.
func Describes(reply string) bool {
	return claims().MatchString(reply) || (strings.Contains(reply, "```") && !excuses().MatchString(reply))
}

// RefusesForTools reports whether a short reply declines because no tool fits the question.
func RefusesForTools(reply string) bool {
	const longestRefusal = 400
	return len(reply) < longestRefusal && refuses().MatchString(reply)
}
