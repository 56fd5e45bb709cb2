package guided

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

const (
	// shortFile is the number of lines up to which a file is rewritten whole when no part of it stands out.
	shortFile = 30
	// longestRewrite bounds, in tokens, how much other than one definition the model must copy.
	longestRewrite = 220
)

// edit changes one file as a step asks.
func (s *solver) edit(st step, f *source.File) error {
	place := s.place(st, f)
	write := s.rewriter(place, st.wording(f), "")
	name, adds := s.newDefinition(st, f)
	if adds {
		place = s.model(st, f, name)
		write = s.inserter(place, st, name)
	} else if sections := f.Sections(); len(sections) > 0 && wantsSection(st.order, sections) {
		place, write = sections[0], s.sectionWriter(sections, st)
	} else if text := cmp.Or(s.withLinkMended(st, place), amend.ByHand(place, st.text, st.order)); text != "" {
		write = func(int) (string, error) { return text, nil }
	} else if list, found := s.listFor(st, f); found {
		place, write = list.Examples(), s.entryWriter(list, st)
	} else if failure, err := s.failingTests(st, place); err != nil {
		return err
	} else if failure != nil {
		return s.repair(st, failure)
	}
	if err := s.read(place); err != nil {
		return err
	}
	// A fix of code need not show the words of its report.
	sure := slices.Contains(st.files, f.Path) || words.Has(st.text, place.Name) || f.IsCode() && english.Fixes(st.text)
	guessed := !sure || s.guessed && place.Name == ""
	g := &goal{path: f.Path, before: f.Text, request: st.text, wanted: s.wanted(st, f), write: write, guessed: guessed && !adds}
	if err := s.settle(g); err != nil || s.failed {
		return err
	}
	if !adds && !f.IsCode() && !f.IsProse() && len(st.files) <= 1 {
		return s.setLeftovers(st, f)
	}
	if !adds {
		return nil
	}
	if err := s.enlistDefinition(f); err != nil {
		return err
	}
	return s.addNext(st, f.Path, name)
}

// failingTests returns a run of the tests if they show what is said to be wrong with a function.
func (s *solver) failingTests(st step, place source.Block) (*run, error) {
	covered := func(f *source.File) bool { return f.IsTest() && words.Has(f.Text, place.Name) }
	if len(s.runs) > 0 || !english.Fixes(st.text) || !slices.ContainsFunc(s.project.searchable(), covered) {
		return nil, nil
	}
	ran, err := s.offer(s.testCommand())
	if ran == nil || !ran.failed || !strings.Contains(strings.ToLower(ran.output), strings.ToLower(place.Name)) {
		return nil, err
	}
	return ran, err
}

// place picks the lines to rewrite. The less a tiny model sees, the less it spoils.
func (s *solver) place(st step, f *source.File) source.Block {
	const standsOut = 1.3
	text := source.WithoutNames(st.earlier+st.text, []*source.File{f})
	hits := source.Rank([]*source.File{source.New(path.Ext(f.Path), f.Text)}, text) // without its name, which every block would match
	if !english.AboutComments(text) && slices.ContainsFunc(hits, func(h source.Hit) bool { return !h.OnlyComments() }) {
		hits = slices.DeleteFunc(hits, source.Hit.OnlyComments)
	}
	if len(hits) > 1 && (hits[0].Name != "" && meansCall(text, hits[0].Name) || hits[0].OnlyImports() && !source.ImportLine(text)) {
		hits = hits[1:]
	}
	place := f.Whole()
	short := len(f.Lines) <= shortFile && s.host.Tokens(f.Text) <= longestRewrite
	switch {
	case len(hits) == 0:
	case !short, f.Language() != "json" && (len(hits) == 1 || hits[0].Score >= standsOut*hits[1].Score) && len(hits[0].Lines()) > 1:
		place = hits[0].Block
		place.File = f
	}
	if line, alone := place.SoleLine(text); alone && !f.IsCode() && !english.Restructures(st.order) && !english.Reorders(st.order) && !english.InEveryFile(st.order) {
		return line
	}
	if place.Name == "" {
		return s.within(place, text, min(longestRewrite, s.evidenceRoom()))
	}
	return s.within(place, text, s.evidenceRoom())
}

// meansCall reports whether a text is about a call of a function, and not the function.
func meansCall(text, name string) bool {
	return words.Matcher("(?i)\\b(the|a) (`?" + name + "(\\(\\))?`? call|call (to|of) `?" + name + ")\\b")(text)
}
