package patch

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// document is a file and the text that a model sees of it. That text always ends in a newline, as models assume.
type document struct {
	// mark is the file's byte order mark, and raw is the rest.
	mark, raw string
	projection
	// shownLength is the length of the text without an assumed final newline.
	shownLength int
	loose       map[rung]projection
	// style is the file's near the first match, once that is needed.
	style *style
}

func parse(file []byte) *document {
	raw, marked := strings.CutPrefix(string(file), bom)
	d := &document{raw: raw, projection: project(raw, shown), loose: map[rung]projection{}}
	if marked {
		d.mark = bom
	}
	if d.shownLength = len(d.text); d.text != "" && !strings.HasSuffix(d.text, "\n") {
		d.text += "\n"
	}
	return d
}

// Rewrite returns the bytes that give a file the new content. The byte order mark and the line endings
// stay, and so does every byte of the lines that are unchanged.
func Rewrite(file []byte, content string) []byte {
	d := parse(file)
	if len(file) == 0 {
		return []byte(content)
	}
	return []byte(d.mark + restore(d.raw, toLF(strings.TrimPrefix(content, bom)), d.endingAt(0)))
}

func (d *document) lines() []string { return strings.Split(strings.TrimSuffix(d.text, "\n"), "\n") }

func (d *document) lineAt(i int) int { return strings.Count(d.text[:i], "\n") + 1 }

func (d *document) rawSpan(h hit) (start, end int) {
	start, end, _ = d.source(h.start, min(h.end, d.shownLength))
	return start, end
}

// endingAt returns the ending of the line that holds raw byte i, or else of the line before.
func (d *document) endingAt(i int) string {
	if len(d.changes) == 0 {
		return "\n"
	}
	end := i + strings.IndexByte(d.raw[i:], '\n') + 1
	if end == i {
		end = lineStart(d.raw, i)
	}
	return endingOf(d.raw[:end], "\n")
}

func endingOf(line, otherwise string) string {
	switch {
	case strings.HasSuffix(line, "\r\n"):
		return "\r\n"
	case strings.HasSuffix(line, "\n"):
		return "\n"
	}
	return otherwise
}

func (d *document) splice(hits []hit, repair string) Edit {
	content := append(make([]byte, 0, len(d.mark)+len(d.raw)+len(hits[0].text)), d.mark...)
	done := 0
	for _, h := range hits {
		start, end := d.rawSpan(h)
		if h.end > d.shownLength {
			h.text = strings.TrimSuffix(h.text, "\n")
		}
		ending := "\n"
		if strings.Contains(h.text, "\n") {
			ending = d.endingAt(start)
		}
		content = append(append(content, d.raw[done:start]...), restore(d.raw[start:end], h.text, ending)...)
		done = end
	}
	return Edit{Content: append(content, d.raw[done:]...), Repair: repair, Count: len(hits), Line: d.lineAt(hits[0].start)}
}

// restore undoes Show for text that replaces raw. Unchanged lines get their bytes back, and the others
// take the ending of the line that they replace or follow.
func restore(raw, text, ending string) string {
	seen := project(raw, shown)
	if len(seen.changes) == 0 {
		return strings.ReplaceAll(text, "\n", ending)
	}
	rawLines, lines := slices.Collect(strings.Lines(raw)), slices.Collect(strings.Lines(text))
	kept := keptLines(slices.Collect(strings.Lines(seen.text)), lines)
	standIns := standInsOf(raw)
	var out strings.Builder
	next := 0
	for i, line := range lines {
		if kept[i] >= 0 {
			next = kept[i]
		}
		// An added line must not take the ending of the unchanged one after it.
		if next < len(rawLines) && (kept[i] >= 0 || i+1 == len(lines) || kept[i+1] != next) {
			ending = endingOf(rawLines[next], ending)
			next++
		}
		if kept[i] >= 0 {
			out.WriteString(rawLines[kept[i]])
		} else {
			out.WriteString(strings.Replace(standIns.Replace(line), "\n", ending, 1))
		}
	}
	return out.String()
}

// standInsOf turns back the stand-ins that raw gives rise to, unless it also spells them out.
func standInsOf(raw string) *strings.Replacer {
	var pairs []string
	met := map[string]bool{"\n": true}
	for start, end, with := shown(raw, 0); start < len(raw); start, end, with = shown(raw, end) {
		if !met[with] && !strings.Contains(raw, with) {
			pairs = append(pairs, with, raw[start:end])
		}
		met[with] = true
	}
	return strings.NewReplacer(pairs...)
}

// keptLines gives, for each line of after, the index of the line of before that it is, or -1.
func keptLines(before, after []string) []int {
	kept := make([]int, 0, len(after))
	next := 0
	keepUpTo := func(end int) {
		for ; next < end; next++ {
			kept = append(kept, next)
		}
	}
	for _, diff := range lcs.DiffLines(before, after) {
		keepUpTo(diff.Start)
		// The diff gives up on many changes, so a changed stretch may still hold unchanged lines.
		unused := map[string][]int{}
		for ; next < diff.End; next++ {
			unused[before[next]] = append(unused[before[next]], next)
		}
		for _, line := range after[diff.ReplStart:diff.ReplEnd] {
			index := -1
			if same := unused[line]; len(same) > 0 {
				index, unused[line] = same[0], same[1:]
			}
			kept = append(kept, index)
		}
	}
	keepUpTo(len(before))
	return kept
}
