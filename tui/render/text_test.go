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
	got := Diff(dark, "--- a\n+++ a\n@@ -1,2 +1,2 @@\n \tx\n--- sql\n+abcdefghijklm\x1b\r\n", 12)
	want := []string{
		Bold.On("a") + "  " + dark.pen(green).On("+1") + " " + dark.pen(red).On("-1"),
		dark.pen(muted).On("@@ -1,2 +1,2"), dark.pen(muted).On(" @@"), "     x",
		dark.pen(red).On("--- sql"), dark.pen(green).On("+abcdefghijk"), dark.pen(green).On("↪lm␛␍"),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiffNamesFilesAndNumbersLines(t *testing.T) {
	const diff = "--- a/q.sql\n+++ b/q.sql\n@@ -8,2 +8,2 @@\n keep\n--- old\n+++ new\n@@ -40 +40,2 @@\n end\n+more\n" +
		"--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n--- a/from\n+++ b/to\n--- a/gone\n+++ /dev/null\n"
	const want = "q.sql  +2 -1\n 8  keep\n 9 --- old\n 9 +++ new\n ⋮\n40  end\n41 +more\n\n" +
		"n  new  +1 -0\n1 +x\n\\ No newline at end of file\n\nfrom → to  renamed\n\ngone  deleted"
	if got := bare(Diff(dark, diff, 60)); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := bare(DiffIndex(dark, diff, 60)); got != "q.sql  +2 -1\nn  new  +1 -0\nfrom → to  renamed\ngone  deleted" {
		t.Errorf("the index is\n%s", got)
	}
}

func TestALongTableWidensInsteadOfSplittingAWord(t *testing.T) {
	got := bare(NewMarkdown(dark, 40).Render("|n|x|\n|-|-|\n" + strings.Repeat("|7|a|\n", 2*measuredRows) + "|1998|b|\n|8|c|"))
	if !strings.HasSuffix(got, "7   a\n\nn      x\n────   ─\n1998   b\n8      c") {
		t.Errorf("got\n%s", got)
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

func TestColumnsWrapUnderThemselves(t *testing.T) {
	const text = "ok  gpu  runs on the CPU alone\n         Fix: buy a bigger one\nprose that has no columns at all"
	const want = "ok  gpu  runs on the\n         CPU alone\n         Fix: buy a\n         bigger one\nprose that has no\ncolumns at all"
	if got := strings.Join(Columns(text, 20), "\n"); got != want {
		t.Errorf("got:\n%s", got)
	}
}
