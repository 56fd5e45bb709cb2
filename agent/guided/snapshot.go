package guided

import (
	"slices"

	"heddle/agent/guided/source"
)

// snapshot is a project at one moment: its paths, and its texts if it is small.
type snapshot struct {
	paths []string
	files []*source.File
}

func (p *project) snapshot() *snapshot {
	if len(p.paths()) > source.MaxRankedFiles {
		return &snapshot{paths: p.paths()}
	}
	return &snapshot{p.paths(), p.searchable()}
}

// writtenSince lists the files that are new or known to have changed.
func (p *project) writtenSince(then *snapshot) []string {
	return slices.DeleteFunc(slices.Clone(p.paths()), func(name string) bool {
		_, old := slices.BinarySearch(then.paths, name)
		return old && !slices.ContainsFunc(then.files, func(f *source.File) bool {
			return f.Path == name && p.file(name) != nil && p.file(name).Text != f.Text
		})
	})
}
