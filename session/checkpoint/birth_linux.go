package checkpoint

import "golang.org/x/sys/unix"

// birthOf returns when a file was created, in Unix nanoseconds, if the file system knows.
func birthOf(path string) (int64, bool) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	return stat.Btime.Sec*1e9 + int64(stat.Btime.Nsec), err == nil && stat.Mask&unix.STATX_BTIME != 0
}
