package amend

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	pathToken    = words.Pattern(`[\pL\pN_@./-]*[\pL\pN_]`)
	pythonImport = words.Pattern(`(?m)^([ \t]*)(?:from (\.*[\w.]*) import ([\w, ]+|\()|import ([\w.]+)((?: as \w+)?)[ \t]*$)`)
)

// Move is a file that has a new path.
type Move struct{ From, To string }

// Repointed returns a file's text with the imports and links that led to a moved file leading to it again.
func (m Move) Repointed(f *source.File) string {
	text := m.withPaths(f)
	if f.Language() == source.Python && source.LanguageOf(m.From) == source.Python {
		return m.withModules(f.Path, text)
	}
	return text
}

// RelativePath is how one file of a project refers to another.
func RelativePath(from, to string) string {
	relative, _ := filepath.Rel(path.Dir(from), to) // both are relative to the project
	if relative = filepath.ToSlash(relative); strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

func (m Move) withPaths(f *source.File) string {
	was := f.Path
	if f.Path == m.To {
		was = m.From
	}
	return pathToken().ReplaceAllStringFunc(f.Text, func(token string) string {
		explicit := strings.HasPrefix(token, "./") || strings.HasPrefix(token, "../")
		target := path.Join(path.Dir(was), token)
		var now string
		switch {
		case target == m.From:
			now = m.To
		case explicit && f.Language() == source.JavaScript && target == withoutExtension(m.From):
			now = withoutExtension(m.To)
		case explicit && path.Dir(was) != path.Dir(f.Path): // the moved file's own imports
			now = target
		case token == m.From:
			return m.To
		case token == "./"+m.From || token == "/"+m.From:
			return strings.TrimSuffix(token, m.From) + m.To
		default:
			return token
		}
		if explicit {
			return RelativePath(f.Path, now)
		}
		return strings.TrimPrefix(RelativePath(f.Path, now), "./")
	})
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func moduleOf(name string) string { return strings.ReplaceAll(withoutExtension(name), "/", ".") }

// withModules rewrites Python's imports, and the uses of a name that they bind.
func (m Move) withModules(importer, text string) string {
	oldName, newName := source.BareName(m.From), source.BareName(m.To)
	// A module goes by its full name, and beside its importer also by its own.
	renamed := map[string]string{moduleOf(m.From): moduleOf(m.To)}
	if path.Dir(importer) == path.Dir(m.From) {
		renamed[oldName], renamed["."+oldName] = moduleOf(m.To), moduleOf(m.To)
		if path.Dir(m.From) == path.Dir(m.To) {
			renamed[oldName], renamed["."+oldName] = newName, "."+newName
		}
	}
	var uses [][2]string
	text = pythonImport().ReplaceAllStringFunc(text, func(line string) string {
		match := pythonImport().FindStringSubmatch(line)
		indent, parent, names, module, alias := match[1], match[2], match[3], match[4], match[5]
		fromPackage := parent == moduleOf(path.Dir(m.From)) || parent == "." && path.Dir(importer) == path.Dir(m.From)
		switch {
		case renamed[module] != "":
			if alias == "" {
				uses = append(uses, [2]string{module, renamed[module]})
			}
			return indent + "import " + renamed[module] + alias
		case renamed[parent] != "":
			return indent + "from " + renamed[parent] + " import " + names
		case fromPackage && path.Dir(m.From) == path.Dir(m.To) && slices.Contains(words.All(names), oldName):
			uses = append(uses, [2]string{oldName, newName})
			return indent + "from " + parent + " import " + words.Replace(names, oldName, newName)
		}
		return line
	})
	for _, use := range uses {
		unqualified := slices.DeleteFunc(words.Indexes(text, use[0]+"."), func(at int) bool { return strings.HasSuffix(text[:at], ".") })
		text = words.ReplaceAt(text, unqualified, use[0], use[1])
	}
	return text
}
