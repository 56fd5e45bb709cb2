package guided

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"heddle/agent/guided/english"
	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/tools/patch"
)

type files = map[string]string

// fakeHost is a project in memory with a scripted model.
type fakeHost struct {
	files    files
	replies  []string
	asked    []Question
	commands []string
	// shell answers a command; without it every command succeeds.
	shell  func(h *fakeHost, command string) (output string, ok bool)
	denied bool
}

func (h *fakeHost) Ask(question Question) (string, bool, error) {
	h.asked = append(h.asked, question)
	if len(h.replies) == 0 {
		return "", false, nil
	}
	reply := h.replies[0]
	h.replies = h.replies[1:]
	return reply, false, nil
}

func (h *fakeHost) Call(name string, fields ...chat.Field) (chat.Result, error) {
	var args struct {
		Path, Content, Command string
		Old                    string `json:"old_string"`
		New                    string `json:"new_string"`
		All                    bool   `json:"replace_all"`
	}
	if err := json.Unmarshal(chat.Object(fields...), &args); err != nil {
		return chat.Result{}, err
	}
	if h.denied && name != chat.ReadFile {
		return chat.Result{Status: chat.Denied}, nil
	}
	switch name {
	case chat.WriteFile:
		h.files[args.Path] = args.Content
	case chat.EditFile:
		edit, err := patch.Apply([]byte(h.files[args.Path]), args.Old, args.New, args.All)
		if err != nil {
			return chat.Result{}, err
		}
		h.files[args.Path] = string(edit.Content)
	case chat.Bash:
		h.commands = append(h.commands, args.Command)
		if h.shell != nil {
			output, ok := h.shell(h, args.Command)
			return chat.Result{Status: map[bool]chat.Status{true: chat.OK, false: chat.Failed}[ok], Text: output}, nil
		}
	}
	return chat.Result{Status: chat.OK}, nil
}

func (h *fakeHost) Files() []string { return slices.Sorted(maps.Keys(h.files)) }

func (h *fakeHost) Read(path string) (string, bool) {
	text, ok := h.files[path]
	return text, ok
}

func (*fakeHost) Syntax(_, text string) string {
	if strings.Count(text, "{") != strings.Count(text, "}") {
		return "unbalanced"
	}
	return ""
}

func (*fakeHost) Tokens(text string) int { return window.Estimate(text) }

func (*fakeHost) Installed(program string) bool {
	return slices.Contains([]string{"python3", "node", "go", "make", "ls", "npm", "sh", "wc", "sort", "grep", "git"}, program)
}

func (h *fakeHost) solve(t *testing.T, request string) Closing {
	t.Helper()
	closing, err := Solve(Job{Request: request, Room: 700}, h)
	if err != nil {
		t.Fatal(err)
	}
	return closing
}

func TestPlan(t *testing.T) {
	names := map[english.Kind]string{english.Changing: "change", english.Running: "run", english.Asking: "ask"}
	for request, want := range map[string]string{
		"What does parse return?":                                        "ask",
		"How do I add a flag?":                                           "ask",
		"find where the port is set":                                     "ask",
		"I plan to change the parser. Which file has it?":                "ask",
		"Could you please bump the version?":                             "change",
		"In main.py, remove the print":                                   "change",
		"The limit should be 5.":                                         "change",
		"Find the typo and fix it":                                       "change",
		"Write a script that should read a.txt and write b.txt":          "change",
		"Set the title to \"Run and hide\"":                              "change",
		"Set the port to 80 and add a line to the README":                "change change",
		"Port 80 is taken. Set the port to 81.":                          "change",
		"Add a half(x) function. I need to import it from main.py later": "change",
		"Add a half(x) function. Make it round down.":                    "change",
		"Create hi.py, then run it and tell me what it prints":           "change run ask",
		"Run the tests and fix what fails":                               "run change",
		"Who is on call? Check the rota and take swaps into account.":    "ask ask",
		"Take the debug line out of main.py":                             "change",
		"Do the tests pass?":                                             "run ask",
		"How many lines does main.py have?":                              "run ask",
		"run the tests and tell me which fails. Don't fix anything.":     "run ask",
		"Rename load to fetch and update the callers":                    "change",
	} {
		host := &fakeHost{files: files{"main.py": "print(1)\n", "README.md": "# Demo\n"}}
		s := &solver{host: host, project: gather(host)}
		s.request = s.parse(request)
		steps, err := s.plan()
		var got []string
		for _, step := range steps {
			got = append(got, names[step.kind])
		}
		if err != nil || strings.Join(got, " ") != want || len(host.asked) > 0 {
			t.Errorf("%q: planned %v after %d questions, want %s", request, got, len(host.asked), want)
		}
	}
}

