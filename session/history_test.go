package session

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func ids(records []Record) (list []int) {
	for _, record := range records {
		list = append(list, record.ID)
	}
	return list
}

func TestHistoryAppliesRewindsAndRedos(t *testing.T) {
	m := Message{}
	for name, test := range map[string]struct {
		entries       []Entry
		force, undone []int
	}{
		"rewind":                      {[]Entry{m, m, m, Rewind{2}}, []int{1}, []int{2, 3}},
		"redo":                        {[]Entry{m, m, Rewind{2}, Redo{}}, []int{1, 2}, nil},
		"redo takes the latest":       {[]Entry{m, m, m, Rewind{3}, Rewind{2}, Redo{}}, []int{1, 2}, []int{3}},
		"a message ends redo":         {[]Entry{m, m, Rewind{2}, m, Redo{}}, []int{1, 4}, nil},
		"a summary ends redo":         {[]Entry{m, m, Rewind{2}, Compaction{Before: 4}, Redo{}}, []int{1, 4}, nil},
		"a later setup stays last":    {[]Entry{m, m, Rewind{2}, Setup{}, Redo{}}, []int{1, 2, 4}, nil},
		"a rewind undoes a summary":   {[]Entry{m, m, Compaction{Before: 2}, Rewind{2}}, []int{1}, []int{2, 3}},
		"a redo without a rewind":     {[]Entry{m, Redo{}}, []int{1}, nil},
		"a rewind that takes nothing": {[]Entry{m, Rewind{2}}, []int{1}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var history History
			for id, entry := range append([]Entry{Header{}}, test.entries...) {
				history.Add(Record{ID: id, Entry: entry})
			}
			equal(t, ids(history.Records()), test.force)
			equal(t, ids(history.Undone()), test.undone)
		})
	}
}

func TestRecordsStayOrderedAndAreNeverChangedOnceReturned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var history History
		var returned [][]Record
		var seen [][]int
		for id := range 30 {
			entries := []Entry{Message{}, Setup{}, Redo{}, Rewind{rapid.IntRange(0, id).Draw(t, "to")}}
			history.Add(Record{ID: id, Entry: rapid.SampledFrom(entries).Draw(t, "entry")})
			returned, seen = append(returned, history.Records()), append(seen, ids(history.Records()))
		}
		for i, records := range returned {
			if !slices.Equal(ids(records), seen[i]) || !slices.IsSorted(seen[i]) {
				t.Fatalf("after record %d the history was %v and is now %v", i, seen[i], ids(records))
			}
		}
	})
}
