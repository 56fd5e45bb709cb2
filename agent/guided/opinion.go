package guided

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

// mostOpinions bounds the drafts of a new function that are compared.
const mostOpinions = 5

// secondOpinion checks a new function that has no example, by drafting it again and calling each draft with the same
// arguments. Right drafts agree and wrong ones seldom do, so the first two that agree settle it. Failing that, the first
// that works at all stands. It is only for functions without effects, and when nobody has to approve each try.
func (s *solver) secondOpinion(g *goal, function string) error {
	f := s.project.file(g.path)
	if !s.Unattended || f == nil || f.IsTest() || !s.callable(f, function) || s.exampleCheck(f, g.request) != "" {
		return nil
	}
	trials, err := s.sampleCalls(f, function, g.request)
	if len(trials) == 0 {
		return err
	}
	first, standing, written := f.Text, "", s.written
	byOutcome := map[string]string{}
	for text, tries := first, 0; tries < mostOpinions && s.written-written < draftTokens/2; tries++ {
		if tries > 0 {
			if text, err = g.write(g.attempt); err != nil {
				return err
			}
			g.attempt++
			text = s.judge(g.path, g.before, text, nil).text
		}
		outcome, err := s.outcome(source.New(g.path, text), function, trials)
		switch earlier := byOutcome[outcome]; {
		case err != nil:
			return err
		case outcome == "":
		case earlier != "":
			return s.write(g.path, earlier)
		default:
			byOutcome[outcome], standing = text, cmp.Or(standing, text)
		}
	}
	return s.write(g.path, cmp.Or(standing, first))
}

func (s *solver) callable(f *source.File, function string) bool {
	b, _ := f.Definition(function)
	return function != "" && f.Offers(function) && !source.ClassLine().MatchString(b.Text()) && s.pure(b)
}

// sampleCalls has the model make up arguments. It sees no draft's body, so that they favour none.
func (s *solver) sampleCalls(f *source.File, function, request string) ([]trial, error) {
	const longestCalls, mostCalls = 70, 3
	b, _ := f.Definition(function)
	head := b.Lines()[slices.IndexFunc(b.Lines(), func(line string) bool { return source.DefinedBy(line) != "" })]
	if strings.Contains(head, function+"()") {
		return []trial{{function: function}}, nil
	}
	shown := prompt.Excerpt{Path: f.Path, Language: f.Language(), Text: head}
	if class := s.typeIn(head); class.Name != "" && f.Language() == source.Go {
		shown.Text = class.Text() + "}\n\n" + head
	}
	text, _, err := s.ask(Question{Messages: prompt.SampleCalls(shown, strings.TrimSpace(request), function), Stop: []string{"```"}, Tokens: longestCalls})
	var trials []trial
	for _, rest := range strings.Split(text, function+"(") {
		if arguments, ok := literalCall(rest); ok && len(trials) < mostCalls {
			trials = append(trials, trial{function: function, arguments: arguments})
		}
	}
	return trials, err
}

// outcome writes a draft and returns what its calls print, or "" if it is unusable, fails or returns nonsense.
func (s *solver) outcome(draft *source.File, function string, trials []trial) (string, error) {
	if !s.callable(draft, function) {
		return "", nil
	}
	if err := s.write(draft.Path, draft.Text); err != nil {
		return "", err
	}
	ran, err := s.offer(s.evaluation(draft, trials), briefly())
	if ran == nil || nonsense(ran.output) || ran.failed && (misfit(ran.output) || !anError().MatchString(ran.output)) {
		return "", err
	}
	if ran.failed { // a call may be one that is to be refused
		return strings.Join(slices.DeleteFunc(source.Split(ran.output), func(line string) bool { return !words.Number(line) }), " ") + " refused", err
	}
	return "= " + printed(ran.output), err
}
