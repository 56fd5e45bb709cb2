package guided

import (
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// setLeftovers is for an order with several values, of which a change to one line can have met only one.
// Each part whose number has not arrived, and that says nothing of that line, is done by itself.
func (s *solver) setLeftovers(st step, before *source.File) error {
	_, written := amend.SmallestEdit(before.Text, s.textOf(before.Path))
	if s.failed || !strings.Contains(st.order, " and ") || len(source.Split(written)) != 1 {
		return nil
	}
	for _, part := range valueParts(st) {
		number := soleNumber().FindStringSubmatch(part.order)
		said := source.WithoutNames(part.order, []*source.File{before})
		if number == nil || !strings.Contains(st.order, part.order) || words.Has(written, number[1]) || words.HoldsAny(words.Stems(written), words.Keywords(said)) {
			continue
		}
		f := s.project.file(before.Path)
		part.text = part.order
		g := &goal{path: f.Path, before: f.Text, request: part.text, wanted: number[1:], guessed: true, write: s.rewriter(s.place(part, f), part.wording(f), "")}
		text, err := s.next(g)
		if text == "" {
			s.giveUp("The model found no place in `%s` for \"%s\".", f.Path, strings.TrimSpace(part.order))
			return err
		}
		if err := s.write(f.Path, text); err != nil {
			return err
		}
	}
	return nil
}

var soleNumber = words.Pattern(`^\D*\s(\d+(?:\.\d+)?)\D*$`)
