package guided

import (
	"slices"
	"strings"

	"heddle/prompt"
)

// step is one thing to do.
type step struct {
	kind kind
	// text is all that the request says about it, and order the part that asks for it.
	text, order string
	// limits is what the request says to leave alone.
	limits string
	// earlier is the order before this one, when this one cannot be understood without it.
	earlier      string
	files, fresh []string
}

var (
	// ownPlace matches an order that points to somewhere else than the one before it.
	ownPlace    = matcher(`(?i)\b(tests?|readme|changelog|docs?|documentation)\b`)
	leansOnLast = matcher(`(?i)\b(match|accordingly|same|too|it|that|them|as well|in step|in sync|up to date|reflect|likewise|the change)\b`)
	goesOn      = matcher(`(?i)^\W*(\w+ ){1,3}(it|them|that|this|one)\b|^\W*(make sure|use|handle|ignore|raise|export|sort|strip|stop|allow|include|support|ensure|put|save|write|wrap)\b`)
	refersToIt  = startsWith(`\w+ (?:it|them)`)
	placesIt    = startsWith(`(?:put|place|save|write|create|add) (?:it|them|that|this) (?:in|into|as|to|under)`)
	// addsToRename matches an order that asks for more than carrying a renaming through.
	addsToRename = matcher(`(?i)^\W*(\w+ )?(add|create|write|remove|delete|set|bump|raise|lower|enable|disable|turn|rename|move)\b|\b(to|be) ["'\d]`)
)

// group gathers clauses into steps. What is said around an order belongs to it.
func group(clauses []clause) []step {
	var steps []step
	var background step
	for _, c := range clauses {
		last := len(steps) - 1
		switch {
		case last >= 0 && continues(steps[last], c):
			steps[last].take(c)
		case c.kind < changing:
			background.take(c)
		default:
			next := background
			next.kind, next.files, next.fresh = c.kind, slices.Clone(next.files), slices.Clone(next.fresh)
			if last >= 0 && steps[last].kind == changing && c.kind == changing && leansOnLast(c.text) {
				next.earlier = steps[last].order
			}
			next.take(c)
			steps = append(steps, next)
			if background.take(c); c.kind == changing {
				background = step{}
			}
		}
	}
	return steps
}

func (st *step) take(c clause) {
	if c.kind == forbidding {
		st.limits = joinClause(st.limits, c)
		return
	}
	st.text = joinClause(st.text, c)
	if c.kind == st.kind && c.kind >= changing {
		st.order = joinClause(st.order, c)
	}
	st.files, st.fresh = appendNew(st.files, c.files...), appendNew(st.fresh, c.fresh...)
}

// joinClause puts a clause after some text, in the user's own words where the two were one sentence.
func joinClause(text string, c clause) string {
	switch {
	case text == "" || text != strings.TrimRight(text, " \t\n"):
		return text + c.text
	case c.joint == "":
		return text + ". " + c.text
	}
	return text + c.joint + c.text
}

// wording is the step as the model reads it. Told to leave a setting alone, a tiny model changes it, so only code gets the limits.
func (st *step) wording(f *file) string {
	text := strings.TrimSpace(st.text)
	if f.isCode() && st.limits != "" {
		text = strings.TrimSpace(joinClause(st.text, clause{text: st.limits}))
	}
	if !strings.ContainsAny(text[max(len(text)-1, 0):], ".!?\"`") {
		text += "."
	}
	if st.earlier != "" {
		text = prompt.AlreadyDone(strings.TrimSpace(st.earlier)) + text
	}
	return text
}

// continues reports whether a clause only says more about the step before it.
func continues(last step, c clause) bool {
	switch {
	case last.kind == changing && c.kind < changing:
		return true
	case last.kind != c.kind || c.kind == asking:
		return false
	case c.kind == running: // "run x and count the lines" is one command
		return len(c.files) == 0 && len(quotes(c.text)) == 0 && !aboutTests(c.text)
	case renaming(last.text) || farReaching(last.text) && !addsName().MatchString(last.text):
		return !addsToRename(c.text) || refersToIt(c.text)
	case placesIt(c.text) && len(last.fresh) == 0 && (len(c.fresh) > 0 || len(last.files) == 0):
		return true
	}
	elsewhere := slices.ContainsFunc(slices.Concat(c.files, c.fresh), func(name string) bool {
		return !slices.Contains(last.files, name) && !slices.Contains(last.fresh, name)
	})
	if elsewhere || ownPlace(c.text) && !ownPlace(last.text) {
		return false
	}
	return goesOn(c.text) || len(last.fresh) > 0 || addsDefinition(last.text) || aboutFailure(last.text)
}
