package guided

import (
	"maps"
	"strings"
	"testing"
)

func TestChangesThatFollowTheProject(t *testing.T) {
	const changelog = "# Log\n\n## Next\n\n### Added\n\n- a\n\n### Fixed\n\n- b\n\n## 1.0\n\n### Fixed\n\n- c\n"
	const terms = "# Terms\n\n## Aft\nx\n\n## Beam\nx\n\n## Bow\nx\n\n## Deck\nx\n\n## Helm\nx\n\n## Jib\nx\n\n## Knot\nx\n\n## Mast\nx\n"
	for name, test := range map[string]struct {
		request string
		// changed holds the files that differ afterwards.
		before, changed files
		replies         []string
	}{
		"each of two settings gets its own value": {
			"app.ini: 6 workers, timeout 90", files{"app.ini": "workers = 2\nthreads = 2\ntimeout = 30\n"},
			files{"app.ini": "workers = 6\nthreads = 2\ntimeout = 90\n"}, []string{"6", "90"},
		},
		"a value is converted to its setting's unit": {
			"Raise the timeout to ten minutes", files{"a.ini": "timeout_seconds = 120\n"}, files{"a.ini": "timeout_seconds = 600\n"}, nil,
		},
		"a reason is no value": {
			"Set timeout_seconds to 45, a minute is too long", files{"a.ini": "timeout_seconds = 300\n"}, files{"a.ini": "timeout_seconds = 45\n"}, []string{"45"},
		},
		"a number that is more than its digits is the model's": {
			"Set the timeout to forty-five seconds", files{"a.ini": "timeout_seconds = 30\n"}, files{"a.ini": "timeout_seconds = 45\n"}, []string{"45"},
		},
		"a step up is no new value": {
			"Raise the timeout 10 seconds", files{"a.ini": "timeout_seconds = 30\n"}, files{"a.ini": "timeout_seconds = 40\n"}, []string{"40"},
		},
		"a line in another case replaces the old one": {
			"Lower the case of all in a.txt", files{"a.txt": "ash\nElm\n"}, files{"a.txt": "ash\nelm\n"}, []string{"ash\nelm"},
		},
		"apostrophes are no quotation": {
			"I'd like washDone to be called cycleDone. Change it where it's used.", files{"a.js": "on('washDone');\n"}, files{"a.js": "on('cycleDone');\n"}, nil,
		},
		"a package's name is no part of the old one": {
			"Rename hive.Calc to Weigh", files{"hive/a.go": "func Calc() {}\n", "b.go": "hive.Calc()\n"}, files{"hive/a.go": "func Weigh() {}\n", "b.go": "hive.Weigh()\n"}, nil,
		},
		"a logger's level need not be named": {
			"Set the db logger to ERROR", files{"a.ini": "[logger_db]\nlevel = INFO\nqualname = db\n"}, files{"a.ini": "[logger_db]\nlevel = ERROR\nqualname = db\n"}, []string{"ERROR"},
		},
		"too means that file": {`Replace "colour" with "color" in a.txt too`, files{"a.txt": "colour\n", "b.txt": "colour\n"}, files{"a.txt": "color\n"}, nil},
		"the newest row goes under the table's rule": {
			"Add a row for Bo to a.md, newest first", files{"a.md": "| name |\n|---|\n| Al |\n"}, files{"a.md": "| name |\n|---|\n| Bo |\n| Al |\n"}, []string{"| Bo |"},
		},
		"a new list is not sorted against its order": {
			"Create a.txt with ann and bob in reverse alphabetical order", files{}, files{"a.txt": "bob\nann\n"}, []string{"bob\nann"},
		},
		"a function that is only mentioned is not added": {
			"Add a slug(text) function to a.py; unidecode(text) does the accents", files{"a.py": "X = 1\n"},
			files{"a.py": "X = 1\n\n\ndef slug(text):\n    return text\n"}, []string{":\n    return text"},
		},
		"a list keeps its items": {
			`Also allow "-" in separators`, files{"a.toml": `separators = [",", ";"]` + "\n"}, files{"a.toml": `separators = [",", ";", "-"]` + "\n"}, []string{`["-"]`},
		},
		"an object on one line has settings": {
			"Set the weekly hour to 6", files{"a.json": "{\n  \"daily\": { \"hour\": 7 },\n  \"weekly\": { \"hour\": 9, \"to\": \"x\" }\n}\n"},
			files{"a.json": "{\n  \"daily\": { \"hour\": 7 },\n  \"weekly\": { \"hour\": 6, \"to\": \"x\" }\n}\n"}, []string{` 6, "to": "y" }`},
		},
		"a directive is a setting": {
			"Set the expires of /b/ to 9d", files{"a.conf": "location /a/ {\n  expires 1d;\n}\nlocation /b/ {\n  expires 1d;\n}\n"},
			files{"a.conf": "location /a/ {\n  expires 1d;\n}\nlocation /b/ {\n  expires 9d;\n}\n"}, []string{" 9d;"},
		},
		"two renamings in one sentence": {
			"The type Obs becomes Reading, and Avg becomes Mean", files{"a.go": "type Obs int\n\nfunc Avg(o Obs) {}\n"},
			files{"a.go": "type Reading int\n\nfunc Mean(o Reading) {}\n"}, nil,
		},
		"a substitution is a renaming": {"s/oldName/newName/", files{"a.js": "oldName();\n"}, files{"a.js": "newName();\n"}, nil},
		"what follows a renaming is no name": {
			"fmtKm should be called showKm. Rename it wherever it appears.", files{"a.js": "fmtKm();\n"}, files{"a.js": "showKm();\n"}, nil,
		},
		"a pronoun is no name": {
			"Change his name, Brannoc, to Teodric throughout", files{"a.md": "Brannoc made his offer.\n"}, files{"a.md": "Teodric made his offer.\n"}, nil,
		},
		"a draft that only renames is carried through": {
			"In a.py, total would read better as grand", files{"a.py": "def total():\n    pass\n", "b.py": "total()\n"},
			files{"a.py": "def grand():\n    pass\n", "b.py": "grand()\n"}, []string{`"change"`, "def grand():\n    pass"},
		},
		"a parameter takes its keyword arguments along": {
			"Rename the pct parameter of mix to share, callers too", files{"a.py": "def mix(pct):\n    return pct\n", "b.py": "from a import mix\nmix(pct=1)\nother.mix(pct=2)\n"},
			files{"a.py": "def mix(share):\n    return share\n", "b.py": "from a import mix\nmix(share=1)\nother.mix(pct=2)\n"}, nil,
		},
		"replacing, in a new function's description, renames nothing": {
			"Add a function mask_all(x) to the survey code in a.py: keep the first, and replace the rest", files{"a.py": "survey = 1\n"},
			files{"a.py": "survey = 1\n\n\ndef mask_all(x):\n    return x\n"}, []string{":\n    return x"},
		},
		"a copy differs only as told": {
			"Add a locale named en_GB, the same as en but the title is Hullo", files{"locales/en.ini": "title=Hi\nend=Bye\n", "locales/fr.ini": "title=Salut\n"},
			files{"locales/en_GB.ini": "title=Hullo\nend=Bye\n"}, []string{"Hullo"},
		},
		"one more of a folder's kind is a new file": {
			"Make a German translation", files{"locales/en.ini": "title=Hi\n", "locales/fr.ini": "title=Salut\n"},
			files{"locales/de.ini": "title=Hallo\n"}, []string{"de.ini", "title=Hallo"},
		},
		"a nested heading is found": {
			`Put "d" in CHANGELOG.md, under Next / Fixed`, files{"CHANGELOG.md": changelog}, files{"CHANGELOG.md": strings.Replace(changelog, "- b\n", "- b\n- d\n", 1)}, nil,
		},
		"a section goes in its place": {
			"Add Keel to the glossary", files{"glossary.md": terms}, files{"glossary.md": strings.Replace(terms, "## Knot", "## Keel\nkeel\n\n## Knot", 1)}, []string{" Keel\nkeel"},
		},
		"a line goes in its place": {
			"Add dune to a.txt", files{"a.txt": "ash\nbay\ncove\nelm\nfir\ngum\n"}, files{"a.txt": "ash\nbay\ncove\ndune\nelm\nfir\ngum\n"}, []string{"dune"},
		},
		"10 comes after 9": {
			"Add Zed to a.csv", files{"a.csv": "id,name\n1,A\n2,B\n3,C\n4,D\n5,E\n9,F\n"}, files{"a.csv": "id,name\n1,A\n2,B\n3,C\n4,D\n5,E\n9,F\n10,Zed\n"}, []string{"10,Zed"},
		},
		"a remark is written as given": {
			"Mention in the README that it needs Go", files{"README.md": "# T\n\nA tool.\n"}, files{"README.md": "# T\n\nA tool.\n\nIt needs Go.\n"}, nil,
		},
		"a second function is not forgotten": {
			"Add to_feet and to_yards to a.py", files{"a.py": "X = 1\n"},
			files{"a.py": "X = 1\n\n\ndef to_feet(m):\n    return m\n\n\ndef to_yards(m):\n    return m\n"}, []string{"(m):\n    return m", "(m):\n    return m", "(m):\n    return m", "(m):\n    return m"},
		},
		"the project's function is imported, and a built-in is not": {
			"Create b.py with total(xs)", files{"a.py": "def rate():\n    pass\n\n\ndef sum():\n    pass\n"},
			files{"b.py": "from a import rate\n\ndef total(xs):\n    return sum(xs) * rate()\n"}, []string{":\n    return sum(xs) * rate()"},
		},
		"a member is renamed only in the type named": {
			"Rename the Book field Size to Pages", files{"a.go": "package a\n\ntype Book struct {\n\tSize int\n}\n\ntype Box struct {\n\tSize int\n}\n\nfunc (b Box) Big() bool {\n\treturn b.Size > 9\n}\n"},
			files{"a.go": "package a\n\ntype Book struct {\n\tPages int\n}\n\ntype Box struct {\n\tSize int\n}\n\nfunc (b Box) Big() bool {\n\treturn b.Size > 9\n}\n"}, nil,
		},
		"a preference is a renaming": {"I prefer get_row over fetch_row, change it everywhere", files{"a.py": "fetch_row = 1\n"}, files{"a.py": "get_row = 1\n"}, nil},
		"a document that is to stay keeps the old name": {
			"Rename Alpha to Beta. Leave the history alone.", files{"a.md": "# Guide\n\nAlpha\n", "b.md": "# History\n\nAlpha\n"}, files{"a.md": "# Guide\n\nBeta\n"}, nil,
		},
		"dropping to a value removes nothing": {"Drop the rate to 2", files{"a.ini": "rate = 5\nsize = 1\n"}, files{"a.ini": "rate = 2\nsize = 1\n"}, []string{" 2"}},
		"one more of a series is a function, with the usual parameters": {
			"a.py could use one more: is_odd", files{"a.py": "def a(n):\n    pass\n\n\ndef b(n):\n    pass\n\n\ndef c(n):\n    pass\n\n\ndef d(n):\n    pass\n\n\ndef e(n):\n    pass\n"},
			files{"a.py": "def a(n):\n    pass\n\n\ndef b(n):\n    pass\n\n\ndef c(n):\n    pass\n\n\ndef d(n):\n    pass\n\n\ndef e(n):\n    pass\n\n\ndef is_odd(n):\n    return n % 2\n"},
			[]string{":\n    return n % 2"},
		},
		"the project's own Go package is imported": {
			"Create b.go with a Twice function", files{"go.mod": "module m\n", "a.go": "package a\n", "num/n.go": "package num\n\nconst Two = 2\n"},
			files{"b.go": "package a\n\nimport \"m/num\"\n\nfunc Twice(n int) int {\n\treturn n * num.Two\n}\n"}, []string{"(n int) int {\n\treturn n * num.Two\n}"},
		},
		"a second value is not forgotten": {
			"In a.ini set the width to 3 and stop after 9", files{"a.ini": "width = 1\n\n# when to stop\nlimit = 1\n"}, files{"a.ini": "width = 3\n\n# when to stop\nlimit = 9\n"},
			[]string{"width = 3", "width = 3", "width = 3", "limit = 9"},
		},
		"a CommonJS project gets no export keyword": {
			"Create b.js, for doubling", files{}, files{"b.js": "function twice(n) {}\n\nmodule.exports = { twice };\n"}, []string{"export function twice(n) {}"},
		},
	} {
		t.Run(name, func(t *testing.T) { expectChanges(t, test.request, test.before, test.changed, test.replies) })
	}
}

