package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"heddle/internal/atomicfile"
	"heddle/tools/permit"
)

// resolve follows symlinks as far as a path exists. Each ".." steps back from where the links before it lead.
func resolve(path string) string {
	if path == "" {
		return ""
	}
	const separator = string(filepath.Separator)
	steps := strings.Split(filepath.FromSlash(path)+separator, separator+".."+separator)
	path = follow(steps[0] + separator)
	for _, step := range steps[1:] {
		path = filepath.Dir(path)
		for strings.HasPrefix(step, ".."+separator) {
			path, step = filepath.Dir(path), step[3:]
		}
		path = follow(filepath.Join(path, step))
	}
	return path
}

// follow resolves the longest part of a path that can be resolved.
func follow(path string) string {
	path = filepath.Clean(path)
	// No system opens a longer path, and working through one would be slow.
	if len(path) > 4096 {
		return path
	}
	if resolved, err := atomicfile.Resolve(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(follow(parent), filepath.Base(path))
	}
	return path
}

func resolveAll(paths []string) []string {
	var resolved []string
	for _, path := range paths {
		if path != "" {
			resolved = append(resolved, resolve(path))
		}
	}
	return resolved
}

// readSmallFile refuses what could block or exhaust memory.
func readSmallFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > permit.LargestSaved {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file of ordinary size")}
	}
	return os.ReadFile(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// removeAll also removes read-only folders, such as Go's module cache makes.
func removeAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	if root, err := os.OpenRoot(path); err == nil {
		unlock(root, ".")
		root.Close()
	}
	_ = os.RemoveAll(path)
}
