package guided

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
)

// rename does a renaming or a replacement by itself: it is exact work that a model could only get wrong.
func (s *solver) rename(st step) (done bool, err error) {
	pairs := s.renamings(st.text)
	for _, pair := range pairs {
		if err := s.renameOne(st, pair[0], pair[1]); err != nil {
			return true, err
		}
	}
	return len(pairs) > 0, nil
}

var aboutName = words.Matcher(`(?i)\b(renam\w+|rebrand\w*|called|named|name)\b`)

// renameAsDrafted carries a renaming through when the wording did not give it away, but the model's draft does: all that it
// changed is one of the request's words to another, and that is a definition's name, or is said to be a name.
func (s *solver) renameAsDrafted(g *goal, text string) error {
	swaps := amend.Swaps(g.before, text)
	if len(swaps) != 1 || !words.Has(g.request, swaps[0].Old) || !words.Has(g.request, swaps[0].New) {
		return nil
	}
	change := swaps[0]
	redefines := source.Defines(source.New(g.path, g.before), change.Old) && source.Defines(source.New(g.path, text), change.New)
	if !redefines && (!aboutName(g.request) || hasNumber(change.Old) || words.Common(change.Old)) {
		return nil
	}
	if err := s.write(g.path, g.before); err != nil {
		return err
	}
	return s.renameOne(step{text: g.request}, change.Old, change.New)
}

func (s *solver) renameOne(st step, old, replacement string) error {
	if s.project.lookUp(old) != "" && !replacesIn(st.text) && (path.Ext(old) == path.Ext(replacement) || strings.HasSuffix(replacement, "/") || fileName(replacement)) {
		if found := s.project.endingIn(old); len(found) > 1 {
			s.giveUp("Nothing was moved, because `%s` could be `%s` or `%s`. Give its whole path.", old, found[0], found[1])
			return nil
		}
		return s.move(s.project.lookUp(old), replacement)
	}
	if folder := s.project.folderIn(old); folder != "" && aboutFolder(st.text) && path.Base(folder) == path.Base(old) {
		if _, err := s.relocate(folder, strings.TrimSuffix(replacement, "/")); err != nil || s.failed {
			return err
		}
		if st.files = nil; path.Dir(old) == path.Dir(replacement) {
			old, replacement = path.Base(old), path.Base(replacement)
		}
	}
	s.project.lookFor(old)
	files := s.reach(st, old, replacement)
	if scope, local := scopeOf(st.text, old, files); local {
		renamed := amend.RenameSymbol(source.New(scope.File.Path, scope.Text()), scope.File.Language(), old, replacement, nil)
		if err := s.write(scope.File.Path, scope.Replaced(source.Split(renamed))); err != nil || scope.File.Language() != source.Python || !words.Has(scope.Head(), old) {
			return err
		}
		users := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool {
			return f.Path != scope.File.Path && !words.Has(f.Text, source.BareName(scope.File.Path))
		})
		return s.replaceIn(users, func(f *source.File) string { return amend.RenameKeyword(f.Text, scope, old, replacement) }, old, replacement)
	}
	change := func(f *source.File) string { return words.Replace(f.Text, old, replacement) }
	if at := slices.IndexFunc(files, func(f *source.File) bool { return !f.IsTest() && source.Defines(f, old) }); at >= 0 {
		home := files[at]
		if _, taken := home.Definition(replacement); taken && words.Has(strings.ToLower(st.text), "rename") {
			s.giveUp("Nothing was renamed, because `%s` defines `%s` already.", home.Path, replacement)
			return nil
		}
		if old == strings.ToLower(old) && !words.CodeLike(old) {
			change = func(f *source.File) string {
				return amend.RenameSymbol(f, home.Language(), old, replacement, s.libraries(f))
			}
		}
	}
	if strings.HasPrefix(old, "--") && strings.HasPrefix(replacement, "--") {
		change = func(f *source.File) string { return amend.RenameFlag(f, old, replacement) }
	}
	if namesakes := rivalTypes(st.text, old, files); namesakes.Owner != "" {
		everywhere := change
		change = func(f *source.File) string { return namesakes.Spared(f, everywhere) }
	}
	return s.replaceIn(files, change, old, replacement)
}

var setAside = words.Matcher(`^\S*( \w+){0,2} (is unrelated|keeps|stays|remains|must stay|should stay)\b`)

