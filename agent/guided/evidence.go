package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

const (
	// maxEvidence keeps a question quick and a tiny model focused, however large its window.
	maxEvidence = 700
	// smallFile is the size in tokens up to which a file is shown whole.
	smallFile = 260
	// weakMatch is the share of the best score below which a place is left out.
	weakMatch = 0.45
	// mostPlaces bounds the matches that are shown, and again the places that they lead to.
	mostPlaces = 3
)

var (
	aboutUs        = words.Matcher(`(?i)\b(we|our|us|project|repo|repository|codebase|folder|directory|files?|here|this (app|code|program)|the (app|service|code))\b`)
	asksWhoUses    = words.Matcher(`(?i)\b(call\w*|use[sd]|usages?|referenc\w+|import\w*|depend\w*)\b`)
	asksDefinition = words.Matcher(`(?i)\b(defin|declar|implement)`)
	hasRelative    = words.Matcher(`(?i)\b(the|of) \w+ (that|which|who|whose)\b`)
	asksTwice      = words.Matcher(`(?i)\b(and|then) (who|what|which|where|how|when)\b`)
)

func (s *solver) evidenceRoom() int { return min(s.Room, maxEvidence) }

// matches returns the places that a question's own words point to, best first.
func (s *solver) matches(question step) []source.Block {
	files := s.open(question.files)
	if len(files) == 0 {
		files = s.open(s.changed)
	}
	named, text := files, source.WithoutNames(question.text, files)
	if len(files) == 0 {
		files = s.project.searchable()
	}
	hits := source.Rank(files, text)
	for i, h := range hits {
		hits[i].Score *= pertinence(h.Block, text)
	}
	source.SortHits(hits)
	if len(hits) > 0 && asksDefinition(text) && slices.ContainsFunc(hits[0].Names(), func(name string) bool { return words.CodeLike(name) && words.Has(text, name) }) {
		hits = hits[:1]
	}
	// In a large project some word of any question occurs somewhere.
	if len(hits) > 0 && len(named) == 0 && !aboutUs(text) && len(files) > source.MaxRankedFiles {
		terms, set := words.Keywords(text), words.Stems(hits[0].File.Path+" "+hits[0].Text())
		if 2*len(words.Held(set, terms)) <= len(terms) {
			return nil
		}
	}
	const clearLead = 1.5 // shown a second file, a tiny model names either
	if len(hits) > 1 && asksWhere(text) && !asksWhoUses(text) && hits[0].Score >= clearLead*hits[1].Score && !addsName(hits[1].Block, hits[0].Block, text) {
		hits = hits[:1]
	}
	hits = holdingCodes(hits, text)
	var blocks []source.Block
	for _, h := range hits[:min(len(hits), mostPlaces)] {
		if h.Score >= weakMatch*hits[0].Score {
			blocks = append(blocks, h.Block)
		}
	}
	if len(question.files) > 0 && len(named) > 0 && asksWhere(text) && named[0].IsCode() { // it is named as the start of the trail
		for _, b := range s.matches(step{text: text}) {
			if !slices.Contains(named, b.File) {
				blocks = append(blocks, b)
			}
		}
	}
	for _, f := range named {
		if len(f.Lines) > 0 && !slices.ContainsFunc(blocks, func(b source.Block) bool { return b.File == f }) {
			blocks = append(blocks, f.Whole())
		}
	}
	return blocks
}

// holdingCodes drops the files beside the best one that lack a code which it shares with the question, such as LS27 or X-Trace-Id.
func holdingCodes(hits []source.Hit, question string) []source.Hit {
	for _, code := range slices.DeleteFunc(words.Tokens(question), func(token string) bool { return !hasDigit(token) && !hyphenated(token) }) {
		if len(hits) > 0 && words.Has(hits[0].Text(), code) {
			folder := path.Dir(hits[0].File.Path)
			hits = slices.DeleteFunc(hits, func(h source.Hit) bool {
				return folder != "." && path.Dir(h.File.Path) == folder && !words.Has(h.File.Text, code)
			})
		}
	}
	return hits
}

