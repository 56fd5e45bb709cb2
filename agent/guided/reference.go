package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// references are what the model sees of the project as it writes a new file.
func (s *solver) references(st step, f *source.File) []source.Block {
	const mostFiles = 2
	names := words.AppendNew(slices.Clone(st.files), s.changed...)
	stems, said, reusing := words.Stems(st.text), words.Listen(st.text), reuses(st.text)
	for _, h := range source.Rank(s.project.searchable(), st.text) {
		sibling := path.Ext(h.File.Path) == path.Ext(f.Path) && !f.IsCode() && stems[words.Stem(source.BareName(h.File.Path))]
		used := h.Name != "" && words.Has(st.text, h.Name) && !words.Common(h.Name) && h.Name != "main" && (words.CodeLike("x"+h.Name) || h.File.Language() == f.Language())
		drawsOn := reusing && len(names) == 0 && h.File.Language() == f.Language() && !h.File.IsTest() && slices.ContainsFunc(h.Names(), said.Names)
		valued := h.File.IsCode() && h.File.Language() == f.Language() && slices.ContainsFunc(h.Names(), func(name string) bool {
			return name != strings.ToLower(name) && words.Has(st.text, name)
		})
		// Beside a file to imitate, a function that is only mentioned would be imitated too.
		if sibling || used && (len(st.files) == 0 || !imitates(st.text)) || drawsOn || valued {
			names = words.AppendNew(names, h.File.Path)
		}
	}
	if len(names) == 0 && likeOthers(st.text) && (!f.IsCode() || english.RequestedName(st.text) == "") {
		alike := slices.DeleteFunc(s.project.filesIn(path.Dir(f.Path)), func(name string) bool { return path.Ext(name) != path.Ext(f.Path) })
		names = alike[:min(len(alike), 1)]
	} else if folder := s.project.folderIn(strings.ReplaceAll(st.text, f.Path, "")); len(names) == 0 && folder != "" && english.InEveryFile(st.text) {
		names = s.project.filesIn(folder)
	}
	if len(names) == 0 && (wantsProgram(st.text) || f.Language() == "csv" || f.Language() == source.Text) {
		names = s.dataFor(st.text)
	}
	var blocks []source.Block
	for _, other := range s.open(names) {
		b := other.Whole()
		if f.IsCode() && other.IsTable() {
			b.End = min(b.End, shape)
		}
		if len(blocks) < mostFiles {
			blocks = append(blocks, s.within(b, st.text, s.evidenceRoom()/mostFiles))
		}
	}
	return blocks
}

// shape is how many lines of a data file show its form.
const shape = 4

// dataFor is the table whose name or columns a request speaks of, if there is one.
func (s *solver) dataFor(request string) []string {
	for _, h := range source.Rank(slices.DeleteFunc(s.project.searchable(), func(f *source.File) bool { return !f.IsTable() }), request) {
		if words.HoldsAny(words.Stems(source.BareName(h.File.Path)+" "+h.File.Lines[0]), words.Keywords(request)) {
			return []string{h.File.Path}
		}
	}
	return nil
}
