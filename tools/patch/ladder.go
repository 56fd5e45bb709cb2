package patch

import (
	"strings"
	"unicode/utf8"
)

// rung is a matcher. Each forgives what the ones before it do, and one thing more.
type rung int

const (
	exact rung = iota
	typography
	trailingSpace
	indentation
	alignment
	ladder // the number of rungs
)

// maxHits is enough to tell the model that a match is ambiguous.
const maxHits = 10

func (r rung) repair() string {
	return [...]string{"", "matched plain quotes, dashes and spaces", "ignored trailing spaces", "fitted the indentation", "ignored alignment"}[r]
}

// plain returns what a keyboard gives for a typographic or invisible character.
func plain(r rune) (string, bool) {
	switch {
	case strings.ContainsRune("‘’‚‛", r):
		return "'", true
	case strings.ContainsRune("“”„‟", r):
		return `"`, true
	case '‐' <= r && r <= '―' || r == '−':
		return "-", true
	case r == '…':
		return "...", true
	case r == '\u00a0' || '\u2000' <= r && r <= '\u200a' || r == '\u202f' || r == '\u3000':
		return " ", true
	}
	return "", r == '\u200b' || r == '\u2060' || r == '\ufeff' || r == '\u00ad'
}

// rule returns what the rung does to both the file and the old text before it compares them.
func (r rung) rule() rule {
	// Spacing after a quotation mark may be inside a string, where it has a meaning.
	quoted := false
	return func(text string, i int) (int, int, string) {
		for i < len(text) {
			c, end := text[i], i+1
			switch {
			case c >= utf8.RuneSelf:
				char, size := utf8.DecodeRuneInString(text[i:])
				end = i + size
				if with, ok := plain(char); ok {
					return i, end, with
				}
			case c == ' ' || c == '\t':
				end = i + len(indentOf(text[i:]))
				if with, ok := r.spacing(text, i, end, quoted); ok {
					return i, end, with
				}
			case c == '\n' || c == '"' || c == '\'' || c == '`':
				quoted = c != '\n'
			}
			i = end
		}
		return i, i, ""
	}
}

// spacing says what becomes of a run of blanks.
func (r rung) spacing(text string, start, end int, quoted bool) (with string, changed bool) {
	if r >= trailingSpace && (end == len(text) || text[end] == '\n') || r >= indentation && startsLine(text, start) {
		return "", true
	}
	return " ", r >= alignment && !quoted && text[start:end] != " "
}

// find returns the rung's hits: with all those that do not overlap, and otherwise up to maxHits.
func (d *document) find(r request, step rung, all bool) (hits []hit) {
	haystack, needle := projection{text: d.text}, r.old
	if step != exact {
		if _, ok := d.loose[step]; !ok {
			d.loose[step] = project(d.text, step.rule())
		}
		r = r.withoutDanglingIndent()
		if haystack, needle = d.loose[step], project(r.old, step.rule()).text; isBlank(needle) {
			return nil
		}
	}
	// Looking for overlaps is quadratic in text that repeats, so it is given up after a while.
	for from, overlaps := 0, 1000; all || len(hits) < maxHits; overlaps-- {
		i := strings.Index(haystack.text[from:], needle)
		if i < 0 {
			break
		}
		from += i
		start, end, ok := haystack.source(from, from+len(needle))
		var h hit
		if ok {
			h, ok = d.accept(r, step, start, end)
		}
		if ok && (!all || len(hits) == 0 || hits[len(hits)-1].end <= h.start) {
			hits = append(hits, h)
		}
		if from++; ok && all || overlaps < 0 {
			from += len(needle) - 1
		}
	}
	return hits
}

// withoutDanglingIndent drops a last line of blanks, which is the start of a line that is not meant to change.
func (r request) withoutDanglingIndent() request {
	if last := lineStart(r.old, len(r.old)); last > 0 && isBlank(r.old[last:]) {
		r.old, r.new = r.old[:last], strings.TrimSuffix(r.new, r.old[last:])
	}
	return r
}

// accept checks the edges of a place where the rung found the old text, and works out the new text for it.
func (d *document) accept(r request, step rung, start, end int) (hit, bool) {
	if step == exact && r.repair == "" {
		_, _, whole := d.source(start, end)
		return hit{start: start, end: end, text: r.new}, whole && start < d.shownLength
	}
	if step >= trailingSpace && strings.TrimRight(r.old, blanks) != r.old {
		if !endsLine(d.text, end) {
			return hit{}, false
		}
		end += len(indentOf(d.text[end:]))
	}
	margin := len(strings.TrimRight(d.text[:start], blanks))
	firstOnLine := startsLine(d.text, margin)
	if step >= indentation && firstOnLine {
		start = margin
	}
	_, _, whole := d.source(start, end)
	switch atLineStart := startsLine(d.text, start); {
	case !whole || splitsWord(d.text, start) || splitsWord(d.text, end),
		step == alignment && (!atLineStart || !endsLine(d.text, end)),
		!atLineStart && (r.fromLineStart || indentOf(r.old) != "" && (firstOnLine || step >= indentation)):
		return hit{}, false
	case step == exact:
		return hit{start: start, end: end, text: r.new}, true
	case !atLineStart && firstOnLine && !strings.Contains(strings.TrimSpace(r.old), "\n"):
		// Nothing shows that the new text has this line's indentation, so a later rung must fit it.
		return hit{}, false
	}
	return d.fit(r, start, end, step)
}

// fit works out the new text for a loose match. Lines that the model left alone keep the file's spelling.
func (d *document) fit(r request, start, end int, step rung) (hit, bool) {
	q := d.quotation(r, start, end)
	lines, kept := q.new, keptLines(q.old, q.new)
	if step >= indentation {
		var verdict fitness
		if lines, verdict = q.reindent(); verdict != fits {
			return hit{start: start, end: end, unclear: true}, verdict == unclear
		}
	}
	inventions := inventedTypography(r.old, d.text[start:end])
	for i, line := range lines {
		lines[i] = inventions.Replace(line)
		if kept[i] >= 0 && (isBlank(line) || widthOf(line) == widthOf(q.found[kept[i]])) {
			lines[i] = q.found[kept[i]]
		}
	}
	return hit{start: start, end: end, text: strings.Join(lines, "\n")}, true
}

// inventedTypography makes plain the characters that the model saw where the file has plain ones.
func inventedTypography(old, found string) *strings.Replacer {
	var pairs []string
	for _, r := range old {
		if with, ok := plain(r); ok && !strings.ContainsRune(found, r) {
			pairs = append(pairs, string(r), with)
		}
	}
	return strings.NewReplacer(pairs...)
}
