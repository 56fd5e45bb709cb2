package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

// mostChoices bounds the files that the model picks from.
const mostChoices = 4

var (
	// drawsOn matches the words before a file that a change draws on, as in "like utils.py".
	drawsOn = words.Matcher("(?i)\\b(from|like|as in|see|using|uses|based on|modell?ed on|according to|matches|match|of|by|with|against|runs?|reads?|for|per)( the| in)? [`\"']?(\\./)?[\\w./-]*$")
	partOf  = words.Matcher(`(?i)\b(end|bottom|top|start|section|line|list) of( the)? \S*$`)
)

// drawnOn reports whether a text names a file only as something to read or imitate.
func drawnOn(text, name string) bool {
	at := strings.Index(text, path.Base(name))
	inCommand := func(quote string) bool {
		return strings.Contains(quote, " ") && strings.Contains(quote, path.Base(name))
	}
	return at >= 0 && (drawsOn(text[:at]) && !partOf(text[:at]) || !strings.Contains(words.Masked(text), path.Base(name)) && slices.ContainsFunc(words.Quotes(text), inCommand))
}

// targets picks the files to edit: those that the order names, else the best match.
func (s *solver) targets(st step) ([]*source.File, error) {
	ordered, _ := s.project.named(st.order)
	var called []string
	if !english.AddsDefinition(st.text) {
		called = s.project.calledIn(st.order)
	}
	for _, names := range [][]string{ordered, called, st.files} {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.request.protects(name) })
		direct := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return drawnOn(st.text, name) || len(names) > 1 && s.goal != nil && s.goal.path == name && s.goal.before == ""
		})
		if len(direct) == 0 && !s.meansOtherFile(st, names) {
			direct = names[:min(len(names), 1)]
		}
		if files := s.open(direct); len(files) > 0 && !s.meansOtherFile(st, direct) {
			return files, nil
		}
	}
	hits := s.candidates(st.earlier+st.text, st.order)
	if st.earlier != "" && len(hits) > 1 { // the file that was just changed is done
		hits = slices.DeleteFunc(hits, func(h source.Hit) bool { return slices.Contains(s.changed, h.File.Path) && ownPlace(st.order) })
	}
	// "In x.py, do this and do that" names its file once.
	if earlier := s.open(s.changed); len(earlier) > 0 && len(s.request.all().files) > 0 && !ownPlace(st.order) {
		namesOther := len(hits) > 0 && words.Has(st.order, hits[0].Name)
		if len(hits) == 0 || !namesOther && slices.Contains(source.FilesOf(hits[:min(len(hits), 3)]), earlier[len(earlier)-1]) {
			return earlier[len(earlier)-1:], nil
		}
	}
	if recent := s.open(slices.Concat(s.changed, s.Recent)); len(hits) == 0 && len(recent) > 0 {
		return recent[:1], nil // a follow-up such as "make it 5"
	}
	if len(hits) == 0 {
		if hits = s.fewFiles(); len(hits) == 0 {
			return nil, nil
		}
	}
	if inBothFiles(st.text) {
		return s.siblings(hits[0].File), nil
	}
	const closeCall = 0.9
	rivals := source.FilesOf(slices.DeleteFunc(slices.Clone(hits), func(h source.Hit) bool { return h.Score < closeCall*hits[0].Score }))
	var choices []string
	var excerpts []prompt.Excerpt
	for _, f := range rivals[:min(len(rivals), mostChoices)] {
		best := hits[slices.IndexFunc(hits, func(h source.Hit) bool { return h.File == f })]
		choices, excerpts = append(choices, f.Path), append(excerpts, s.excerpt(s.within(best.Block, st.text, s.evidenceRoom()/(2*mostChoices))))
	}
	choice, err := s.choose(prompt.PickFile(excerpts, strings.TrimSpace(st.text)), choices)
	return s.open([]string{choice}), err
}

var inBothFiles = words.Matcher(`(?i)\b(both|each|every|all)( of)?( the| our)?( \w+){0,2} (files?|configs?|workflows?|locales?|environments?|catalog\w*|languages|translations)\b`)

// siblings are a file and the few others of its kind in its folder.
func (s *solver) siblings(f *source.File) []*source.File {
	names := slices.DeleteFunc(s.project.filesIn(path.Dir(f.Path)), func(name string) bool {
		return path.Ext(name) != path.Ext(f.Path) || source.TestPath(name) || s.request.protects(name)
	})
	if len(names) > mostChoices {
		return []*source.File{f}
	}
	return s.open(names)
}

