package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"heddle/internal/termtext"
)

var dark = Theme{Dark: true}

func bare(lines []string) string { return ansi.Strip(strings.Join(lines, "\n")) }

func TestLayout(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"blocks", "\n# Title\nOne **two** `three`\nfour\n\n\n---\nend\n\n", "Title\n\nOne two three\nfour\n\n────────────────────────\n\nend"},
		{"underlined heading", "Title\n===\ntext", "Title\n\ntext"},
		{"hanging list", "1. one two three four five six\n  - inner\n10. [a](b)", "1. one two three four\n   five six\n   ◦ inner\n10. a (b)"},
		{"links", "[a](http://b) [c.go](c.go)\n![d](e)", "a http://b c.go\nImage: d (e)"},
		{"loose list", "- a\n\n  b\n- [x] c", "• a\n\n  b\n[✓] c"},
		{"quote", "> a\n>\n> - b\n\nc", "│ a\n│\n│ ◦ b\n\nc"},
		{"fence", "a\n```go\n\nif x {\n\n\n\ty()\n}\n\n```\nb", "a\n\n  if x {\n\n\n      y()\n  }\n\nb"},
		{"fence in an item", "- a\n  ```\n  # x\n- y\n  ```\n- b", "• a\n    # x\n    - y\n• b"},
		{"fence in a fence", "````\n```\nx\n```\n````", "  ```\n  x\n  ```"},
		{"long code", "```\n" + strings.Repeat("x", 25), "  " + strings.Repeat("x", 22) + "\n↪ xxx"},
		{"indented code", "a\n\n    *x*", "a\n\n  *x*"},
		{"table", "|a|n|\n|-|-:|\n|`x\\|y`|10|\n|z|2|", "a      n\n───   ──\nx|y   10\nz      2"},
		{"wrapped table", "a|b\n-|-\nx|one two three four five", "a   b\n─   ────────────────────\nx   one two three four\n    five"},
		{"table too wide", "a|b|c|d\n-|-|-|-\nalpha|bravo|charlie|delta", "a: alpha\nb: bravo\nc: charlie\nd: delta"},
		{"generics", "Vec<String> <b>x</b>", "Vec<String> <b>x</b>"},
		{"comment", "<!-- hidden -->", "<!-- hidden -->"},
		{"definition", "[a]: hidden", "[a]: hidden"},
		{"dunder", "__init__.py and _a_", "__init__.py and a"},
		{"entities", "&lt; `&lt;` a&copy=1 &", "< &lt; a&copy=1 &"},
		{"control entities", "&#27;[8mx &#x202e; &#27", "&#27;[8mx &#x202e; &#27"},
		{"escapes", "a\x1b[8mb\x1b]52;c;x\a\r\nc", "ab\nc"},
		{"styled blank", "`\n`", ""},
		{"emphasis over lines", "**a\nb**", "a\nb"},
		{"wide characters", strings.Repeat("世", 13), strings.Repeat("世", 12) + "\n世"},
	} {
		if got := bare(NewMarkdown(dark, 24).Render(c.text)); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", c.name, got, c.want)
		}
	}
}

func TestNoColorKeepsMeaningInPunctuation(t *testing.T) {
	lines := NewMarkdown(Theme{NoColor: true}, 40).Render("## Title\nuse `x`\n```go\nvar y\n```")
	if got := bare(lines); got != "## Title\n\nuse `x`\n\n  var y" || strings.Contains(strings.Join(lines, ""), "38;") {
		t.Errorf("got %q", lines)
	}
}

func TestColoursRunOverLines(t *testing.T) {
	for _, c := range []struct {
		code string
		want hue
	}{
		{"go\n/* a\nfunc", muted},
		{"go\n/* a\n*/\nfunc", violet},
		{"go\n// a /* `\nfunc", violet},
		{"main.go\nx := `a\nfunc", green},
		{"py\nx = \"\"\"a\nreturn", green},
		{"py\nx = \"\"\"a\n\"\"\"\nreturn", violet},
	} {
		lines := NewMarkdown(dark, 40).Render("```" + c.code)
		last := c.code[strings.LastIndex(c.code, "\n")+1:]
		if got := lines[len(lines)-1]; got != "  "+dark.pen(c.want).On(last) {
			t.Errorf("%q ends in %q", c.code, got)
		}
	}
}

func TestOpenBlocksFreezeAsTheyGrow(t *testing.T) {
	for name, text := range map[string]string{
		"fence":     "```go\n" + strings.Repeat("x := 1\n", 500),
		"list":      "- a\n" + strings.Repeat("  - item\n", 500),
		"table":     "a|b\n-|-\n" + strings.Repeat("1|2\n", 500),
		"paragraph": strings.Repeat("a line of a paragraph that never ends\n", 500),
		"line":      strings.Repeat("word ", 20_000),
	} {
		s := NewMarkdown(dark, 80).Stream()
		s.Append(text)
		if frozen, tail := s.Lines(); len(frozen) < 400 || len(tail) > 60 {
			t.Errorf("%s: %d lines frozen, %d not", name, len(frozen), len(tail))
		}
	}
}

var hostile = map[string]string{
	"quotes":    strings.Repeat("> ", 200) + "x",
	"lists":     strings.Repeat("- ", 200) + "x",
	"words":     strings.Repeat("word ", 200_000) + "x",
	"no spaces": strings.Repeat("x", 1<<20),
	"json":      "```json\n" + strings.Repeat(`{"a":1},`, 1<<17) + "x",
	"table":     strings.Repeat("|h", 10) + "\n" + strings.Repeat("|-", 10) + strings.Repeat("\n|a|b|c|d|e|f|g|h|i|x", 2000),
	"brackets":  strings.Repeat("[a](", 4000) + "x",
	"emphasis":  strings.Repeat("*a ", 600) + strings.Repeat("a* ", 600) + "x",
	"images":    strings.Repeat("![", 500) + "x" + strings.Repeat("](x)", 500) + "x",
}

