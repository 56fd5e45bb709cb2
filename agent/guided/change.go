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
	aboutFailure = pattern(`(?i)\b(tests?|suite|build|ci|check|script|Test[A-Z]\w+|test_\w+|\S+\.(sh|py|js|go))\b.*\b(fail\w*|red|broke\w*|pass(es|ing)?|green|crash\w*|complain\w*)\b` +
		`|\b(failing|broken|red) (\w+ )?(tests?|build)\b|\b(doesn['’]t|does not|won['’]t|fails to|no longer) (compile|build|run|start)s?\b|\b(compile|build|syntax) error|\w+Error\b.*[:\]]|\bTraceback\b|\bpanic:|\bFAIL\b` +
		"|`[^`]+ [^`]+`.*\\b(fail|crash|error|die|throw|blow|panic)")
	aboutBug = pattern(`(?i)\b(bug|buggy|broken|crash(es)?|incorrect(ly)?|off.by.one|wrong)\b`)
	wantsNew = pattern(`(?i)\b(create|make|write|generate|add|need|want|start|set up)\b( me)? (an?|one)( [\w.+-]+){0,3}? (file|script|module|program|page|readme|makefile|dockerfile|\w+ (next to|alongside|beside))\b`)
	// source matches the words before a file that a change draws on, as in "like utils.py".
	source  = pattern("(?i)\\b(from|like|as in|see|using|uses|based on|according to|matches|match|of|by|with|against|runs?|reads?|for|per)( the| in)? [`\"']?(\\./)?[\\w./-]*$")
	deletes = pattern("(?i)^\\W*(please )?(delete|remove|get rid of) (the )?(\\w+ )?(file )?[`\"']?[\\w./-]+\\.\\w+[`\"']?( file)?\\s*(,|\\.|$|and\\b|as\\b|since\\b)")
)

// change carries out one order to change the project.
func (s *solver) change(st step) error {
	if done, err := s.rename(st); done || err != nil {
		return err
	}
	named, fresh := s.project.named(st.text)
	st.files, st.fresh = appendNew(slices.Clone(named), st.files...), fresh
	if deletes().MatchString(st.order) && len(named) > 0 {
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
	case s.last != nil && s.last.failed && len(s.changed) == 0:
		return s.repair(st)
	case aboutFailure().MatchString(st.text) && s.last == nil:
		if command := s.failingCommand(st); command != "" {
			ran, err := s.execute(command)
			if err != nil {
				return err
			}
			if ran.failed {
				return s.repair(st)
			}
		}
	}
	return s.alter(st)
}

// alter changes files that exist: by one setting's value where that is all it takes, else by a rewrite.
func (s *solver) alter(st step) error {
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
		if settings := s.meantSettings(st, []*file{target}); len(st.files) > 1 && len(settings) > 0 && !addsDefinition().MatchString(st.text) {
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
	case addsDefinition().MatchString(st.text) || ownPlace().MatchString(st.order) && len(ordered) == 0:
		return nil
	case len(st.files) > 0:
		return s.open(st.files)
	}
	return slices.DeleteFunc(likeliest(s.project.searchable(), keywords(st.text)), func(f *file) bool {
		return f.isTest() || slices.Contains(s.request.protected(), f.path)
	})
}

func (s *solver) remove(name string) error {
	ran, err := s.execute("rm " + shellWord(name))
	if err == nil && !ran.failed {
		s.report, s.last = append(s.report, "Deleted `"+name+"`."), nil
	}
	return err
}

// drawnOn reports whether a text names a file only as something to read or imitate.
func drawnOn(text, name string) bool {
	at := strings.Index(text, path.Base(name))
	return at >= 0 && source().MatchString(text[:at])
}

// targets picks the files to edit: those that the order names, else the best match.
func (s *solver) targets(st step) ([]*file, error) {
	ordered, _ := s.project.named(st.order)
	for _, names := range [][]string{ordered, st.files} {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(s.request.protected(), name) })
		direct := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return drawnOn(st.text, name) })
		if len(direct) == 0 && !s.meansOtherFile(st, names) {
			direct = names[:min(len(names), 1)]
		}
		if files := s.open(direct); len(files) > 0 && !s.meansOtherFile(st, direct) {
			return files, nil
		}
	}
	hits := s.candidates(st.text, st.order)
	// "In x.py, do this and do that" names its file once.
	if earlier := s.open(s.changed); len(earlier) > 0 && len(s.request.all().files) > 0 && !ownPlace().MatchString(st.order) {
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

var addsTest = pattern(`(?i)\b(add|write|create)\b( \w+){0,3} tests?\b`)

// meansOtherFile reports whether an order to add a test names only the code under test.
func (s *solver) meansOtherFile(st step, names []string) bool {
	return addsTest().MatchString(st.order) && !slices.ContainsFunc(names, testPath().MatchString)
}

// fewFiles offers all the code of a project so small that the model can pick from it.
func (s *solver) fewFiles() []hit {
	var hits []hit
	for _, f := range s.project.searchable() {
		if f.isCode() && !f.isTest() && len(f.lines) > 0 {
			hits = append(hits, hit{block: f.whole()})
		}
	}
	if len(hits) > mostChoices {
		return nil
	}
	return hits
}

var (
	aboutDocs  = pattern(`(?i)\b(readme|docs?|documentation|changelog|notes?|guide|manual|typo|list|page|spell\w*)\b`)
	aboutValue = pattern(`(?i)\d|\b(default|setting|config\w*|enable|disable|turn|true|false)\b`)
	holdsValue = pattern(`(?m)[=:]\s*(["'\d\[]|true|True|false|False)`)
)

// candidates ranks the places that a change could be meant for. Tests and prose come last unless the order is about them.
func (s *solver) candidates(text, order string) []hit {
	const unlikely = 0.4
	files := slices.DeleteFunc(s.project.searchable(), func(f *file) bool {
		return slices.Contains(s.request.protected(), f.path) || f.isTest() && aboutFailure().MatchString(order)
	})
	hits := rank(files, text)
	for i, h := range hits {
		if h.file.isTest() != addsTest().MatchString(order) || h.file.isProse() && !aboutDocs().MatchString(order) {
			hits[i].score *= unlikely
		}
		if aboutValue().MatchString(order) && !holdsValue().MatchString(h.text()) {
			hits[i].score *= (1 + unlikely) / 2
		}
	}
	sortHits(hits)
	return hits
}
