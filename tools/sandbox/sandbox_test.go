//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"heddle/session/checkpoint"
	"heddle/tools/permit"
)

func TestWrites(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		f.succeeds(`mkdir -p a/b && echo new > a/b/c && mv a/b/c moved && ln moved a/hard && rm main.txt && echo x > /dev/null && echo kept > "$TMPDIR/t"`)
		f.holds("moved", "new\n")
		f.holds("main.txt", "")
		if got := f.succeeds(`cat "$TMPDIR/t" ../notes.txt`); got != "kept\nnotes" {
			t.Errorf("read %q", got)
		}
		for _, script := range []string{
			`echo x > ../notes.txt`, `echo x > ../new`, `rm ../notes.txt`, `ln -s ../notes.txt soft && echo x > soft`,
			`ln ../notes.txt hard && echo x > hard`, `sh -c 'sh -c "mkdir ../new"'`,
		} {
			f.isBlocked(script)
		}
		f.holds("../notes.txt", "notes")
		f.holds("../new", "")
		f.Close()
		if exists(f.temp) {
			t.Error("the temporary folder is left behind")
		}
	})
}

func TestCachesAreWritableAndToolchainsAreNot(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		f.write("../.npm/old", "old")
		f.write("../.cargo/bin/tool", "#!/bin/sh\necho ran")
		f.environment = append(f.environment, "GOCACHE="+f.home)
		f.succeeds(`~/.cargo/bin/tool > ~/.npm/new && mkdir -p "$GOCACHE" "$UV_CACHE_DIR" && touch "$GOCACHE/x"`)
		f.holds("../.npm/new", "ran\n")
		f.holds("../x", "")
		f.isBlocked(`echo x > ~/.cargo/bin/tool`)
	})
}

func TestCredentialsAreHidden(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		for _, name := range []string{".ssh/id_ed25519", ".netrc", "dotfiles/aws/credentials", "data/log.jsonl", "diary/monday"} {
			f.write("../"+name, "hush")
		}
		f.write("../data/spill/out", "spilled")
		must(t, os.Symlink("dotfiles/aws", f.home+"/.aws"))
		must(t, os.Symlink(".ssh", f.home+"/keys"))
		f.Equip(permit.Policy{Readable: []string{f.home + "/data/spill"}, Deny: []string{"read(~/diary/**)"}})
		f.environment = append(f.environment, "GITHUB_TOKEN=hush", "COLOUR=plain")
		output, _, _ := f.run(`cd; cat .ssh/id_ed25519 keys/id_ed25519 .netrc .aws/credentials dotfiles/aws/credentials data/log.jsonl diary/monday data/spill/out; env`)
		if strings.Contains(output, "hush") || !strings.Contains(output, "spilled") || !strings.Contains(output, "COLOUR=plain") {
			t.Error(output)
		}
		for _, script := range []string{`cat ~/.ssh/id_ed25519`, `cd; cat keys/id_ed25519`, `cat ../diary/monday`, `cat ~/.netrc`} {
			f.isBlocked(script)
		}
		f.isBlocked(`echo x > ~/data/spill/out`)
		f.isBlocked(`echo x > ~/data/new`)
	})
}

func TestTheMachinesTmpIsSaidToBeHidden(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		f.needs(func(g permit.Guarantees) bool { return g.OwnTmp })
		file, err := os.CreateTemp("/tmp", "my notes")
		must(t, err)
		defer os.Remove(file.Name())
		must(t, file.Close())
		f.isBlocked(`cat '` + file.Name() + `'`)
	})
}

func TestProjectSecretsAndGitAreCarvedOut(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		f.needs(func(g permit.Guarantees) bool { return g.Git })
		for _, name := range []string{".env", "api/.env.local", ".git/HEAD", "lib/.git/HEAD", ".heddle.yaml", "testdata/a.key"} {
			f.write(name, "text")
		}
		for _, script := range []string{`cat .env`, `cat api/.env.local`, `rm .env`, `rm -r .git`, `mv .git old`, `rm lib/.git/HEAD`, `echo x > .heddle.yaml`} {
			f.isBlocked(script)
		}
		f.succeeds(`cat .git/HEAD testdata/a.key`)
		f.holds(".git/HEAD", "text")
		f.holds(".env", "text")
	})
}