func TestChanges(t *testing.T) {
	for name, test := range map[string]struct {
		request       string
		before, after files
		replies       []string
	}{
		"the model picks the step for other languages": {
			"Puerto 90", files{"a.cfg": "puerto = 80\n"}, files{"a.cfg": "puerto = 90\n"}, []string{`"change"`, " 90"},
		},
		"dropped lines, comments and quotes come back": {
			"Make it try 5 times in a.py",
			files{"a.py": "# Limits.\nname = 'x'  # why\nretries = 3\ndelay = 2\n"},
			files{"a.py": "# Limits.\nname = 'x'  # why\nretries = 5\ndelay = 2\n"},
			[]string{"name = \"x\"\n# Changed to 5\nretries = 5  # new"},
		},
		"an unchanged or broken draft is asked for again": {
			"Change a.json to 9", files{"a.json": "{\n  \"size\": 1\n}"}, files{"a.json": "{\n  \"size\": 9\n}"},
			[]string{"{\n  \"size\": 1\n}", "{\n  \"size\": {9\n}", "{\n    \"size\": 9\n}"},
		},
		"only the value of the setting meant is asked for": {
			"Set the mail port to 26", files{"a.ini": "[web]\nport = 1\n\n[mail]\nport = 2\n"}, files{"a.ini": "[web]\nport = 1\n\n[mail]\nport = 26\n"},
			[]string{" 26  # changed"},
		},
		"a removal is allowed when asked for": {
			"Remove the debug print from a.py", files{"a.py": "x = 1\nprint('debug')\ny = 2\n"}, files{"a.py": "x = 1\ny = 2\n"}, []string{"x = 1\ny = 2"},
		},
		"a function is added and exported": {
			"Add a twice(n) function to m.js",
			files{"m.js": "function one() {\n  return 1;\n}\n\nmodule.exports = { one };\n"},
			files{"m.js": "function one() {\n  return 1;\n}\n\nfunction twice(n) {\n  return 2 * n;\n}\n\nmodule.exports = { one, twice };\n"},
			[]string{" {\n    return 2 * n;\n}\nconsole.log(twice(2));"},
		},
		"a method joins its class, with its import": {
			"Add an area method to Circle",
			files{"c.py": "class Circle:\n    def __init__(self, r):\n        self.r = r\n\n\nUNIT = Circle(1)\n"},
			files{"c.py": "import math\n\nclass Circle:\n    def __init__(self, r):\n        self.r = r\n\n    def area(self):\n        return math.pi * self.r ** 2\n\n\nUNIT = Circle(1)\n"},
			[]string{"):\n    return math.pi * self.r ** 2"},
		},
		"a Go file gets its package and imports, and loses the demo": {
			"Create text/up.go with an Upper function", files{"text/a.go": "package words\n"},
			files{"text/a.go": "package words\n", "text/up.go": "package words\n\nimport \"strings\"\n\nfunc Upper(s string) string {\n\treturn strings.ToUpper(s)\n}\n"},
			[]string{"(s string) string {\n    return strings.ToUpper(s)\n}\n\nfunc main() {\n    fmt.Println(Upper(\"a\"))\n}"},
		},
		"a switch is flipped in the object meant, without the model": {
			"Turn off source maps in production", files{"a.js": "c = {\n  dev: {\n    sourcemap: true,\n  },\n  production: {\n    sourcemap: true,\n  },\n};\n"},
			files{"a.js": "c = {\n  dev: {\n    sourcemap: true,\n  },\n  production: {\n    sourcemap: false,\n  },\n};\n"}, nil,
		},
		"a setting beside the ones meant is put back": {
			"In a.ini use width 3 by height 4", files{"a.ini": "width = 1\nheight = 1\ndepth = 1\n"}, files{"a.ini": "width = 3\nheight = 4\ndepth = 1\n"},
			[]string{"width = 3\nheight = 4\ndepth = 4"},
		},
		"JSON gets its commas": {
			"Add the key b with 2 to a.json", files{"a.json": "{\n  \"a\": 1\n}\n"}, files{"a.json": "{\n  \"a\": 1,\n  \"b\": 2\n}\n"}, []string{"{\n  \"a\": 1\n  \"b\": 2,\n}"},
		},
		"the newest release goes first": {
			"Add a 2.0 section to the changelog", files{"CHANGELOG.md": "# Log\n\n## 1.0\n\n- Old.\n"},
			files{"CHANGELOG.md": "# Log\n\n## 2.0\n\n- New.\n\n## 1.0\n\n- Old.\n"}, []string{" 2.0\n\n- New.\n- Old."},
		},
		"a new file's name renames nothing": {
			"Create a note about size, to be called plan.txt", files{"a.txt": "size\n"}, files{"a.txt": "size\n", "plan.txt": "Grow.\n"}, []string{"Grow."},
		},
		"a value is no new name": {
			"Set size to 5 everywhere", files{"a.ini": "size = 1\n", "b.ini": "size = 1\n"}, files{"a.ini": "size = 5\n", "b.ini": "size = 5\n"}, []string{" 5", " 5"},
		},
		"a moved module takes its imports along": {
			"Rename a.py to c.py", files{"a.py": "x = 1\n", "b.py": "import a\n\nprint(a.x, 'a')\n"}, files{"a.py": "x = 1\n", "b.py": "import c\n\nprint(c.x, 'a')\n"}, nil,
		},
		"one order makes two files": {
			`Create a.txt containing "one" and b.txt containing "two"`, files{}, files{"a.txt": "one\n", "b.txt": "two\n"}, nil,
		},
		"a function goes when that is the order": {
			"Remove the unused function b from a.py", files{"a.py": "def a():\n    return 1\n\n\ndef b():\n    return 2\n"}, files{"a.py": "def a():\n    return 1\n"}, nil,
		},
		"sorting may reorder lines but not lose them": {
			"Sort a.txt by letter", files{"a.txt": "c\na\nb\n"}, files{"a.txt": "a\nb\nc\n"}, []string{"a\nb", "a\nb\nc"},
		},
		"dictated text is written as it is": {
			`Create hello.txt containing "Hi there"`, files{}, files{"hello.txt": "Hi there\n"}, nil,
		},
		"a rename takes whole words in every file": {
			"Rename the constant SIZE to LENGTH", files{"a.py": "SIZE = 1\nSIZE_MAX = SIZE\n", "b.py": "from a import SIZE\n"},
			files{"a.py": "LENGTH = 1\nSIZE_MAX = LENGTH\n", "b.py": "from a import LENGTH\n"}, nil,
		},
		"a member is renamed, not its owner": {
			"Rename the Book field Writer to Author", files{"a.go": "type Book struct {\n\tWriter string\n}\n"}, files{"a.go": "type Book struct {\n\tAuthor string\n}\n"}, nil,
		},
		"the new name may come first": {
			"We are now called Beta instead of Alpha. Update the docs.", files{"a.md": "Alpha\n"}, files{"a.md": "Beta\n"}, nil,
		},
		"a plain word is renamed in code only": {
			"Rename total to amount",
			files{"total.py": "def total():\n    return 1  # the total\n", "b.py": "from total import total\nprint(f\"total {total()}\")\n", "a.md": "The total is `total`.\n"},
			files{"total.py": "def amount():\n    return 1  # the total\n", "b.py": "from total import amount\nprint(f\"total {amount()}\")\n", "a.md": "The total is `amount`.\n"}, nil,
		},
		"an entry ends its section, and the model's extra ones are dropped": {
			"Add the key stop with 3 to the keys section of a.ini", files{"a.ini": "[keys]\ngo = 1\n\n[other]\nx = 2\n"},
			files{"a.ini": "[keys]\ngo = 1\nstop = 3\n\n[other]\nx = 2\n"}, []string{"stop = 3\npause = 4\n"},
		},
		"a row joins the table, not the text after it": {
			"Add a row to a.md: plum, 3", files{"a.md": "| Name | N |\n|---|---|\n| fig | 1 |\n\nThe end.\n"},
			files{"a.md": "| Name | N |\n|---|---|\n| fig | 1 |\n| plum | 3 |\n\nThe end.\n"}, []string{"| plum | 3 |\n"},
		},
		"a long object is continued, with its commas": {
			"Add the key z with 9 to a.json", files{"a.json": "{\n" + strings.Repeat("  \"k\": 1,\n", 30) + "  \"y\": 2\n}\n"},
			files{"a.json": "{\n" + strings.Repeat("  \"k\": 1,\n", 30) + "  \"y\": 2,\n  \"z\": 9\n}\n"}, []string{"z\": 9,\n}\n"},
		},
		"a function goes where it is told to": {
			"Add mid(x) after low in a.py", files{"a.py": "def low():\n    return 1\n\n\ndef high():\n    return 3\n"},
			files{"a.py": "def low():\n    return 1\n\n\ndef mid(x):\n    return 2\n\n\ndef high():\n    return 3\n"}, []string{":\n    return 2"},
		},
		"another file follows a changed value": {
			"Set workers to 8, and update the README to match", files{"a.cfg": "workers = 4\n", "README.md": "Needs 4 GB and v1.4.\n\nIt has 4 workers.\n"},
			files{"a.cfg": "workers = 8\n", "README.md": "Needs 4 GB and v1.4.\n\nIt has 8 workers.\n"}, []string{" 8"},
		},
		"a bug at exactly one value flips its comparison": {
			"Exactly 18 is wrongly refused, fix adult", files{"a.py": "def adult(n):\n    return n > 18 and n < 99\n"}, files{"a.py": "def adult(n):\n    return n >= 18 and n < 99\n"}, nil,
		},
		"a call is commented out, not its function": {
			"Comment out the ring call in a.py", files{"a.py": "def ring():\n    pass\n\n\ndef go():\n    start()\n    ring()\n"},
			files{"a.py": "def ring():\n    pass\n\n\ndef go():\n    start()\n    # ring()\n"}, nil,
		},
		"a line is dropped from a list": {"Drop pytz from a.txt", files{"a.txt": "flask\npytz==1\n"}, files{"a.txt": "flask\n"}, nil},
		"a word goes, not its line": {
			"Remove beta from the title in a.cfg", files{"a.cfg": "title=app-beta\nx=1\n"}, files{"a.cfg": "title=app\nx=1\n"}, []string{"title=app\nx=1"},
		},
		"two renamings are both made, except where forbidden": {
			"Rename ONE to UNO and TWO to DOS, except in README.md", files{"a.py": "ONE = TWO\n", "README.md": "ONE\n"}, files{"a.py": "UNO = DOS\n", "README.md": "ONE\n"}, nil,
		},
		"a library keeps its names": {
			"Rename load to fetch", files{"a.py": "import json\n\n\ndef load():\n    json.load()\n"}, files{"a.py": "import json\n\n\ndef fetch():\n    json.load()\n"}, nil,
		},
		"a parameter is renamed in its function": {
			"In save, rename data to row", files{"a.py": "def save(data):\n    return data\n\n\ndef load(data):\n    pass\n"},
			files{"a.py": "def save(row):\n    return row\n\n\ndef load(data):\n    pass\n"}, nil,
		},
		"a removed function takes its body and no more": {
			"Remove the function old from a.py", files{"a.py": "A = 1\n\n\ndef old():\n    def inner():\n        pass\nLIMIT = 5\n"}, files{"a.py": "A = 1\nLIMIT = 5\n"}, nil,
		},
		"a list of new files is made whole": {"Create a.txt, b.txt and c.txt", files{}, files{"a.txt": "1\n", "b.txt": "2\n", "c.txt": "3\n"}, []string{"1", "2", "3"}},
		"a new file is not its namesake": {
			`Create a.txt containing "new"`, files{"old/a.txt": "old\n"}, files{"old/a.txt": "old\n", "a.txt": "new\n"}, nil,
		},
		"a file's name is replaced in a text": {
			"Replace a.css with b.css in x.html", files{"a.css": "p {}\n", "x.html": "a.css\n"}, files{"a.css": "p {}\n", "x.html": "b.css\n"}, nil,
		},
		"a broken link finds its file": {
			"Fix the broken link in a.md", files{"a.md": "[x](img/x.svg)\n", "art/x.svg": "x"}, files{"a.md": "[x](art/x.svg)\n", "art/x.svg": "x"}, nil,
		},
		"an .env file is found by its name": {
			"Keep lab backups for 60 days", files{"lab.env": "DAYS=7\n", "README.md": "Lab backups, keep days\n"}, files{"lab.env": "DAYS=60\n", "README.md": "Lab backups, keep days\n"}, nil,
		},
		"calling it something is a renaming": {
			"Tmp is badly named. Call it Celsius everywhere and run it", files{"a.py": "Tmp = 1\n"}, files{"a.py": "Celsius = 1\n"}, nil,
		},
		"a package is found by its clause": {
			"Create b.go in the days package", files{"a.go": "package days\n"}, files{"a.go": "package days\n", "b.go": "package days\n\nvar B = 1\n"}, []string{"\nvar B = 1"},
		},
		"a list is sorted": {"Sort a.txt", files{"a.txt": "c\nB\na\n"}, files{"a.txt": "a\nB\nc\n"}, nil},
		"only the line meant is shown": {
			"Change the backup to hour 4 in jobs.conf", files{"jobs.conf": "0 2 backup\n0 2 rotate\n"}, files{"jobs.conf": "0 4 backup\n0 2 rotate\n"}, []string{"0 4 backup"},
		},
		"a pin keeps its operator": {"Pin flask to 3.1", files{"a.txt": "flask==2.0\n"}, files{"a.txt": "flask==3.1\n"}, []string{"3.1"}},
		"an invented package is asked away": {
			"Create hi.js that prints hi", files{}, files{"hi.js": "console.log('hi');\n"}, []string{"require('express');\nconsole.log('hi');", "console.log('hi');"},
		},
		"a Makefile gets its tabs": {"Create a Makefile with an all target", files{}, files{"Makefile": "all:\n\techo\n"}, []string{"all:\n    echo"}},
		"new Markdown may hold code": {
			"Create a.md with usage", files{}, files{"a.md": "Run:\n```\nx\n```\nDone.\n"}, []string{"Run:\n```\nx\n```\nDone.\n```"},
		},
		"a replacement stays in the file named": {
			"Replace colour with color in a.txt", files{"a.txt": "colour\n", "b.txt": "colour\n"}, files{"a.txt": "color\n", "b.txt": "colour\n"}, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			host := &fakeHost{files: test.before, replies: test.replies}
			closing := host.solve(t, test.request)
			if !maps.Equal(host.files, test.after) || closing.Failed || len(host.replies) > 0 {
				t.Errorf("files %q\nwant  %q\n%+v, unused replies %q", host.files, test.after, closing, host.replies)
			}
		})
	}
}