func expectChanges(t *testing.T, request string, before, changed files, replies []string) {
	t.Helper()
	want := maps.Clone(before)
	maps.Copy(want, changed)
	host := &fakeHost{files: before, replies: replies}
	if closing := host.solve(t, request); !maps.Equal(host.files, want) || closing.Failed || len(host.replies) > 0 {
		t.Errorf("files %q\nwant  %q\n%+v, unused replies %q", host.files, want, closing, host.replies)
	}
}

func TestAMentionChangesAndRunsNothing(t *testing.T) {
	for _, request := range []string{
		"Do the docs mention deploy?",
		"There is a script that wipes the data. What is it called?",
		"Run the linter",
		"Support asks what login does. Where is it?",
		"The timeout hit after 2 minutes yesterday.",
		"Add a type to the parameter of login",
	} {
		host := &fakeHost{files: files{
			"package.json": `{"scripts": {"deploy": "x"}}`, "wipe.sh": "# run the linter first\nrm -r data\n", "a.ini": "timeout_seconds = 300\n",
			"app.py": "def login(name):\n    pass\n", "types/a.py": "A = 1\n", "types/b.py": "B = 1\n",
		}, replies: []string{""}}
		before := maps.Clone(host.files)
		if host.solve(t, request); !maps.Equal(host.files, before) || len(host.commands) > 0 {
			t.Errorf("%q ran %q and left %q", request, host.commands, host.files)
		}
	}
}

