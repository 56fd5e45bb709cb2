package sandbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"heddle/internal/atomicfile"
	"heddle/tools/permit"
)

// keepsake is a copy of a file, link or folder.
type keepsake struct {
	mode    fs.FileMode
	content string
}

// guard copies the files by which a command could have code run outside the sandbox later, and returns the
// function that puts them back. Where the mechanism locks those that exist, only new ones are watched for,
// so that the user's own changes meanwhile are kept.
func guard(project string, locked bool) (restore func() []string, err error) {
	names := append([]string{".git", ".git/config", ".git/config.worktree", ".git/commondir", ".git/hooks"}, permit.Settings()...)
	saved := map[string]map[string]keepsake{}
	for _, name := range names {
		top := filepath.Join(project, name)
		if parent := filepath.Dir(name); parent != "." {
			top = filepath.Join(project, parent)
		}
		if info, err := os.Lstat(top); locked && err == nil && info.Mode().Type() != fs.ModeSymlink {
			continue
		}
		if saved[name], err = copyOut(project, name); err != nil {
			return nil, err
		}
	}
	return func() (putBack []string) {
		for _, name := range names {
			before, watched := saved[name]
			if !watched {
				continue
			}
			if now, err := copyOut(project, name); err == nil && maps.Equal(now, before) {
				continue
			}
			if err := copyIn(project, name, before); err != nil {
				name += " (failed: " + err.Error() + ")"
			}
			putBack = append(putBack, name)
		}
		return putBack
	}, nil
}

// copyOut copies a path and what is below it. Of .git itself it copies only a file or link that stands for it.
func copyOut(project, name string) (map[string]keepsake, error) {
	kept, top := map[string]keepsake{}, filepath.Join(project, name)
	info, err := os.Lstat(top)
	if err != nil || name == ".git" && info.IsDir() {
		return kept, nil //nolint:nilerr // Nothing is there.
	}
	return kept, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		k := keepsake{mode: info.Mode()}
		if entry.Type() == fs.ModeSymlink {
			k.content, err = os.Readlink(path)
		} else if entry.Type().IsRegular() {
			var content []byte
			content, err = readSmallFile(path)
			k.content = string(content)
		}
		kept[name+path[len(top):]] = k
		return err
	})
}

// copyIn works through a root, so that no link that the command left can lead it out of the project.
func copyIn(project, name string, kept map[string]keepsake) error {
	root, err := os.OpenRoot(project)
	if err != nil {
		return err
	}
	defer root.Close()
	if parent := filepath.Dir(name); parent != "." {
		if err := root.MkdirAll(parent, 0o777); err != nil {
			return err
		}
		if info, err := root.Stat(parent); err == nil && info.Mode()&0o700 != 0o700 {
			_ = root.Chmod(parent, info.Mode()|0o700)
		}
	}
	unlock(root, name)
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(kept)) {
		if err := kept[path].write(root, path); err != nil {
			return err
		}
	}
	return nil
}

// unlock makes the folders at and below name removable. It follows no link.
func unlock(root *os.Root, name string) {
	if info, err := root.Lstat(name); err != nil || !info.IsDir() {
		return
	}
	_ = fs.WalkDir(root.FS(), name, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(path, 0o700) // the removal reports what stays locked
		}
		return nil
	})
}

func (k keepsake) write(root *os.Root, path string) (err error) {
	switch {
	case k.mode.Type() == fs.ModeSymlink:
		return root.Symlink(k.content, path)
	case k.mode.IsDir():
		err = root.Mkdir(path, 0o700)
	default:
		err = atomicfile.WriteIn(root, path, []byte(k.content), 0o600)
	}
	if err != nil {
		return err
	}
	return root.Chmod(path, k.mode)
}
