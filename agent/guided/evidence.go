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
	// followsOn matches a question whose answer lies behind another one.
	followsOn = words.Matcher(`(?i)\b(then|and) (who|what|which|where|how|when|get|tell|find|give)\b|\b(the|of) \w+ (that|which|who|whose|when|the)\b`)
	asksTwice = words.Matcher(`(?i)\b(and|then) (who|what|which|where|how|when)\b`)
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
		if total := len(terms); 2*len(slices.DeleteFunc(terms, func(term string) bool { return !words.Holds(set, term) })) <= total {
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

// evidence picks what to show for a question: its matches, then what they lead to, for as long as there is room.
func (s *solver) evidence(question step, matches []source.Block) []source.Block {
	var shown []source.Block
	room := s.evidenceRoom()
	add := func(b source.Block) {
		if s.host.Tokens(b.File.Text) <= min(smallFile, room) && (!source.Heading(b.Lines()[0]) || len(b.File.Sections()) < 2) {
			b = b.File.Whole()
		}
		if len(shown) == 0 {
			b = s.within(b, question.text, room)
		}
		covered := slices.ContainsFunc(shown, func(other source.Block) bool {
			return other.File == b.File && other.Start < b.End && b.Start < other.End
		})
		if cost := s.host.Tokens(b.Text()); !covered && (cost <= room || len(shown) == 0) {
			shown, room = append(shown, b), room-cost
		}
	}
	for i, b := range matches {
		if add(b); i > 0 {
			continue
		}
		for _, user := range s.usersOf(b, question.text) {
			add(user)
		}
		if lines := s.joined(shown, question.text); len(lines) > 0 && followsOn(question.text) {
			return append(shown, lines...)
		}
	}
	if len(matches) == 0 && (aboutUs(question.text) || asksWhere(question.text) && asksSetting(question.text)) { // the overview: the README first, then what fits
		for _, f := range append(s.open([]string{s.project.lookUp("README")}), s.project.searchable()...) {
			if len(f.Lines) > 0 && len(shown) < 2*mostPlaces {
				add(f.Whole())
			}
		}
		return shown
	}
	for i, limit := 0, len(shown)+mostPlaces; i < len(shown); i++ {
		for _, b := range s.leads(shown[i], question.text, i == 0) {
			if len(shown) < limit {
				add(b)
			}
		}
	}
	if rest := s.uncovered(question.text, shown); len(rest) > 0 && len(shown) > 0 && asksTwice(question.text) {
		add(rest[0].Block)
	}
	return shown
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