// rivalTypes finds the type whose member a request renames, if others have a member of that name too.
func rivalTypes(request, member string, files []*source.File) (found amend.Namesakes) {
	for _, f := range files {
		for _, name := range f.TypesWith(member) {
			_, after, _ := strings.Cut(request, name)
			if meant := words.Has(request, name) && !setAside(after); meant && found.Owner == "" {
				found.Owner = name
			} else if !meant {
				found.Others = append(found.Others, name)
			}
		}
	}
	if found.Member = member; len(found.Others) == 0 {
		return amend.Namesakes{}
	}
	return found
}

// reach lists the files that a renaming is for: those that the step names, unless it says more or the name is shared with others.
func (s *solver) reach(st step, old, replacement string) []*source.File {
	named := s.open(slices.DeleteFunc(slices.Clone(st.files), func(name string) bool { return path.Base(name) == old || path.Base(name) == replacement }))
	if len(named) == 0 || english.ReachesFurther(st.text) {
		return s.project.searchable()
	}
	shared := slices.ContainsFunc(named, func(f *source.File) bool { return declares(f, old) }) ||
		!named[0].IsCode() && namesKind(st.text) && s.project.defines(old) // "rename the class, README included"
	if shared && !words.Has(st.text, "only") {
		return s.project.searchable()
	}
	return named
}

var (
	namesKind   = words.Matcher(`(?i)\b(function|method|class|type|struct|constant|code|as well|too|also|including)\b`)
	replacesIn  = words.Matcher(`(?i)\breplace\b.*\bin\b`)
	aboutFolder = words.Matcher(`(?i)\b(package|folder|directory|dir)\b`)
	aParameter  = words.Matcher(`(?i)\b(param\w*|arg\w*)\b`)
	inFunction  = words.Pattern("(?i)\\b(?:in|inside|within|of) (?:the )?(?:function |method )?`?(\\w+)(?:[^\\w.]|\\.?$|\\. )")
	// library captures the name that a file gives to a whole module.
	library = words.Pattern(`(?m)^import (\w+)$|^(?:const|import) (\w+) (?:= require\(|from )["'][^.]|^(?:import |\t)"(?:\w+/)*(\w+)"`)
)

// scopeOf finds the function that a request confines the renaming of a parameter or local variable to.
func scopeOf(request, old string, files []*source.File) (source.Block, bool) {
	for _, match := range inFunction().FindAllStringSubmatch(request, -1) {
		for _, f := range files {
			if !f.IsCode() || !words.Has(f.Text, match[1]) {
				continue
			}
			b, found := f.Definition(match[1])
			if found && words.Has(b.Text(), old) && !slices.ContainsFunc(b.Lines(), source.ClassLine().MatchString) && !words.Has(b.Text(), old+"(") &&
				(!english.ReachesFurther(request) || aParameter(request) && words.Has(b.Head(), old)) {
				return b, true
			}
		}
	}
	return source.Block{}, false
}

// libraries lists the modules from outside the project that a file imports. Their members keep their names.
func (s *solver) libraries(f *source.File) []string {
	var names []string
	for _, match := range library().FindAllStringSubmatch(f.Text, -1) {
		if name := cmp.Or(match[1:]...); s.project.lookUp(name+".py") == "" && s.project.folderIn(name) == "" {
			names = append(names, name)
		}
	}
	return names
}

// declares reports whether a file may define a name that other files could use.
func declares(f *source.File, name string) bool {
	return source.Defines(f, name) || f.IsCode() && (words.CodeLike(name) || strings.ToLower(name) != name)
}

// replaceIn edits each file whose text a function changes, as one replacement where that comes to the same.
func (s *solver) replaceIn(files []*source.File, change func(*source.File) string, old, replacement string) error {
	for _, f := range files {
		after := change(f)
		if after == f.Text || s.request.protects(f.Path) || s.request.describesAsKept(f) {
			continue
		}
		if s.breaks(f.Path, f.Text, after) {
			s.giveUp("`%s` is as it was, because replacing `%s` would break its syntax.", f.Path, old)
			continue
		}
		var err error
		if after == strings.ReplaceAll(f.Text, old, replacement) {
			args := append(fields("path", f.Path, "old_string", old, "new_string", replacement), chat.Field{Name: "replace_all", Value: chat.JSON(true)})
			err = s.apply(f.Path, chat.EditFile, args)
		} else {
			err = s.write(f.Path, after)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
