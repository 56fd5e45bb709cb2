package session

import (
	"cmp"
	"slices"
)

// History is the records of a log that are in force, after its rewinds and redos. The zero value is empty.
type History struct {
	records []Record
	// undone holds what each rewind that can still be redone took back, the latest last.
	undone [][]Record
}

// Add applies the log's next record. The header, rewinds and redos do not become part of the history.
// Whatever carries the conversation on ends the chance to redo.
func (h *History) Add(record Record) {
	switch entry := record.Entry.(type) {
	case Header:
	case Rewind:
		h.rewind(entry.To)
	case Redo:
		h.redo()
	case Message, ToolResult, Compaction:
		h.undone = nil
		h.records = append(h.records, record)
	default:
		h.records = append(h.records, record)
	}
}

// Records returns the records in force, in order. The slice is shared, and later calls to Add leave it intact.
func (h *History) Records() []Record { return h.records }

// Undone returns what a Redo would return, or nil.
func (h *History) Undone() []Record {
	if len(h.undone) == 0 {
		return nil
	}
	return h.undone[len(h.undone)-1]
}

func (h *History) rewind(to int) {
	cut, _ := slices.BinarySearchFunc(h.records, Record{ID: to}, byID)
	if cut == len(h.records) {
		return
	}
	h.undone = append(h.undone, h.records[cut:])
	h.records = slices.Clip(h.records[:cut])
}

func (h *History) redo() {
	returned := h.Undone()
	if returned == nil {
		return
	}
	h.undone = h.undone[:len(h.undone)-1]
	h.records = slices.Concat(h.records, returned)
	// A setup logged since the rewind is still the newest.
	slices.SortFunc(h.records, byID)
}

func byID(a, b Record) int { return cmp.Compare(a.ID, b.ID) }
