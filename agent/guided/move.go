package guided

import (
	"path"
	"path/filepath"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
)

// move renames a file, and then the imports and links that name it.
func (s *solver) move(from, to string) error {
	s.project.lookFor(source.BareName(from))
	if strings.HasSuffix(to, "/") {
		to += path.Base(from)
	} else if !strings.Contains(to, "/") {
		to = path.Join(path.Dir(from), to)
	}
	if s.project.has(to) || !filepath.IsLocal(to) {
		s.giveUp("`%s` was not moved, because `%s` exists or lies outside the project.", from, to)
		return nil
	}
	command := "mv -n " + shellWord(from) + " " + shellWord(to)
	if folder := path.Dir(to); folder != path.Dir(from) && folder != "." {
		command = "mkdir -p " + shellWord(folder) + " && " + command
	}
	if err := s.doQuietly(command, "Moved `"+from+"` to `"+to+"`."); err != nil || s.failed {
		return err
	}
	return s.replaceIn(s.project.searchable(), amend.Move{From: from, To: to}.Repointed, path.Base(from), path.Base(to))
}
