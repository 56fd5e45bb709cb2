package session

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"
)

const (
	logSuffix   = ".jsonl"
	lockSuffix  = ".lock"
	spillSuffix = ".output"
	// freshMarker exists from a /clear until a conversation is used again.
	freshMarker = "fresh"

	fileMode   = 0o600
	folderMode = 0o700
)

// ErrLocked is returned for a conversation that another process has open.
var ErrLocked = errors.New("open in another Heddle")

// ErrNotFound is returned for an ID that names none of the project's conversations.
var ErrNotFound = errors.New("no such conversation in this folder")

// Store holds the conversations of one project folder. It is safe for concurrent use.
type Store struct {
	dir, project string
}

// NewStore returns the project's store under dataDir. It does no I/O.
func NewStore(dataDir, project string) *Store {
	return &Store{dir: filepath.Join(dataDir, "conversations", folderName(project)), project: project}
}

// folderName is a file name that is unique to a project's path and starts with its last element.
func folderName(project string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, filepath.Base(project))
	digest := sha256.Sum256([]byte(project))
	return fmt.Sprintf("%.32s-%x", name, digest[:8])
}

// New starts a conversation. Its file appears with the first Append.
func (s *Store) New() *Log {
	id := time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:8])
	return &Log{store: s, id: id}
}

// Open locks a stored conversation and returns its records, header first. It leaves the file's content alone.
func (s *Store) Open(id string) (*Log, []Record, error) {
	lock, err := s.lockStored(id)
	if err != nil {
		return nil, nil, err
	}
	data, err := os.ReadFile(s.path(id, logSuffix))
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	records, sound, err := parse(data)
	if err != nil {
		return nil, nil, errors.Join(s.unreadable(id, err), lock.Close())
	}
	log := &Log{store: s, id: id, lock: lock, next: len(records)}
	if len(records) > 0 {
		log.size = int64(sound)
		if data[sound-1] != '\n' {
			log.backlog.WriteByte('\n')
		}
	}
	s.markUsed(id)
	return log, records, nil
}

// Delete removes a conversation and its spilled output, unless it is open somewhere.
func (s *Store) Delete(id string) error {
	lock, err := s.lockStored(id)
	if err != nil {
		return err
	}
	err = errors.Join(os.Remove(s.path(id, logSuffix)), os.RemoveAll(s.path(id, spillSuffix)), lock.Close())
	if err != nil {
		return err
	}
	return os.Remove(lock.Path())
}

// MarkFresh makes Latest name nothing until a conversation is opened or written.
func (s *Store) MarkFresh() error {
	err := os.WriteFile(filepath.Join(s.dir, freshMarker), nil, fileMode)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // There is no conversation to restore.
	}
	return err
}

// markUsed makes a conversation the latest. Failing to costs no more than which one a relaunch restores.
func (s *Store) markUsed(id string) {
	_ = os.Remove(filepath.Join(s.dir, freshMarker))
	_ = os.Chtimes(s.path(id, logSuffix), time.Time{}, time.Now())
}

func (s *Store) path(id, suffix string) string { return filepath.Join(s.dir, id+suffix) }

// find checks that an ID, which may come from the command line, names a log in this store.
func (s *Store) find(id string) error {
	_, err := os.Stat(s.path(id, logSuffix))
	if id != filepath.Base(id) || errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: %q; `heddle sessions` lists them", ErrNotFound, id)
	}
	return err
}

func (s *Store) lockStored(id string) (*flock.Flock, error) {
	if err := s.find(id); err != nil {
		return nil, err
	}
	return s.lock(id)
}

// lock uses a file of its own, because on Windows a lock on the log would keep others from listing it.
func (s *Store) lock(id string) (*flock.Flock, error) {
	if err := os.MkdirAll(s.dir, folderMode); err != nil {
		return nil, err
	}
	lock := flock.New(s.path(id, lockSuffix))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("conversation %s is %w", id, ErrLocked)
	}
	return lock, nil
}

func (s *Store) unreadable(id string, cause error) error {
	advice := "`heddle sessions export " + id + "` prints what comes before that line"
	if errors.Is(cause, ErrNewer) {
		advice = "update Heddle to open it"
	}
	return fmt.Errorf("%s is %w. It was left as it is; %s", s.path(id, logSuffix), cause, advice)
}
