package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	// aboutOutcome matches a question that only a command can answer, and aboutOutput one that does if it names a program.
	aboutOutcome = words.Matcher(`(?i)\b(when|if) (i|you|it is|it's) runs?\b|\b(tests?|suite)\b.*\b(pass|fail|green|red\b)|\bfailing tests?\b|\b(sha-?\d+|md5|checksum|hash) of\b|\bthe count\b|\b(test|statement|code) coverage\b` +
		`|\b(compiles?|builds?)\W*$|\bhow many (\S+ )?(lines|files|words|rows|commits|bytes)\b|\bversion\b.*\binstalled|\binstalled\b.*\bversion`)
	aboutOutput = words.Matcher(`(?i)\b(prints?|outputs?|gives?|reports?|says?|shows?|result|get|comes? (to|out|up with)|ends? (on|at|up with)|exit code|comput\w+|calculat\w+|tells|will tell)\b`)
	asksValue   = words.Matcher("(?i)\\b(what|which|how (many|much)) \\w+( \\w+)? (does|did|will) `")
	asksWhy     = words.Matcher(`(?i)\b(why|explain|how (do|can|should) (i|we)|how (i|we) (can|should)|what happens|would|safe|should (i|we))\b`)
	hasShould   = words.Matcher(`(?i)\b(should|must)\b`)
	// showsNumber matches "show 25 posts a page", and generates an order that a script may be named after.
	showsNumber   = english.StartsWith(`(?:show|display|list) \d+ \w+ (?:per|an?|on|at|by)`)
	generates     = english.StartsWith(`(?:re)?generate the|(?:do|produce|refresh) the \S+( \S+)?\W*$`)
	producesValue = english.StartsWith(`(?:re)?generate`)
	aboutProgram  = words.Matcher(`(?i)\b(called|name|wrote|written|does it|is it)\b`)
	setsAnew      = words.Matcher(`(?i)\b((up|down|goes|moves?) to \W?\d|from now on|now\W*$|instead\b)`)
	hasProgram    = words.Matcher(`(?i)\b(there\W?s|there is|we have) an? (script|command|tool|program) for (it|that|this)\b`)
	aProgram      = words.Matcher(`(?i)\b(the|this|that|our|my|there\W?s an?|there is an?|have an?)( \S+){0,2} (script|program)\b`)
	// addsOn matches an order that is one more, so that what was said before it was an order too.
	addsOn = words.Matcher(`(?i)^\W*(and )?(i |we )?also\b`)
	// onlyAsks matches a question that ends by ruling out all changes, whatever verbs it holds.
	onlyAsks = words.Matcher(`(?i)\?\s+no (changes|edits)( please)?\W*$`)
	// announcesNew matches "New host for hosts.ini: ...".
	announcesNew = words.Matcher(`(?i)^new [^.:]+ (for|in) \S+\.\w+:`)
	toMe         = words.Pattern(`(?i)\b(give|show|get) me\b`)
)

// plan turns the request into steps. Where its wording leaves the kind of step open, the model picks.
func (s *solver) plan() ([]step, error) {
	r := &s.request
	whole := r.all()
	for i, c := range r.clauses {
		r.clauses[i].Kind = s.kindHere(c, whole)
	}
	readOnly := s.ReadOnly || english.HandsOff(r.text) && (!r.has(english.Changing) || r.has(english.Asking) && onlyAsks(r.text))
	if !r.has(english.Changing) {
		if err := s.resolve(readOnly); err != nil {
			return nil, err
		}
	}
	for i, c := range r.clauses {
		ordersMore := i+1 < len(r.clauses) && addsOn(r.clauses[i+1].Joint+r.clauses[i+1].Text)
		if r.has(english.Changing) && (isVagueOrder(c) || c.Kind == english.Wishing && ordersMore) {
			r.clauses[i].Kind = english.Changing
		}
	}
	steps := s.group(r.clauses)
	lastChange := -1
	for i, st := range steps {
		if st.kind == english.Changing {
			lastChange = i
		}
	}
	switch {
	case readOnly && lastChange >= 0:
		whole.kind = english.Asking
		return []step{whole}, nil
	case lastChange >= 0:
		// A question ahead of a change, such as "find out why", is a way to the change and needs no answer.
		ahead := slices.DeleteFunc(slices.Clone(steps[:lastChange]), func(st step) bool { return st.kind == english.Asking })
		return append(ahead, steps[lastChange:]...), nil
	case !r.has(english.Running) && s.needsRunning(whole):
		whole.kind, whole.text, whole.order, s.guessedRun = english.Running, r.allowed(), r.allowed(), true
		return append([]step{whole}, steps...), nil
	}
	return steps, nil
}

// kindHere is a clause's kind, for the verbs whose meaning depends on the project.
func (s *solver) kindHere(c clause, whole step) english.Kind {
	switch {
	case showsNumber(c.Text) && len(s.meantSettings(whole, s.settingFiles(whole))) > 0:
		return english.Changing
	case len(c.fresh) > 0:
	case generates(c.Text) && !strings.Contains(c.Text, "?") && (s.namesake(c.Text) != "" || s.npmScriptIn(c.Text) != ""),
		producesValue(c.Text) && s.request.has(english.Asking) && len(s.programs()) > 0 && !wantsNew(c.Text):
		return english.Running
	}
	return c.Kind
}

