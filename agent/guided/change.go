package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/prompt"
)

// mostChoices bounds the files that the model picks from.
const mostChoices = 4

var (
	aboutFailure = matcher(`(?i)\b(tests?|suite|build|ci|check|script|Test[A-Z]\w+|test_\w+|\S+\.(sh|py|js|go))\b.*\b(fail\w*|red|broke\w*|pass(es|ing)?|green|crash\w*|complain\w*)\b` +
		`|\b(failing|broken|red) (\w+ )?(tests?|build)\b|\b(doesn['’]t|does not|won['’]t|fails to|no longer) (compile|build|run|start)s?\b|\b(compile|build|syntax) error|\w+Error\b.*[:\]]|\bTraceback\b|\bpanic:|\bFAIL\b` +
		"|`[^`]+ [^`]+`.*\\b(fail|crash|error|die|throw|blow|panic|red\\b|reject|complain|broke|pass)")
	aboutBug = matcher(`(?i)\b(bug|buggy|broken|crash(es)?|incorrect(ly)?|off.by.one|wrong)\b`)
	wantsNew = matcher(`(?i)\b(create|make|write|generate|add|need|want|start|set up)\b( me)? (an?|one)( [\w.+-]+){0,3}? (file|script|module|program|page|readme|makefile|dockerfile|(config\w*|one|copy) (next to|alongside|beside))\b`)
	// source matches the words before a file that a change draws on, as in "like utils.py".
	source  = matcher("(?i)\\b(from|like|as in|see|using|uses|based on|according to|matches|match|of|by|with|against|runs?|reads?|for|per)( the| in)? [`\"']?(\\./)?[\\w./-]*$")
	deletes = matcher("(?i)^\\W*(please )?(delete|remove|get rid of) (the )?(\\w+ )?(file )?[`\"']?[\\w./-]+\\.\\w+[`\"']?( file)?\\s*(,|\\.|$|and\\b|as\\b|since\\b)")
)

// change carries out one order to change the project.
func (s *solver) change(st step) error {
	if done, err := s.rename(st); done || err != nil {
		return err
	}
	named, fresh := s.project.named(st.text)
	st.files, st.fresh = appendNew(slices.Clone(named), st.files...), fresh
	if deletes(st.order) && len(named) > 0 {
		return s.remove(named[0])
	}
	if f, order := s.missingDefinition(st); f != nil {
		st.text, st.order = order+st.text, order
		return s.edit(st, f)
	}
	name, err := s.newPath(st)
	switch {
	case err != nil:
		return err
	case name != "":
		return s.create(st, name)
	}
	failure := s.lastRun()
	if command := s.failingCommand(st); failure == nil && command != "" {
		if failure, err = s.perform(command); err != nil {
			return err
		}
	}
	if failure != nil && failure.failed && len(s.changed) == 0 {
		return s.repair(st, failure)
	}
	return s.alter(st)
}

// alter changes files that exist: by one setting's value where that is all it takes, else by a rewrite.
func (s *solver) alter(st step) error {
	if done, err := s.followSuit(st); done || err != nil {
		return err
	}
	if len(st.files) <= 1 {
		if settings := s.meantSettings(st, s.settingFiles(st)); len(settings) > 0 {
			return s.setAll(st, settings)
		}
	}
	targets, err := s.targets(st)
	if len(targets) == 0 && err == nil {
		s.giveUp("No file that fits the request was found. Name the file, or mention it with @.")
	}
	for _, target := range targets {
		if settings := s.meantSettings(st, []*file{target}); len(st.files) > 1 && len(settings) > 0 && !addsDefinition(st.text) {
			err = s.setAll(st, settings)
		} else {
			err = s.edit(st, target)
		}
		if err != nil {
			break
		}
	}
	return err
}

func (s *solver) setAll(st step, settings []setting) error {
	for _, at := range settings {
		if at.file = s.project.file(at.file.path); at.file == nil {
			continue
		}
		if err := s.set(st, at); err != nil {
			return err
		}
	}
	return nil
}

// settingFiles are the files in which a step may mean a setting: those that it names, else the likely ones.
func (s *solver) settingFiles(st step) []*file {
	ordered, _ := s.project.named(st.order)
	switch {
	case addsDefinition(st.text) || ownPlace(st.order) && len(ordered) == 0:
		return nil
	case len(st.files) > 0:
		return s.open(st.files)
	}
	return slices.DeleteFunc(likeliest(s.project.searchable(), keywords(st.text)), func(f *file) bool {
		return f.isTest() || s.request.protects(f.path)
	})
}

func (s *solver) remove(name string) error {
	ran, err := s.execute("rm " + shellWord(name))
	if err == nil && !ran.failed {
		s.report = append(s.report, "Deleted `"+name+"`.")
	} else if err == nil {
		s.giveUp("%s", ran.quote())
	}
	return err
}