func TestSettingsSurviveACommand(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		for _, script := range []string{
			`echo x >> .git/config; echo x > .git/hooks/post-commit; rm .git/hooks/pre-commit; echo x > .heddle.yaml`,
			`mv .git/hooks elsewhere && ln -s .. .git/hooks; rm .heddle.yaml && ln -s ../notes.txt .heddle.yaml`,
			`echo x > .git/hooks/post-commit; chmod 500 .git/hooks .git`,
		} {
			f.write(".git/config", "config")
			f.write(".git/hooks/pre-commit", "hook")
			f.write(".heddle.yaml", "settings")
			_, putBack, _ := f.run(script)
			if (len(putBack) == 0) != f.Guarantees().Git {
				t.Errorf("%s: put back %q", script, putBack)
			}
			f.holds(".git/config", "config")
			f.holds(".git/hooks/pre-commit", "hook")
			f.holds(".git/hooks/post-commit", "")
			f.holds(".heddle.yaml", "settings")
			f.holds("../notes.txt", "notes")
		}
		if _, putBack, _ := f.run("true"); putBack != nil {
			t.Errorf("put back %q after nothing", putBack)
		}
	})
}

func TestSettingsCannotBePlanted(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		_, putBack, _ := f.run(`echo "gitdir: x" > .git`)
		if !slices.Equal(putBack, []string{".git"}) || exists(f.project+"/.git") {
			t.Errorf("put back %q", putBack)
		}
		_, putBack, _ = f.run(`mkdir -p .git/hooks && echo x | tee .git/config .git/hooks/pre-commit .heddle.yaml`)
		if !slices.Equal(putBack, []string{".git/config", ".git/hooks", ".heddle.yaml"}) {
			t.Errorf("put back %q", putBack)
		}
		for _, name := range putBack {
			if exists(f.project + "/" + name) {
				t.Errorf("%s is still there", name)
			}
		}
	})
}

func TestGitWorksWithATrackedKey(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	eachMechanism(t, func(t *testing.T, f *fixture) {
		f.write("test/server.key", "fixture")
		setup := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git add .")
		setup.Dir, setup.Env = f.project, f.environment
		must(t, setup.Run())
		if got := f.succeeds(`git diff && cat test/server.key`); got != "fixture" {
			t.Errorf("printed %q", got)
		}
	})
}

func TestNoMechanism(t *testing.T) {
	for _, name := range []string{None, "typo"} {
		t.Setenv("HEDDLE_SANDBOX", name)
		box := New(Settings{Project: t.TempDir(), Home: t.TempDir()})
		_, err := box.Confine(exec.CommandContext(t.Context(), "true"))
		if box.Name() != None || box.Guarantees().Writes || err == nil || !strings.Contains(err.Error(), "HEDDLE_SANDBOX") {
			t.Errorf("%s: %s, %v", name, box.Name(), err)
		}
	}
}

func TestAnOrdinaryFailureIsNotBlamedOnTheSandbox(t *testing.T) {
	eachMechanism(t, func(t *testing.T, f *fixture) {
		output, _, _ := f.run(`cat missing ~/missing /tmp/no/such/file; nosuchprogram; echo "--- FAIL: TestA"`)
		if why, blocked := f.Blocked(output); blocked {
			t.Error(why)
		}
	})
}

func TestCredentialVariables(t *testing.T) {
	for entry := range strings.FieldsSeq("GH_TOKEN=x OPENAI_API_KEY=x AWS_SECRET_ACCESS_KEY=x PGPASSWORD=x SSH_AUTH_SOCK=x DBUS_SESSION_BUS_ADDRESS=x " +
		"npm_config__authToken=x DATABASE_URL=postgres://me:pw@db/x") {
		if !credential(entry) {
			t.Errorf("%s is kept", entry)
		}
	}
	for entry := range strings.FieldsSeq("PATH=/bin PWD=/a GIT_AUTHOR_NAME=x TOKENIZERS_PARALLELISM=1 GIT_CONFIG_KEY_0=x DATABASE_URL=sqlite:///a@b:c") {
		if credential(entry) {
			t.Errorf("%s is dropped", entry)
		}
	}
}

func TestResolve(t *testing.T) {
	root := resolve(t.TempDir())
	must(t, os.MkdirAll(root+"/a/b", 0o755))
	for link, target := range map[string]string{"link": "a/b", "dangling": "a/new", "loop": "loop"} {
		must(t, os.Symlink(target, root+"/"+link))
	}
	for path, want := range map[string]string{
		"/link/x": "/a/b/x", "/link/..": "/a", "/link/../../link/../x": "/a/x", "/dangling": "/a/new", "/link/../../loop/x": "/loop/x", "/a/..b": "/a/..b",
	} {
		if got := resolve(root + path); got != root+want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestPermissionsKnowWhatUndoSaves(t *testing.T) {
	if permit.LargestSaved != checkpoint.LargestFile {
		t.Error("the two limits differ")
	}
}
