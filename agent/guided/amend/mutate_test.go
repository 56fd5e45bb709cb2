package amend

import (
	"slices"
	"strings"
	"testing"

	"heddle/agent/guided/source"
)

func TestMutantsReverseCommonSlips(t *testing.T) {
	for _, test := range []struct{ path, text, wrong, right string }{
		{"a.js", "function f(xs) {\n  return xs.sort();\n}\n", "sort()", "sort((a, b) => a - b)"},
		{"a.js", "function f(o) {\n  return o.n || 5;\n}\n", "||", "??"},
		{"a.py", "def f(a, b):\n    return a[0] <= b[1] and b[0] <= a[1]\n", "<=", "<"},
		{"a.py", "def f(s):\n    s.lower()\n    return s\n", "s.lower()", "s = s.lower()"},
		{"a.py", "def f(h, m):\n    return h * 3600 + h * 60\n", "+ h", "+ m"},
		{"a.py", "def f(xs=[]):\n    return xs\n", "[]):\n", "None):\n    if xs is None:\n        xs = []\n"},
		{"a.py", "def f(a, b):\n    return a - b\n", "a - b", "b - a"},
		{"a.go", "func f(n int) int {\n\treturn n / size\n}\n", "n / size", "(n + size - 1) / size"},
		{"a.go", "func f(n int) string {\n\treturn fmt.Sprintf(\"%02d\", n)\n}\n", "%02d", "%03d"},
	} {
		function, _ := source.New(test.path, test.text).Definition("f")
		if got := Mutants(function); !slices.Contains(got, strings.ReplaceAll(test.text, test.wrong, test.right)) {
			t.Errorf("%q is not among %q", test.right, got)
		}
	}
}

func TestAMemberIsRespelledAsItsTestHasIt(t *testing.T) {
	function, _ := source.New("a.js", "function f(o) {\n  return o.colour;\n}\n").Definition("f")
	if got := Respellings(function, "f({ color: 1 })"); !slices.Equal(got, []string{"function f(o) {\n  return o.color;\n}\n"}) {
		t.Errorf("%q", got)
	}
}
