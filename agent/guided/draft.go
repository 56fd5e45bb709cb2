package guided

import (
	"slices"
	"strings"
)

const (
	draftAttempts = 7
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
	// attempt is the next one to make. Usable drafts wait in the pool until they are tried.
	attempt, copies int
	pool            []draft
	tried           []string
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
	for g.attempt < draftAttempts && (len(g.pool) == 0 || g.pool[0].missing > 0 && len(g.pool)+len(g.tried) < patience) {
		text, err := g.write(g.attempt)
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
		unrelated := g.attempt > greedyAttempts && len(g.wanted) > 0 && candidate.missing == len(g.wanted) && !newFile(g.path, "").isCode()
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
	passed, err := s.pursue(g, func(text string) (bool, error) { return s.check(newFile(g.path, text), g.request) })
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
	if blank(text) {
		return draft{}
	}
	if text = tidied(name, before, text); text == before || s.breaks(name, before, text) {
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

var (
	newValue   = pattern(`(?i)\b(?:to|be|it|default|for|at) v?(\d[\d.]*)\b`)
	printsWord = pattern(`\bprints (\w+)[.!]?\s*$`)
	literal    = matcher(`^(\d[\d.]*|[\w-]+([.:/@]+[\w-]+)+)$`)
)

// wanted lists what a request spells out and a file does not hold yet.
func (s *solver) wanted(st step, f *file) []string {
	var found []string
	for _, match := range newValue().FindAllStringSubmatch(st.earlier+st.order, -1) {
		found = appendNew(found, strings.TrimRight(match[1], "."))
	}
	if match := printsWord().FindStringSubmatch(st.text); match != nil && f.text == "" {
		found = append(found, match[1])
	}
	// The values in examples and bug reports do not belong in the code.
	text := arrowExample().ReplaceAllString(calledExample().ReplaceAllString(st.text, ""), "")
	if f.isCode() && fixes(text) {
		return nil
	}
	if f.isCode() && f.text != "" && s.guessed {
		return found
	}
	if f.isCode() {
		text, _, _ = strings.Cut(strings.NewReplacer("e.g.", "\x00", "for example", "\x00", "For example", "\x00", " like ", "\x00").Replace(text), "\x00")
	}
	for _, token := range slices.Concat(quotes(text), tokenPattern().FindAllString(masked(text), -1)) {
		named, fresh := s.project.named(token)
		spelled := codeLike(token) || literal(token) || slices.Contains(quotes(text), token)
		abbreviation := token == strings.ToUpper(token) && !strings.ContainsAny(token, "_0123456789") || token == "e.g" || token == "i.e"
		if spelled && !abbreviation && len(named)+len(fresh) == 0 && !hasWord(f.text, token) && !strings.Contains(token, "(") {
			found = appendNew(found, token)
		}
	}
	return found
}
