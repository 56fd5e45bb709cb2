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
	// aboutOutcome matches a question that only a command can answer, and aboutOutput one that does if it names a program.
	aboutOutcome = pattern(`(?i)\b(when|if) (i|you|it is|it's) runs?\b|\b(tests?|suite)\b.*\b(pass|fail|green|red\b)|\bfailing tests?\b|\bexit code\b|\bthe count\b|\bgit (status|log|diff)\b` +
		`|\b(compiles?|builds?)\W*$|\bhow many (\S+ )?(lines|files|words|rows|commits|bytes)\b|\bversion\b.*\binstalled|\binstalled\b.*\bversion`)
	aboutOutput = pattern(`(?i)\b(prints?|outputs?|gives?|reports?|says?|shows?|result)\b`)
	asksWhy     = pattern(`(?i)\b(why|explain|how (do|can|should) (i|we)|what happens|would)\b`)
	aProgram    = pattern(`(?i)\b(script|program)\b`)
	// ownPlace matches an order that points to somewhere else than the one before it.
	ownPlace    = pattern(`(?i)\b(tests?|readme|changelog|docs?|documentation)\b`)
	leansOnLast = pattern(`(?i)\b(match|accordingly|same|too|it|that|them|as well|in step|in sync|up to date|reflect|likewise|the change)\b`)
	goesOn      = pattern(`(?i)^\W*(\w+ ){1,3}(it|them|that|this|one)\b|^\W*(make sure|use|handle|ignore|raise|export|sort|strip|stop|allow|include|support|ensure|put|save|write|wrap)\b`)
)

// plan turns the request into steps. Where its wording leaves the kind of step open, the model picks.
func (s *solver) plan() ([]step, error) {
	r := s.request
	whole := r.all()
	readOnly := s.ReadOnly || handsOff().MatchString(r.text) && !r.has(changing)
	if !r.has(changing) {
		var err error
		if r.clauses, err = s.resolve(slices.Clone(r.clauses), readOnly); err != nil {
			return nil, err
		}
	}
	if !r.has(asking) { // beside a plain order, "use x" is one too
		r.clauses = slices.Clone(r.clauses)
		for i, c := range r.clauses {
			if r.has(changing) && c.kind == wishing && mayOrderChange(c.text) {
				r.clauses[i].kind = changing
			}
		}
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
	case !r.has(running) && s.needsRunning(whole):
		whole.kind = running
		steps = append([]step{whole}, steps...)
	}
	return steps, nil
}

func (s *solver) needsRunning(question step) bool {
	if asksWhere().MatchString(question.text) && !aboutTests().MatchString(question.text) || asksWhy().MatchString(question.text) {
		return false
	}
	return aboutOutcome().MatchString(question.text) || s.runnable(question) && aboutOutput().MatchString(question.text)
}

func (s *solver) runnable(st step) bool {
	first, _, _ := strings.Cut(st.text, " ")
	return s.spelledCommand(st.text) != "" || aProgram().MatchString(st.text) || s.host.Installed(first) ||
		slices.ContainsFunc(st.files, func(name string) bool { return s.launcher(name) != "" })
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
			if last >= 0 && steps[last].kind == changing && c.kind == changing && leansOnLast().MatchString(c.text) {
				next.earlier = steps[last].order
			}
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
	if c.kind == forbidding {
		st.limits += c.text
		return
	}
	st.text += c.text
	if c.kind == st.kind && c.kind >= changing {
		st.order += c.text
	}
	st.files, st.fresh = appendNew(st.files, c.files...), appendNew(st.fresh, c.fresh...)
}

// wording is the step as the model reads it. Told to leave a setting alone, a tiny model changes it, so only code gets the limits.
func (st *step) wording(f *file) string {
	text := strings.TrimSpace(st.text)
	if st.earlier != "" {
		text = prompt.AlreadyDone(strings.TrimSpace(st.earlier)) + text
	}
	if f.isCode() {
		return strings.TrimSpace(text + " " + st.limits)
	}
	return text
}

// continues reports whether an order only says more about the change before it.
func continues(last step, c clause) bool {
	if last.kind == running && c.kind == running { // "run x and count the lines" is one command
		return len(c.files) == 0 && len(quotes(c.text)) == 0 && !aboutTests().MatchString(c.text) && !bareCommand().MatchString(c.text)
	}
	if last.kind != changing || c.kind != changing {
		return false
	}
	elsewhere := slices.ContainsFunc(slices.Concat(c.files, c.fresh), func(name string) bool {
		return !slices.Contains(last.files, name) && !slices.Contains(last.fresh, name)
	})
	if renaming().MatchString(last.text) || farReaching().MatchString(last.text) && !addsName().MatchString(last.text) {
		return !renaming().MatchString(c.text) && followsRename().MatchString(c.text)
	}
	if elsewhere || ownPlace().MatchString(c.text) && !ownPlace().MatchString(last.text) {
		return false
	}
	return goesOn().MatchString(c.text) || len(last.fresh) > 0 || addsDefinition().MatchString(last.text) || aboutFailure().MatchString(last.text)
}

// resolve settles a request that gives no plain order to change anything. A wish or a new name speaks for a change;
// failing that, a plain question or command stands; and for the rest the model picks.
func (s *solver) resolve(clauses []clause, readOnly bool) ([]clause, error) {
	r := request{clauses: clauses}
	open := slices.IndexFunc(clauses, func(c clause) bool { return c.kind == requesting })
	if open < 0 {
		open = slices.IndexFunc(clauses, func(c clause) bool { return c.kind == wishing })
	}
	if open < 0 && (r.has(asking) || r.has(running)) || len(clauses) == 0 {
		return clauses, nil
	}
	c := &clauses[max(open, 0)]
	old, _ := s.renamed(s.request.text)
	switch {
	case r.has(asking) && len(c.fresh) == 0, r.has(running) && c.kind == requesting && old == "" && len(c.fresh) == 0:
	case !readOnly && (c.kind == wishing || old != "" || len(c.fresh) > 0 || aboutFailure().MatchString(s.request.text) || aboutBug().MatchString(s.request.text)):
		c.kind = changing
	default:
		kinds := map[string]kind{prompt.StepAnswer: asking, prompt.StepRun: running, prompt.StepChange: changing}
		choices := []string{prompt.StepAnswer, prompt.StepChange}
		if whole := s.request.all(); (len(whole.files) == 0 || s.runnable(whole)) && s.unheardOf(whole.text) == "" {
			choices = append(choices, prompt.StepRun)
		}
		choice, err := s.choose(prompt.PickStep(strings.TrimSpace(s.request.text)), choices)
		c.kind, s.guessed = kinds[choice], choice == prompt.StepChange
		return clauses, err
	}
	return clauses, nil
}
