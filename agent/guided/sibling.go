package guided

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	// newThing captures what an order asks for one more of: "add a German locale", "need another exporter".
	newThing = words.Pattern(`(?i)\b(?:add|create|make|write|need|want|like|set up|start|record|give(?: \w+){1,2})(?: me)? (?:an?|another|one(?: more)?|its own)((?: [^\s.,:;]+){0,4}?)` +
		`(?:[.,:;]|\s*$| (?:for|called|named|that|which|like|with|next|alongside|beside|based|to|in|from|under|and)\b)`)
	// copies matches an order for a file that differs little from another, and differences captures how.
	copies        = words.Matcher(`(?i)\b(copy|clone|duplicate|same (as|settings)|identical to|based on|modell?ed on)\b`)
	differences   = words.Pattern(`(?is)\b(?:but|except)(?: that| with| for)? (.*)`)
	modelledOn    = words.Pattern(`(?i)\b(?:like|next to|same as|copy of|based on) (?:the )?([\w-]+)(?: one\b|,| but\b| except\b)`)
	aFileOfItsOwn = words.Matcher(`(?i)\b(file|config|module|script)\b`)
	givenName     = words.Pattern("\\b(?:called|named) [`\"']?([\\w-]+)")
	translation   = words.Set(`locale locales lang langs language languages translation translations i18n`)
)

// template returns the file that a step wants one more of, or nil. The step either names the file to go by,
// or its noun is the name of a folder, as in "a German locale".
func (s *solver) template(st step) *source.File {
	named, fresh := s.project.named(st.text)
	if len(fresh) == 1 && len(named) == 1 && path.Ext(fresh[0]) == path.Ext(named[0]) && copies(st.text) && differences().MatchString(st.text) {
		return s.project.file(named[0])
	}
	if len(fresh) > 0 || english.AddsTest(st.text) || slices.ContainsFunc(named, func(name string) bool { return !drawnOn(st.text, name) }) {
		return nil
	}
	if f := s.oneOfTheOthers(st); f != nil {
		return f
	}
	thing := newThing().FindStringSubmatch(st.text)
	if thing == nil || english.RequestedName(st.text) != "" && english.AddsDefinition(st.text) {
		return nil
	}
	if len(named) == 0 && !likeOthers(st.text) && slices.ContainsFunc(placeName().FindAllStringSubmatch(strings.ReplaceAll(st.order, " of ", " in "), -1),
		func(match []string) bool { return s.project.defines(match[1]) }) {
		return nil // it is a part of that definition
	}
	if f := s.namedPattern(st.text, func(f *source.File) bool { return !f.IsCode() || aFileOfItsOwn(thing[1]) }); f != nil {
		return f
	}
	noun := ""
	for _, word := range words.All(strings.ToLower(thing[1])) {
		if word != "file" {
			noun = word
		}
	}
	const fewest = 2 // a folder of one file is no series
	if files := s.series(func(folder string) bool {
		return meansFolder(noun, folder) || noun == "" && words.Has(st.text, folder+" folder")
	}); len(files) >= fewest {
		return likeliestOf(files, st.text)
	}
	return nil
}

var (
	// imitates matches the words that point to what is there as the pattern for something new.
	imitates = words.Matcher(`(?i)\b(like|way|same as|next to|alongside|beside|pattern of) the (others?\b|existing|rest\b|\w+ (one\b|that is there))`)
	// anotherOf captures the words that may say what kind of thing is new.
	anotherOf = words.Pattern(`(?i)\b(?:an?|another|one more|new|other|existing)((?: [^\s.,:;]+){1,3})`)
)

