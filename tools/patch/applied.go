package patch

import (
	"slices"
	"strings"
)

// Text this long does not turn up by chance.
const distinctiveLength = 24

// provesApplied reports whether finding the new text, and not the old, shows that the edit was made.
func (r request) provesApplied() bool {
	before, after := strings.TrimSpace(r.old), strings.TrimSpace(r.new)
	if strings.Contains(before, after) {
		return false
	}
	return len(after) >= distinctiveLength || similarity(before, after) >= 0.5
}

// holds reports whether the file has the request's new text, as whole words and, unless all, just once.
func (d *document) holds(r request, step rung, all bool) bool {
	wanted := request{old: r.new, new: r.new, repair: "whole words", fromLineStart: step == exact && indentOf(r.old+r.new) != ""}
	if isBlank(wanted.old) {
		return false
	}
	hits := d.find(wanted, step, false)
	if len(hits) != 1 || all {
		return all && len(hits) > 0
	}
	// If another place is more like the old text, that is the one the model meant and misquoted.
	old := strings.Split(strings.Trim(r.old, "\n"), "\n")
	at, found := nearest(d.lines(), old)
	return !found || at+len(old) >= d.lineAt(hits[0].start) && at < d.lineAt(hits[0].end-1)
}

// alreadyExtended reports whether the hit's new text adds words to the old, and the file has them there.
func (d *document) alreadyExtended(h hit) bool {
	old := d.text[h.start:h.end]
	for rest, skipped := h.text, 0; ; {
		i := strings.Index(rest, old)
		if i < 0 {
			return false
		}
		at := skipped + i
		start := h.start - at
		if start >= 0 && strings.HasPrefix(d.text[start:], h.text) {
			added := h.text[:at] + h.text[at+len(old):]
			end := start + len(h.text)
			whole := !strings.Contains(added, "\n") || endsLine(d.text, end) || at+len(old) == len(h.text)
			novel := strings.ContainsFunc(added, isWord) && !slices.ContainsFunc(strings.Split(old, "\n"), func(line string) bool {
				return strings.TrimSpace(line) == strings.TrimSpace(added)
			})
			if whole && novel && !splitsWord(d.text, start) && !splitsWord(d.text, end) {
				return true
			}
		}
		rest, skipped = rest[i+len(old):], at+len(old)
	}
}
