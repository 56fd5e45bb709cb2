package guided

import (
	"slices"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
)

// write gives a file a new text, with the smallest edit that is unambiguous.
func (s *solver) write(name, after string) error {
	before := s.textOf(name)
	if before == after {
		return nil
	}
	if before == "" {
		return s.apply(name, chat.WriteFile, fields("path", name, "content", after))
	}
	old, replacement := amend.SmallestEdit(before, after)
	return s.apply(name, chat.EditFile, fields("path", name, "old_string", old, "new_string", replacement))
}

func (s *solver) apply(name, tool string, args []chat.Field) error {
	if !slices.Contains(s.changed, name) {
		s.project.originals[name] = s.textOf(name)
	}
	result, err := s.callWith(tool, args)
	s.project.forget(name)
	if err == nil && result.Status == chat.OK {
		s.changed = words.AppendNew(s.changed, name)
	} else if err == nil {
		s.giveUp("`%s` could not be written: %s", name, result.Text)
	}
	return err
}
