//go:build unix

package checkpoint

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// stamper stamps the entries of one folder. Holding it open spares the kernel a walk from the root for each.
type stamper struct {
	descriptor int
	prefix     string
}

func newStamper(folder string) stamper {
	descriptor, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return stamper{unix.AT_FDCWD, folder + "/"}
	}
	return stamper{descriptor: descriptor}
}

func (s stamper) close() {
	if s.descriptor != unix.AT_FDCWD {
		_ = unix.Close(s.descriptor)
	}
}

func stampOf(path string) (stamp, error) { return stamper{descriptor: unix.AT_FDCWD}.stamp(path) }

func (s stamper) stamp(name string) (stamp, error) {
	var stat unix.Stat_t
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(s.descriptor, s.prefix+name, &stat, unix.AT_SYMLINK_NOFOLLOW)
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
