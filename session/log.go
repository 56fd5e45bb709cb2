package session

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// logFile is the part of a file that a Log writes through.
type logFile interface {
	WriteAt(data []byte, offset int64) (int, error)
	Truncate(size int64) error
	Sync() error
	Close() error
}

// Log appends to one conversation, which no other process can open meanwhile. It is for one goroutine.
type Log struct {
	store *Store
	id    string
	lock  *flock.Flock
	file  logFile
	// next is the next record's ID, and size the length of the file's whole lines.
	next int
	size int64
	// backlog holds the lines that are not in the file yet.
	backlog bytes.Buffer
	closed  bool
}

// ID names the conversation.
func (l *Log) ID() string { return l.id }

// Path is the log's file, which exists from the first Append.
func (l *Log) Path() string { return l.store.path(l.id, logSuffix) }

// SpillDir is the conversation's folder for long tool output. It may not exist yet.
func (l *Log) SpillDir() string { return l.store.path(l.id, spillSuffix) }

// Append writes an entry, so that it outlives the process. When writing fails the Record is still valid,
// the file stays whole, and a later Append, Sync or Close writes what is missing.
func (l *Log) Append(entry Entry) (Record, error) {
	if l.next == 0 {
		if _, err := l.queue(Header{Version: Version, Project: l.store.project}); err != nil {
			return Record{}, err
		}
	}
	record, err := l.queue(entry)
	if err != nil {
		return record, err
	}
	return record, l.flush()
}

func (l *Log) queue(entry Entry) (Record, error) {
	record := Record{ID: l.next, Time: time.Now().Truncate(time.Millisecond), Entry: entry}
	if err := encode(&l.backlog, record); err != nil {
		return record, fmt.Errorf("cannot save a %s entry: %w", entry.kind(), err)
	}
	l.next++
	return record, nil
}

// Sync writes any backlog and waits until the log is on the disk.
func (l *Log) Sync() error {
	if err := l.flush(); err != nil || l.file == nil {
		return err
	}
	return unsaved(l.file.Sync())
}

// Close writes any backlog and lets other processes open the conversation.
func (l *Log) Close() error {
	if l.closed {
		return nil
	}
	err := l.flush()
	l.closed = true
	if l.file != nil {
		err = errors.Join(err, unsaved(l.file.Close()))
	}
	if l.lock != nil {
		err = errors.Join(err, l.lock.Close())
	}
	return err
}

func (l *Log) flush() error {
	if l.backlog.Len() == 0 {
		return nil
	}
	if err := l.attach(); err != nil {
		return unsaved(err)
	}
	if _, err := l.file.WriteAt(l.backlog.Bytes(), l.size); err != nil {
		// Should this fail too, what is left is a start of the backlog, which the next write covers.
		_ = l.file.Truncate(l.size)
		return unsaved(err)
	}
	l.size += int64(l.backlog.Len())
	// A new buffer, so that one huge message is not held for good.
	l.backlog = bytes.Buffer{}
	return nil
}

// attach opens the file for the first write, creating it or dropping its torn last line.
func (l *Log) attach() error {
	if l.closed {
		return os.ErrClosed
	}
	if l.file != nil {
		return nil
	}
	flags := os.O_WRONLY
	if l.size == 0 {
		flags |= os.O_CREATE
	}
	if l.lock == nil {
		lock, err := l.store.lock(l.id)
		if err != nil {
			return err
		}
		l.lock = lock
	}
	file, err := os.OpenFile(l.Path(), flags, fileMode)
	if err != nil {
		return err
	}
	if err := file.Truncate(l.size); err != nil {
		return errors.Join(err, file.Close())
	}
	l.file = file
	l.store.markUsed(l.id)
	return nil
}

func unsaved(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save the conversation: %w", err)
}
