package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

// step is one thing to do.
type step struct {
	kind english.Kind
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
	ownPlace    = words.Matcher(`(?i)\b(tests?|readme|changelog|docs?|documentation|help (page|text)|npm script)\b`)
	leansOnLast = words.Matcher(`(?i)\b(match|agrees?|consistent|accordingly|same|too|it|that|them|as well|in step|in sync|up to date|follow|reflect|likewise|the change)\b`)
	goesOn      = words.Matcher(`(?i)^\W*(\w+ ){1,3}((it|them|one)\b|(that|this)(\W*$|,| \w+($|[^\w'’])))|^\W*(make sure|use|handle|ignore|raise|export|sort|strip|stop|allow|include|support|ensure|put|save|write|wrap)\b`)
	comesNext   = words.Matcher(`(?i)^\W*(and )?(then|afterwards|after that|finally)\b`)
	pipes       = english.StartsWith(`count|pipe|feed|time`)
	refersToIt  = english.StartsWith(`\w+ (?:it|them)`)
	registersIt = english.StartsWith(`(?:register|wire|hook) (?:it|them)`)
	statesNeed  = words.Matcher(`(?i)^(i|we) (need|want) an?( [\w-]+){1,4}\. $`)
	placesIt    = english.StartsWith(`(?:put|place|save|write|create|add) (?:it|them|that|this) (?:in|into|as|to|under)`)
	newFileIs   = english.StartsWith(`(?:an? )?new (?:file|module)`)
	// carriesThrough matches an order that a renaming fulfils by itself.
	carriesThrough = english.StartsWith(`update|fix|change|adjust|correct|keep|make sure|ensure|replace|edit|do|include|(?:rename|move) (?:it|them)|(?:make|call|name) it \w*[_A-Z]\w*`)
	givesValue     = words.Matcher(`(?i)\b(to|be) \d`)
)

// group gathers clauses into steps. What is said around an order belongs to it.
func (s *solver) group(clauses []clause) []step {
	var steps []step
	var background step
	for _, c := range clauses {
		last := len(steps) - 1
		switch {
		case last >= 0 && s.continues(steps[last], c):
			steps[last].take(c)
		case c.Kind < english.Changing:
			background.take(c)
		default:
			next := background
			next.kind, next.files, next.fresh = c.Kind, slices.Clone(next.files), slices.Clone(next.fresh)
			if last >= 0 && steps[last].kind == english.Changing && c.Kind == english.Changing && leansOnLast(c.Text) {
				next.earlier = steps[last].order
			}
			next.take(c)
			steps = append(steps, next)
			if background.take(c); c.Kind == english.Changing {
				background = step{}
			}
		}
	}
	return steps
}

func (st *step) take(c clause) {
	if c.Kind == english.Forbidding {
		st.limits = joinClause(st.limits, c.Clause)
		return
	}
	st.text = joinClause(st.text, c.Clause)
	if c.Kind == st.kind && c.Kind >= english.Changing {
		st.order = joinClause(st.order, c.Clause)
	}
	st.files, st.fresh = words.AppendNew(st.files, c.files...), words.AppendNew(st.fresh, c.fresh...)
}

// joinClause puts a clause after some text, in the user's own words where the two were one sentence.
func joinClause(text string, c english.Clause) string {
	switch {
	case text == "" || text != strings.TrimRight(text, " \t\n"):
		return text + c.Text
	case c.Joint == "":
		return text + ". " + c.Text
	}
	return text + c.Joint + c.Text
}

// wording is the step as the model reads it. Told to leave a setting alone, a tiny model changes it, so only code gets the limits.
func (st *step) wording(f *source.File) string {
	text := strings.TrimSpace(st.text)
	if f.IsCode() && st.limits != "" {
		text = strings.TrimSpace(joinClause(st.text, english.Clause{Text: st.limits}))
	}
	if text = strings.TrimRight(text, ";,"); !strings.ContainsAny(text[max(len(text)-1, 0):], ".!?") {
		text += "."
	}
	if st.earlier != "" {
		text = prompt.AlreadyDone(strings.TrimSpace(st.earlier)) + text
	}
	return text
}

// continues reports whether a clause only says more about the step before it.
func (s *solver) continues(last step, c clause) bool {
	switch {
	case last.kind == english.Changing && c.Kind < english.Changing:
		return true
	case last.kind != c.Kind || c.Kind == english.Asking:
		return false
	case c.Kind == english.Running: // "run x and count the lines" is one command
		return len(c.files) == 0 && s.namesake(c.Text) == "" && len(words.Quotes(c.Text)) == 0 && !english.AboutTests(c.Text) && (pipes(c.Text) || refersToIt(c.Text) || len(last.files) == 0 && len(words.Quotes(last.text)) == 0 && !english.AboutTests(last.text))
	case english.Renaming(last.text) || english.FarReaching(last.text) && !english.AddsName().MatchString(last.text):
		return carriesThrough(c.Text) && !givesValue(c.Text)
	case english.OrdersRename(c.Text), registersIt(c.Text):
		return false
	case statesNeed(last.text) && len(last.files)+len(last.fresh) == 0 && c.Joint == "" && !addsOn(c.Text) && !ownPlace(c.Text) && !comesNext(c.Text):
		return true // "We need a health check. Put a handler in health.go"
	case (placesIt(c.Text) || newFileIs(c.Text) && english.RequestedName(last.text) != "" && len(last.files) == 0) && len(last.fresh) == 0 && (len(c.fresh) > 0 || len(last.files) == 0):
		return true
	}
	elsewhere := slices.ContainsFunc(slices.Concat(c.files, c.fresh), func(name string) bool {
		return !slices.Contains(last.files, name) && !slices.Contains(last.fresh, name)
	})
	elsewhere = elsewhere || slices.ContainsFunc(s.project.calledIn(c.Text), func(name string) bool {
		return !slices.Contains(last.files, name) && !words.Has(last.text, source.BareName(name))
	})
	if elsewhere || s.pointsElsewhere(last, c) || ownPlace(c.Text) && !ownPlace(last.text) {
		return false
	}
	if comesNext(c.Joint+c.Text) && !refersToIt(c.Text) {
		return false
	}
	return goesOn(c.Text) || len(last.fresh) > 0 || wantsNew(last.order) || s.template(last) != nil || english.AddsDefinition(last.text) || english.AboutFailure(last.text)
}

var placeName = words.Pattern("(?i:\\b(?:in|to|from|into|have|let|make) (?:the )?)`?([A-Za-z_]\\w*)")

// pointsElsewhere reports whether the order after an addition is about another definition: "and register it in COMMANDS".
func (s *solver) pointsElsewhere(last step, c clause) bool {
	return english.RequestedName(last.text) != "" && slices.ContainsFunc(placeName().FindAllStringSubmatch(c.Text, -1), func(match []string) bool {
		name := match[1]
		return (words.CodeLike(name) || name == "main") && !words.Has(last.text, name) && s.project.defines(name)
	})
}
