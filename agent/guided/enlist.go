package guided

import (
	"path"
	"slices"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// enlists matches an order to make something new known where the others of its kind are.
var enlists = words.Pattern(`(?i)\b(regist(er|ered|ry)|(wire|hook)[ds]? (it |them )?(up|in|into)|list (it|them)|listed|selectable|expose it|picked up|allow it|__all__|` +
	`(add|put) it (in|to) (the )?(?-i:[A-Z_]{4,}))\b`)

// enlistFile lists a new file where its neighbours are loaded.
func (s *solver) enlistFile(name string) error {
	f := s.project.file(name)
	if f == nil || !f.IsCode() || f.IsTest() {
		return nil
	}
	asMember := func(f *source.File) amend.Member {
		return amend.Member{File: source.BareName(f.Path), Name: append(definedIn(f), "")[0]}
	}
	var members []amend.Member
	for _, other := range s.open(s.project.filesIn(path.Dir(name))) {
		if other.Path != name && other.Language() == f.Language() && !other.IsTest() && !housekeeping(source.BareName(other.Path)) {
			members = append(members, asMember(other))
		}
	}
	all := slices.Concat(members, []amend.Member{asMember(f)})
	names := map[string]bool{}
	for _, m := range all {
		names[m.Name] = true
	}
	for i, m := range all {
		if len(names) < len(all) && m.Name != "" { // a name that they share tells none apart
			all[i].Name = m.File + "." + m.Name
		}
	}
	return s.enlist(all[:len(members)], all[len(members)], name)
}

// enlistDefinition lists a file's new function where its others are.
func (s *solver) enlistDefinition(before *source.File) error {
	f, had := s.project.file(before.Path), definedIn(before)
	added := slices.DeleteFunc(definedIn(f), func(name string) bool { return slices.Contains(had, name) })
	if len(added) != 1 || f.IsTest() {
		return nil
	}
	var members []amend.Member
	for _, name := range had {
		members = append(members, amend.Member{Name: name})
	}
	return s.enlist(members, amend.Member{Name: added[0]}, f.Path)
}

func definedIn(f *source.File) (names []string) {
	for _, b := range f.Blocks() {
		if b.Name != "" && source.IndentOf(b.Head()) == "" {
			names = append(names, b.Name)
		}
	}
	return names
}

// enlist copies the entries of an ordinary member for a newcomer, if the request says to, or wants it to be like the others.
func (s *solver) enlist(members []amend.Member, newcomer amend.Member, home string) error {
	order := ""
	for _, c := range s.request.clauses {
		if at := enlists().FindStringIndex(c.Text); at != nil && c.Kind != english.Forbidding {
			order = c.Text[at[0]:]
		}
	}
	if order == "" && (newcomer.File == "" || path.Dir(home) == "." || !likeOthers(s.request.allowed()) && !asksOneMore(s.request.allowed())) {
		return nil
	}
	files := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool {
		return !f.IsCode() || f.IsTest() || s.request.protects(f.Path) || newcomer.File != "" && f.Path == home
	})
	f, listed := registry(files, members, newcomer)
	text := ""
	if f != nil && (order != "" || len(listed) == len(members) && len(listed) > 1) {
		// A member that is in fewest lists is in none that is only for some.
		plainest := slices.MinFunc(listed, func(a, b amend.Member) int { return len(a.Entries(f)) - len(b.Entries(f)) })
		text = amend.Enlisted(f, plainest, newcomer, order)
	}
	for i := 0; i < len(files) && text == "" && order != ""; i++ {
		f, text = files[i], amend.Allowed(files[i], members, newcomer)
	}
	if text == "" || s.breaks(f.Path, f.Text, text) {
		return nil
	}
	s.enlisted = true
	return s.write(f.Path, text)
}

// registry finds the file that lists most members, and not yet the newcomer.
func registry(files []*source.File, members []amend.Member, newcomer amend.Member) (best *source.File, listed []amend.Member) {
	for _, f := range files {
		found := slices.DeleteFunc(slices.Clone(members), func(m amend.Member) bool { return len(m.Entries(f)) == 0 })
		if len(found) > len(listed) && len(newcomer.Entries(f)) == 0 {
			best, listed = f, found
		}
	}
	return best, listed
}
