package tree

import (
	"encoding/binary"
	"strings"
)

// The layout of git's index, versions 2 to 4.
const (
	indexHeaderSize = 12
	entryStatSize   = 40
	extendedFlag    = 0x40
	prefixedVersion = 4
)

// parseIndex returns the paths in git's index, which are sorted, as far as it is readable.
func parseIndex(data string, hashSize int) (paths []string) {
	if len(data) < indexHeaderSize || !strings.HasPrefix(data, "DIRC") {
		return nil
	}
	header := []byte(data[:indexHeaderSize])
	version, count := binary.BigEndian.Uint32(header[4:]), binary.BigEndian.Uint32(header[8:])
	data = data[indexHeaderSize:]
	previous := ""
	for range count {
		start := entryStatSize + hashSize + 2
		if len(data) < start+2 {
			break
		}
		if data[start-2]&extendedFlag != 0 {
			start += 2
		}
		shared := ""
		if version == prefixedVersion {
			dropped, width := offsetNumber(data[start:])
			if dropped < 0 || dropped > len(previous) {
				break
			}
			shared, start = previous[:len(previous)-dropped], start+width
		}
		name, _, _ := strings.Cut(data[start:], "\x00")
		size := start + len(name) + 1
		if version != prefixedVersion {
			size = (size + 7) &^ 7
		}
		if size > len(data) {
			break
		}
		previous, data = shared+name, data[size:]
		paths = append(paths, previous)
	}
	return paths
}

// offsetNumber decodes git's variable-width integer, which is not encoding/binary's. It is negative when cut off.
func offsetNumber(data string) (value, width int) {
	for i := range min(len(data), 4) {
		value = value<<7 | int(data[i]&0x7f)
		if data[i]&0x80 == 0 {
			return value, i + 1
		}
		value++
	}
	return -1, 0
}
