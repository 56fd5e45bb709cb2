package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"heddle/internal/chat"
)

func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "\tvalue%d := compute(\"some text\")\n", i+1)
	}
	return text.String()
}

func TestRead(t *testing.T) {
	d := newDesk(t, "a=\ufeffone\r\nt\xe9o\r\n\x1b[1mthree", "empty", "binary=a\x00b", "wide=\xff\xfeh\x00i\x00", "dir/x")
	d.says(chat.ReadFile, arguments{"path": "a"}, "one\nt\\xE9o\n␛[1mthree")
	d.says(chat.ReadFile, arguments{"path": "a", "offset": 0, "limit": 1}, "one\n[Showing lines 1-1 of 3. For more use offset=2.]")
	d.says(chat.ReadFile, arguments{"path": "a", "offset": 3}, "␛[1mthree\n[Showing lines 3-3 of 3. End of file.]")
	d.says(chat.ReadFile, arguments{"path": "empty"}, "[Empty file]")
	d.says(chat.ReadFile, arguments{"path": "wide"}, "hi")
	d.says(chat.ReadFile, arguments{"path": "dir"}, "dir/x")
	d.expect(chat.Failed, chat.ReadFile, arguments{"path": "a", "offset": 4}, "only 3 lines")
	d.expect(chat.Failed, chat.ReadFile, arguments{"path": "binary"}, "binary file")
}

func TestWriteNeedsTheWholeCurrentText(t *testing.T) {
	d := newDesk(t, "a="+numbered(150), "long=x\n"+strings.Repeat("é", 100_000)+"\ny\n")
	replace := arguments{"path": "a", "content": "new\n"}
	for offset := 1; ; {
		d.expect(chat.Failed, chat.WriteFile, replace, "Read it first")
		view := d.expect(chat.OK, chat.ReadFile, arguments{"path": "a", "offset": offset}).View
		if offset = view.Last + 1; view.End {
			break
		}
	}
	d.expect(chat.OK, chat.EditFile, arguments{"path": "a", "old_string": "value7 ", "new_string": "seven "}, "line 7")
	views := d.in.Views
	d.in.Views = views[1:]
	d.expect(chat.Failed, chat.WriteFile, replace, "Read it first")
	d.in.Views = views
	d.expect(chat.OK, chat.WriteFile, replace, "Replaced a (1 line)")
	d.expect(chat.OK, chat.WriteFile, replace, "already has")
	d.expect(chat.OK, chat.WriteFile, arguments{"path": "a", "content": "newer\n"})
	d.put("a=the user's\n")
	d.expect(chat.Failed, chat.WriteFile, replace, "Read it first")

	for offset := range 3 {
		d.expect(chat.OK, chat.ReadFile, arguments{"path": "long", "offset": offset + 1})
	}
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "long", "content": ""}, "Read it first")
}

func TestWriteKeepsWhatDidNotChange(t *testing.T) {
	d := newDesk(t, "a=\ufeffone\r\nt\xe9o\nthree\r\n", "wide=\xfe\xff\x00a\x00\r\x00\n")
	seen := d.expect(chat.OK, chat.ReadFile, arguments{"path": "a"}).Text
	result := d.expect(chat.OK, chat.WriteFile, arguments{"path": "a", "content": seen + "four\n"})
	d.holds("a", "\ufeffone\r\nt\xe9o\nthree\r\nfour\r\n")
	if result.Summary != "+1 -0" || !strings.HasPrefix(result.Diff, "--- a/a\n+++ b/a\n") {
		t.Errorf("%+v", result)
	}
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "a", "content": "one\n# ... rest unchanged\n"}, "placeholder")
	d.expect(chat.OK, chat.EditFile, arguments{"path": "wide", "old_string": "a", "new_string": "b\nc"})
	d.holds("wide", "\xfe\xff\x00b\x00\r\x00\n\x00c\x00\r\x00\n")
}