func TestASampleThatShowsNothingOfTheRequestIsNotKept(t *testing.T) {
	const text = "def book(stay):\n    return 201\n"
	host := &fakeHost{files: files{"a.py": text}, replies: []string{text, text, "def book(stay):\n    return 409"}}
	if closing := host.solve(t, "Make a stay refundable"); !closing.Failed || host.files["a.py"] != text {
		t.Errorf("%+v\n%s", closing, host.files["a.py"])
	}
}

func TestTheModelIsNotPressedToChangeADoubtfulPlace(t *testing.T) {
	for request, replies := range map[string][]string{
		"Turn sql down":                      {"root,sql", "root"},
		"Audit trails must last for 90 days": {"audit trails\nrotate 2", "audit trails", "audit trails", "audit trails", "audit 90 trails"},
	} {
		host := &fakeHost{files: files{"a.ini": "keys = root,sql\n", "b.cfg": "audit trails\n"}, replies: replies}
		before := maps.Clone(host.files)
		if closing := host.solve(t, request); !closing.Failed || !maps.Equal(host.files, before) || len(host.replies) != 1 {
			t.Errorf("%q: %+v left %q and the replies %q", request, closing, host.files, host.replies)
		}
	}
}

func TestOnlyCodeThatReachesNothingIsCalledForAnAnswer(t *testing.T) {
	const python, goFee = "def fee(hours):\n    return hours\n", "package p\n\nfunc Fee(hours int) int {\n\treturn hours\n}\n"
	for name, test := range map[string]struct {
		project files
		calls   bool
	}{
		"a calm import":        {files{"p/a.py": "import math\nimport rates\n\n" + python, "rates.py": "RATE = 1\n"}, true},
		"an import's import":   {files{"p/a.py": "import rates\n\n" + python, "rates.py": "import os\n", "p/rates.py": "RATE = 1\n"}, false},
		"a package's start":    {files{"p/a.py": python, "p/__init__.py": "import shutil\n"}, false},
		"a loop on loading":    {files{"a.py": python + "\n\nwhile True:\n    pass\n"}, false},
		"a call on loading":    {files{"a.py": python + "\n\nserve()\n"}, false},
		"a calm Go package":    {files{"go.mod": "", "a.go": goFee, "b.go": "package p\n\nimport \"os\"\n\nfunc b() { os.Exit(1) }\n"}, true},
		"a Go variable's call": {files{"go.mod": "", "a.go": goFee, "b.go": "package p\n\nvar (\n\tout, _ = os.Create(\"x\")\n)\n"}, false},
		"a Go import's start":  {files{"go.mod": "", "a.go": goFee, "b.go": "package p\n\nimport _ \"p/migrate\"\n"}, false},
	} {
		host := &fakeHost{files: test.project, replies: []string{"5}"}}
		if host.solve(t, "What would the fee be for 5 hours?"); len(host.commands) > 0 != test.calls {
			t.Errorf("%s: ran %q", name, host.commands)
		}
	}
}

