package checkpoint

import "golang.org/x/sys/unix"

// birthOf returns when a file was created, in Unix nanoseconds, if the file system knows.
func birthOf(path string) (int64, bool) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	return stat.Btim.Nano(), err == nil
}
