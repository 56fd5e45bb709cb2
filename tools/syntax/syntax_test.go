package syntax

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	witness := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	for _, c := range []struct{ needs, path, content, want string }{
		{"", "a.go", "\ufeffpackage a\r\n", ""},
		{"", "a.go", "package a\n\nfunc f( {\n}\n", "line 3:"},
		{"", "a.JSON", "{\n\"a\": 1,\n}\n", "line 3:"},
		{"", "a.json", "[1]", ""},
		{"", "tsconfig.json", "{ // why\n}", ""},
		{"", "a.yaml", "a: !Ref b\n---\nb: ${{ c }}\n", ""},
		{"", "a.yml", "a: 1\n---\nb: 1\n  c: 2\n", "line 4:"},
		{"", "chart.yaml", "{{- if .A }}\na: 1\n{{- end }}\n", ""},
		{"", "a.sh", "echo a\nif true; then\n", "line 2:"},
		{"", "a.txt", "{", ""},
		{"python3", "a.py", fmt.Sprintf("open(%q, 'w')\nx = '\\d'\n", witness), ""},
		{"python3", "a.py", "def f():\n    pass\nreturn 1\n", "line 3: 'return' outside function, at: return 1"},
		{"node", "a.js", fmt.Sprintf("require('fs').writeFileSync(%q, '')\nreturn\n", witness), ""},
		{"node", "a.js", "import a from 'a'\nawait a\n", ""},
		{"node", "a.js", "import a from 'a'\nlet = = 1\n", "line 2:"},
		{"node", "a.js", "const a = <b>c</b>\n", ""},
		{"node", "a.cjs", "import a from 'a'\n", "line 1:"},
	} {
		if _, err := exec.LookPath(c.needs); c.needs != "" && err != nil {
			continue
		}
		if got := Check(t.Context(), c.path, []byte(c.content)); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("Check(%s, %q) = %q, want %q", c.path, c.content, got, c.want)
		}
	}
	if _, err := os.Stat(witness); err == nil {
		t.Error("the content was run")
	}
}

func TestNoInterpreterNoProblem(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if got := Check(t.Context(), "a.py", []byte("(")) + Check(t.Context(), "a.js", []byte("(")); got != "" {
		t.Error(got)
	}
}

func TestIntroduced(t *testing.T) {
	broken := []byte("package a\nvar = 1\n")
	if got := Introduced(t.Context(), "a.go", broken, append([]byte("// moved down\n"), broken...)); got != "" {
		t.Errorf("an old error is reported: %s", got)
	}
	if Introduced(t.Context(), "a.go", broken, []byte("package a\nfunc {\nvar = 1\n")) == "" {
		t.Error("a new error is not reported")
	}
}
