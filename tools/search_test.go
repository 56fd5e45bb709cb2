package tools

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"heddle/internal/chat"
)

func TestList(t *testing.T) {
	d := newDesk(t, ".gitignore=*.o\nout/", "a.go", "src/b.go", "src/b.o", "src/deep/c.js", "out/x.go", "hollow/y.o", "[id]/p.js")
	d.says(chat.ListFiles, nil, ".gitignore\n[id]/p.js\na.go\nhollow/\nsrc/b.go\nsrc/deep/c.js")
	d.says(chat.ListFiles, arguments{"path": "src"}, "src/b.go\nsrc/deep/c.js")
	d.says(chat.ListFiles, arguments{"pattern": "*.go"}, "a.go\nsrc/b.go")
	d.says(chat.ListFiles, arguments{"path": "src", "pattern": "src/**/*.{js,ts}"}, "src/deep/c.js")
	d.says(chat.ListFiles, arguments{"path": "src/*.go"}, "src/b.go")
	d.says(chat.ListFiles, arguments{"pattern": "C.j"}, "src/deep/c.js")
	d.says(chat.ListFiles, arguments{"path": "out"}, "out/x.go")
	d.says(chat.ListFiles, arguments{"path": "[id]"}, "[id]/p.js")
	d.says(chat.ListFiles, arguments{"pattern": "*.rs"}, "No files found.")
	d.expect(chat.Failed, chat.ListFiles, arguments{"pattern": "[a"}, "not a glob")
	for i := range 300 {
		d.put(fmt.Sprintf("src/many/%d.txt", i))
	}
	d.expect(chat.OK, chat.ListFiles, nil, "a.go\n", "src/deep/c.js\nsrc/many/ (300 files)")
	d.expect(chat.OK, chat.ListFiles, arguments{"pattern": "*.txt"}, "of 300 files")
}

func TestSearch(t *testing.T) {
	d := newDesk(t, ".gitignore=*.log", "a.go=\ufeffone\r\ncall(x)\r\nlast", "src/b.py=x\none\n", "c.log=one", "binary=one\x00", "wide=\xff\xfeh\x00i\x00")
	d.says(chat.SearchFiles, arguments{"pattern": "^one$"}, "a.go:1:one\nsrc/b.py:2:one")
	d.says(chat.SearchFiles, arguments{"pattern": "(?i)LAST|HI"}, "a.go:3:last\nwide:1:hi")
	d.says(chat.SearchFiles, arguments{"pattern": "one", "path": "src/b.py"}, "src/b.py:2:one")
	d.says(chat.SearchFiles, arguments{"pattern": "one", "path": "*.py"}, "src/b.py:2:one")
	d.says(chat.SearchFiles, arguments{"pattern": "one", "path": "c.log"}, "c.log:1:one")
	d.says(chat.SearchFiles, arguments{"pattern": "no(thing)"}, "No matches.")
	d.says(chat.SearchFiles, arguments{"pattern": "*.zig"}, "No matches. The pattern is looked for within files. To find files by name use list_files.\n[Pattern: searched as plain text.]")
	for _, pattern := range []string{"call(", "call(x)", "*call.*", `call\|absent`} {
		d.expect(chat.OK, chat.SearchFiles, arguments{"pattern": pattern}, "a.go:2:call(x)\n[Pattern: ")
	}
	d.put("../beside/x=one", "src/.env=one", "min.js="+strings.Repeat("é", 100_000)+"needle"+strings.Repeat("é", 1000), "many="+numbered(500))
	d.says(chat.SearchFiles, arguments{"pattern": "one", "path": "src"}, "src/b.py:2:one\n[Skipped as secret: src/.env]")
	d.expect(chat.OK, chat.SearchFiles, arguments{"pattern": "one", "path": "../beside"}, "beside/x:1:one")
	d.expect(chat.OK, chat.SearchFiles, arguments{"pattern": "needle"}, "min.js:1:…é", "éneedleé")
	d.expect(chat.OK, chat.SearchFiles, arguments{"pattern": "value"}, "many:1:", "More matches")
}

func TestPrefilterLosesNoLine(t *testing.T) {
	parts := rapid.SampledFrom([]string{"a", "b", "ab", "B", "é", ".", "|", "(a|bb)", "(?i)", "(?i:ab)", "*", "+", "?", "{0,2}", "{2}", "^", "$", "[ab]", `\b`})
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(rapid.SliceOfN(parts, 1, 6).Draw(t, "pattern"), "")
		text := rapid.StringOf(rapid.RuneFrom([]rune("abABéÉ \n"))).Draw(t, "text")
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return
		}
		var got, want []int
		for i, line := range slices.Collect(strings.Lines(text)) {
			if expression.MatchString(strings.TrimSuffix(line, "\n")) {
				want = append(want, i+1)
			}
		}
		newMatcher(pattern, "").each([]byte(text), func(number int, _ []byte, _ int) bool {
			got = append(got, number)
			return true
		})
		if !slices.Equal(got, want) {
			t.Fatalf("got lines %v, want %v", got, want)
		}
	})
}

func TestAFoldedNeedleIsFoundWhereItFirstIs(t *testing.T) {
	letters := rapid.RuneFrom([]rune("aAbBqQ_\x7f\x01"))
	rapid.Check(t, func(t *rapid.T) {
		sought, text := rapid.StringOfN(letters, 1, 4, -1).Draw(t, "sought"), rapid.StringOfN(letters, 0, 200, -1).Draw(t, "text")
		text = strings.Repeat("e", rapid.IntRange(0, 50).Draw(t, "before")) + text + strings.ToUpper(sought)
		if got, want := newNeedle(sought, true).index([]byte(text), 0), strings.Index(strings.ToLower(text), strings.ToLower(sought)); got != want {
			t.Fatalf("found at %d, want %d", got, want)
		}
	})
}

func BenchmarkTree(b *testing.B) {
	for _, files := range []int{5_000, 50_000} {
		d, content := newDesk(b), numbered(100)
		for i := range files {
			d.put(fmt.Sprintf("d%d/e%d/f%d.go=%s", i/1000, i/20, i, content))
		}
		b.Run(fmt.Sprint("list/", files), func(b *testing.B) {
			for b.Loop() {
				d.expect(chat.OK, chat.ListFiles, nil)
			}
		})
		for name, pattern := range map[string]string{"literal": "needle", "regex": `func \w+Needle\(`, "folded": "(?i)needle"} {
			b.Run(fmt.Sprint(name, "/", files), func(b *testing.B) {
				for b.Loop() {
					d.says(chat.SearchFiles, arguments{"pattern": pattern}, "No matches.")
				}
			})
		}
	}
}