func TestCommands(t *testing.T) {
	for request, want := range map[string]string{
		"What does `ls -l` print?":                        "ls -l",
		"Run python3 tool.py --all and tell me the total": "python3 tool.py --all",
		"run tool.py":                                "python3 tool.py",
		"Are the tests passing?":                     "python3 -B -m unittest",
		"Run node a.js 1 and then node a.js 2":       "node a.js 1; node a.js 2",
		"Run tool.py with 20 and then with 7":        "python3 tool.py 20; python3 tool.py 7",
		"Run tool.py on old.txt":                     "python3 tool.py old.txt",
		"sh check.sh rejects old.txt. Run it.":       "sh check.sh",
		"Rename test_a to test_b, then run the test": "python3 -B -m unittest",
		"tool.py no longer reads it. Delete old.txt": "rm old.txt",
		"Delete old.txt and tool.py, please":         "rm old.txt tool.py",
		"Remove old.txt and x.txt from tool.py":      "",
		"Remove console.log, in tool.py":             "",
		"Delete old.txt":                             "rm old.txt",
		"Rename old.txt to new.txt":                  "mv -n old.txt new.txt",
	} {
		host := &fakeHost{files: files{"tool.py": "print(sys.argv)\n", "test_tool.py": "import unittest\ndef test_a(): pass\n", "old.txt": "x\n"}}
		if host.solve(t, request); strings.Join(host.commands, "; ") != want {
			t.Errorf("%q ran %q, want %q", request, host.commands, want)
		}
	}
}

