package source

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"testing"

	"pgregory.net/rapid"
)

func TestArguments(t *testing.T) {
	for _, test := range []struct{ path, head, object, want string }{
		{"a.py", "def f(a, b: int, c=1):", `{"b": null, "a": [true, "x"]}`, `[True, "x"], None`},
		{"a.js", "function f(o) {", `{"o": {"n": 1.50}} and so on`, `{"n": 1.50}`},
		{"a.go", "func f(b *Bin, x, y []int) int {", `{"b": {"N": 2}, "x": [1], "y": []}`, `&Bin{N: 2}, []int{1}, []int{}`},
		{"a.py", "def f(a, b):", `{"a": 1}`, ""},
		{"a.py", "def f(a):", `{"a": open}`, ""},
	} {
		f := New(test.path, test.head+"\n")
		got, ok := Arguments(f.Language(), f.Whole().Parameters(), test.object)
		if ok != (test.want != "") || ok && got != test.want {
			t.Errorf("%s with %s: %q, %v", test.head, test.object, got, ok)
		}
	}
}

func holdsCall(arguments string) (found bool) {
	call, err := parser.ParseExpr("[]any{" + arguments + "}")
	if err == nil {
		ast.Inspect(call, func(node ast.Node) bool {
			_, isCall := node.(*ast.CallExpr)
			found = found || isCall
			return true
		})
	}
	return found
}

func TestArgumentsAreOnlyData(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("a()\"\\,:{}\n")))
	rapid.Check(t, func(t *rapid.T) {
		object, _ := json.Marshal(map[string]map[string]string{"a": rapid.MapOf(text, text).Draw(t, "value")})
		if got, ok := Arguments(Go, []Parameter{{Name: "a", Type: "T"}}, string(object)); !ok || holdsCall(got) {
			t.Fatalf("%s became %s", object, got)
		}
	})
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"a": [{"b": "x()"}, 1e9, null]}`)
	f.Fuzz(func(t *testing.T, object string) {
		if got, ok := Arguments(Go, []Parameter{{Name: "a", Type: "[]T"}}, object); ok && holdsCall(got) {
			t.Fatalf("%s became %s", object, got)
		}
	})
}
