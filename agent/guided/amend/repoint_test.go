package amend

import (
	"testing"

	"heddle/agent/guided/source"
)

func TestRepointed(t *testing.T) {
	for _, test := range []struct{ from, to, path, before, after string }{
		{"utils.py", "helpers.py", "a.py", "import utils\nfrom django.utils import x\nutils.f(lib.utils.g)\n", "import helpers\nfrom django.utils import x\nhelpers.f(lib.utils.g)\n"},
		{"utils.py", "lib/utils.py", "a.py", "from utils import x\n", "from lib.utils import x\n"},
		{"pkg/a.py", "pkg/b.py", "pkg/c.py", "from .a import x\nfrom . import a\na.y\n", "from .b import x\nfrom . import b\nb.y\n"},
		{"utils.py", "helpers.py", "README.md", "utils.py, not my-utils.py.\n", "helpers.py, not my-utils.py.\n"},
		{"a.js", "lib/b.js", "src/c.js", "require('../a'); require('./a');\n", "require('../lib/b'); require('./a');\n"},
		{"a.js", "lib/a.js", "lib/a.js", "require('./c');\n", "require('../c');\n"},
		{"docs/a.md", "docs/b.md", "docs/c.md", "[x](a.md) docs/a.md\n", "[x](b.md) docs/b.md\n"},
	} {
		if got := (Move{test.from, test.to}).Repointed(source.New(test.path, test.before)); got != test.after {
			t.Errorf("%+v: %q", test, got)
		}
	}
}

func TestGoImportsAreFoundByTheParser(t *testing.T) {
	for before, after := range map[string]string{
		"package a\n\n//line x.y:200\nimport \"os\"\n":              "package a\n\n//line x.y:200\n",
		"package a\n\nvar s = `\nimport \"os\"\n` + fmt.Sprint()\n": "package a\n\nimport \"fmt\"\n\nvar s = `\nimport \"os\"\n` + fmt.Sprint()\n",
		"package a\n\nimport \"C\"\n":                               "package a\n\nimport \"C\"\n",
	} {
		if got := Tidied("a.go", "", before); got != after {
			t.Errorf("%q became %q", before, got)
		}
	}
}
