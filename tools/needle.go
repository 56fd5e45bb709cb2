package tools

import (
	"bytes"
	"strings"
)

const (
	// commonBytes are in falling order of their frequency in source code. Any other byte counts as rare.
	commonBytes = " et\tra,insol0cdu)(pf.m/\"xgh_=1:bvy2-{}ASTERIC*wkN3P4OLD6M;8F5U[]B79'<>GV\\HW#&Xzq"
	// maxNeedleSize bounds the work at each place where the rare byte is found.
	maxNeedleSize = 32
)

// needle is a text that is found by scanning for its rarest byte, which the processor does many bytes at a time.
type needle struct {
	text   []byte
	folded bool
	// rare is the byte at offset, in the case that this needle looks for.
	rare   byte
	offset int
}

// needlesFor returns one needle, or when folding, which takes ASCII text, one for each case of the rare byte.
func needlesFor(text string, folded bool) []needle {
	if text = text[:min(len(text), maxNeedleSize)]; folded {
		text = strings.ToLower(text)
	}
	n := needle{text: []byte(text), folded: folded, rare: text[0]}
	for i, c := range n.text {
		if rarity(c) > rarity(n.rare) {
			n.rare, n.offset = c, i
		}
	}
	if upper := n; folded && 'a' <= n.rare && n.rare <= 'z' {
		upper.rare -= 'a' - 'A'
		return []needle{n, upper}
	}
	return []needle{n}
}

func rarity(c byte) int {
	if rank := strings.IndexByte(commonBytes, c); rank >= 0 {
		return rank
	}
	return len(commonBytes)
}

// index returns where the needle first is at or after from, or else len(text).
func (n needle) index(text []byte, from int) int {
	for last := len(text) - len(n.text); from <= last; from++ {
		skip := bytes.IndexByte(text[from+n.offset:last+n.offset+1], n.rare)
		if skip < 0 {
			break
		}
		from += skip
		// One byte, without its case, rules most places out cheaply.
		if found := text[from : from+len(n.text)]; found[0]|0x20 == n.text[0]|0x20 &&
			(bytes.Equal(found, n.text) || n.folded && bytes.EqualFold(found, n.text)) {
			return from
		}
	}
	return len(text)
}