// drawnOn reports whether a text names a file only as something to read or imitate.
func drawnOn(text, name string) bool {
	at := strings.Index(text, path.Base(name))
	return at >= 0 && source(text[:at])
}

// targets picks the files to edit: those that the order names, else the best match.
func (s *solver) targets(st step) ([]*file, error) {
	ordered, _ := s.project.named(st.order)
	for _, names := range [][]string{ordered, st.files} {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.request.protects(name) })
		direct := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return drawnOn(st.text, name) })
		if len(direct) == 0 && !s.meansOtherFile(st, names) {
			direct = names[:min(len(names), 1)]
		}
		if files := s.open(direct); len(files) > 0 && !s.meansOtherFile(st, direct) {
			return files, nil
		}
	}
	hits := s.candidates(st.earlier+st.text, st.order)
	if st.earlier != "" && len(hits) > 1 { // the file that was just changed is done
		hits = slices.DeleteFunc(hits, func(h hit) bool { return slices.Contains(s.changed, h.file.path) && ownPlace(st.order) })
	}
	// "In x.py, do this and do that" names its file once.
	if earlier := s.open(s.changed); len(earlier) > 0 && len(s.request.all().files) > 0 && !ownPlace(st.order) {
		if len(hits) == 0 || slices.Contains(filesOf(hits[:min(len(hits), 3)]), earlier[len(earlier)-1]) {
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
	if inBothFiles(st.order) {
		return s.siblings(hits[0].file), nil
	}
	const closeCall = 0.9
	rivals := filesOf(slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.score < closeCall*hits[0].score }))
	var choices []string
	var excerpts []prompt.Excerpt
	for _, f := range rivals[:min(len(rivals), mostChoices)] {
		best := hits[slices.IndexFunc(hits, func(h hit) bool { return h.file == f })]
		choices, excerpts = append(choices, f.path), append(excerpts, s.excerpt(s.within(best.block, st.text, s.evidenceRoom()/(2*mostChoices))))
	}
	choice, err := s.choose(prompt.PickFile(excerpts, strings.TrimSpace(st.text)), choices)
	return s.open([]string{choice}), err
}

var inBothFiles = matcher(`(?i)\b(both|each|every|all)( of)?( the| our)?( \w+){0,2} (files?|configs?|workflows?|locales?|environments?)\b`)

// siblings are a file and the few others of its kind in its folder.
func (s *solver) siblings(f *file) []*file {
	names := slices.DeleteFunc(s.project.filesIn(path.Dir(f.path)), func(name string) bool {
		return path.Ext(name) != path.Ext(f.path) || testPath(name) || s.request.protects(name)
	})
	if len(names) > mostChoices {
		return []*file{f}
	}
	return s.open(names)
}

var addsTest = matcher(`(?i)\b(add|write|create)\b( \w+){0,3} tests?\b`)

// meansOtherFile reports whether an order to add a test names only the code under test.
func (s *solver) meansOtherFile(st step, names []string) bool {
	return addsTest(st.order) && !slices.ContainsFunc(names, testPath)
}

// fewFiles offers all the code of a project so small that the model can pick from it, or all its files if it has no code.
func (s *solver) fewFiles() []hit {
	files := slices.DeleteFunc(s.project.searchable(), func(f *file) bool { return f.isTest() || len(f.lines) == 0 || s.request.protects(f.path) })
	if slices.ContainsFunc(files, (*file).isCode) {
		files = slices.DeleteFunc(files, func(f *file) bool { return !f.isCode() })
	}
	if len(files) > mostChoices {
		return nil
	}
	hits := make([]hit, len(files))
	for i, f := range files {
		hits[i].block = f.whole()
	}
	return hits
}

var (
	aboutDocs  = matcher(`(?i)\b(readme|docs?|documentation|changelog|notes?|guide|manual|typo|list|page|spell\w*)\b`)
	aboutValue = matcher(`(?i)\d|\b(default|setting|config\w*|enable|disable|turn|true|false)\b`)
	holdsValue = matcher(`(?m)[=:]\s*(["'\d\[]|true|True|false|False)`)
)

// candidates ranks the places that a change could be meant for. Tests and prose come last unless the order is about them.
func (s *solver) candidates(text, order string) []hit {
	const unlikely = 0.4
	files := slices.DeleteFunc(s.project.searchable(), func(f *file) bool {
		return s.request.protects(f.path) || f.isTest() && aboutFailure(order)
	})
	hits := rank(files, text)
	for i, h := range hits {
		if h.file.isTest() != addsTest(order) || h.file.isProse() && !aboutDocs(order) {
			hits[i].score *= unlikely
		}
		if aboutValue(order) && !holdsValue(h.text()) {
			hits[i].score *= (1 + unlikely) / 2
		}
	}
	sortHits(hits)
	return hits
}
