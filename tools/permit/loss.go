package permit

import (
	"io/fs"
	"path/filepath"
)

// LargestSaved is the size of the largest file that undo can restore.
const LargestSaved = 32 << 20

// checkLoss asks before a change that takes guarded files with it, or that undo could not restore.
func (l *line) checkLoss(c invocation, at place, how access) {
	if how == alters || !Within(at.real, l.Project) || l.protected(at) {
		return
	}
	loss := ""
	complete := l.walk(at.real, func(file string, entry fs.DirEntry) bool {
		below := place{file, file}
		l.refuse(l.denial(editRule, below))
		switch {
		case how == writes && entry.IsDir():
			return false
		case l.protected(below) || l.secret(below) && !entry.IsDir() && file != at.real:
			l.edit(below, true)
			return false
		case loss == "" && how != altersAll && l.unsaved(file, entry, how != moves || file == at.real):
			loss = file
		}
		return !disposable(entry.Name())
	})
	if _, exactly := l.covered(c); exactly || complete && loss == "" {
		return
	}
	reason := "undo could not restore " + l.short(loss) + ", which git ignores or is very large"
	if loss == "" {
		reason = l.short(at.real) + " holds too many files to check"
	}
	rule := ""
	if len(c.args) > 0 {
		rule = bashRule.with(escapeStars(c.text()))
	}
	l.ask(reason, rule)
}

// unsaved reports whether checkpoints leave a file out. Ignored files that move with their folder stay intact.
func (l *line) unsaved(file string, entry fs.DirEntry, lost bool) bool {
	if !lost || disposable(entry.Name()) {
		return false
	}
	l.visits += ignoreCheckCost
	if l.visits > maxVisits {
		return false
	}
	info, err := entry.Info()
	return err == nil && info.Size() > LargestSaved || l.Files.Ignored(file)
}

// disposable reports whether a name is that of a cache or a log, which nobody expects back.
func disposable(name string) bool {
	return listed(name, "__pycache__ .pytest_cache .mypy_cache .ruff_cache .DS_Store") || listed(filepath.Ext(name), ".pyc .o .log .out .tmp")
}
