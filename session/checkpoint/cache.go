package checkpoint

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"

	"heddle/internal/atomicfile"
)

// saveAfter is how many records must be new before the cache is written again. Fewer are quicker to redo.
const saveAfter = 500

// record is what a scan learned about a path. It never changes once the scan is over.
type record struct {
	Path  string
	Stamp stamp
	State State
	// Names are all the entries of a folder, sorted, ignored ones too. Listed says that they could be read.
	Names  []string
	Listed bool
	// Settled says that the record holds for as long as the stamp stays the same.
	Settled bool
}

// records are keyed by path, relative to the project and with slashes. The project itself is ".".
type records map[string]*record

// cache is the latest scan. It is good for one epoch: pruning starts another, as it may remove any object.
type cache struct {
	epoch   string
	records records
	unsaved int
}

type storedCache struct {
	Epoch   string
	Records []*record
}

func (s *Store) epochPath() string { return filepath.Join(s.dir, "epoch") }

func (s *Store) cachePath() string { return filepath.Join(s.dir, "scans", digestOf([]byte(s.project))) }

// loadCache makes the cache fit the store's epoch. A missing or damaged one only costs time.
func (s *Store) loadCache() error {
	epoch, err := os.ReadFile(s.epochPath())
	if err != nil {
		if epoch, err = s.newEpoch(); err != nil {
			return err
		}
	}
	if s.cache.epoch == string(epoch) {
		return nil
	}
	s.cache = cache{epoch: string(epoch), records: s.storedScan(string(epoch))}
	return nil
}

// storedScan returns the scan that remember saved in an epoch, or nil.
func (s *Store) storedScan(epoch string) records {
	var stored storedCache
	data, err := os.ReadFile(s.cachePath())
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil || stored.Epoch != epoch {
		return nil
	}
	scan := make(records, len(stored.Records))
	for _, r := range stored.Records {
		scan[r.Path] = r
	}
	return scan
}

// remember makes a scan the cache, of which fresh records are new.
func (s *Store) remember(scan records, fresh int) {
	s.cache.records = scan
	if s.cache.unsaved += fresh; s.cache.unsaved < saveAfter {
		return
	}
	stored := storedCache{Epoch: s.cache.epoch, Records: make([]*record, 0, len(scan))}
	for _, r := range scan {
		stored.Records = append(stored.Records, r)
	}
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(stored) == nil && atomicfile.Write(s.cachePath(), data.Bytes(), 0o600) == nil {
		s.cache.unsaved = 0
	}
}
