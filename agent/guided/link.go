package guided

import (
	"path"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	aboutLinks   = words.Matcher(`(?i)\b(links?|paths?)\b`)
	leadsNowhere = words.Matcher(`(?i)\b(broken|dead|wrong|404|not match|right page)\b`)
)

// withLinkMended repoints a place's broken link, if that is what a step asks for.
func (s *solver) withLinkMended(st step, place source.Block) string {
	if !aboutLinks(st.text) || !leadsNowhere(st.text) {
		return ""
	}
	return s.repointed(place, place.Text())
}

// repointed returns a file's text with a broken path that a clue names leading to the real file, or "" if the place has none.
func (s *solver) repointed(place source.Block, clue string) string {
	f, text := place.File, place.Text()
	for _, link := range words.Tokens(clue) { // a document's links start from its own folder
		moved := s.project.endingIn(path.Base(link))
		if f.IsProse() && len(moved) == 1 && words.Has(text, "("+link+")") && !strings.Contains(link, "//") && !s.project.has(path.Join(path.Dir(f.Path), link)) {
			right := strings.TrimPrefix(amend.RelativePath(f.Path, moved[0]), "./")
			return place.Replaced(source.Split(strings.ReplaceAll(text, "("+link+")", "("+right+")")))
		}
	}
	if wrong, right := s.nearMiss(clue); wrong != "" && words.Has(text, wrong) {
		return place.Replaced(source.Split(words.Replace(text, wrong, right)))
	}
	return ""
}

// nearMiss finds a file that a text names and the project lacks, and the real one that it is a slip or a folder away from.
func (s *solver) nearMiss(text string) (wrong, right string) {
	const sharedStart = 5
	_, missing := s.project.named(text)
	for _, name := range missing {
		base := path.Base(name)
		if namesakes := s.project.endingIn(base); len(namesakes) == 1 {
			return name, namesakes[0]
		}
		for _, actual := range s.project.paths() {
			other, stem := path.Base(actual), source.BareName(name)
			alike := words.Near(base, other) || len(stem) > sharedStart && strings.HasPrefix(other, stem[:sharedStart])
			if alike && path.Ext(base) == path.Ext(other) || stem+path.Ext(other) == other && path.Dir(name) == path.Dir(actual) {
				return base, other
			}
		}
	}
	return "", ""
}

// nearMisses words a near miss for the model, if there is one.
func (s *solver) nearMisses(text string) string {
	if wrong, right := s.nearMiss(text); wrong != "" {
		return "\n" + prompt.DidYouMean(wrong, right)
	}
	return ""
}