// isVagueOrder reports whether a clause counts as an order when it stands beside a plain one.
func isVagueOrder(c clause) bool {
	switch {
	case c.Kind >= english.Forbidding:
		return false
	case len(c.fresh) > 0 && words.Has(strings.ToLower(c.Text), "new"):
		return true
	case c.Kind == english.Requesting:
		return strings.ContainsAny(c.Text, "0123456789") || len(c.files) > 0
	}
	return c.Kind == english.Wishing && (english.MayOrderChange(c.Text) || announcesNew(c.Text))
}

func (s *solver) needsRunning(question step) bool {
	risky := slices.ContainsFunc(s.spelledCommands(question.text), func(command string) bool { return !routine(command) })
	if risky || !s.request.mayRun() || asksWhere(question.text) && !english.AboutTests(question.text) || asksWhy(question.text) {
		return false
	}
	tooLong := func(f *source.File) bool {
		return !f.IsCode() && f.Language() != source.Markdown && s.host.Tokens(f.Text) > s.evidenceRoom() && len(f.Settings()) == 0
	}
	if len(s.spelledCommands(question.text)) > 0 && asksValue(question.text) {
		return true
	}
	return aboutOutcome(question.text) || asksFigure(question.text) && slices.ContainsFunc(s.open(question.files), tooLong) || hasProgram(question.text) && !aboutProgram(question.text) || s.runnable(question) && aboutOutput(toMe().ReplaceAllString(question.text, ""))
}

func (s *solver) runnable(st step) bool {
	first, _, _ := strings.Cut(st.text, " ")
	return len(s.spelledCommands(st.text)) > 0 || aProgram(st.text) || s.host.Installed(first) ||
		slices.ContainsFunc(s.open(st.files), func(f *source.File) bool { return s.launcher(f.Path) != "" && f.IsProgram() })
}

// resolve settles a request that gives no plain order to change anything. A wish or a new name speaks for a change;
// failing that, a plain question or command stands; and for the rest the model picks.
func (s *solver) resolve(readOnly bool) error {
	r := s.request
	open := slices.IndexFunc(r.clauses, func(c clause) bool { return c.Kind == english.Requesting })
	if open < 0 {
		open = slices.IndexFunc(r.clauses, func(c clause) bool { return c.Kind == english.Wishing })
	}
	decided := r.has(english.Asking) || r.has(english.Running)
	if open < 0 && decided || len(r.clauses) == 0 {
		return nil
	}
	c := &r.clauses[max(open, 0)]
	renames := len(s.renamings(r.text)) > 0
	namesNew := renames || len(c.fresh) > 0 || s.unheardOf(c.Text) != ""
	// "Double the rate, then run it" has a step before the one that is plain.
	comesFirst := open == 0 && r.has(english.Running) && (c.Kind == english.Requesting || namesNew)
	subject := r.text
	// "Run it, I need the total" ends in no wish for a change.
	afterthought := open > 0 && !namesNew && !english.Fixes(c.Text) && !hasShould(c.Text)
	onlyContext := r.has(english.Asking) || c.Kind == english.Requesting || afterthought
	if decided && onlyContext && len(c.fresh) == 0 && (readOnly || !comesFirst) {
		return nil
	}
	wantsChange := c.Kind == english.Wishing || c.Kind == english.Requesting && (english.Wishes(c.Text) || english.AddsDefinition(c.Text)) ||
		renames || len(c.fresh) > 0 || namesNew && (open >= 0 || english.AddsEntry(r.text)) || english.AboutFailure(r.text) || english.AboutBug(r.text)
	setting := s.givesSetting(r.all())
	switch {
	case !readOnly && (wantsChange || setting && (c.Kind == english.Requesting || setsAnew(r.text) || len(s.assignments(r.all())) > 0)):
		c.Kind = english.Changing
		return nil
	case comesFirst:
		subject = c.Text
	}
	kinds := map[string]english.Kind{prompt.StepAnswer: english.Asking, prompt.StepRun: english.Running, prompt.StepChange: english.Changing}
	choices := []string{prompt.StepAnswer, prompt.StepChange}
	if whole := r.all(); (len(whole.files) == 0 || s.runnable(whole)) && s.unheardOf(whole.text) == "" && !decided && !likeOthers(whole.text) && !setting {
		choices = append(choices, prompt.StepRun)
	}
	choice, err := s.choose(prompt.PickStep(strings.TrimSpace(subject)), choices)
	c.Kind, s.guessed = kinds[choice], choice == prompt.StepChange
	return err
}

// givesSetting reports whether a step names one of the project's settings and a number for it.
func (s *solver) givesSetting(st step) bool {
	return !s.runnable(st) && hasNumber(words.InDigits(st.text)) && (len(s.meantSettings(st, s.settingFiles(st))) > 0 || len(s.assignments(st)) > 0)
}