var hyphenated = words.Matcher(`^\p{Lu}\w*(-[\p{Lu}\d]\w*)+$`)

// addsName reports whether a block's file is named after a word of a question that another block lacks.
func addsName(b, other source.Block, question string) bool {
	said := words.Listen(question)
	return said.Names(source.BareName(b.File.Path)) && !words.HoldsAny(words.Stems(other.File.Path+" "+other.Text()), words.Keywords(source.BareName(b.File.Path)))
}

var asksSetting = words.Matcher(`(?i)\b(sets?|configured|defined|defines|comes? from|value|limit|default)\b`)

// pertinence weighs down the places that only talk about what a question is after: tests, imports and, for a setting,
// documents. For a setting it favours those that hold values.
func pertinence(b source.Block, question string) float64 {
	const aside, likely = 0.5, 1.25
	switch {
	case b.File.IsTest() && !english.AboutTests(question), b.OnlyImports() && !asksWhoUses(question),
		b.File.Language() == source.Markdown && asksSetting(question) && !aboutDocs(question):
		return aside
	case b.Name == "" && (asksSetting(question) || asksWhere(question)) && !b.File.IsProse() && holdsValue(b.Text()):
		return likely
	}
	return 1
}

// dossier is the evidence gathered for a question so far.
type dossier struct {
	*solver
	question string
	shown    []source.Block
	room     int
}

// add takes in a block, or all of a small file, if it is new and fits.
func (d *dossier) add(b source.Block) {
	if d.host.Tokens(b.File.Text) <= min(smallFile, d.room) && (!source.Heading(b.Lines()[0]) || len(b.File.Sections()) < 2) {
		b = b.File.Whole()
	}
	if len(d.shown) == 0 {
		b = d.within(b, d.question, d.room)
	}
	covered := slices.ContainsFunc(d.shown, func(other source.Block) bool {
		return other.File == b.File && other.Start < b.End && b.Start < other.End
	})
	if cost := d.host.Tokens(b.Text()); !covered && (cost <= d.room || len(d.shown) == 0) {
		d.shown, d.room = append(d.shown, b), d.room-cost
	}
}

// addUpTo takes in blocks while fewer than a number are shown.
func (d *dossier) addUpTo(limit int, blocks []source.Block) {
	for _, b := range blocks {
		if len(d.shown) < limit && b.End > b.Start {
			d.add(b)
		}
	}
}

// evidence picks what to show for a question: its matches, then what they lead to, for as long as there is room.
func (s *solver) evidence(question string, matches []source.Block) []source.Block {
	d := &dossier{solver: s, question: question, room: s.evidenceRoom()}
	if len(matches) == 0 {
		if aboutUs(question) || asksWhere(question) && asksSetting(question) { // the overview: the README first, then what fits
			for _, f := range append(s.open([]string{s.project.lookUp("README")}), s.project.searchable()...) {
				d.addUpTo(2*mostPlaces, []source.Block{f.Whole()})
			}
		}
		return d.shown
	}
	d.add(matches[0])
	d.addUpTo(mostPlaces, s.usersOf(matches[0], question))
	if lines := s.joined(d.shown[0], question); len(lines) > 0 {
		return append(d.shown, lines...)
	}
	for _, b := range matches[1:] {
		d.add(b)
	}
	for i, limit := 0, len(d.shown)+mostPlaces; i < len(d.shown); i++ {
		d.addUpTo(limit, s.leads(d.shown[i], question, i == 0))
	}
	if asksTwice(question) {
		if rest := s.uncovered(question, d.shown); len(rest) > 0 {
			d.add(rest[0].Block)
		}
	}
	return d.shown
}

