package guided

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
)

// move renames a file, and then the imports and links that name it.
func (s *solver) move(from, to string) error {
	s.project.lookFor(source.BareName(from))
	if strings.HasSuffix(to, "/") {
		to += path.Base(from)
	}
	to, err := s.relocate(from, to)
	if err != nil || s.failed {
		return err
	}
	return s.replaceIn(s.project.searchable(), amend.Move{From: from, To: to}.Repointed, path.Base(from), path.Base(to))
}

// relocate gives a file or folder a new name or path, and returns the path.
func (s *solver) relocate(from, to string) (string, error) {
	if !strings.Contains(to, "/") {
		to = path.Join(path.Dir(from), to)
	}
	if taken := func(name string) bool { return name == to || strings.HasPrefix(name, to+"/") }; slices.ContainsFunc(s.project.paths(), taken) || !filepath.IsLocal(to) {
		s.giveUp("`%s` was not moved, because `%s` exists or lies outside the project.", from, to)
		return to, nil
	}
	command := "mv -n " + shellWord(from) + " " + shellWord(to)
	if folder := path.Dir(to); folder != path.Dir(from) && folder != "." {
		command = "mkdir -p " + shellWord(folder) + " && " + command
	}
	return to, s.doQuietly(command, "Moved `"+from+"` to `"+to+"`.")
}
