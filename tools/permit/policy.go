// Package permit decides whether a tool call runs, asks the user or is refused. It is pure: it sees the file
// system only through the functions in Files.
package permit

import (
	"io/fs"

	"heddle/internal/chat"
)

// Request is a prepared call.
type Request struct {
	Effect chat.Effect
	Tool   string
	// Paths are absolute.
	Paths   []string
	Command string
}

// Policy is everything that a verdict depends on.
type Policy struct {
	Mode chat.Mode
	// Project and Home are absolute, with symlinks resolved.
	Project, Home string
	// Private lists Heddle's own folders. Readable lists folders that may be read unasked, wherever they are.
	Private, Readable []string
	// Allow and Deny are rules such as bash(go test *). One that CheckRule rejects has no effect.
	Allow, Deny []string
	// Unconfined lets auto mode run commands without a sandbox.
	Unconfined bool
	// Sandbox is called only to judge a command in auto mode. Nil means that there is none.
	Sandbox func() Guarantees
	Files   Files
}

// Files is the policy's view of the file system. Every path is absolute, and Judge needs every function.
type Files struct {
	// Resolve follows symlinks and ".." as the kernel would, as far as the path exists.
	Resolve  func(path string) string
	Lstat    func(path string) (fs.FileInfo, error)
	ReadDir  func(path string) ([]fs.DirEntry, error)
	ReadFile func(path string) ([]byte, error)
	// Ignored reports whether git ignores a path in the project.
	Ignored func(path string) bool
}

// Guarantees are what a sandbox prevents. The zero value is no sandbox.
type Guarantees struct {
	// Writes: a command changes files only in the project, Temp and build caches.
	Writes bool
	// Git: .git and the project's Heddle settings are read-only.
	Git bool
	// Network: no other machine can be reached.
	Network bool
	// Signals: no process outside can be signalled.
	Signals bool
	// OwnTmp: what a command writes to /tmp goes to Temp.
	OwnTmp bool
	// Temp is the value of TMPDIR.
	Temp string
}

// Decision is what happens to a call.
type Decision int

// The decisions. The zero value asks.
const (
	Ask Decision = iota
	Allow
	Deny
)

// String returns "ask", "allow" or "deny".
func (d Decision) String() string { return [...]string{"ask", "allow", "deny"}[d] }

// Verdict is a decision and how to carry it out.
type Verdict struct {
	Decision Decision
	// Reason says why a call asks or is refused, in words that suit the user and the model.
	Reason string
	// Confine says to run the command in the sandbox. With Ask it holds for the run after a yes.
	Confine bool
	// ReadOnly says that the call changes no file.
	ReadOnly bool
	// Rules are what "always" would add. There are none when no rule could stop the question.
	Rules []string
}

// Judge decides about a call.
func (p Policy) Judge(request Request) Verdict {
	if request.Effect == chat.Exec {
		return p.judgeCommand(request.Command)
	}
	r := p.newReview()
	switch request.Effect {
	case chat.Read:
		for _, path := range request.Paths {
			r.read(r.locate(path))
		}
	case chat.Write:
		r.change("plan mode does not change files")
		for _, path := range request.Paths {
			r.edit(r.locate(path), p.Mode == chat.ModeEdits || p.Mode == chat.ModeAuto)
		}
	default:
		r.change("plan mode does not call external tools")
		r.external(request.Tool)
	}
	return r.verdict()
}

// DeniedPaths lists the files and whole folders that read rules deny by name, for a sandbox to hide.
func (p Policy) DeniedPaths() []string {
	var paths []string
	for _, u := range p.parseRules(p.Deny, true) {
		if u.kind == readRule && (u.pattern == "" || u.pattern == "**") {
			paths = append(paths, u.base)
		}
	}
	return paths
}

// Withheld returns a test for the absolute paths that a search must skip: secrets, Heddle's own folders and
// what a read rule denies. It needs no Files, and is safe for concurrent use.
func (p Policy) Withheld() func(path string) bool {
	r := p.newReview()
	return func(path string) bool {
		at := place{named: path, real: path}
		return r.denial(readRule, at) != "" || r.secret(at) && !r.allowsByName(readRule, at)
	}
}