// meansOtherFile reports whether an order to add a test names only the code under test.
func (s *solver) meansOtherFile(st step, names []string) bool {
	return english.AddsTest(st.order) && !slices.ContainsFunc(names, source.TestPath)
}

// fewFiles offers all the code of a project so small that the model can pick from it, or all its files if it has no code.
func (s *solver) fewFiles() []source.Hit {
	files := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool { return f.IsTest() || len(f.Lines) == 0 || s.request.protects(f.Path) })
	if slices.ContainsFunc(s.project.searchable(), func(f *source.File) bool { return f.IsCode() && !f.IsTest() }) {
		files = slices.DeleteFunc(files, func(f *source.File) bool { return !f.IsCode() })
	}
	if len(files) > mostChoices {
		return nil
	}
	hits := make([]source.Hit, len(files))
	for i, f := range files {
		hits[i].Block = f.Whole()
	}
	return hits
}

var (
	aboutDocs  = words.Matcher(`(?i)\b(readme|docs?|documentation|changelog|notes?|guide|manual|typo|list|page|spell\w*)\b`)
	aboutRows  = words.Matcher(`(?i)\b(rows?|columns?|cells?|csv|tsv|typo|entry|entries|sheet)\b`)
	aboutValue = words.Matcher(`(?i)\d|\b(default|setting|config\w*|enable|disable|turn|true|false)\b`)
	holdsValue = words.Matcher(`(?m)[=:]\s*(["'\d\[]|true|True|false|False)`)
)

// candidates ranks the places that a change could be meant for. Tests and prose come last unless the order is about them.
func (s *solver) candidates(text, order string) []source.Hit {
	const unlikely = 0.4
	files := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool {
		return s.request.protects(f.Path) || f.IsTest() && s.reportsFailure(order)
	})
	hits, spared := source.Rank(files, text), s.request.spared()
	if name := english.RequestedName(order); name != "" && (english.AddsDefinition(order) || words.Has(order, name+"(")) &&
		slices.ContainsFunc(hits, func(h source.Hit) bool { return h.File.IsCode() }) && !aboutDocs(order) {
		hits = amongItsKind(slices.DeleteFunc(hits, func(h source.Hit) bool { return !h.File.IsCode() }), name, order)
	} else if !source.ImportLine(order) && order != "" {
		hits = slices.DeleteFunc(hits, source.Hit.OnlyImports)
	}
	for i, h := range hits {
		if h.File.IsTest() != english.AddsTest(order) || h.File.IsProse() && !aboutDocs(order) || h.File.IsTable() && english.Fixes(order) && !aboutRows(text) {
			hits[i].Score *= unlikely
		}
		if words.HoldsAny(words.Stems(h.File.Path+" "+h.Name), spared) || h.Name == "" && (english.AddsDefinition(order) || definesIt(order)) {
			hits[i].Score *= unlikely
		}
		if g := s.goal; g != nil && h.File.Path == g.path && h.Name != "" && !words.Has(g.before, h.Name) {
			hits[i].Score *= unlikely * unlikely // a later order names the new function in order to use it
		}
		if !h.File.IsCode() && english.AddsEntry(order) && words.Has(order, source.BareName(h.File.Path)) {
			hits[i].Score /= unlikely
		}
		if aboutValue(order) && !holdsValue(h.Text()) {
			hits[i].Score *= (1 + unlikely) / 2
		}
	}
	source.SortHits(hits)
	return hits
}

// amongItsKind keeps the places in files that hold a series of functions like a new one, if an order puts it with the others.
func amongItsKind(hits []source.Hit, name, order string) []source.Hit {
	if !asksOneMore(order) {
		return hits
	}
	said := words.Listen(order)
	kin := slices.DeleteFunc(source.FilesOf(hits), func(f *source.File) bool {
		return f.IsTest() || !namesFamily(f, append(words.Parts(name), "")[0]) && (len(definedIn(f)) <= 2 || !said.Names(source.BareName(f.Path)))
	})
	if len(kin) == 0 {
		return hits
	}
	return slices.DeleteFunc(hits, func(h source.Hit) bool { return !slices.Contains(kin, h.File) })
}
