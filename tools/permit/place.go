package permit

import (
	"path/filepath"
	"slices"
	"strings"
)

// place is a path as a call names it and as it is once symlinks are followed.
type place struct{ named, real string }

func (r *review) locate(path string) place {
	named := filepath.Clean(path)
	if Within(named, "/proc") {
		// Its links lead elsewhere for the command than they do for Heddle.
		return place{named, named}
	}
	return place{named, r.Files.Resolve(path)}
}

func (r *review) exists(path string) bool {
	_, err := r.Files.Lstat(path)
	return err == nil
}

func (r *review) isFolder(path string) bool {
	info, err := r.Files.Lstat(path)
	return err == nil && info.IsDir()
}

// local drops the project's own name from a path, so that the folders above it do not count against it.
func (r *review) local(path string) string {
	if Within(path, r.Project) {
		return filepath.Join(".", path[len(r.Project):])
	}
	return path
}

// short is a path as the user would write it.
func (r *review) short(path string) string {
	if !Within(path, r.Project) && Within(path, r.Home) {
		path = filepath.Join("~", path[len(r.Home):])
	}
	return filepath.ToSlash(r.local(path))
}

// pathRule returns the rule that allows just this path.
func (r *review) pathRule(kind ruleKind, path string) string {
	pattern := escapeGlob(r.short(path))
	if Within(path, r.Project) && strings.HasPrefix(pattern, "~") {
		pattern = "./" + pattern
	}
	if r.isFolder(path) {
		pattern = strings.TrimSuffix(pattern, "/") + "/**"
	}
	return kind.with(pattern)
}

func (r *review) private(path string) bool {
	return slices.ContainsFunc(r.Private, func(folder string) bool {
		inProjectBelow := Within(r.Project, folder) && r.Project != folder && Within(path, r.Project)
		return Within(path, folder) && !inProjectBelow
	})
}

func (r *review) secret(at place) bool {
	if WithinAny(at.real, r.Readable) {
		return false
	}
	if r.private(at.real) || Secret(r.local(at.named)) || Secret(r.local(at.real)) {
		return true
	}
	belowHome := Within(at.real, r.Home) && (!Within(at.real, r.Project) || Within(r.Home, r.Project))
	return belowHome && WithinAny(at.real, r.credentials())
}

func (r *review) protected(at place) bool {
	return r.private(at.real) || controls(r.local(at.named)) || controls(r.local(at.real))
}

// scratch reports whether a path belongs to the sandbox's temporary folder.
func (r *review) scratch(path string) bool {
	if below, ok := strings.CutPrefix(path, "/tmp/"); ok && r.sandbox.OwnTmp {
		if top, _, _ := strings.Cut(below, "/"); !r.exists("/tmp/" + top) {
			return true
		}
	}
	return Within(path, r.sandbox.Temp)
}

func (r *review) outside(path string) bool { return !Within(path, r.Project) && !r.scratch(path) }

// denial returns the refusal of the first deny rule against a path. What may not be read may not be edited.
func (r *review) denial(kind ruleKind, at place) string {
	for _, u := range r.deny {
		if (u.kind == kind || u.kind == readRule) && (u.covers(at.named) || u.covers(at.real)) {
			return u.refusal()
		}
	}
	return ""
}

// allows reports whether an allow rule covers a path. What may be edited may be read.
func (r *review) allows(kind ruleKind, at place) bool {
	return slices.ContainsFunc(r.allow, func(u rule) bool { return (u.kind == kind || u.kind == editRule) && u.covers(at.real) })
}

func (r *review) allowsByName(kind ruleKind, at place) bool {
	return slices.ContainsFunc(r.allow, func(u rule) bool { return (u.kind == kind || u.kind == editRule) && u.names(at.real) })
}

// read judges a look at a file's content.
func (r *review) read(at place) {
	if !r.secret(at) {
		r.list(at)
		return
	}
	r.refuse(r.denial(readRule, at))
	r.askSecret(readRule, at)
}

// list judges a look at names, sizes and dates.
func (r *review) list(at place) {
	r.refuse(r.denial(readRule, at))
	if !r.outside(at.real) || WithinAny(at.real, r.Readable) {
		return
	}
	if r.secret(at) || r.sandbox.OwnTmp && WithinAny(at.real, []string{"/tmp", "/run"}) {
		r.lifted = true
	}
	if !r.allows(readRule, at) {
		r.ask(r.short(at.real)+" is outside the project", r.pathRule(readRule, at.real))
	}
}

func (r *review) askSecret(kind ruleKind, at place) {
	r.lifted = true
	if r.allowsByName(kind, at) {
		return
	}
	rule := r.pathRule(kind, at.real)
	if r.isFolder(at.real) {
		rule = ""
	}
	r.ask(r.short(at.real)+" may hold secrets", rule)
}

// edit judges a change to a path. free says that ordinary files in the project need no approval.
func (r *review) edit(at place, free bool) {
	r.refuse(r.denial(editRule, at))
	switch {
	case r.protected(at):
		r.lifted = true
		r.ask(r.short(at.real)+" controls git or Heddle", "")
	case r.secret(at):
		r.askSecret(editRule, at)
	case r.outside(at.real):
		r.lifted = true
		if !r.allows(editRule, at) {
			r.ask(r.short(at.real)+" is outside the project", r.pathRule(editRule, at.real))
		}
	case !free && !r.allows(editRule, at):
		r.ask("it changes "+r.short(at.real), r.pathRule(editRule, at.real))
	}
}
