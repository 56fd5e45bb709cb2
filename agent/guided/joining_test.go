package guided

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestSomethingNewJoinsTheOthers(t *testing.T) {
	const checks = "def is_red(c):\n    pass\n\n\ndef is_tan(c):\n    pass\n\n\n"
	for name, test := range map[string]struct {
		request         string
		before, changed files
		replies         []string
	}{
		"a function is listed, and defined ahead of its table": {
			"Add an is_blue function to a.py and hook it in so name() knows it",
			files{"a.py": checks + "ALL = {\n    \"red\": is_red,\n    \"tan\": is_tan,\n}\n\n\ndef name(c):\n    pass\n"},
			files{"a.py": checks + "def is_blue(c):\n    return c\n\n\nALL = {\n    \"red\": is_red,\n    \"tan\": is_tan,\n    \"blue\": is_blue,\n}\n\n\ndef name(c):\n    pass\n"},
			[]string{"(c):\n    return c"},
		},
		"its key comes from the order": {
			"Add is_blue(c) to a.py and register it in ALL under 7", files{"a.py": checks + "ALL = {\n    1: is_red,\n    2: is_tan,\n}\n"},
			files{"a.py": checks + "def is_blue(c):\n    return c\n\n\nALL = {\n    1: is_red,\n    2: is_tan,\n    7: is_blue,\n}\n"}, []string{":\n    return c"},
		},
		"it is not listed unasked": {
			"Add is_blue(c) to a.py", files{"a.py": checks + "ALL = [\n    is_red,\n    is_tan,\n]\n"},
			files{"a.py": checks + "def is_blue(c):\n    return c\n\n\nALL = [\n    is_red,\n    is_tan,\n]\n"}, []string{":\n    return c"},
		},
		"a file is loaded and listed like its neighbour": {
			"Add a shape for squares alongside the ring one, and register it",
			files{"shapes/__init__.py": "from .ring import Ring\n\nALL = {\n    \"ring\": Ring,\n}\n", "shapes/ring.py": "class Ring:\n    pass\n"},
			files{"shapes/__init__.py": "from .ring import Ring\nfrom .box import Box\n\nALL = {\n    \"ring\": Ring,\n    \"box\": Box,\n}\n", "shapes/box.py": "class Box:\n    pass\n"},
			[]string{"box.py", "class Box:\n    pass"},
		},
		"a missing module goes where it is loaded from": {
			"Write the missing twice(n), which doubles n", files{"a.js": "const { twice } = require('./lib/num');\n"},
			files{"lib/num.js": "function twice(n) {\n  return 2 * n;\n}\n\nmodule.exports = { twice };\n"}, []string{" {\n  return 2 * n;\n}"},
		},
		"also when the function has no name yet": {
			"A module it requires is missing. Write it: it should double a number", files{"a.js": "const twice = require('./num');\n"},
			files{"num.js": "module.exports = (n) => 2 * n;\n"}, []string{"module.exports = (n) => 2 * n;"},
		},
		"files that share a function's name get one entry": {
			"Add a shape for boxes like the others, and register it",
			files{"shapes/__init__.py": "ALL = {\n    \"dot\": dot.draw,\n    \"ring\": ring.draw,\n}\n", "shapes/ring.py": "def draw():\n    pass\n", "shapes/dot.py": "def draw():\n    pass\n"},
			files{"shapes/__init__.py": "ALL = {\n    \"dot\": dot.draw,\n    \"ring\": ring.draw,\n    \"box\": box.draw_box,\n}\n", "shapes/box.py": "def draw_box():\n    pass\n"},
			[]string{"box.py", "def draw_box():\n    pass"},
		},
		"a copy is listed too": {
			"Add a shape, the same as ring but with size 2, and register it",
			files{"shapes/__init__.py": "from . import dot, ring\n", "shapes/ring.py": "size = 1\n", "shapes/dot.py": "size = 0\n"},
			files{"shapes/__init__.py": "from . import dot, box, ring\n", "shapes/box.py": "size = 2\n"}, []string{"box.py", " 2"},
		},
		"a dictated definition is written as it is": {
			`Add "Dyke" to terms.md, defined as: A wall against water.`, files{"terms.md": "# Terms\n" + glossary("ABCEFGHI")},
			files{"terms.md": "# Terms\n" + glossary("ABC") + "\n## Dyke\n\nA wall against water.\n" + glossary("EFGHI")}, []string{" Dyke\n\nA ditch."},
		},
		"a plain word is a function among functions, and gets their decorator": {
			"add shuffle to a.py", files{"a.py": strings.ReplaceAll(checks+strings.ReplaceAll(checks, "is_", "was_"), "def ", "@step\ndef ") + "X = 1\n"},
			files{"a.py": strings.ReplaceAll(checks+strings.ReplaceAll(checks, "is_", "was_"), "def ", "@step\ndef ") + "X = 1\n\n\n@step\ndef shuffle(c):\n    return c\n"},
			[]string{"(c):\n    return c"},
		},
		"the quoted name is renamed, not the word for it": {
			"Change the event name 'jobDone' to 'jobEnded' wherever it is used", files{"a.js": "for (const event of ['jobDone']) on(event);\n"},
			files{"a.js": "for (const event of ['jobEnded']) on(event);\n"}, nil,
		},
		"an unrelated type keeps its method": {
			"Rename Door.go() to open. Bell.go() is unrelated.",
			files{"a.py": "class Door:\n    def go(self):\n        pass\n\n\nclass Bell:\n    def go(self):\n        pass\n", "b.py": "door.go()\nbell.go()\n"},
			files{"a.py": "class Door:\n    def open(self):\n        pass\n\n\nclass Bell:\n    def go(self):\n        pass\n", "b.py": "door.open()\nbell.go()\n"}, nil,
		},
		"an option takes its attribute along": {
			"Rename --out to --dest everywhere", files{"a.py": "p.add_argument('--out')\nargs = p.parse_args()\nprint(args.out)\n"},
			files{"a.py": "p.add_argument('--dest')\nargs = p.parse_args()\nprint(args.dest)\n"}, nil,
		},
		"a percentage becomes a fraction": {"Make the exam count for 55%", files{"a.py": "EXAM = 0.65\n"}, files{"a.py": "EXAM = 0.55\n"}, nil},
		"a wish that another file follows is an order": {
			"Set the port to 7350. The proxy has to follow it.", files{"a.toml": "port = 7100\n", "proxy.conf": "to localhost:7100;\n"},
			files{"a.toml": "port = 7350\n", "proxy.conf": "to localhost:7350;\n"}, []string{" 7350"},
		},
	} {
		t.Run(name, func(t *testing.T) { expectChanges(t, test.request, test.before, test.changed, test.replies) })
	}
}

