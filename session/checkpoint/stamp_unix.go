//go:build unix

package checkpoint

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// stampOf avoids os.Lstat, which hides the change time and allocates for each of a tree's files.
func stampOf(path string) (stamp, error) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	for errors.Is(err, unix.EINTR) {
		err = unix.Lstat(path, &stat)
	}
	if err != nil {
		return stamp{}, err
	}
	mode := fs.FileMode(stat.Mode) & fs.ModePerm
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	for i, special := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if stat.Mode&(unix.S_ISVTX<<i) != 0 {
			mode |= special
		}
	}
	return stamp{
		Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: stat.Ino,
		Mode: mode, Shared: mode.IsRegular() && stat.Nlink > 1,
	}, nil
}
