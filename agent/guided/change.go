package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
)

var (
	definesIt  = english.StartsWith(`(?:define|implement|write) (?:it|one)`)
	testsFail  = words.Matcher(`(?i)\b(tests?|suite)(\.\w+\W?)? (\w+ )?(fail|red\b|broke)|\b(failing|red|broken) tests?\b`)
	takesFrom  = words.Matcher(`(?i)\b(from|same|copy|based on)\b`)
	executable = words.Matcher(`(?i)\b(an|it|be|and) executable\b`)
	transforms = english.StartsWith(`(?:sort|merge|concatenate|combine|copy|filter|dedupe) .* (?:into|to) \S+\W*$`)
	// deletion captures the names in an order that has nothing but files for its object.
	deletion = words.Pattern(`(?i)^\W*(?:please )?(?:delete|remove|get rid of) (?:the )?(?:(?:old|unused|empty|stale|obsolete|leftover) )?(?:files? )?` +
		`((?:\S+\.\w+\W?(?:, | and )?)+)(?: files?)?(?:\W*$|, (?:it|we|please)\b| (?:as|since|because)\b)`)
)

// change carries out one order to change the project.
func (s *solver) change(st step) error {
	if match := deletion().FindStringSubmatch(st.order); match != nil && s.project.namesFile(match[1]) {
		return s.remove(match[1])
	}
	if s.enlisted && enlists().MatchString(st.order) && !ownPlace(st.order) {
		return nil
	}
	if len(st.files)+len(st.fresh) == 0 { // an .env file is out of sight, so only its name can speak for it
		said := words.Listen(st.text)
		st.files = slices.DeleteFunc(s.project.withExtension(".env"), func(name string) bool { return !said.Names(source.BareName(name)) })
	}
	if err := s.unlock(st); err != nil || s.failed && len(s.changed) == 0 {
		return err
	}
	if done, err := s.rename(st); done || err != nil {
		return err
	}
	named, fresh := s.project.named(st.text)
	st.files, st.fresh = words.AppendNew(slices.Clone(named), st.files...), fresh
	if transforms(st.order) && len(named) > 0 && len(fresh) > 0 && !slices.ContainsFunc(s.open(named), (*source.File).IsCode) {
		return s.runStep(st) // a program copies data more faithfully than a model
	}
	if f, order := s.missingDefinition(st); f != nil {
		st.text, st.order = order+st.text, order
		return s.edit(st, f)
	}
	if commands := s.spelledCommands(st.text); len(commands) > 0 && len(st.fresh) == 0 && english.Creates(st.order) && english.AboutFailure(st.text) && s.request.mayRun() {
		ran, err := s.perform(commands[0]) // its error names what is missing
		if err != nil {
			return err
		}
		st.text += "\n" + missingModule().FindString(ran.output)
	}
	if template := s.template(st); template != nil {
		if done, err := s.createSibling(st, template); done || err != nil {
			return err
		}
	}
	name, err := s.newPath(st)
	switch {
	case err != nil, s.failed && len(s.changed) == 0:
		return err
	case name != "":
		if err := s.create(st, name); err != nil || !s.project.has(name) {
			return err
		}
		if !executable(st.text) {
			return s.enlistFile(name)
		}
		return s.doQuietly("chmod +x "+shellWord(name), "Made it executable.")
	}
	return s.repairOrAlter(st)
}

// repairOrAlter changes what exists: guided by a failing command if the step is about one, else by its words alone.
func (s *solver) repairOrAlter(st step) (err error) {
	failure := s.lastRun()
	if command := s.failingCommand(st); failure == nil && command != "" {
		if failure, err = s.perform(command); err != nil {
			return err
		}
	}
	if failure != nil && !failure.failed && len(s.changed) == 0 && !slices.ContainsFunc(st.files, notATest) && (failure.command == s.testCommand() || len(st.files) > 0) && testsFail(st.text) {
		s.report = append(s.report, "The tests pass here, so nothing was changed.")
		return nil
	}
	if failure != nil && failure.failed && len(s.changed) == 0 && (s.reportsFailure(st.order) || english.AboutBug(st.text) || !newValue().MatchString(st.order)) {
		return s.repair(st, failure)
	}
	return s.alter(st)
}

