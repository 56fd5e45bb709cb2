package amend

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"heddle/agent/guided/source"
)

var someLines = rapid.SliceOfN(rapid.SampledFrom([]string{"", "a = 1", "b = 2", "    c = 'x'", "# note", "def f():", "}", "[s]", "界"}), 1, 12)

func TestLeavingLinesOutNeverRemovesThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := source.New(rapid.SampledFrom([]string{"a.py", "a.ini", "a.md"}).Draw(t, "path"), source.Join(someLines.Draw(t, "lines")))
		rewrite := slices.DeleteFunc(slices.Clone(f.Lines), func(string) bool { return rapid.Bool().Draw(t, "drop") })
		if got := merge(f.Whole(), rewrite, "set a to 2"); !slices.Equal(got, f.Lines) {
			t.Fatalf("merged to %q", got)
		}
	})
}
