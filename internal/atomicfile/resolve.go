package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinks = 40

// Resolve returns the absolute path, free of symlinks, that a write to path would reach. The file and its
// parents need not exist, and a dangling link resolves to its target.
func Resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	missing := ""
	for links := 0; links < maxLinks; {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil {
			return filepath.Join(resolved, missing), nil
		}
		parent := filepath.Dir(path)
		if !errors.Is(err, fs.ErrNotExist) || parent == path {
			return "", err
		}
		target, err := os.Readlink(path)
		if err != nil {
			path, missing = parent, filepath.Join(filepath.Base(path), missing)
			continue
		}
		if !filepath.IsAbs(target) {
			if parent, err = filepath.EvalSymlinks(parent); err != nil {
				return "", err
			}
			target = filepath.Join(parent, target)
		}
		path = target
		links++
	}
	return "", &fs.PathError{Op: "resolve", Path: path, Err: errors.New("too many links")}
}
