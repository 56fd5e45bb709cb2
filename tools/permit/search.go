package permit

import (
	"io/fs"
	"path/filepath"
)

// filter says which files a recursive search opens.
type filter struct {
	skip func(name string, folder bool) bool
	// follow says that it follows symlinks, and unignored that it passes over what git ignores.
	follow, unignored bool
}

// search judges a read of everything at and below a path.
func (l *line) search(c invocation, root word, f filter) {
	at, ok := l.place(c, root)
	if !ok {
		return
	}
	doubts := len(l.doubts)
	if l.isFolder(at.real) {
		l.list(at)
	} else {
		l.read(at)
	}
	if len(l.doubts) == doubts && l.isFolder(at.real) {
		l.searchBelow(at.real, f, map[string]bool{})
	}
}

func (l *line) searchBelow(root string, f filter, entered map[string]bool) {
	entered[root] = true
	complete := l.walk(root, func(file string, entry fs.DirEntry) bool {
		at := place{file, file}
		switch {
		case file == root:
		case entry.Name() == ".git" || f.skip != nil && f.skip(entry.Name(), entry.IsDir()):
			return false
		case entry.Type() == fs.ModeSymlink:
			if f.follow {
				at = l.locate(file)
				l.read(at)
				if l.isFolder(at.real) && !entered[at.real] && !l.outside(at.real) {
					l.searchBelow(at.real, f, entered)
				}
			}
		case !entry.IsDir() && (l.secret(at) || l.denial(readRule, at) != "") && (!f.unignored || !l.Files.Ignored(file)):
			l.read(at)
		}
		return true
	})
	if !complete {
		l.ask(l.short(root)+" holds too many files to check for secrets", "")
	}
}

// walk visits a path and what is below it, entering the folders for which visit returns true.
// It reports whether it saw everything.
func (r *review) walk(root string, visit func(file string, entry fs.DirEntry) bool) bool {
	var descend func(file string, entry fs.DirEntry)
	descend = func(file string, entry fs.DirEntry) {
		if !visit(file, entry) || !entry.IsDir() {
			return
		}
		// What cannot be listed here is closed to the command too.
		entries, _ := r.readDir(file)
		for _, child := range entries {
			descend(filepath.Join(file, child.Name()), child)
		}
	}
	if info, err := r.Files.Lstat(root); err == nil {
		descend(root, fs.FileInfoToDirEntry(info))
	}
	return r.visits <= maxVisits
}