func TestEditCases(t *testing.T) {
	data, err := os.ReadFile("patch/testdata/edits.jsonl")
	d := newDesk(t)
	d.must(err)
	t.Setenv("PATH", "") // the interpreters only slow this down
	for line := range bytes.Lines(data) {
		var c arguments
		d.must(json.Unmarshal(line, &c))
		d.put(fmt.Sprint(c["path"], "=", c["before"]))
		status, want := chat.OK, c["after"]
		if want == nil {
			status, want = chat.Failed, c["before"]
		}
		d.expect(status, chat.EditFile, c)
		d.holds(fmt.Sprint(c["path"]), fmt.Sprint(want))
	}
}

func TestEditRevealsNothingUnasked(t *testing.T) {
	d := newDesk(t, ".env=KEY=hunter2\nA=1\nA=1\n")
	for _, old := range []string{"KEY=hunter", "KEY=hunter3", "A=1", ""} {
		action, err := d.prepare(chat.EditFile, arguments{"path": ".env", "old_string": old, "new_string": "KEY=hunter2"})
		if err != nil || action.Effect != chat.Read || action.Paths[0] != d.path(".env") {
			t.Errorf("%q: %+v, %v", old, action, err)
		}
	}
	d.expect(chat.OK, chat.EditFile, arguments{"path": ".env", "old_string": "KEY=hunter1", "new_string": "KEY=hunter2"}, "already has")
	d.expect(chat.Failed, chat.EditFile, arguments{"path": ".env", "old_string": "KEY=hunter3", "new_string": "B"}, "\nKEY=hunter2")
}

func TestSyntaxErrors(t *testing.T) {
	d := newDesk(t)
	d.expect(chat.OK, chat.EditFile, arguments{"path": "p/a.go", "old_string": "", "new_string": "package a\nvar x = \n"}, "Created p/a.go", "\nSyntax error: line 2")
	d.says(chat.EditFile, arguments{"path": "p/a.go", "old_string": "package a", "new_string": "package b"}, "Edited p/a.go at line 1.")
	for i, wrapped := range []string{"```go\npackage a\n```", `package a\n`, "1: package a\n"} {
		d.expect(chat.OK, chat.WriteFile, arguments{"path": fmt.Sprint(i, ".go"), "content": wrapped}, "Mended")
		d.holds(fmt.Sprint(i, ".go"), "package a\n")
	}
	d.expect(chat.OK, chat.WriteFile, arguments{"path": "a.md", "content": "```\nx\n```"})
	d.holds("a.md", "```\nx\n```")
	if _, err := exec.LookPath("python3"); err == nil {
		d.put("a.py=def f():\n    x = 1\n    return x\n")
		d.expect(chat.OK, chat.EditFile, arguments{"path": "a.py", "old_string": "x = 1", "new_string": "x = 1\nx += 1"}, "Mended")
		d.holds("a.py", "def f():\n    x = 1\n    x += 1\n    return x\n")
	}
}

func TestChangedWhileDeciding(t *testing.T) {
	d := newDesk(t, "a=one")
	for _, args := range []arguments{{"path": "a", "old_string": "one", "new_string": "two"}, {"path": "b", "old_string": "", "new_string": "two"}} {
		action, err := d.prepare(chat.EditFile, args)
		d.must(err)
		d.put(fmt.Sprint(args["path"], "=one more"))
		if result := action.Run(t.Context(), Runtime{}); !strings.Contains(result.Text, "changed in the meantime") {
			t.Errorf("%+v", result)
		}
		d.holds(fmt.Sprint(args["path"]), "one more")
	}
	d.must(os.Chmod(d.path("a"), 0o444))
	d.expect(chat.Failed, chat.EditFile, arguments{"path": "a", "old_string": "one", "new_string": "two"}, "read-only")
}

func BenchmarkRead10MB(b *testing.B) {
	d := newDesk(b, "a="+numbered(280_000))
	for b.Loop() {
		d.expect(chat.OK, chat.ReadFile, arguments{"path": "a", "offset": 200_000})
	}
}

func BenchmarkEdit(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			d := newDesk(b, "a="+numbered(28_000*megabytes))
			from, to := fmt.Sprint("value", 20_000*megabytes, " "), "other "
			for b.Loop() {
				d.expect(chat.OK, chat.EditFile, arguments{"path": "a", "old_string": from, "new_string": to}, "Edited")
				from, to = to, from
			}
		})
	}
}
