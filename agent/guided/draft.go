package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
	"heddle/tools/patch"
)

const (
	draftAttempts = 7
	// draftTokens ends the attempts sooner when they are long, since a slow model keeps the user waiting.
	draftTokens = 700
	// greedyAttempts ask for the likeliest text, in two wordings. Later ones sample.
	greedyAttempts = 2
)

// drafter asks the model for a file's whole new text. It returns "" for a reply that is of no use.
type drafter func(attempt int) (string, error)

// goal is a file to be written, and how to tell a good draft of it.
type goal struct {
	path, before, request string
	// wanted are the request's own words and values, which a good draft adds to the file.
	wanted []string
	write  drafter
	// guessed says that the request names neither the file nor the function.
	guessed bool
	// attempt is the next one to make. Usable drafts wait in the pool until they are tried.
	attempt, copies, spent int
	pool                   []draft
	tried                  []string
}

// attempts is fewer for a guessed place: if the model sees nothing to do there, the guess is the likelier fault.
func (g *goal) attempts() int {
	if g.guessed {
		return 2 * greedyAttempts
	}
	return draftAttempts
}

// draft is one attempt at a file's new text.
type draft struct {
	text    string
	missing int
}

// next takes drafts until one is well formed and holds what the request spelled out. It returns "" when it runs out.
func (s *solver) next(g *goal) (string, error) {
	// A value that is still missing after this many usable drafts was probably not meant literally.
	const patience, terse, mostCopies = 3, 5, 5
	for g.attempt < g.attempts() && (g.spent < draftTokens || g.attempt < greedyAttempts) && (len(g.pool) == 0 || g.pool[0].missing > 0 && len(g.pool)+len(g.tried) < patience) {
		written := s.written
		text, err := g.write(g.attempt)
		g.spent += s.written - written
		if err != nil {
			return "", err
		}
		g.attempt++
		candidate := s.judge(g.path, g.before, text, g.wanted)
		if text == g.before {
			g.copies++
		}
		if g.copies == mostCopies && len(g.tried) == 0 {
			break // what comes after so many plain copies is noise
		}
		if candidate.text == "" && s.guessed && g.attempt == greedyAttempts && len(g.pool) == 0 && len(strings.Fields(s.request.text)) <= terse {
			break // the model sees nothing to change, so it probably mistook a terse question for an order
		}
		// A model that is pressed to change something changes anything: a sample must show some sign of the request.
		unrelated := (g.attempt > greedyAttempts || g.guessed) && len(g.wanted) > 0 && candidate.missing == len(g.wanted) && !source.New(g.path, "").IsCode()
		unrelated = unrelated || g.guessed && g.attempt > greedyAttempts && !amend.Reflects(g.before, text, g.request)
		parroted := strings.Contains(text, strings.TrimSpace(s.request.text))
		if candidate.text != "" && !unrelated && !parroted && !slices.Contains(g.tried, candidate.text) {
			g.pool = append(g.pool, candidate)
			slices.SortStableFunc(g.pool, func(a, b draft) int { return a.missing - b.missing })
		}
	}
	if len(g.pool) == 0 {
		return "", nil
	}
	best := g.pool[0]
	g.tried, g.pool = append(g.tried, best.text), slices.DeleteFunc(g.pool, func(d draft) bool { return d == best })
	return best.text, nil
}

// settle writes drafts until one passes whatever check there is.
func (s *solver) settle(g *goal) error {
	s.goal = g
	passed, err := s.pursue(g, func(text string) (bool, error) {
		if err := s.renameAsDrafted(g, text); err != nil {
			return false, err
		}
		return s.check(source.New(g.path, s.textOf(g.path)), g.request)
	})
	switch {
	case passed || err != nil || s.failed:
	case len(g.tried) == 0:
		s.giveUp("The model wrote no usable change for `%s`, so it is as it was. Say more exactly what to change, or try a larger model.", g.path)
	default:
		s.giveUp("No version of `%s` that the model wrote passed its check. The first is in place, and /undo takes it back.", g.path)
	}
	return err
}

// pursue writes one draft after another until one passes. If none does, the earliest stands: a change to a signature
// rightly breaks its callers, so even a draft that fails may be what the user wants.
func (s *solver) pursue(g *goal, passes func(text string) (bool, error)) (bool, error) {
	earliest := s.textOf(g.path)
	for {
		text, err := s.next(g)
		if err != nil {
			return false, err
		}
		if text == "" {
			return false, s.write(g.path, earliest)
		}
		if earliest == g.before {
			earliest = text
		}
		if err := s.write(g.path, text); err != nil || !slices.Contains(s.changed, g.path) {
			return false, err
		}
		if passed, err := passes(text); passed || err != nil {
			return passed, err
		}
	}
}

// judge tidies a draft. Its text is empty if it cannot be used at all.
func (s *solver) judge(name, before, text string, wanted []string) draft {
	if source.Blank(text) {
		return draft{}
	}
	if text = s.withProjectImports(name, before, amend.Tidied(name, before, text)); text == before || s.breaks(name, before, text) || s.inventsImport(name, before, text) {
		return draft{}
	}
	if _, placeholder := patch.Placeholder(before, text); placeholder {
		return draft{}
	}
	d := draft{text: text}
	for _, literal := range wanted {
		if strings.Count(text, literal) <= strings.Count(before, literal) {
			d.missing++
		}
	}
	return d
}

func (s *solver) breaks(name, before, after string) bool {
	return s.host.Syntax(name, after) != "" && s.host.Syntax(name, before) == ""
}