func failingProject(replies ...string) *fakeHost {
	return &fakeHost{
		files: files{
			"calc.py":      "def add(a, b):\n    return a - b\n\n\ndef neg(a):\n    return -a\n",
			"test_calc.py": "import unittest\n\n\ndef test_add():\n    assert add(1, 2) == 3\n",
		},
		replies: replies,
		shell: func(h *fakeHost, _ string) (string, bool) {
			return "FAIL: test_add\nAssertionError: -1 != 3", strings.Contains(h.files["calc.py"], "a + b")
		},
	}
}

func TestRepairTriesUntilTheTestsPass(t *testing.T) {
	host := failingProject("def add(a, b):\n    return a * b", " it subtracts.", "def add(a, b):\n    return a + b")
	closing := host.solve(t, "The tests fail, please fix")
	if closing.Failed || host.files["calc.py"] != "def add(a, b):\n    return a + b\n\n\ndef neg(a):\n    return -a\n" {
		t.Errorf("%+v\n%s", closing, host.files["calc.py"])
	}
}

func TestRepairTakesBackFixesThatDoNotWork(t *testing.T) {
	host := failingProject("def add(a, b):\n    return a * b")
	before := maps.Clone(host.files)
	if closing := host.solve(t, "Make the tests pass"); !closing.Failed || !maps.Equal(host.files, before) || strings.Contains(closing.Report, "Changed") {
		t.Errorf("%+v\n%q", closing, host.files)
	}
}

