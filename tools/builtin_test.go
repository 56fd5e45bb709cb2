package tools

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/tools/permit"
)

type arguments = map[string]any

// desk is a project with the tools, and a model's memory of what they showed.
type desk struct {
	testing.TB
	project string
	in      Input
}

// newDesk takes files as "path=content".
func newDesk(t testing.TB, files ...string) *desk {
	t.Helper()
	home, _ := filepath.EvalSymlinks(t.TempDir())
	for _, variable := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, home)
	}
	d := &desk{TB: t, project: filepath.Join(home, "project"), in: Input{Budget: 2000, Spill: filepath.Join(home, "spill")}}
	d.must(os.Mkdir(d.project, 0o755))
	d.put(files...)
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.project, name) }

func (d *desk) put(files ...string) {
	d.Helper()
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		d.must(errors.Join(os.MkdirAll(filepath.Dir(d.path(name)), 0o755), os.WriteFile(d.path(name), []byte(content), 0o644)))
	}
}

func (d *desk) holds(name, want string) {
	d.Helper()
	if got, err := os.ReadFile(d.path(name)); err != nil || string(got) != want {
		d.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (d *desk) prepare(name string, args arguments) (Action, error) {
	d.in.Args, d.in.Withheld = chat.JSON(args), permit.Secret
	for _, tool := range Builtin(d.project, "MODEL_KEY") {
		if tool.Spec().Name == name {
			return tool.Prepare(d.Context(), d.in)
		}
	}
	return Action{}, errors.New("no such tool")
}

func (d *desk) runWith(ctx context.Context, lent Runtime, name string, args arguments) chat.Result {
	action, err := d.prepare(name, args)
	if err != nil {
		return errorResult(err)
	}
	result := action.Run(ctx, lent)
	if result.View != nil {
		d.in.Views = append(d.in.Views, *result.View)
	}
	return result
}

// expect runs a call and checks its status, that its text has each part, and that it keeps to the budget.
func (d *desk) expect(status chat.Status, name string, args arguments, parts ...string) chat.Result {
	d.Helper()
	result := d.runWith(d.Context(), Runtime{}, name, args)
	ok := result.Status == status && len(result.Text) <= d.in.Budget
	for _, part := range parts {
		ok = ok && strings.Contains(result.Text, part)
	}
	if !ok {
		d.Errorf("%s %.200s\n got %s %q\nwant %s with %q", name, d.in.Args, result.Status, result.Text, status, parts)
	}
	return result
}

func (d *desk) says(name string, args arguments, want string) {
	d.Helper()
	if got := d.expect(chat.OK, name, args).Text; got != want {
		d.Errorf("%s %s\n got %q\nwant %q", name, d.in.Args, got, want)
	}
}

func TestSpecsStayCheap(t *testing.T) {
	size := 0
	for _, tool := range Builtin(".") {
		spec := tool.Spec()
		size += len(chat.JSON(arguments{"type": "function", "function": arguments{"name": spec.Name, "description": spec.Description, "parameters": spec.Schema()}}))
	}
	if t.Log(size, "bytes"); size > 1400 {
		t.Errorf("the specs take %d bytes", size)
	}
}

func TestBadArguments(t *testing.T) {
	d := newDesk(t, "a=kept")
	d.expect(chat.Failed, chat.EditFile, arguments{"path": "a", "old_string": "kept"}, "needs new_string")
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "a", "content": json.RawMessage("null")}, "needs content")
	d.expect(chat.Failed, chat.ReadFile, arguments{"path": 1}, "bad arguments")
	d.expect(chat.Failed, chat.ReadFile, arguments{"path": "a\x00b"})
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "new/", "content": ""}, "names no file")
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "x\ny", "content": ""}, "line break")
	d.expect(chat.Failed, chat.WriteFile, arguments{"path": "a/b", "content": ""})
	d.holds("a", "kept")
}

func TestWrongPathsGetRealOnes(t *testing.T) {
	d := newDesk(t, "cmd/main.go", "lib/main.go", "lib/parser.py", "README.md")
	for wrong, want := range map[string]string{
		"/no-such-home/user/project/lib/main.go": "Did you mean: lib/main.go, cmd/main.go",
		"parsre.py":                              "Did you mean: lib/parser.py",
		"readme":                                 "Did you mean: README.md",
		`lib\parser.js`:                          "Did you mean: lib/parser.py",
		"unlike":                                 "which has: README.md, cmd/main.go",
	} {
		d.expect(chat.Failed, chat.ReadFile, arguments{"path": wrong}, want)
	}
	d.expect(chat.Failed, chat.ListFiles, arguments{"path": "src/lib"}, "Did you mean: lib")
	d.says(chat.ListFiles, arguments{"path": d.path("cmd")}, "cmd/main.go")
}

func TestProjectHelpers(t *testing.T) {
	d := newDesk(t, ".env=KEY", "../outside=x", "a=\ufeffone\r\ntwo\r\n")
	if text, cut, err := Instructions(d.project, 100); text != "" || cut || err != nil {
		t.Errorf("without AGENTS.md: %q, %v, %v", text, cut, err)
	}
	d.put("AGENTS.md=\ufefffirst\r\nsecond\r\n")
	if text, cut, err := Instructions(d.project, 9); text != "first\n" || !cut || err != nil {
		t.Errorf("Instructions = %q, %v, %v", text, cut, err)
	}
	if text, err := ReadText(d.project, "a", 100); text != "one\ntwo\n" || err != nil {
		t.Errorf("ReadText = %q, %v", text, err)
	}
	for _, refused := range []string{".env", "../outside", "a", "gone", "."} {
		if text, err := ReadText(d.project, refused, 5); err == nil || text != "" {
			t.Errorf("ReadText(%s) = %q", refused, text)
		}
	}

}
