package patch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type editCase struct {
	Kind, Before, Error string
	Old                 string `json:"old_string"`
	New                 string `json:"new_string"`
	All                 bool   `json:"replace_all"`
	After               *string
}

func loadCases(t testing.TB) (cases []editCase) {
	for _, file := range []string{"testdata/edits.jsonl", "testdata/more-edits.jsonl"} {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c editCase
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

func TestCases(t *testing.T) {
	for _, c := range loadCases(t) {
		t.Run(c.Kind, func(t *testing.T) {
			edit, err := Apply([]byte(c.Before), c.Old, c.New, c.All)
			if c.After == nil {
				if err == nil || !strings.Contains(err.Error(), c.Error) {
					t.Errorf("got %q, %v; want an error with %q", edit.Content, err, c.Error)
				}
			} else if err != nil || string(edit.Content) != *c.After {
				t.Errorf("got %q, %v\nwant %q", edit.Content, err, *c.After)
			}
		})
	}
}

func TestBytesThatAreNotUTF8Survive(t *testing.T) {
	file := []byte("caf\xe9 = 1\r\nna\xefve = 2\n")
	want := "caf\xe9 = 3\r\nna\xefve = 2\n"
	if edit, err := Apply(file, `caf\xE9 = 1`, `caf\xE9 = 3`, false); err != nil || string(edit.Content) != want {
		t.Errorf("Apply = %q, %v", edit.Content, err)
	}
	if got := Rewrite(file, strings.Replace(Show(string(file)), "1", "3", 1)); string(got) != want {
		t.Errorf("Rewrite = %q", got)
	}
}

func TestGuesses(t *testing.T) {
	for _, text := range []string{"x = 1\ny = 2", `x = 1\ny = 2`} {
		edit, _ := Apply([]byte("def f():\n    x = 1\n"), "x = 1", text, false)
		if n := len(edit.Guesses); n == 0 || string(edit.Guesses[n-1].Content) != "def f():\n    x = 1\n    y = 2\n" {
			t.Errorf("guesses for %q: %+v", text, edit.Guesses)
		}
	}
}

func TestRewriteKeepsUnchangedLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var before, content, want strings.Builder
		for i := range rapid.IntRange(1, 300).Draw(t, "lines") {
			line := fmt.Sprint(i, rapid.SampledFrom([]string{"\n", "\r\n", "\xff\n", "\x1b \r\n", "\r\r\n"}).Draw(t, "end"))
			before.WriteString(line)
			if rapid.Bool().Draw(t, "kept") {
				content.WriteString(Show(line))
				want.WriteString(line)
			}
		}
		if got := Rewrite([]byte(bom+before.String()), content.String()); string(got) != bom+want.String() {
			t.Fatalf("got %q, want %q", got, want.String())
		}
	})
}

// Whatever style and margin the model quotes a block in, the result has the file's.
func TestIndentationFollowsTheFile(t *testing.T) {
	units := rapid.SampledFrom([]string{"\t", "  ", "    "})
	rapid.Check(t, func(t *rapid.T) {
		depths := []int{0, 1, 2}
		for range rapid.IntRange(0, 6).Draw(t, "lines") {
			depths = append(depths, rapid.IntRange(1, depths[len(depths)-1]+1).Draw(t, "depth"))
		}
		render := func(unit string, margin, count int, name string) (text string) {
			for i, depth := range depths[:count] {
				text += fmt.Sprintf("%s%s%d()\n", strings.Repeat(unit, margin+depth), name, i)
			}
			return text
		}
		fileUnit, sentUnit := units.Draw(t, "file"), units.Draw(t, "sent")
		fileMargin, sentMargin := rapid.IntRange(0, 3).Draw(t, "file margin"), rapid.IntRange(1, 3).Draw(t, "sent margin")
		edit, err := Apply([]byte("top\n"+render(fileUnit, fileMargin, 3, "a")+"end\n"),
			render(sentUnit, sentMargin, 3, "a"), render(sentUnit, sentMargin, len(depths), "b"), false)
		if want := "top\n" + render(fileUnit, fileMargin, len(depths), "b") + "end\n"; err != nil || string(edit.Content) != want {
			t.Fatalf("got %q, %v; want %q", edit.Content, err, want)
		}
	})
}

// However the lines are indented, an edit changes the words that it was asked to change and no others.
func TestOnlyIndentationIsEverMended(t *testing.T) {
	margins := rapid.SampledFrom([]string{"", "", " ", "  ", "    ", "\t", "\t\t"})
	bodies := rapid.SampledFrom([]string{"", "\u2028", "a {", "}", "b:", "- c", "# d", "e()"})
	draw := func(t *rapid.T, label string, least int) (lines []string) {
		for range rapid.IntRange(least, 4).Draw(t, label) {
			lines = append(lines, margins.Draw(t, "margin")+bodies.Draw(t, "body"))
		}
		return lines
	}
	rapid.Check(t, func(t *rapid.T) {
		found := append([]string{margins.Draw(t, "margin") + "anchor"}, draw(t, "found", 0)...)
		var old []string
		for _, line := range found {
			old = append(old, margins.Draw(t, "sent")+strings.TrimLeft(line, blanks))
		}
		text, rest := strings.Join(draw(t, "new", 1), "\n"), "\n"+strings.Join(draw(t, "rest", 0), "\n")+"\nend\n"
		edit, err := Apply([]byte("top\n"+strings.Join(found, "\n")+rest), strings.Join(old, "\n")+"\n", text+"\n", false)
		if err == nil && !slices.Equal(strings.Fields(string(edit.Content)), strings.Fields("top\n"+text+rest)) {
			t.Fatalf("got %q", edit.Content)
		}
	})
}

func FuzzApply(f *testing.F) {
	for _, c := range loadCases(f) {
		f.Add(c.Before, c.Old, c.New, c.All)
	}
	f.Fuzz(func(t *testing.T, body, old, text string, all bool) {
		const head, tail = bom + "\x01\xfe\r\n", "\r\n\x02\xfd"
		if strings.ContainsAny(Show(old), `␁␂\`) && strings.ContainsAny(Show(old), "␁␂xFED") || isBlank(Show(old)) || len(old) < 2 {
			_, _ = Apply([]byte(body), old, text, all)
			return
		}
		edit, err := Apply([]byte(head+"␁\n"+body+"\n␂"+tail), old, text, all)
		if err == nil && (!bytes.HasPrefix(edit.Content, []byte(head)) || !bytes.HasSuffix(edit.Content, []byte(tail))) {
			t.Errorf("bytes outside the match changed: %q", edit.Content)
		}
		if got := Rewrite([]byte(body), Show(strings.TrimPrefix(body, bom))); string(got) != body && !strings.HasPrefix(body, bom+bom) {
			t.Errorf("rewriting %q as it is gave %q", body, got)
		}
	})
}

func BenchmarkApply10MB(b *testing.B) {
	var file bytes.Buffer
	for i := 0; file.Len() < 10<<20; i++ {
		fmt.Fprintf(&file, "\tvalue%d := compute(%d, \"some text\")\n", i, i)
	}
	for name, old := range map[string]string{"exact": "value200000 :=", "loose": "    value200000 :=", "miss": "value200000 = compute(1)"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Apply(file.Bytes(), old, "    other :=", false); (err != nil) != (name == "miss") {
					b.Fatal(err)
				}
			}
		})
	}
}
