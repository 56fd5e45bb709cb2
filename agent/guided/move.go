package guided

import (
	"path"
	"path/filepath"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// move renames a file, and then the imports and links that name it.
func (s *solver) move(from, to string) error {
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
	old, replacement := path.Base(from), path.Base(to)
	oldModule, newModule := strings.TrimSuffix(old, path.Ext(old)), strings.TrimSuffix(replacement, path.Ext(replacement))
	return s.replaceIn(s.project.searchable(), func(f *source.File) string {
		text := words.Replace(words.Replace(f.Text, from, to), old, replacement)
		if f.Language() != source.LanguageOf(from) || !f.IsCode() || f.Language() == source.Go {
			return text
		}
		lines := strings.Split(text, "\n")
		qualified := f.Language() == source.Python && strings.Contains(text, "import "+oldModule)
		for i, line := range lines {
			switch {
			case f.Language() == source.JavaScript && source.ImportLine(line):
				lines[i] = words.Replace(line, "/"+oldModule, "/"+newModule)
			case source.ImportLine(line) && qualified:
				lines[i] = words.Replace(line, oldModule, newModule)
			case source.ImportLine(line):
				lines[i] = words.Replace(line, oldModule+" import", newModule+" import")
			case qualified:
				lines[i] = words.Replace(line, oldModule+".", newModule+".")
			}
		}
		return strings.Join(lines, "\n")
	}, old, replacement)
}