// uncovered ranks the other files' places by the words of a question that the evidence so far lacks.
func (s *solver) uncovered(question string, shown []source.Block) []source.Hit {
	seen := ""
	files := slices.DeleteFunc(s.project.searchable(), (*source.File).IsTest)
	for _, b := range shown {
		seen += b.File.Path + "\n" + b.Text()
		files = slices.DeleteFunc(files, func(f *source.File) bool { return f.Path == b.File.Path })
	}
	stems := words.Stems(seen)
	return source.Rank(files, strings.Join(slices.DeleteFunc(words.All(question), func(word string) bool { return words.Holds(stems, words.Stem(word)) }), " "))
}

// leads finds what a reader of a block would open next: the definitions and data files that it uses,
// and, for the best match, its users or the other half of a two-part question.
func (s *solver) leads(b source.Block, question string, best bool) []source.Block {
	found := slices.DeleteFunc(s.definitionsUsedBy(b), func(other source.Block) bool {
		return other.Name != "" && !words.CodeLike(other.Name) && !strings.Contains(b.Text(), other.Name+"(")
	})
	asked := slices.DeleteFunc(words.All(question), func(word string) bool {
		_, defined := b.File.Definition(word)
		return !defined || !best || !asksWhoUses(question)
	})
	for _, f := range s.neighbours(b) {
		loaded := !b.File.IsProse() && words.Has(b.Text(), path.Base(f.Path))
		starts := b.File.Language() == source.Shell && f.Language() != source.Markdown && asksWhere(question) && words.Has(f.Text, path.Base(b.File.Path))
		if !f.IsCode() && (loaded || starts) {
			found = append(found, f.Whole())
		}
		for _, other := range f.Blocks() {
			if slices.ContainsFunc(asked, func(name string) bool { return other.Name != name && words.Has(other.Text(), name) }) {
				found = append(found, other)
			}
		}
	}
	if best && !b.File.IsCode() && (asksTwice(question) || hasRelative(question)) {
		line := b.BestLine(question)
		others := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool { return f == b.File })
		entry := b.File.Lines[line]
		if line+1 < b.End && (source.Heading(entry) || len(source.IndentOf(b.File.Lines[line+1])) > len(source.IndentOf(entry))) {
			entry += "\n" + b.File.Lines[line+1]
		}
		if hits := source.Rank(others, entry); len(hits) > 0 {
			found = append(found, hits[0].Block)
		}
	}
	return found
}

// neighbours are the files, tests aside, that share most words with a block.
func (s *solver) neighbours(b source.Block) []*source.File {
	return slices.DeleteFunc(source.Likeliest(s.project.searchable(), words.Keywords(b.Text())), func(f *source.File) bool { return f.IsTest() || len(f.Lines) == 0 })
}

// definitionsUsedBy finds the functions and values that a block of code refers to.
func (s *solver) definitionsUsedBy(b source.Block) []source.Block {
	var found []source.Block
	text, own := b.Text(), b.Names()
	for _, f := range s.neighbours(b) {
		if !f.IsCode() || !b.File.IsCode() {
			continue
		}
		for _, other := range f.Blocks() {
			if slices.ContainsFunc(other.Names(), func(name string) bool { return words.Has(text, name) && !slices.Contains(own, name) }) {
				found = append(found, other)
			}
		}
	}
	return found
}

// within narrows a block that exceeds a number of tokens to the lines around its best match.
func (s *solver) within(b source.Block, text string, tokens int) source.Block {
	if s.host.Tokens(b.Text()) <= tokens {
		return b
	}
	centre := b.BestLine(text)
	narrow := b.File.Line(centre)
	for narrow.End-narrow.Start < b.End-b.Start {
		wider := source.Block{File: b.File, Start: max(narrow.Start-1, b.Start), End: min(narrow.End+1, b.End)}
		if s.host.Tokens(wider.Text()) > tokens {
			break
		}
		narrow = wider
	}
	return narrow
}
