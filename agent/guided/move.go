package guided

import (
	"path"
	"path/filepath"
	"strings"
)

var importLine = matcher(`\b(import|require|from|source|include)\b`)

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
	ran, err := s.execute(command)
	if err != nil {
		return err
	}
	if ran.failed {
		s.giveUp("%s", ran.quote())
		return nil
	}
	s.report = append(s.report, "Moved `"+from+"` to `"+to+"`.")
	old, replacement := path.Base(from), path.Base(to)
	oldModule, newModule := strings.TrimSuffix(old, path.Ext(old)), strings.TrimSuffix(replacement, path.Ext(replacement))
	return s.replaceIn(s.project.searchable(), func(f *file) string {
		text := replaceWord(replaceWord(f.text, from, to), old, replacement)
		if f.language() != languageOf(from) || !f.isCode() || f.language() == golang {
			return text
		}
		lines := strings.Split(text, "\n")
		qualified := f.language() == python && strings.Contains(text, "import "+oldModule)
		for i, line := range lines {
			switch {
			case f.language() == javascript && importLine(line):
				lines[i] = replaceWord(line, "/"+oldModule, "/"+newModule)
			case importLine(line) && qualified:
				lines[i] = replaceWord(line, oldModule, newModule)
			case importLine(line):
				lines[i] = replaceWord(line, oldModule+" import", newModule+" import")
			case qualified:
				lines[i] = replaceWord(line, oldModule+".", newModule+".")
			}
		}
		return strings.Join(lines, "\n")
	}, old, replacement)
}
