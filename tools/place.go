package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"heddle/internal/atomicfile"
	"heddle/internal/termtext"
)

// place is where a path argument leads.
type place struct {
	// path is absolute, with symlinks resolved. It lies beneath base: the project, or else the nearest folder that exists.
	path, base string
	// name is how results show it: relative to the project when it is inside.
	name   string
	inside bool
	// info is nil when nothing is there.
	info fs.FileInfo
}

func (w *workspace) locate(argument string) (place, error) {
	path := filepath.FromSlash(strings.Trim(argument, "\r\n"))
	if rest, ok := strings.CutPrefix(path+string(filepath.Separator), "~"+string(filepath.Separator)); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, rest)
		}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.project, path)
	}
	path, err := atomicfile.Resolve(path)
	if err != nil {
		return place{}, place{name: argument}.explain(err)
	}
	at := place{path: path, base: w.project, name: path}
	at.info, _ = os.Lstat(path)
	if relative, err := filepath.Rel(w.project, path); err == nil && filepath.IsLocal(relative) {
		at.name, at.inside = filepath.ToSlash(relative), true
		return at, nil
	}
	for at.base = path; !isFolder(at.base) && at.base != filepath.Dir(at.base); {
		at.base = filepath.Dir(at.base)
	}
	return at, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// enter opens the place's base, which no name can then leave, and returns the place's name in it.
func (p place) enter() (*os.Root, string, error) {
	// What was approved is the place that the path led to then.
	if now, err := atomicfile.Resolve(p.path); err != nil || now != p.path {
		return nil, "", fmt.Errorf("%s was replaced by a link in the meantime. Try again", p.name)
	}
	name, err := filepath.Rel(p.base, p.path)
	if err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(p.base)
	return root, name, p.explain(err)
}

// open opens a regular file. Anything else might block, or act on being opened.
func (p place) open() (*os.File, fs.FileInfo, error) {
	root, name, err := p.enter()
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return nil, nil, p.explain(err)
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder. Name a file in it", p.name)
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is a pipe, socket or device, not a file", p.name)
	}
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return file, info, p.explain(err)
}

// explain words a file system's error with the name that the model knows.
func (p place) explain(err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", oneLine(p.name), err)
}

// oneLine keeps a file's name from passing for several, or acting on a terminal.
func oneLine(name string) string {
	return termtext.Visible(strings.ReplaceAll(name, "\n", `\n`))
}