func glossary(letters string) (text string) {
	for _, letter := range letters {
		text += "\n## " + string(letter) + "xe\n\nSomething.\n"
	}
	return text
}

func TestAFilesNameIsNoCueToRename(t *testing.T) {
	host := &fakeHost{files: files{"refs.bib": "@book{a,\n}\n"}}
	before := maps.Clone(host.files)
	if host.solve(t, "One more book for refs.bib: Sea Walls by Quill"); !maps.Equal(host.files, before) {
		t.Errorf("%q", host.files)
	}
}

func TestCommandsThatFollowTheProject(t *testing.T) {
	for request, want := range map[string]string{
		"Rename the util package to isbn":       "mv -n util isbn",
		"Run gen.py with seed 77":               "python3 gen.py --seed 77",
		"What's our test coverage?":             "go test -cover ./...",
		"What total does `node a.js 3` come to": "node a.js 3",
		"What does `node a.js 3` do?":           "",
	} {
		host := &fakeHost{files: files{"go.mod": "module m\n", "util/a.go": "package util\n", "gen.py": "import argparse\np.add_argument('--seed')\n"}}
		if host.solve(t, request); strings.Join(host.commands, "; ") != want {
			t.Errorf("%q ran %q, want %q", request, host.commands, want)
		}
	}
}

func TestEvidenceFollowsATrail(t *testing.T) {
	project := files{
		"codes.go": "package a\n\nconst exitBusy = 75\n", "lock.go": "package a\n\nfunc claim() int {\n\treturn exitBusy\n}\n",
		"stock.csv": "sku,supplier\nT-1,S1\nT-2,S2\n", "contacts.csv": "id,contact\nS1,Ada\nS2,Bea\n",
		"web/a.js": "header('X-Cache-Tier')\n", "web/b.js": "header('X-Cache-Age') // sets the header\n",
	}
	for request, test := range map[string]struct{ holds, lacks string }{
		"Which file sets the X-Cache-Tier header?":                          {"web/a.js", "web/b.js"},
		"It exits with status 75. Which function returns that?":             {"func claim", "sku"},
		"Look up the supplier of T-2 in stock.csv, then get me the contact": {"contact: Bea", "Ada"},
	} {
		if got := (&fakeHost{files: project}).solve(t, request).Question; !strings.Contains(got, test.holds) || strings.Contains(got, test.lacks) {
			t.Errorf("%q was asked as %s", request, got)
		}
	}
}

func TestWhatACommandWroteIsCounted(t *testing.T) {
	host := &fakeHost{files: files{"gen.py": "write()\n", "index.txt": "a\n"}, shell: func(h *fakeHost, _ string) (string, bool) {
		h.files["index.txt"] = "a\nb\nc\n"
		return "", true
	}}
	if got := host.solve(t, "Run gen.py, then tell me how many terms there are").Report; !strings.Contains(got, "`index.txt` has 3 lines.") {
		t.Error(got)
	}
}

func TestProgressTowardsPassing(t *testing.T) {
	at := func(line string) string { return "AssertionError\n  at a.test.js:" + line + ":1" }
	better := [][2]string{{"FAIL m [build failed]", "--- FAIL: TestA"}, {at("3"), at("4")}}
	for _, pair := range slices.Concat(better, [][2]string{{at("4"), at("3")}, {at("3"), "TypeError\n  at a.test.js:4:1"}, {"--- FAIL: TestA", "FAIL m [build failed]"}}) {
		if got := (&run{output: pair[1]}).improvesOn(&run{output: pair[0]}); got != slices.Contains(better, pair) {
			t.Errorf("%q after %q: %t", pair[1], pair[0], got)
		}
	}
}
