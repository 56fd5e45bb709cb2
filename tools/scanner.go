package tools

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"syscall"
)

// firstRead takes in most source files whole, and little of a binary one.
const firstRead = 64 << 10

// fileScanner reads many files beneath a root. It keeps their folder open and reuses its memory.
type fileScanner struct {
	root, folder *os.Root
	folderName   string
	buffer       []byte
}

func (s *fileScanner) leave() {
	if s.folder != nil {
		s.folder.Close()
	}
}

// read returns a file's text, which is valid until the next call. A binary or unreadable file has none.
func (s *fileScanner) read(relative string) (text []byte, tooLarge bool) {
	folder, name := path.Split(relative)
	if s.folder == nil || folder != s.folderName {
		s.leave()
		s.folderName = folder
		if s.folder, _ = s.root.OpenRoot(path.Clean(folder)); s.folder == nil {
			return nil, false
		}
	}
	file, err := s.folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	s.buffer = slices.Grow(s.buffer[:0], firstRead)[:firstRead]
	size, err := io.ReadFull(file, s.buffer)
	text = s.buffer[:size]
	wide := wideEncoding(text)
	if wide == nil && isBinary(text) {
		return nil, false
	}
	if err == nil {
		info, err := file.Stat()
		if err != nil || info.Size() > maxFileSize {
			return nil, err == nil
		}
		s.buffer = slices.Grow(s.buffer, max(0, int(info.Size())-size))[:max(size, int(info.Size()))]
		rest, err := io.ReadFull(file, s.buffer[size:])
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, false
		}
		text = s.buffer[:size+rest]
	}
	if wide != nil {
		if text, _ = wide.NewDecoder().Bytes(text); isBinary(text) {
			return nil, false
		}
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), false
}
