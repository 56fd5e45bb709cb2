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
	thing := newThing().FindStringSubmatch(st.text)
	if thing == nil || len(fresh) > 0 || english.AddsTest(st.text) || english.RequestedName(st.text) != "" && english.AddsDefinition(st.text) ||
		slices.ContainsFunc(named, func(name string) bool { return !drawnOn(st.text, name) }) {
		return nil
	}
	if len(named) == 0 && !likeOthers(st.text) && slices.ContainsFunc(placeName().FindAllStringSubmatch(strings.ReplaceAll(st.order, " of ", " in "), -1),
		func(match []string) bool { return s.project.defines(match[1]) }) {
		return nil // it is a part of that definition
	}
	for _, match := range modelledOn().FindAllStringSubmatch(st.text, -1) {
		if files := s.open(s.project.index().byBareName[strings.ToLower(match[1])]); len(files) == 1 && (!files[0].IsCode() || aFileOfItsOwn(thing[1])) {
			return files[0]
		}
	}
	noun := ""
	for _, word := range words.All(strings.ToLower(thing[1])) {
		if word != "file" {
			noun = word
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.project.index().folders)) {
		meant := words.Stem(name) == words.Stem(noun) || translation(name) && translation(noun) || noun == "" && words.Has(st.text, name+" folder")
		if folders := s.project.index().folders[name]; meant && len(folders) == 1 {
			return likeliestOf(s.open(s.project.filesIn(folders[0])), st.text)
		}
	}
	return nil
}

// likeliestOf picks the file whose name a text says, else the one that is most like it. A folder of one file is no series.
func likeliestOf(files []*source.File, text string) *source.File {
	files = slices.DeleteFunc(files, func(f *source.File) bool {
		return f.IsTest() || len(f.Lines) == 0 || housekeeping(source.BareName(f.Path))
	})
	if len(files) < 2 {
		return nil
	}
	said := words.Listen(text)
	if at := slices.IndexFunc(files, func(f *source.File) bool { return said.Names(source.BareName(f.Path)) }); at >= 0 {
		return files[at]
	}
	return append(source.FilesOf(source.Rank(files, text)), files[len(files)-1])[0]
}

var housekeeping = words.Set(`__init__ index README`)

// createSibling makes a new file beside a template: as a copy that is then changed, or else written with it in sight.
func (s *solver) createSibling(st step, template *source.File) (done bool, err error) {
	name, err := s.siblingName(st, template.Path)
	if name == "" || s.project.has(name) || !filepath.IsLocal(name) || err != nil {
		return false, err
	}
	change := differences().FindStringSubmatch(st.text)
	if !copies(st.text) || change == nil {
		st.files = []string{template.Path}
		return true, s.create(st, name)
	}
	if err := s.write(name, template.Text); err != nil || !s.project.has(name) {
		return true, err
	}
	order := prompt.Differs(change[1])
	return true, s.alter(step{kind: st.kind, text: order, order: order, files: []string{name}})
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