func TestACallHasTheQuestionsOwnNumbers(t *testing.T) {
	for reply, want := range map[string]string{"25}": "m.size(25000)", "7}": ""} {
		host := &fakeHost{files: files{"a.py": "def size(grams):\n    return grams\n"}, replies: []string{reply}}
		if host.solve(t, "What does size give for 25 kg?"); !strings.Contains(strings.Join(host.commands, ""), want) || want == "" && len(host.commands) > 0 {
			t.Errorf("%q: ran %q", reply, host.commands)
		}
	}
}

func TestATablesExtremesAreFoundForTheModel(t *testing.T) {
	host := &fakeHost{files: files{"huts.csv": "name,beds\nAsh,9\nElm,46\nFir,14\nOak,100\nYew,30\n"}}
	if got := host.solve(t, "Which of the huts has the fewest beds?").Question; !strings.Contains(got, "Lowest beds: name: Ash, beds: 9") || strings.Contains(got, "Oak") {
		t.Error(got)
	}
	if got := host.solve(t, "Which of the huts is the biggest, Ash or Elm?").Question; strings.Contains(got, "Highest") {
		t.Error(got)
	}
}

func TestNewCodeIsBriefedJustAboveItsSignature(t *testing.T) {
	host := &fakeHost{files: files{}, replies: []string{":\n    return n / 2"}}
	host.solve(t, "Create a.py with half(n), which divides by two")
	if begun := host.asked[0].Messages[2].Text; !strings.HasSuffix(begun, "# half(n), which divides by two\ndef half(n)") || host.files["a.py"] != "def half(n):\n    return n / 2\n" {
		t.Errorf("%q led to %q", begun, host.files)
	}
}