func TestHostileTextIsShownToItsEnd(t *testing.T) {
	for name, text := range hostile {
		lines := NewMarkdown(dark, 80).Render(text)
		checkSafe(t, lines)
		if got := bare(lines); !strings.HasSuffix(got, "x") || len(got) > 4*len(text) {
			t.Errorf("%s: %d bytes became %d, ending in %q", name, len(text), len(got), lines[len(lines)-1])
		}
	}
}

// ownStyle matches the sequences that this package may write.
var ownStyle = regexp.MustCompile(`\x1b\[(;?(1|3|4|9|38;2;\d+;\d+;\d+))*m`)

type failer interface{ Fatalf(string, ...any) }

func checkSafe(t failer, lines []string) {
	for _, line := range lines {
		text := ownStyle.ReplaceAllString(line, "")
		if text != termtext.Clean(text) || strings.ContainsAny(text, "\t\n") || openStyle(line) != "" {
			t.Fatalf("unsafe line %q", line)
		}
	}
}

func checkStream(t failer, theme Theme, width int, pieces []string) []string {
	s := NewMarkdown(theme, width).Stream()
	var before, got []string
	for _, piece := range pieces {
		s.Append(piece)
		frozen, tail := s.Lines()
		if len(frozen) < len(before) || !slices.Equal(frozen[:len(before)], before) {
			t.Fatalf("frozen lines changed from %q to %q", before, frozen)
		}
		before, got = slices.Clone(frozen), slices.Concat(frozen, tail)
		checkSafe(t, tail)
	}
	if want := NewMarkdown(theme, width).Render(strings.Join(pieces, "")); !slices.Equal(got, want) {
		t.Fatalf("streamed %q\nwhole %q", got, want)
	}
	checkSafe(t, got)
	return got
}

func chunks(text string, size int) (pieces []string) {
	for piece := range slices.Chunk([]byte(text), size) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

var fragments = []string{
	"\n", "\n", "\n\n", " ", "  ", "\t", "word", "a longer run of words", "世界", "👩‍👩‍👧", "e\u0301", "# ", "### ", "- ", "1. ", "> ", "- [ ] ", "---", "===",
	"```", "\n```go\n", "\n```\n", "~~", "*", "**", "_", "`", "|", "a|b\n-|:-:\n", "[a](http://b)", "![", "](", "<", ">", "<br>", "<http://a>", "\\", "/*", "*/",
	"&#27;[8m", "&#", "27;", "&amp;", "&#10;", "\x1b[8m", "\x1b]8;;x\a", "\u202e", "\r", "\xff",
}

func TestStreamEqualsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 80).Draw(t, "text"), "")
		theme := Theme{Dark: rapid.Bool().Draw(t, "dark"), NoColor: rapid.Bool().Draw(t, "no colour")}
		width := rapid.IntRange(1, 60).Draw(t, "width")
		lines := checkStream(t, theme, width, chunks(text, rapid.IntRange(1, 9).Draw(t, "piece")))
		for i, line := range lines {
			if ansi.StringWidth(line) > width || strings.HasSuffix(line, " ") || ansi.Strip(line) == "" && (i == 0 || i == len(lines)-1) {
				t.Fatalf("line %d of %q is too wide, padded or a blank edge", i, lines)
			}
		}
	})
}

func TestStreamEqualsWholePastTheLimits(t *testing.T) {
	checkStream(t, dark, 40, chunks(strings.Repeat("世 **a** ", 1200)+"\na|b\n-|-\n"+strings.Repeat("1|2\n", 70), 333))
}

func FuzzMarkdown(f *testing.F) {
	f.Add(strings.Join(fragments, ""), uint8(30), uint8(3))
	f.Add(step(1), uint8(60), uint8(7))
	f.Fuzz(func(t *testing.T, text string, width, size uint8) {
		checkStream(t, dark, int(width), chunks(text, int(size)+1+len(text)/20))
	})
}

func step(n int) string {
	return fmt.Sprintf("## Part %[1]d: drain the queue\n\nThe **reader** takes from `queue%[1]d` and tries again on failure, so that a slow "+
		"writer never holds up the *sender* for long.\n\n- look at the error\n- close it once\n- record try %[1]d\n\n```go\n"+
		"func drain%[1]d(ctx context.Context, queue <-chan Task) error {\n\tfor t := range queue {\n\t\tif err := t.Do(ctx, %[1]d); err != nil {\n"+
		"\t\t\treturn fmt.Errorf(\"task %[1]d: %%w\", err)\n\t\t}\n\t}\n\treturn nil\n}\n```\n\n", n)
}

// BenchmarkStream is a reply of 4,000 tokens at 200 a second, drawn 30 times a second and once more when it ends.
func BenchmarkStream(b *testing.B) {
	var text string
	for n := range 36 {
		text += step(n)
	}
	frames := chunks(text, len(text)/600)
	for b.Loop() {
		m := NewMarkdown(dark, 116)
		s := m.Stream()
		for _, piece := range frames {
			s.Append(piece)
			s.Lines()
		}
		m.Render(text)
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, text := range hostile {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				NewMarkdown(dark, 116).Render(text)
			}
		})
	}
}
