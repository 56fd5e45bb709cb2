package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"heddle/internal/termtext"
)

func TestPlain(t *testing.T) {
	got := Plain("a\tb\x1b[31m\r\n\n  one two three\nunbreakable\n", 9)
	if want := []string{"a   b", "", "  one two", "three", "unbreakab", "le"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiff(t *testing.T) {
	got := Diff(dark, "--- a\n+++ a\n@@ -1 +1 @@\n \tx\n--- sql\n+abcdefghijklm\x1b\r\n", 12)
	want := []string{
		dark.pen(muted).On("--- a"), dark.pen(muted).On("+++ a"), dark.pen(blue).On("@@ -1 +1 @@"), "     x",
		dark.pen(red).On("--- sql"), dark.pen(green).On("+abcdefghijk"), dark.pen(green).On("↪lm␛␍"),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiffLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOf(rapid.SampledFrom(fragments)).Draw(t, "line"), "")
		line = "+" + strings.NewReplacer("\n", "", "\t", "").Replace(line)
		width := rapid.IntRange(3, 40).Draw(t, "width")
		rows := Diff(dark, line, width)
		checkSafe(t, rows)
		if slices.ContainsFunc(rows, func(row string) bool { return ansi.StringWidth(row) > width }) {
			t.Fatalf("too wide: %q", rows)
		}
		if got := strings.ReplaceAll(bare(rows), "\n"+continuation, ""); got != termtext.Visible(line) {
			t.Fatalf("got %q", got)
		}
	})
}
