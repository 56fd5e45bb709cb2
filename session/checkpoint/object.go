package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var errLost = errors.New("its saved copy is gone")

func digestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func (s *Store) objectPath(digest string) string {
	return filepath.Join(s.dir, "objects", digest[:2], digest[2:])
}

// put saves content unless it is there already. It does not sync, so a power failure can leave a copy of the
// right size with the wrong bytes: put replaces such a copy, and get refuses it.
func (s *Store) put(content []byte) (digest string, err error) {
	digest = digestOf(content)
	path := s.objectPath(digest)
	if saved, err := os.ReadFile(path); err == nil && bytes.Equal(saved, content) {
		s.refresh(digest)
		return digest, nil
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-")
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.CreateTemp(filepath.Dir(path), "new-")
	}
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	s.written.Add(diskSize(int64(len(content))))
	return digest, nil
}

// refresh marks an object as used, which puts off its pruning.
func (s *Store) refresh(digest string) {
	if validDigest(digest) {
		_ = os.Chtimes(s.objectPath(digest), s.now(), s.now())
	}
}

func validDigest(digest string) bool {
	sum, err := hex.DecodeString(digest)
	return err == nil && len(sum) == sha256.Size
}

// get returns the content of a file or the target of a link, and nothing for other states.
func (s *Store) get(state State) ([]byte, error) {
	if state.Digest == "" {
		return nil, nil
	}
	if !validDigest(state.Digest) {
		return nil, errLost
	}
	content, err := os.ReadFile(s.objectPath(state.Digest))
	if errors.Is(err, fs.ErrNotExist) || err == nil && digestOf(content) != state.Digest {
		return nil, errLost
	}
	return content, err
}

func unsavedState(at stamp) State {
	return State{Digest: fmt.Sprintf("%s%d:%d", unsavedPrefix, at.Size, at.Modified), Mode: at.Mode}
}

// capture saves what is at a path, using buffer for the content. Only a failure to save is an error.
func (s *Store) capture(path string, at stamp, buffer *bytes.Buffer) (State, error) {
	buffer.Reset()
	switch {
	case at.Mode.IsDir():
		return State{Mode: at.Mode}, nil
	case at.Size > s.limits.file || !s.read(path, at, buffer):
		return unsavedState(at), nil
	}
	digest, err := s.put(buffer.Bytes())
	return State{Digest: digest, Mode: at.Mode}, err
}

func (s *Store) read(path string, at stamp, into *bytes.Buffer) bool {
	if at.Mode.Type() == fs.ModeSymlink {
		target, err := os.Readlink(path)
		into.WriteString(target)
		return err == nil
	}
	if !at.Mode.IsRegular() {
		return false
	}
	// Not blocking matters if a FIFO has just taken the file's place.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	into.Grow(int(at.Size) + bytes.MinRead)
	size, err := into.ReadFrom(io.LimitReader(file, s.limits.file+1))
	return err == nil && size <= s.limits.file
}

// look captures one path. What lies behind a symlinked parent is another path, so it counts as absent.
func (s *Store) look(path string) (State, error) {
	at, err := stampOf(path)
	if errors.Is(err, fs.ErrPermission) {
		return unsavedState(stamp{}), nil
	}
	if err != nil || !realFolder(filepath.Dir(path)) {
		return State{}, nil //nolint:nilerr // Nothing is there.
	}
	return s.capture(path, at, new(bytes.Buffer))
}

func realFolder(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && resolved == path
}
