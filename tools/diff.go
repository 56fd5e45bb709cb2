package tools

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"heddle/tools/patch"
)

// unified returns the diff of two versions as the model sees them. Only the stretch that differs is split into
// lines, so a small edit of a large file stays cheap.
func unified(from, to string, before, after []byte) string {
	before, after = bytes.TrimPrefix(before, []byte("\ufeff")), bytes.TrimPrefix(after, []byte("\ufeff"))
	start, tail := sharedLines(before, after)
	old, fresh := patch.Show(string(before[start:len(before)-tail])), patch.Show(string(after[start:len(after)-tail]))
	diff, err := udiff.ToUnifiedDiff(from, to, old, udiff.Lines(old, fresh), udiff.DefaultContextLines)
	if err != nil || len(diff.Hunks) == 0 {
		return fmt.Sprintf("--- %s\n+++ %s\n", from, to)
	}
	skipped := bytes.Count(before[:start], []byte("\n"))
	for _, hunk := range diff.Hunks {
		hunk.FromLine += skipped
		hunk.ToLine += skipped
	}
	return diff.String()
}

// sharedLines returns the sizes of the whole lines that a and b share at each end, less those that a diff shows.
func sharedLines(a, b []byte) (start, tail int) {
	const block = 512
	size := min(len(a), len(b))
	for start+block <= size && bytes.Equal(a[start:][:block], b[start:][:block]) {
		start += block
	}
	for start+tail+block <= size && bytes.Equal(a[len(a)-tail-block:][:block], b[len(b)-tail-block:][:block]) {
		tail += block
	}
	for range udiff.DefaultContextLines + 1 {
		start = bytes.LastIndexByte(a[:max(start-1, 0)], '\n') + 1
		_, rest, _ := bytes.Cut(a[len(a)-tail:], []byte("\n"))
		tail = len(rest)
	}
	return start, tail
}

func diffSummary(diff string) string {
	_, hunks, _ := strings.Cut(diff, "\n@@")
	return fmt.Sprintf("+%d -%d", strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-"))
}
