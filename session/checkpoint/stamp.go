package checkpoint

import (
	"io/fs"
	"time"
)

// stamp is what the file system says of a path without its being read. Times are Unix nanoseconds.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
	Mode                    fs.FileMode
	// Shared says that a file has other hard links.
	Shared bool
}

// settled reports whether any change after now is sure to give another stamp. File systems keep time in ticks,
// and a second write within the same tick would go unseen.
func (s stamp) settled(now time.Time) bool { return safelyBefore(s.Changed, now) }

// safelyBefore reports whether a file's time lies more than a tick before now. A round time means long ticks.
func safelyBefore(nanoseconds int64, now time.Time) bool {
	tick := 50 * time.Millisecond
	if nanoseconds%int64(10*time.Millisecond) == 0 {
		tick += 2 * time.Second
	}
	return nanoseconds < now.Add(-tick).UnixNano()
}
