package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
)

// followSuit carries out "and update the README to match" by itself, when the steps before only changed values.
func (s *solver) followSuit(st step) (done bool, err error) {
	if st.earlier == "" || len(s.changed) == 0 || strings.ContainsAny(source.WithoutNames(st.order, s.open(st.files)), "0123456789\"") || english.Restructures(st.order) {
		return false, nil
	}
	leader := s.changed[len(s.changed)-1]
	swaps := amend.Swaps(s.project.originals[leader], s.textOf(leader))
	files := s.open(st.files)
	if len(files) == 0 {
		files = s.project.searchable()
	}
	files = slices.DeleteFunc(files, func(f *source.File) bool {
		return f.Path == leader || s.request.protects(f.Path) || !slices.ContainsFunc(swaps, func(swap amend.Swap) bool { return swap.Fits(f) })
	})
	if hits := source.Rank(files, st.text); len(st.files) == 0 && len(hits) > 0 {
		files = []*source.File{hits[0].File}
	} else if len(st.files) == 0 && len(files) > 1 {
		return false, nil
	}
	for _, f := range files {
		for _, swap := range swaps {
			if swap.Fits(f) {
				f = source.New(f.Path, swap.In(f, st.earlier))
			}
		}
		if err := s.write(f.Path, f.Text); err != nil {
			return true, err
		}
	}
	return len(files) > 0, nil
}