func TestAFixThatOnlyEchoesTheTestIsNotTried(t *testing.T) {
	host := failingProject("def add(a, b):\n    return 3")
	host.shell = func(h *fakeHost, _ string) (string, bool) {
		return "FAIL: test_add", strings.Contains(h.files["calc.py"], "return 3")
	}
	if closing := host.solve(t, "Make the tests pass"); !closing.Failed {
		t.Errorf("%+v\n%s", closing, host.files["calc.py"])
	}
}

func TestAConditionIsTurnedRoundOnlyWhenTheModelHasNoFix(t *testing.T) {
	const faulty, right = "def add(a, b):\n    return a == b", "def add(a, b):\n    return a.strip() == b"
	for _, replies := range [][]string{{faulty, " it keeps spaces.", right}, nil} {
		host := failingProject(replies...)
		host.files["calc.py"] = faulty + "\n"
		host.shell = func(h *fakeHost, _ string) (string, bool) {
			return "FAIL: test_add", strings.Contains(h.files["calc.py"], "strip") || strings.Contains(h.files["calc.py"], "!=")
		}
		closing, err := Solve(Job{Request: "Make the tests pass", Room: 700, Unattended: true}, host)
		if blind := replies == nil; err != nil || strings.Contains(host.files["calc.py"], "!=") != blind || strings.Contains(closing.Report, "small changes") != blind {
			t.Errorf("%+v, %v\n%s", closing, err, host.files["calc.py"])
		}
	}
}

func TestATypoIsMendedWhereItIs(t *testing.T) {
	host := &fakeHost{files: files{"check.sh": "#!/bin/sh\n", "rooms.txt": "Cellar\nLoft\n", "talks.csv": "room,hour\nCeller,9\n"}}
	host.shell = func(h *fakeHost, _ string) (string, bool) {
		return "unknown room: Celler", !strings.Contains(h.files["talks.csv"], "Celler") || strings.Contains(h.files["rooms.txt"], "Celler")
	}
	_, err := Solve(Job{Request: "The check script fails. Fix the data.", Room: 700, Unattended: true}, host)
	if want := (files{"check.sh": "#!/bin/sh\n", "rooms.txt": "Cellar\nLoft\n", "talks.csv": "room,hour\nCellar,9\n"}); err != nil || !maps.Equal(host.files, want) {
		t.Errorf("%q, %v", host.files, err)
	}
}

func TestTheModelAddsNoCommandToAProgramsArguments(t *testing.T) {
	host := &fakeHost{files: files{"tool.py": "print(sys.argv)\n"}, replies: []string{" north && rm -r data"}}
	if host.solve(t, "Run tool.py for the northern field"); strings.Join(host.commands, "; ") != "python3 tool.py north" {
		t.Errorf("ran %q", host.commands)
	}
}

func TestTestsThatPassNeedNoFix(t *testing.T) {
	host := failingProject("def add(a, b):\n    return a * b")
	host.shell = nil
	if closing := host.solve(t, "The tests fail, please fix"); len(host.asked) > 0 || !strings.Contains(closing.Report, "nothing was changed") {
		t.Errorf("%+v", closing)
	}
}

func TestASumIsWorkedOutWithoutTheModel(t *testing.T) {
	host := &fakeHost{files: files{"huts.tsv": "name\tbeds\nAsh\t9\nElm\t46\n"}}
	if got := host.solve(t, "Add up the beds in huts.tsv"); !strings.Contains(got.Report, "adds up to 55") || got.Question != "" || len(host.asked) > 0 {
		t.Errorf("%+v", got)
	}
}
