package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
)

// followSuit carries out "and update the README to match" by itself, when the step before changed one value.
func (s *solver) followSuit(st step) (done bool, err error) {
	if st.earlier == "" || s.goal == nil || strings.ContainsAny(source.WithoutNames(st.order, s.open(st.files)), "0123456789\"") || english.Restructures(st.order) {
		return false, nil
	}
	change, found := amend.Swapped(s.goal.before, s.textOf(s.goal.path))
	if !found {
		return false, nil
	}
	files := s.open(st.files)
	if len(files) == 0 {
		files = s.project.searchable()
	}
	files = slices.DeleteFunc(files, func(f *source.File) bool {
		return f.Path == s.goal.path || s.request.protects(f.Path) || len(amend.ValueIndexes(f.Text, change.Old)) == 0
	})
	if hits := source.Rank(files, st.text); len(st.files) == 0 && len(hits) > 0 {
		files = []*source.File{hits[0].File}
	} else if len(st.files) == 0 && len(files) > 1 {
		return false, nil
	}
	for _, f := range files {
		if err := s.write(f.Path, change.In(f, st.earlier)); err != nil {
			return true, err
		}
	}
	return len(files) > 0, nil
}
