package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	importedModule = words.Pattern(`(?:\brequire\(|\bfrom |\bimport )["']([^"']+)["']`)
	nodeModules    = words.Set(`assert buffer child_process crypto events fs http https net os path process readline stream timers url util zlib`)
	bareCall       = words.Pattern(`(?:^|[^\w.])(\w+)\(`)
)

// inventsImport reports whether a draft of JavaScript loads a file or package that neither the project nor the request knows.
func (s *solver) inventsImport(name, before, after string) bool {
	return source.LanguageOf(name) == source.JavaScript && slices.ContainsFunc(importedModule().FindAllStringSubmatch(after, -1), func(match []string) bool {
		module := match[1]
		if strings.Contains(before, match[0]) || strings.HasPrefix(module, "node:") {
			return false
		}
		if !strings.HasPrefix(module, ".") {
			root, _, _ := strings.Cut(module, "/")
			return !nodeModules(root) && !words.Has(strings.ToLower(s.request.text), root) && !s.project.occurs(root)
		}
		target := path.Join(path.Dir(name), module)
		return !slices.ContainsFunc(slices.Concat(s.project.paths(), s.request.all().fresh), func(other string) bool {
			return other == target || strings.HasPrefix(other, target+".") || strings.HasPrefix(other, target+"/")
		})
	})
}

var goModule = words.Pattern(`(?m)^module (\S+)`)

// goPackages lists the import paths of the project's packages, other than a file's own.
func (s *solver) goPackages(name string) (packages []string) {
	module := goModule().FindStringSubmatch(s.textOf("go.mod"))
	for _, other := range s.project.withExtension(".go") {
		if folder := path.Dir(other); module != nil && folder != path.Dir(name) && folder != "." {
			packages = append(packages, module[1]+"/"+folder)
		}
	}
	return slices.Compact(packages)
}

// withProjectImports imports the packages and functions of other files that a draft uses and forgot to load.
func (s *solver) withProjectImports(name, before, text string) string {
	language := source.LanguageOf(name)
	if language == source.Go {
		return amend.WithGoImports(text, s.goPackages(name))
	}
	if language != source.Python && language != source.JavaScript {
		return text
	}
	_, added := amend.SmallestEdit(before, text)
	var called []string
	for _, call := range bareCall().FindAllStringSubmatch(source.NotCode[language]().ReplaceAllString(added, `""`), -1) {
		called = words.AppendNew(called, call[1])
	}
	for _, function := range called {
		if english.BuiltIn(function) || words.Has(before, function) || len(words.Indexes(text, function)) > len(words.Indexes(text, function+"(")) ||
			strings.Contains(text, "import *") || source.Defines(source.New(name, text), function) {
			continue
		}
		homes := slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool {
			return f.Language() != language || f.Path == name || f.IsTest() || !words.Has(f.Text, function) || !f.Offers(function) || f.RunsOnLoad()
		})
		if len(homes) == 1 {
			text = amend.Importing(source.New(name, text), homes[0], function)
		}
	}
	return text
}
