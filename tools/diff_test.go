package tools

import (
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestTrimmingLeavesTheDiffAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := numbered(rapid.IntRange(1, 200).Draw(t, "lines"))
		lines := slices.Collect(strings.Lines(before))
		from := rapid.IntRange(0, len(lines)).Draw(t, "from")
		to := rapid.IntRange(from, len(lines)).Draw(t, "to")
		after := strings.Join(slices.Replace(lines, from, to, rapid.SampledFrom([]string{"", "é", "x\n", "x\ny\n"}).Draw(t, "with")), "")
		if got, want := unified("a", "b", []byte(before), []byte(after)), udiff.Unified("a", "b", before, after); want != "" && got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}
