// Package atomicfile replaces files so that a crash or a full disk leaves the old content or the new, never a mix.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, or creates it and its parents with perm less the umask.
// It follows symlinks, and an existing file keeps its mode, its owner where allowed, and its hard links.
func Write(path string, data []byte, perm fs.FileMode) error {
	path, err := Resolve(path)
	if err != nil {
		return err
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, folderMode(perm)); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	return WriteIn(root, filepath.Base(path), data, perm)
}

// WriteIn is Write for a name beneath root. It cannot leave root, and it refuses a name that is a symlink.
func WriteIn(root *os.Root, name string, data []byte, perm fs.FileMode) error {
	old, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := root.MkdirAll(filepath.Dir(name), folderMode(perm)); err != nil {
			return err
		}
		return replace(root, name, data, perm, nil)
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return &fs.PathError{Op: "write", Path: name, Err: errors.New("not a regular file")}
	case hardLinked(old):
		return overwrite(root, name, data)
	}
	return replace(root, name, data, old.Mode().Perm(), old)
}

// folderMode keeps the new parents of a private file private.
func folderMode(perm fs.FileMode) fs.FileMode {
	if perm&0o077 == 0 {
		return 0o700
	}
	return 0o777
}

func replace(root *os.Root, name string, data []byte, perm fs.FileMode, old fs.FileInfo) error {
	// The name is not derived from the target's, which may already be as long as a name can be.
	temporary := filepath.Join(filepath.Dir(name), ".heddle-"+rand.Text()+".tmp")
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return blame(name, err)
	}
	_, err = file.Write(data)
	if err == nil && old != nil {
		keepOwner(file, old)
		// Some file systems have no modes; the file was created with no more than the old one's.
		_ = file.Chmod(old.Mode())
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
		return blame(name, err)
	}
	return nil
}

// blame names the target in an error about the temporary file.
func blame(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}

// overwrite writes in place, since a rename would part the file from its other names.
func overwrite(root *os.Root, name string, data []byte) error {
	file, err := root.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	old, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if err := fill(file, data); err != nil {
		// The old content still has its blocks, so it fits even on a full disk.
		return errors.Join(err, fill(file, old))
	}
	return nil
}

func fill(file *os.File, data []byte) error {
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return err
	}
	return file.Sync()
}
