package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"heddle/internal/atomicfile"
	"heddle/internal/tree"
	"heddle/tools/permit"
)

// Equip fills in a policy's Project, Home, Private, Sandbox and Files. From then on the sandbox also shows
// commands the policy's Readable folders, and hides what its rules deny as far as the mechanism can.
func (s *Sandbox) Equip(policy permit.Policy) permit.Policy {
	project := s.settings.Project
	policy.Project, policy.Home, policy.Private = project, s.settings.Home, s.settings.Private
	policy.Readable = resolveAll(policy.Readable)
	policy.Sandbox = s.Guarantees
	policy.Files = permit.Files{
		Resolve: resolve, Lstat: os.Lstat, ReadDir: os.ReadDir, ReadFile: readSmallFile,
		Ignored: func(path string) bool {
			relative, err := filepath.Rel(project, path)
			return err != nil || tree.Ignored(project, relative)
		},
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.policy = policy
	return policy
}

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
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}
