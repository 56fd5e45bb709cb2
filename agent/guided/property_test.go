package guided

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"heddle/agent/guided/source"
)

var someLines = rapid.SliceOfN(rapid.SampledFrom([]string{"", "a = 1", "b = 2", "    c = 'x'", "# note", "def f():", "}", "[s]", "界"}), 1, 12)

func TestSmallestEditIsUniqueAndExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := "x\n"+source.Join(someLines.Draw(t, "before")), source.Join(someLines.Draw(t, "after"))
		host := &fakeHost{files: files{"a.txt": before}}
		s := &solver{host: host, project: gather(host)}
		if err := s.write("a.txt", after); err != nil || host.files["a.txt"] != after {
			t.Fatalf("wrote %q: %v", host.files["a.txt"], err)
		}
	})
}

func FuzzSolve(f *testing.F) {
	f.Add("Add a half(x) function to a.go, then run it", "package a\n\nimport (\n\t\"fmt\"\n)\n", "(x int) int {\n\treturn os.X\n}")
	f.Add("rename `a` to b; the tests fail", "class A:\n    def a(self):\n        pass\n", "def a():\n\n# ...")
	f.Add("create a.md with \"x\" and set y to 2", "# T\n\n- [x] y\n", "```")
	f.Fuzz(func(t *testing.T, request, text, reply string) {
		host := &fakeHost{files: files{"a.go": text, "b.py": text, "c.js": text, "d.md": text}, replies: []string{reply, reply, text}}
		before := maps.Clone(host.files)
		if closing, err := Solve(Job{Request: request, Room: 300, ReadOnly: true}, host); err == nil && !maps.Equal(host.files, before) {
			t.Fatalf("a read-only job changed files: %+v", closing)
		}
		_, _ = Solve(Job{Request: request, Room: 300}, host) // must not panic
	})
}