// oneOfTheOthers finds the pattern for "a driver alongside the lamp one" and "new enemy: set it up like the others".
func (s *solver) oneOfTheOthers(st step) *source.File {
	if !imitates(st.text) || english.Fixes(st.text) || english.AddsDefinition(st.text) && !impliesFile(st.text) {
		return nil
	}
	if f := s.namedPattern(st.text, func(f *source.File) bool { return path.Dir(f.Path) != "." }); f != nil {
		return f
	}
	var nouns []string
	for _, match := range anotherOf().FindAllStringSubmatch(strings.ToLower(st.text), -1) {
		nouns = append(nouns, words.All(match[1])...)
	}
	files := s.series(func(folder string) bool {
		return slices.ContainsFunc(nouns, func(noun string) bool { return meansFolder(noun, folder) })
	})
	// Where one file holds several of them, the new one belongs in that file.
	if len(files) == 0 || !impliesFile(st.text) && slices.ContainsFunc(files, func(f *source.File) bool { return len(definedIn(f)) > 2 }) {
		return nil
	}
	return likeliestOf(files, st.text)
}

// namedPattern finds the first fitting file that a text points to by its bare name, as in "like the lamp one", or nil.
func (s *solver) namedPattern(text string, fits func(*source.File) bool) *source.File {
	for _, match := range modelledOn().FindAllStringSubmatch(text, -1) {
		if files := s.open(s.project.index().byBareName[strings.ToLower(match[1])]); len(files) == 1 && fits(files[0]) {
			return files[0]
		}
	}
	return nil
}

func meansFolder(noun, folder string) bool {
	return words.Stem(folder) == words.Stem(strings.TrimPrefix(noun, "sub")) || translation(folder) && translation(noun)
}

// series lists the files of the folder that is meant, without those that only hold the others together.
func (s *solver) series(meant func(folder string) bool) []*source.File {
	for _, name := range slices.Sorted(maps.Keys(s.project.index().folders)) {
		if folders := s.project.index().folders[name]; meant(name) && len(folders) == 1 {
			return slices.DeleteFunc(s.open(s.project.filesIn(folders[0])), func(f *source.File) bool {
				return f.IsTest() || len(f.Lines) == 0 || housekeeping(source.BareName(f.Path))
			})
		}
	}
	return nil
}

// likeliestOf picks the file whose name a text says, else the one that is most like it.
func likeliestOf(files []*source.File, text string) *source.File {
	said := words.Listen(text)
	if at := slices.IndexFunc(files, func(f *source.File) bool { return said.Names(source.BareName(f.Path)) }); at >= 0 {
		return files[at]
	}
	return append(source.FilesOf(source.Rank(files, text)), files[len(files)-1])[0]
}

var housekeeping = words.Set(`__init__ index README all registry`)

// createSibling makes a new file beside a template: as a copy that is then changed, or else written with it in sight.
func (s *solver) createSibling(st step, template *source.File) (done bool, err error) {
	name, err := s.siblingName(st, template.Path)
	if name == "" || s.project.has(name) || !filepath.IsLocal(name) || err != nil {
		return false, err
	}
	change := differences().FindStringSubmatch(st.text)
	if !copies(st.text) || change == nil {
		st.files = []string{template.Path}
		if err := s.create(st, name); err != nil {
			return true, err
		}
		return true, s.enlistFile(name)
	}
	if err := s.write(name, template.Text); err != nil || !s.project.has(name) {
		return true, err
	}
	order := prompt.Differs(change[1])
	if err := s.alter(step{kind: st.kind, text: order, order: order, files: []string{name}}); err != nil {
		return true, err
	}
	return true, s.enlistFile(name)
}

func (s *solver) siblingName(st step, template string) (string, error) {
	folder, extension := path.Dir(template), path.Ext(template)
	if len(st.fresh) > 0 && !strings.Contains(st.fresh[0], "/") {
		return path.Join(folder, st.fresh[0]), nil
	} else if len(st.fresh) > 0 {
		return st.fresh[0], nil
	}
	if match := givenName().FindStringSubmatch(st.text); match != nil {
		return path.Join(folder, match[1]+extension), nil
	}
	name, err := s.askPath(strings.Join(s.project.filesIn(folder), ", "), st.text, folder+"/", 0)
	if path.Ext(name) != extension {
		return "", err
	}
	return name, err
}