func TestSlipsAreReversedOnlyWhenNobodyHasToApproveThem(t *testing.T) {
	for _, unattended := range []bool{true, false} {
		host := failingProject()
		closing, err := Solve(Job{Request: "Make the tests pass", Room: 700, Unattended: unattended}, host)
		if err != nil || closing.Failed == unattended || strings.Contains(host.files["calc.py"], "a + b") != unattended {
			t.Errorf("unattended %v: %+v, %v", unattended, closing, err)
		}
	}
}

func TestAFixThatMendsSomeTestsIsKept(t *testing.T) {
	host := failingProject("def add(a, b):\n    return a + b", "def neg(a):\n    return 0 - a")
	host.files["test_calc.py"] += "\n\ndef test_neg():\n    assert neg(1) == -1\n"
	host.shell = func(h *fakeHost, _ string) (output string, ok bool) {
		for _, test := range [][2]string{{"test_add", "a + b"}, {"test_neg", "0 - a"}} {
			if !strings.Contains(h.files["calc.py"], test[1]) {
				output += "FAIL: " + test[0] + "\n"
			}
		}
		return output, output == ""
	}
	if closing := host.solve(t, "Make the tests pass"); closing.Failed || len(host.replies) > 0 {
		t.Errorf("%+v\n%s", closing, host.files["calc.py"])
	}
}

