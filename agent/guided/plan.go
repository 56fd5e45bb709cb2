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
	text, order  string
	files, fresh []string
}

var (
	// needsRunning matches a question that only a command can answer.
	needsRunning = pattern("(?i)\\b(what|which)\\b.*\\b(does|do|is)\\b.*(`[^`]+ [^`]+`|\\b(script|program|command|it|\\S+\\.(py|js|sh|go))\\b).*\\b(print|output|give|report|say|show)s?\\b" +
		`|\boutput of\b|\b(when|if) (i|you|it is|it's) runs?\b|\btests?\b.*\b(pass|fail|green|red)|\bfailing tests?\b|\b(does|do) .*\b(compile|build)\W*$` +
		`|\bhow many (\S+ )?(lines|files|words|rows|commits|bytes)\b|\bversion of \S+ (is|do i have) installed`)
	// ownPlace matches an order that points to somewhere else than the one before it.
	ownPlace = pattern(`(?i)\b(tests?|readme|changelog|docs?|documentation)\b`)
	goesOn   = pattern(`(?i)^\W*(\w+ ){1,3}(it|them|that|this|one)\b|^\W*(make sure|use|handle|ignore|raise|export|sort|strip|stop|allow|include|support|ensure|put|save|write|wrap)\b`)
)

// plan turns the request into steps. Where its wording leaves the kind of step open, the model picks.
func (s *solver) plan() ([]step, error) {
	r := s.request
	whole := r.all()
	readOnly := s.ReadOnly || handsOff().MatchString(r.text) && !r.has(changing)
	if !r.has(changing) && !r.has(running) && !r.has(asking) {
		return s.pickStep(whole, readOnly)
	}
	if !r.has(changing) && r.has(wishing) && !r.has(asking) && !readOnly {
		r.clauses = slices.Clone(r.clauses)
		r.clauses[slices.IndexFunc(r.clauses, func(c clause) bool { return c.kind == wishing })].kind = changing
	}
	steps := group(r.clauses)
	switch changes := slices.IndexFunc(steps, func(step step) bool { return step.kind == changing }); {
	case readOnly && changes >= 0:
		whole.kind = asking
		return []step{whole}, nil
	case changes >= 0:
		// A question ahead of a change, such as "find out why", is a way to the change and needs no answer.
		rest := steps[changes:]
		steps = append(slices.DeleteFunc(slices.Clone(steps[:changes]), func(step step) bool { return step.kind == asking }), rest...)
	case !r.has(running) && needsRunning().MatchString(r.text):
		whole.kind = running
		steps = append([]step{whole}, steps...)
	}
	return steps, nil
}

// group gathers clauses into steps. What is said around an order belongs to it.
func group(clauses []clause) []step {
	var steps []step
	var background step
	for _, c := range clauses {
		last := len(steps) - 1
		switch {
		case c.kind < changing && last >= 0 && steps[last].kind == changing, last >= 0 && continues(steps[last], c):
			steps[last].take(c)
		case c.kind < changing:
			background.take(c)
		default:
			next := background
			next.files, next.fresh = slices.Clone(next.files), slices.Clone(next.fresh)
			next.kind = c.kind
			next.take(c)
			steps = append(steps, next)
			if c.kind == changing {
				background = step{}
			} else {
				background.take(c)
			}
		}
	}
	return steps
}

func (st *step) take(c clause) {
	st.text += c.text
	if c.kind == st.kind && c.kind >= changing {
		st.order += c.text
	}
	if c.kind != forbidding {
		st.files, st.fresh = appendNew(st.files, c.files...), appendNew(st.fresh, c.fresh...)
	}
}

// continues reports whether an order only says more about the change before it.
func continues(last step, c clause) bool {
	if last.kind != changing || c.kind != changing {
		return false
	}
	elsewhere := slices.ContainsFunc(slices.Concat(c.files, c.fresh), func(name string) bool {
		return !slices.Contains(last.files, name) && !slices.Contains(last.fresh, name)
	})
	if renaming().MatchString(last.text) {
		return !renaming().MatchString(c.text) && followsRename().MatchString(c.text)
	}
	if elsewhere || ownPlace().MatchString(c.text) && !ownPlace().MatchString(last.text) {
		return false
	}
	return goesOn().MatchString(c.text) || len(last.fresh) > 0 || addsDefinition().MatchString(last.text) || aboutFailure().MatchString(last.text)
}

func (s *solver) pickStep(whole step, readOnly bool) ([]step, error) {
	choices := []string{prompt.Fallback, prompt.StepRun}
	switch {
	case readOnly:
	case s.request.has(wishing) || aboutFailure().MatchString(whole.text) || aboutBug().MatchString(whole.text):
		choices = []string{prompt.StepEdit}
	default:
		choices = append(choices, prompt.StepEdit, prompt.StepCreate)
	}
	choice, err := s.choose(prompt.PickStep(strings.TrimSpace(whole.text)), choices)
	question := whole
	question.kind = asking
	switch choice {
	case prompt.StepRun:
		whole.kind = running
		return []step{whole, question}, err
	case prompt.Fallback:
		return []step{question}, err
	}
	return []step{whole}, err
}
