//go:build !unix

package checkpoint

import (
	"os"
	"path/filepath"
)

// stamper stamps the entries of one folder.
type stamper string

func newStamper(folder string) stamper { return stamper(folder) }

func (stamper) close() {}

func (s stamper) stamp(name string) (stamp, error) { return stampOf(filepath.Join(string(s), name)) }

// stampOf has no change time to go by here, so a write that also resets a file's date goes unseen.
func stampOf(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return stamp{Size: info.Size(), Modified: modified, Changed: modified, Mode: info.Mode()}, nil
}
