//go:build unix

package permit_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"heddle/internal/chat"
	"heddle/tools/permit"
	"heddle/tools/sandbox"
)

// fixture is a project in a home folder. Its policy sees no other part of the machine.
type fixture struct {
	home, project string
	base          permit.Policy
}

var (
	bubblewrap = permit.Guarantees{Writes: true, Git: true, Network: true, Signals: true, OwnTmp: true, Temp: "/scratch"}
	landlock   = permit.Guarantees{Writes: true, Network: true, Temp: "/scratch"}
)

func newFixture(t testing.TB) fixture {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	f := fixture{home: root + "/home", project: root + "/home/app"}
	t.Setenv("HOME", f.home)
	t.Setenv("XDG_CONFIG_HOME", "")
	for name, content := range map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".git/config": "[core]\n\tbare = false\n", ".git/hooks/pre-commit": "",
		".gitignore": ".env\n*.db\nnode_modules/\n__pycache__/\n*.log\n", ".env": "KEY=1", ".env.example": "", ".heddle.yaml": "",
		"main.go": "", "README.md": "", "my notes.txt": "", "script.py": "", "run.log": "", "local.db": "",
		"src/a.go": "", "src/deep/b.go": "", "src/__pycache__/a.pyc": "", "data/seed.sql": "", "data/live.db": "",
		"certs/server.key": "", "node_modules/x/index.js": "",
		"../.ssh/id_ed25519": "", "../.config/gh/hosts.yml": "", "../notes/todo.md": "", "../.bashrc": "",
		"../.heddle-data/log.jsonl": "", "../.heddle-data/spill/out.txt": "",
	} {
		f.write(t, name, content)
	}
	for link, target := range map[string]string{"away": "../notes", "innocent.txt": ".env", "inner": "src/deep", "hooks": ".git/hooks"} {
		must(t, os.Symlink(target, filepath.Join(f.project, link)))
	}
	box := sandbox.New(sandbox.Settings{Project: f.project, Home: f.home, Private: []string{f.home + "/.heddle-data"}})
	f.base = box.Equip(permit.Policy{Readable: []string{f.home + "/.heddle-data/spill"}})
	f.base.Sandbox = nil
	f.base.Files.Lstat, f.base.Files.ReadDir = jail(root, os.Lstat), jail(root, os.ReadDir)
	f.base.Files.ReadFile = jail(root, f.base.Files.ReadFile)
	return f
}

func jail[T any](root string, open func(string) (T, error)) func(string) (T, error) {
	return func(path string) (none T, _ error) {
		if path := filepath.Clean(path); !permit.Within(path, root) && !permit.Within(root, path) {
			return none, fs.ErrNotExist
		}
		return open(path)
	}
}

func (f fixture) write(t testing.TB, name, content string) {
	t.Helper()
	path := filepath.Join(f.project, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func (f fixture) policy(mode chat.Mode, guarantees permit.Guarantees) permit.Policy {
	policy := f.base
	policy.Mode, policy.Sandbox = mode, func() permit.Guarantees { return guarantees }
	return policy
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func judge(policy permit.Policy, command string) permit.Verdict {
	return policy.Judge(permit.Request{Effect: chat.Exec, Tool: "bash", Command: command})
}
