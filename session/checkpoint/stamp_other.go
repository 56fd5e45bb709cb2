//go:build !unix

package checkpoint

import "os"

// stampOf has no change time to go by here, so a write that also resets a file's date goes unseen.
func stampOf(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return stamp{Size: info.Size(), Modified: modified, Changed: modified, Mode: info.Mode()}, nil
}
