package guided

import (
	"path"
	"slices"
	"strings"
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
	aboutUs        = matcher(`(?i)\b(we|our|us|project|repo|repository|codebase|folder|directory|files?|here|this (app|code|program)|the (app|service|code))\b`)
	asksWhoUses    = matcher(`(?i)\b(call\w*|use[sd]|usages?|referenc\w+|import\w*|depend\w*)\b`)
	asksDefinition = matcher(`(?i)\b(defin|declar|implement)`)
	hasRelative    = matcher(`(?i)\b(the|of) \w+ (that|which|who|whose)\b`)
	asksTwice      = matcher(`(?i)\b(and|then) (who|what|which|where|how|when)\b`)
	assignment     = pattern(`(?m)^\s*(?:(?:export )?(?:const|var|let) |(?:module\.)?exports\.|module\.exports = \{ ?)?"?([A-Za-z_]\w*)"?(?:\s+(?:\w+ )?=|:)\s+[^\s(]`)
)

func (s *solver) evidenceRoom() int { return min(s.Room, maxEvidence) }

// matches returns the places that a question's own words point to, best first.
func (s *solver) matches(question step) []block {
	files := s.open(question.files)
	if len(files) == 0 {
		files = s.open(s.changed)
	}
	named, text := files, withoutNames(question.text, files)
	if len(files) == 0 {
		files = s.project.searchable()
	}
	hits := rank(files, text)
	if len(hits) > 0 && asksDefinition(text) && slices.ContainsFunc(hits[0].names(), func(name string) bool { return codeLike(name) && hasWord(text, name) }) {
		hits = hits[:1]
	}
	// In a large project some word of any question occurs somewhere.
	if len(hits) > 0 && len(named) == 0 && !aboutUs(text) && len(files) > maxRankedFiles {
		terms, set := keywords(text), stems(hits[0].file.path+" "+hits[0].text())
		if total := len(terms); 2*len(slices.DeleteFunc(terms, func(term string) bool { return !holds(set, term) })) <= total {
			return nil
		}
	}
	const clearLead = 1.5 // shown a second file, a tiny model names either
	if len(hits) > 1 && asksWhere(text) && !asksWhoUses(text) && hits[0].score >= clearLead*hits[1].score {
		hits = hits[:1]
	}
	var blocks []block
	for _, h := range hits[:min(len(hits), mostPlaces)] {
		if h.score >= weakMatch*hits[0].score {
			blocks = append(blocks, h.block)
		}
	}
	for _, f := range named {
		if len(f.lines) > 0 && !slices.ContainsFunc(blocks, func(b block) bool { return b.file == f }) {
			blocks = append(blocks, f.whole())
		}
	}
	return blocks
}

// evidence picks what to show for a question: its matches, then what they lead to, for as long as there is room.
func (s *solver) evidence(question step, matches []block) []block {
	var shown []block
	room := s.evidenceRoom()
	add := func(b block) {
		if s.host.Tokens(b.file.text) <= min(smallFile, room) && (!heading(b.lines()[0]) || len(b.file.sections()) < 2) {
			b = b.file.whole()
		}
		if len(shown) == 0 {
			b = s.within(b, question.text, room)
		}
		covered := slices.ContainsFunc(shown, func(other block) bool { return other.file == b.file && other.start < b.end && b.start < other.end })
		if cost := s.host.Tokens(b.text()); !covered && (cost <= room || len(shown) == 0) {
			shown, room = append(shown, b), room-cost
		}
	}
	for _, b := range matches {
		add(b)
	}
	if len(matches) == 0 && aboutUs(question.text) { // the overview: the README first, then what fits
		for _, f := range append(s.open([]string{s.project.lookUp("README")}), s.project.searchable()...) {
			if len(f.lines) > 0 && len(shown) < 2*mostPlaces {
				add(f.whole())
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
	return shown
}

// leads finds what a reader of a block would open next: the definitions and data files that it uses,
// and, for the best match, its users or the other half of a two-part question.
func (s *solver) leads(b block, question string, best bool) []block {
	found := slices.DeleteFunc(s.definitionsUsedBy(b), func(other block) bool {
		return other.name != "" && !codeLike(other.name) && !strings.Contains(b.text(), other.name+"(")
	})
	asked := slices.DeleteFunc(wordPattern().FindAllString(question, -1), func(word string) bool {
		_, defined := b.file.definition(word)
		return !defined || !best || !asksWhoUses(question)
	})
	for _, f := range s.neighbours(b) {
		if !f.isCode() && b.file.isCode() && hasWord(b.text(), path.Base(f.path)) {
			found = append(found, f.whole())
		}
		for _, other := range f.blocks() {
			if slices.ContainsFunc(asked, func(name string) bool { return other.name != name && hasWord(other.text(), name) }) {
				found = append(found, other)
			}
		}
	}
	if best && !b.file.isCode() && (asksTwice(question) || hasRelative(question)) {
		line := b.bestLine(question)
		others := slices.DeleteFunc(s.project.searchable(), func(f *file) bool { return f == b.file })
		entry := b.file.lines[line]
		if line+1 < b.end && (heading(entry) || len(indentOf(b.file.lines[line+1])) > len(indentOf(entry))) {
			entry += "\n" + b.file.lines[line+1]
		}
		if hits := rank(others, entry); len(hits) > 0 {
			found = append(found, hits[0].block)
		}
	}
	return found
}

// neighbours are the files, tests aside, that share most words with a block.
func (s *solver) neighbours(b block) []*file {
	return slices.DeleteFunc(likeliest(s.project.searchable(), keywords(b.text())), func(f *file) bool { return f.isTest() || len(f.lines) == 0 })
}

// definitionsUsedBy finds the functions and values that a block of code refers to.
func (s *solver) definitionsUsedBy(b block) []block {
	var found []block
	text, own := b.text(), b.names()
	for _, f := range s.neighbours(b) {
		if !f.isCode() || !b.file.isCode() {
			continue
		}
		for _, other := range f.blocks() {
			if slices.ContainsFunc(other.names(), func(name string) bool { return hasWord(text, name) && !slices.Contains(own, name) }) {
				found = append(found, other)
			}
		}
	}
	return found
}

// names lists what a block defines: a function or type, or values at the top level.
func (b block) names() []string {
	if b.name != "" {
		return []string{b.name}
	}
	var names []string
	for _, match := range assignment().FindAllStringSubmatch(b.text(), -1) {
		names = append(names, match[1])
	}
	return names
}

// withoutNames takes the names of files out of a text, so that they do not match every part of those files.
func withoutNames(text string, files []*file) string {
	for _, f := range files {
		if base := path.Base(f.path); strings.Contains(text, base) {
			text = strings.ReplaceAll(strings.ReplaceAll(text, f.path, ""), base, "")
		}
	}
	return text
}
