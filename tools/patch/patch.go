// Package patch applies a model's edit to a file. A ladder of matchers forgives slips of form, never a
// difference in meaning, and no byte outside the match changes. The package does no I/O.
package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Errors are worded for the model. Those of Apply may quote the file.
var (
	ErrEmpty   = errors.New("old_string is empty but the file has content. Quote the text to replace; to insert, quote a nearby line and repeat it in new_string")
	ErrSame    = errors.New("old_string and new_string are the same, so nothing changed")
	ErrApplied = errors.New("the file already has this change")
)

// Edit is a changed file.
type Edit struct {
	Content []byte
	// Repair names the slips that were forgiven, or is empty for an exact match.
	Repair string
	// Count is the number of places changed, and Line is where the first one starts.
	Count, Line int
	// Guesses are other readings of the new text, for a caller who can tell that Content is broken.
	Guesses []Edit
}

// request is one reading of what the model sent.
type request struct {
	old, new string
	// repair is empty for the text as it was sent.
	repair string
	// fromLineStart is set when old can only be meant as the start of a line.
	fromLineStart bool
}

// hit is a span of the shown text and what should replace it.
type hit struct {
	start, end int
	text       string
	// unclear says that there is no text, because its indentation cannot be told.
	unclear bool
}

// Apply replaces oldText by newText: in the one place where it matches or, with all, in every place.
func Apply(file []byte, oldText, newText string, all bool) (Edit, error) {
	doc := parse(file)
	sent := request{old: Show(strings.TrimPrefix(oldText, bom)), new: toLF(strings.TrimPrefix(newText, bom))}
	if line, found := Placeholder(sent.old, sent.new); found {
		return Edit{}, PlaceholderError(line)
	}
	switch sent.old {
	case sent.new:
		return Edit{}, ErrSame
	case "":
		return doc.fill(sent.new)
	}
	requests := readings(sent)
	for _, r := range requests {
		for step := range ladder {
			// Matched loosely, a finished change of whitespace alone would be made a second time.
			if step == exact+1 && slices.Equal(strings.Fields(r.old), strings.Fields(r.new)) && doc.holds(r, exact, all) {
				return Edit{}, ErrApplied
			}
			if hits := doc.find(r, step, all); len(hits) > 0 {
				return doc.replace(r, step, doc.narrow(hits, oldText, all), all)
			}
		}
	}
	for _, r := range requests {
		if r.provesApplied() && (doc.holds(r, exact, all) || doc.holds(r, indentation, all)) {
			return Edit{}, ErrApplied
		}
	}
	return Edit{}, doc.miss(requests[len(requests)-1].old)
}

// fill gives an empty file its content.
func (d *document) fill(text string) (Edit, error) {
	switch Show(d.raw) {
	case text:
		return Edit{}, ErrApplied
	case "", "\n":
		return Edit{Content: []byte(d.mark + restore(d.raw, text, d.endingAt(0))), Count: 1, Line: 1}, nil
	}
	return Edit{}, ErrEmpty
}

// narrow prefers the one hit that matches byte for byte to those that differ in their line endings.
func (d *document) narrow(hits []hit, oldText string, all bool) []hit {
	if all || len(hits) == 1 || len(hits) == maxHits {
		return hits
	}
	verbatim := slices.DeleteFunc(slices.Clone(hits), func(h hit) bool {
		start, end := d.rawSpan(h)
		return d.raw[start:end] != oldText
	})
	if len(verbatim) == 1 {
		return verbatim
	}
	return hits
}

func (d *document) replace(r request, step rung, hits []hit, all bool) (Edit, error) {
	if len(hits) > 1 && !all {
		return Edit{}, d.ambiguous(hits)
	}
	if slices.ContainsFunc(hits, func(h hit) bool { return h.unclear }) {
		return Edit{}, d.explain("old_string is indented otherwise than the file, so the depth of the new lines is unclear", r.old)
	}
	if step == exact && len(hits) == 1 {
		if text := d.settled(r, hits[0]); text != r.new {
			hits[0].text, r.new, r.repair = text, text, join(r.repair, indentation.repair())
		}
	}
	if hits = slices.DeleteFunc(hits, d.alreadyExtended); len(hits) == 0 {
		return Edit{}, ErrApplied
	}
	edit := d.splice(hits, join(r.repair, step.repair()))
	if step == exact && len(hits) == 1 {
		edit.Guesses = d.guesses(r, hits[0])
	}
	return edit, nil
}

func (d *document) ambiguous(hits []hit) error {
	var lines []string
	for _, h := range hits {
		lines = append(lines, fmt.Sprint(d.lineAt(h.start)))
	}
	count := fmt.Sprint(len(hits))
	if len(hits) == maxHits {
		count += " or more"
	}
	return fmt.Errorf("old_string matches %s places (line %s). Add nearby lines to make it unique, or set replace_all",
		count, strings.Join(slices.Compact(lines), ", "))
}

func join(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + ", " + second
}