func notATest(name string) bool { return !source.TestPath(name) }

// remove deletes the files that an order lists, if each name is that of exactly one file which is not to be kept.
func (s *solver) remove(list string) error {
	command := "rm"
	var names []string
	for _, token := range slices.DeleteFunc(words.Tokens(list), words.Common) {
		found := s.project.endingIn(token)
		if len(found) != 1 || s.request.protects(found[0]) {
			s.giveUp("Nothing was deleted, because `%s` is not the name of exactly one file that may go. Give its whole path.", token)
			return nil
		}
		command, names = command+" "+shellWord(found[0]), append(names, found[0])
	}
	return s.doQuietly(command, "Deleted `"+strings.Join(names, "`, `")+"`.")
}

// unlock asks to read the named files that the model may not see unasked. Going on without one would do half the job.
func (s *solver) unlock(st step) error {
	if slices.ContainsFunc(slices.Concat(st.files, st.fresh), func(name string) bool { return strings.HasSuffix(name, "ignore") }) {
		return nil // only its name matters
	}
	for _, name := range st.files {
		if s.project.file(name) != nil || len(st.fresh) > 0 && !takesFrom(st.text) {
			continue
		}
		result, err := s.call(chat.ReadFile, "path", name)
		if s.project.forget(name); err != nil {
			return err
		}
		if s.project.file(name) == nil && !drawnOn(st.text, name) && len(st.files) == 1 {
			s.giveUp("`%s` cannot be edited here: %s", name, result.Summary)
		}
	}
	return nil
}

// alter changes files that exist: by one setting's value where that is all it takes, else by a rewrite.
func (s *solver) alter(st step) error {
	if done, err := s.followSuit(st); done || err != nil {
		return err
	}
	if parts := s.assignments(st); len(parts) > 0 {
		for _, part := range parts {
			if err := s.setAll(part.step, part.settings); err != nil {
				return err
			}
		}
		return nil
	}
	if len(st.files) <= 1 {
		if settings := s.meantSettings(st, s.settingFiles(st)); len(settings) > 0 {
			if err := s.setAll(st, settings); err != nil || len(settings) > 1 {
				return err
			}
			return s.setLeftovers(st, settings[0].File)
		}
	}
	targets, err := s.targets(st)
	if len(targets) == 0 && err == nil {
		s.giveUp("No file that fits the request was found. Name the file, or mention it with @.")
	}
	for _, target := range targets {
		if settings := s.meantSettings(st, []*source.File{target}); len(st.files) > 1 && len(settings) > 0 && !english.AddsDefinition(st.text) {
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

func (s *solver) setAll(st step, settings []source.Setting) error {
	for _, at := range settings {
		current := source.New(at.File.Path, s.textOf(at.File.Path)).Settings() // another value on its line may have changed
		if i := slices.IndexFunc(current, at.Is); i >= 0 {
			if err := s.set(st, current[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// settingFiles are the files in which a step may mean a setting: those that it names, else the likely ones.
func (s *solver) settingFiles(st step) []*source.File {
	ordered, _ := s.project.named(st.order)
	switch {
	case english.AddsDefinition(st.text) || definesIt(st.order) || ownPlace(st.order) && len(ordered) == 0 && !english.InEveryFile(st.order):
		return nil
	case len(st.files) > 0:
		return s.open(st.files)
	}
	return slices.DeleteFunc(source.Likeliest(s.project.searchable(), words.Keywords(st.text)), func(f *source.File) bool {
		return f.IsTest() && f.IsCode() || s.request.protects(f.Path) || words.HoldsAny(words.Stems(f.Path), s.request.spared())
	})
}
