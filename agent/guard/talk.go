package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"heddle/agent/guided/english"
)

// These patterns read English. In other languages they match nothing, and the reply stands as it is.

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) })
}

const toolVerbs = `add|append|apply|bump|change|check|convert|correct|create|delete|disable|edit|enable|examine|execute|fix|implement|insert|inspect|` +
	`list|look|make|modify|move|open|read|refactor|remove|rename|replace|rewrite|run|save|search|set|start|test|update|use|verify|write`

var (
	asksToBeTold = lazy(`\b(suggest|propose|show me)\b|\bin (the )?chat\b|\b(give me|want|need) (an? )?(example|snippet)\b`)
	// composes matches an order that a reply can fulfil, unless it names a file.
	composes   = english.StartsWith(`write|translate|document|make (sure|sense|certain)|update me|(i |we )?(need|want|would like)`)
	namesFile  = lazy(`\b(file|\w+\.\w+)\b`)
	aboutCalls = lazy(`\b(tools?|calls?|json|xml|format|syntax|example|show|quote|repeat|explain)\b`)
	// excuses say, ahead of any code, that there was nothing to do.
	excuses     = lazy(`^[^\x60]*\balready\b|\bno (changes?|edits?) (is |are |was |were )?(needed|necessary|required)\b`)
	announces   = lazy(`\b(i['’]ll|i will|let me|let['’]s|i['’]m going to|i am going to|i need to)( (now|first|next|then|also|just|go ahead and))* (` + toolVerbs + `)\b`)
	conditional = lazy(`\b(if|once|when|unless|whenever|let me know|from now on|going forward|in (the )?future|next time|later)\b|\?`)
	claims      = lazy(`\b(i|i['’]ve|i have|has been|have been)( (now|just|successfully|also))? (added|changed|created|deleted|edited|fixed|implemented|modified|removed|renamed|replaced|saved|updated|written|wrote)\b|^(done|added|changed|created|edited|fixed|renamed|replaced|updated)\b`)
	refuses     = lazy(`\b(cannot|can['’]t|unable|not able|not possible|none of|(do|does)(n['’]t| not) (have|support))\b.{0,80}\b(provided|available|given|these|my|suitable) (tools|functions?)\b|\b(tools|functions) (provided|available|given)\b.{0,40}\b(cannot|can['’]t|not)\b|\b(no|(don['’]t|do not) have an?) (suitable |such )?tool (for|to|that)\b`)
)

// WantsChange reports whether a request plainly asks for files to be changed.
func WantsChange(request string) bool {
	return !english.HandsOff(request) && !asksToBeTold().MatchString(request) && slices.ContainsFunc(english.Clauses(request), func(c english.Clause) bool {
		return c.Kind == english.Changing && (!composes(c.Text) || namesFile().MatchString(c.Text))
	})
}

// MayWantCallShown reports whether a call that stands in a reply could be the answer to a request.
func MayWantCallShown(request string) bool {
	return aboutCalls().MatchString(request) && !WantsChange(request)
}

// Announces reports whether a reply ends by saying what the model is about to do.
func Announces(reply string) bool {
	reply = strings.TrimRight(reply, " \n.:…")
	last := reply[max(strings.LastIndex(reply, "\n"), strings.LastIndex(reply, ". "))+1:]
	return announces().MatchString(last) && !conditional().MatchString(last)
}

// Claims reports whether a reply says that a change was made.
func Claims(reply string) bool { return claims().MatchString(reply) }

// Describes reports whether a reply prints code or claims a change, which is wrong only when none was made.
func Describes(reply string) bool {
	return Claims(reply) || (strings.Contains(reply, "```") && !excuses().MatchString(reply))
}

// RefusesForTools reports whether a short reply declines because no tool fits the question.
func RefusesForTools(reply string) bool {
	const longestRefusal = 400
	return len(reply) < longestRefusal && refuses().MatchString(reply)
}