func TestOnlyAFunctionWithoutEffectsIsCalledForAnAnswer(t *testing.T) {
	for body, want := range map[string]string{"    return n + 1\n": "`step(4)` in `a.py` returns `5`.", "    return open(n)\n": "", "    import os\n": ""} {
		host := &fakeHost{files: files{"a.py": "def step(n):\n" + body}, replies: []string{"4}"}, shell: func(*fakeHost, string) (string, bool) { return "5", true }}
		if closing := host.solve(t, "What does step return for 4?"); closing.Report != want || (len(host.commands) == 0) != (want == "") {
			t.Errorf("%q: %+v after %q", body, closing, host.commands)
		}
	}
}

func TestAnAnswerIsTracedToTheValue(t *testing.T) {
	host := &fakeHost{files: files{"a.py": "from b import PAUSE\n\nsleep(PAUSE)  # search delay\n", "b.py": "OTHER = 1\nPAUSE = 275\n"}}
	got := host.solve(t, "Where does the search delay come from?").Sources("From PAUSE.")
	if want := "    a.py:3  sleep(PAUSE)  # search delay\n    b.py:2  PAUSE = 275"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestCallersAreListedWithoutTheModel(t *testing.T) {
	host := &fakeHost{files: files{"a.py": "def audit():\n    pass\n\n\ndef pay():\n    audit()\n\n\ndef look():\n    pass\n"}}
	if got, want := host.solve(t, "Which functions call audit?").Report, "`audit` is called from:\n\n    a.py:5  pay"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestATableIsShownAsItsLabelledRow(t *testing.T) {
	host := &fakeHost{files: files{"rota.csv": "week,backup\n13,Luis\n14,Mei\n"}}
	if got := host.solve(t, "Who is the backup in week 14?").Question; !strings.Contains(got, "week: 14, backup: Mei") || strings.Contains(got, "Luis") {
		t.Error(got)
	}
}

func TestTheRequestsExamplesChooseAmongDrafts(t *testing.T) {
	host := &fakeHost{files: files{}, replies: []string{":\n    return n + 1", ":\n    return n * 2"}, shell: func(h *fakeHost, _ string) (string, bool) {
		return "", strings.Contains(h.files["m.py"], "n * 2")
	}}
	host.solve(t, "Create m.py with twice(n). twice(4) should return 8.")
	if host.files["m.py"] != "def twice(n):\n    return n * 2\n" || host.commands[0] != "python3 -B -c 'import m as m; got = m.twice(4); assert got == 8, got'" {
		t.Errorf("%q after %q", host.files, host.commands)
	}
}

func TestAFailingCheckerIsNeverTheFix(t *testing.T) {
	host := &fakeHost{files: files{"check.sh": "exit 1 # broken link\n", "a.md": "[x](b.md)\n"}, replies: []string{"exit 0", "exit 0"}}
	host.shell = func(*fakeHost, string) (string, bool) { return "a.md: broken link", false }
	if host.solve(t, "./check.sh fails, fix it"); host.files["check.sh"] != "exit 1 # broken link\n" {
		t.Errorf("%q", host.files)
	}
}

func TestARenamingReachesFilesPastTheSearchBounds(t *testing.T) {
	large := strings.Repeat("x = 1\n", maxSearchedFile/5)
	host := &fakeHost{files: files{"a.py": "def load():\n    pass\n", "b.py": large + "load()\n"}}
	if host.solve(t, "Rename load to fetch"); host.files["b.py"] != large+"fetch()\n" {
		t.Error("the large file was left out")
	}
}

// Each request only speaks of an action, forbids it, or leaves its object open.
func TestWhatIsNotOrderedIsNotDone(t *testing.T) {
	for request, wantRun := range map[string]string{
		"Is it safe if I run `git clean -fd`? Don't run it.":                  "",
		"What does `git clean -fd` print?":                                    "",
		"How do I stop the server and delete old.py?":                         "",
		"How do I build and run deploy.sh?":                                   "",
		"Explain these steps:\n- Delete old.py\n- Run deploy.sh":              "",
		"What is this?\n```\nDelete old.py\n```":                              "",
		"Yesterday I ran `git reset --hard`. Run the tests.":                  "make test",
		"Run `make test`, not `make deploy`":                                  "make test",
		"Run the tests but not deploy.sh":                                     "make test",
		"Don't build, run deploy.sh or push. What is a monad?":                "",
		"Remove comments old.py":                                              "",
		"Delete old.py and missing.py":                                        "",
		"Delete old.py and deploy.sh. Keep deploy.sh though.":                 "",
		"Delete config.json":                                                  "",
		"Rename config.json to app.json":                                      "",
		"Run `make test`, then the deploy script is my job":                   "make test",
		"Run the linter":                                                      "",
		`getUser replaces one: "a b" becomes "a_b c". It should replace all.`: "",
		"Pass userName to getUser":                                            "",
		"Rename load to save":                                                 "",
		"Make sure cache is on":                                               "",
		"Document the debug setting":                                          "",
		"Remove flask from requirements.txt":                                  "",
		"Comment out the logging in old.py":                                   "",
	} {
		host := &fakeHost{files: files{
			"old.py": "def load(userName):\n    pass\n\n\ndef save():\n    getUser()\n", "deploy.sh": "#!/bin/sh\n", "Makefile": "test:\n\ttrue\ndeploy:\n\ttrue\n",
			"a/config.json": "{}\n", "b/config.json": "{}\n", "app.cfg": "cache = true\ndebug = false\n", "requirements.txt": "flask-cors\nredis\n",
		}}
		before := maps.Clone(host.files)
		if host.solve(t, request); !maps.Equal(host.files, before) || strings.Join(host.commands, "; ") != wantRun {
			t.Errorf("%q ran %q and left %q", request, host.commands, host.files)
		}
	}
}

func TestADenialEndsTheJob(t *testing.T) {
	host := failingProject()
	host.denied = true
	if closing := host.solve(t, "Make the tests pass"); len(host.asked) > 0 || !strings.Contains(closing.Report, "not allowed") {
		t.Errorf("%+v", closing)
	}
}

func TestQuestionsGetEvidenceOnlyWhenThereIsSome(t *testing.T) {
	host := &fakeHost{files: files{"net/client.py": "TIMEOUT = 7\n", "ui.py": "COLOUR = 'red'\n"}}
	closing := host.solve(t, "Where is the timeout set?")
	if !strings.Contains(closing.Question, "TIMEOUT = 7") || strings.Contains(closing.Question, "COLOUR") {
		t.Errorf("%+v", closing)
	}
	if !closing.Grounded("It is 7, in net/client.py.", closing.Question) || closing.Grounded("It is 30, in client.py.", closing.Question) || closing.Grounded("In settings.py.", closing.Question) || closing.Grounded("At the top.", closing.Question) {
		t.Errorf("%+v", closing)
	}
	if closing := host.solve(t, "What is a monad?"); closing.Question != "What is a monad?" {
		t.Errorf("%+v", closing)
	}
}

func TestOnlyAWholeNumberIsEvidence(t *testing.T) {
	for answer, want := range map[string]bool{"It is 30.": false, "It is 1300.": true, "It is 1,300.": true, "It is 2500.": true} {
		if got := grounded(nil, false)(answer, "limit = 1300, total 2,500"); got != want {
			t.Errorf("%q: grounded is %v", answer, got)
		}
	}
}
