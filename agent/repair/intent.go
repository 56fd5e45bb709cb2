package repair

import "strings"

// verdict is what the prose around a call says of it.
type verdict int

const (
	// mentioned is a call within a sentence.
	mentioned verdict = iota
	doubted
	meant
)

// nearby is how many bytes of prose on either side of a call are weighed.
const nearby = 400

// framing is the prose around a run of calls.
type framing struct {
	before, after string
	// form is the weakest among the calls.
	form form
	// continued says that after leads up to another call, with which it is judged.
	continued bool
}

// judge lets a call run only if the prose is of a kind that goes with acting. A model that means a call says little or
// says what it will do, and then stops. One that shows a call points at it, and goes on talking.
func (f framing) judge() verdict {
	if f.withinSentence() {
		return mentioned
	}
	earlier := normal(f.before[max(0, len(f.before)-nearby):])
	trail := strings.TrimSpace(courtesy().ReplaceAllString(normal(f.after[:min(len(f.after), nearby)]), ""))
	if disowns(earlier, trail) {
		return doubted
	}
	if f.continued {
		trail = ""
	}
	if f.leadsUp(earlier, trail) && f.stops(earlier, trail) {
		return meant
	}
	return doubted
}

// disowns reports whether the prose says outright that the call is an example, declined or on offer.
func disowns(earlier, trail string) bool {
	lead := lastSentence(earlier)
	return supposes(earlier) || asks(earlier) ||
		illustrates(lead) || refuses(lead) || depends(lead) || comments(lead) || strings.HasSuffix(lead, "?") ||
		refuses(trail) || asks(trail) || depends(trail) || explains(trail) || strings.Contains(trail, "?")
}

// leadsUp reports whether the prose before the call is what a model says before it acts.
func (f framing) leadsUp(earlier, trail string) bool {
	lead := lastSentence(earlier)
	switch {
	case f.form < plainForm:
		// What could be code or data needs an announcement. Data may also stand quite alone.
		return trail == "" && (f.form == dataForm && lead == "" || works(lead) && !discusses(lead) && !reports(lead))
	case lead == "", works(lead) && !advises(lead), f.attached():
		return true
	case discusses(lead), points(lead), advises(lead):
		return false
	case !endsSentence(lead) && (reports(lead) || addresses(lead)):
		return false
	case announces(lead), proceeds(lead) && !reports(lead):
		return true
	case illustrates(earlier), refuses(earlier), depends(earlier):
		return false
	case endsSentence(lead):
		// A finished remark on the work, such as "The import is missing."
		return trail == "" || !reports(lead)
	}
	// An unfinished sentence introduces something to look at, unless it goes on from an announcement.
	return announces(lastParagraph(earlier))
}

// stops reports whether the prose after the call is what a model says when it has acted.
func (f framing) stops(earlier, trail string) bool {
	switch {
	case trail == "":
		return true
	case addresses(trail), discusses(trail):
		return false
	case awaits(trail), works(trail):
		return true
	}
	// Behind its own markup, a model may add a word or make up the outcome.
	lead := lastSentence(earlier)
	return f.form == markedForm && (lead == "" || works(lead)) && !points(trail) && !advises(trail) && lastSentence(trail) == trail
}

// attached reports whether markup follows the prose without a space, as only a special token does.
func (f framing) attached() bool {
	return f.form == markedForm && f.before != "" && (endsSentence(f.before) || isLetter(f.before[len(f.before)-1]))
}

// withinSentence reports whether a sentence runs through the call.
func (f framing) withinSentence() bool {
	left := strings.TrimSpace(f.before[strings.LastIndexByte(f.before, '\n')+1:])
	right, _, _ := strings.Cut(f.after, "\n")
	right = strings.Trim(right, " \t\r.")
	open := left != "" && !endsSentence(left) && !strings.HasSuffix(left, ":")
	if f.form != markedForm {
		return open || right != ""
	}
	// A special token may follow the last word without a space, and a new sentence may follow the call.
	open = open && !f.attached()
	if right != "" {
		return open || right[0] < 'A' || right[0] > 'Z'
	}
	return open && !announces(lastSentence(normal(left[max(0, len(left)-nearby):])))
}

func endsSentence(text string) bool { return strings.TrimRight(text, ".!?…。！？") != text }

func lastParagraph(text string) string { return text[max(0, strings.LastIndex(text, "\n\n")):] }

// lastSentence does not end one at "e.g." or at the number of a list's item.
func lastSentence(text string) string {
	text = text[strings.LastIndexByte(text, '\n')+1:]
	start := 0
	for _, end := range []string{". ", "! ", "? "} {
		if i := strings.LastIndex(text, end); i >= 0 && !strings.HasSuffix(text[:i], "e.g") && strings.Trim(text[:i], "0123456789") != "" {
			start = max(start, i+len(end))
		}
	}
	return text[start:]
}
