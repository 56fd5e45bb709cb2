package guided

import (
	"cmp"
	"strings"

	"heddle/agent/guided/source"
	"heddle/internal/chat"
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
	b, _ := f.Definition(function)
	// The model sees no draft's body, so that the arguments favour none.
	excerpts := append(s.shapes(b, g.request), prompt.Excerpt{Path: f.Path, Language: f.Language(), Text: b.Head()})
	arguments, ok, err := s.askArguments(b, func(opening string) []chat.Message {
		return prompt.SampleArguments(excerpts, strings.TrimSpace(g.request), function, opening)
	})
	if !ok {
		return err
	}
	call := trial{function: function, arguments: arguments}
	first, standing, written := f.Text, "", s.written
	byOutcome := map[string]string{}
	for text, tries := first, 0; tries < mostOpinions && s.written-written < draftTokens/2; tries++ {
		if tries == mostOpinions-2 && standing == "" {
			break // the arguments are at fault
		}
		if tries > 0 {
			if text, err = g.write(g.attempt); err != nil {
				return err
			}
			g.attempt++
			text = s.judge(g.path, g.before, text, nil).text
		}
		outcome, err := s.outcome(source.New(g.path, text), call)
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

// outcome writes a draft and returns what a call of it prints, or "" if it is unusable, fails or returns nonsense.
func (s *solver) outcome(draft *source.File, call trial) (string, error) {
	if !s.callable(draft, call.function) {
		return "", nil
	}
	if err := s.write(draft.Path, draft.Text); err != nil {
		return "", err
	}
	ran, err := s.offer(s.evaluation(draft, []trial{call}), briefly())
	if ran == nil || ran.failed || nonsense(ran.output) {
		return "", err
	}
	return "= " + printed(ran.output), err
}
