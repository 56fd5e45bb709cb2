package tools

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

const (
	// commonBytes are in falling order of their frequency in source code. Any other byte counts as rare.
	commonBytes = " et\tra,insol0cdu)(pf.m/\"xgh_=1:bvy2-{}ASTERIC*wkN3P4OLD6M;8F5U[]B79'<>GV\\HW#&Xzq"
	// maxNeedleSize bounds the work at each place where the rare byte is found.
	maxNeedleSize = 32
)

// needle is a text that is found by scanning for its rarest bytes, many places at a time.
type needle struct {
	text   []byte
	folded bool
	// rarest and second are the offsets of those bytes.
	rarest, second int
}

// newNeedle takes ASCII text when folding.
func newNeedle(text string, folded bool) needle {
	if text = text[:min(len(text), maxNeedleSize)]; folded {
		text = strings.ToLower(text)
	}
	n := needle{text: []byte(text), folded: folded}
	for i, c := range n.text {
		if rarity(c) > rarity(text[n.rarest]) {
			n.rarest, n.second = i, n.rarest
		} else if n.second == n.rarest || rarity(c) > rarity(text[n.second]) {
			n.second = i
		}
	}
	return n
}

func rarity(c byte) int {
	if rank := strings.IndexByte(commonBytes, c); rank >= 0 {
		return rank
	}
	return len(commonBytes)
}

// index returns where the needle first is at or after from, or else len(text).
func (n needle) index(text []byte, from int) int {
	rare := n.text[n.rarest]
	inTwoCases := n.folded && 'a' <= rare && rare <= 'z'
	for last := len(text) - len(n.text); from <= last; from++ {
		if inTwoCases {
			from += skipPairs(text[from+n.rarest:last+n.rarest], text[from+n.second:], rare, n.text[n.second])
		} else if skip := bytes.IndexByte(text[from+n.rarest:last+n.rarest+1], rare); skip >= 0 {
			from += skip
		} else {
			break
		}
		// One byte, without its case, rules most places out cheaply.
		if found := text[from : from+len(n.text)]; found[0]|0x20 == n.text[0]|0x20 &&
			(bytes.Equal(found, n.text) || n.folded && bytes.EqualFold(found, n.text)) {
			return from
		}
	}
	return len(text)
}

// skipPairs returns a number of places at none of which xs has x and ys has y, in either case. It tests sixteen at a time.
func skipPairs(xs, ys []byte, x, y byte) int {
	const ones, lower, high = 0x0101010101010101, 0x2020202020202020, 0x8080808080808080
	wantX, wantY := uint64(x)*ones|lower, uint64(y)*ones|lower
	// hits sets the high bit of the first byte that matches in both words.
	hits := func(xs, ys []byte) uint64 {
		differ := (binary.LittleEndian.Uint64(xs) | lower ^ wantX) | (binary.LittleEndian.Uint64(ys) | lower ^ wantY)
		return (differ - ones) &^ differ & high
	}
	at := 0
	for ; at+16 <= len(xs); at += 16 {
		xs, ys := xs[at:at+16], ys[at:at+16]
		if first, next := hits(xs, ys), hits(xs[8:], ys[8:]); first != 0 {
			return at + bits.TrailingZeros64(first)/8
		} else if next != 0 {
			return at + 8 + bits.TrailingZeros64(next)/8
		}
	}
	return at
}
