//go:build unix

package permit_test

import (
	"path/filepath"
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/tools/permit"
)

func (f fixture) request(effect chat.Effect, name string) permit.Request {
	return permit.Request{Effect: effect, Tool: name, Paths: []string{filepath.Join(f.project, name)}}
}

func TestModes(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		effect     chat.Effect
		name, want string
	}{
		{chat.Read, "main.go", "allow allow allow allow"},
		{chat.Read, ".", "allow allow allow allow"},
		{chat.Read, "../.heddle-data/spill/out.txt", "allow allow allow allow"},
		{chat.Read, ".env", "ask ask ask ask"},
		{chat.Read, "innocent.txt", "ask ask ask ask"},
		{chat.Read, "away/todo.md", "ask ask ask ask"},
		{chat.Read, "../app2/x", "ask ask ask ask"},
		{chat.Write, "new/file.go", "deny ask allow allow"},
		{chat.Write, ".gitignore", "deny ask allow allow"},
		{chat.Write, ".github/ci.yml", "deny ask allow allow"},
		{chat.Write, ".env", "deny ask ask ask"},
		{chat.Write, "away/new.md", "deny ask ask ask"},
		{chat.Write, ".git/config", "deny ask ask ask"},
		{chat.Write, "src/.git/config", "deny ask ask ask"},
		{chat.Write, ".heddle.yaml", "deny ask ask ask"},
		{chat.Write, "../.heddle-data/spill/out.txt", "deny ask ask ask"},
		{chat.External, "files_write", "deny ask ask ask"},
	} {
		var got []string
		for _, mode := range chat.Modes {
			got = append(got, f.policy(mode, bubblewrap).Judge(f.request(c.effect, c.name)).Decision.String())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s %s: %v, want %s", c.effect, c.name, got, c.want)
		}
	}
}

func TestPathAndToolRules(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		allow, deny string
		effect      chat.Effect
		name        string
		want        permit.Decision
	}{
		{"edit(src/**)", "", chat.Write, "src/deep/b.go", permit.Allow},
		{"edit(src)", "", chat.Write, "src/deep/b.go", permit.Allow},
		{"Edit( ./src/ )", "", chat.Write, "src/a.go", permit.Allow},
		{"edit(src/**)", "", chat.Write, "src2/a.go", permit.Ask},
		{"edit(a.go)", "", chat.Write, "src/a.go", permit.Ask},
		{"edit(away/**)", "", chat.Write, "away/todo.md", permit.Ask},
		{"edit(**)", "", chat.Write, "../notes/todo.md", permit.Ask},
		{"edit(.git/config)", "", chat.Write, ".git/config", permit.Ask},
		{"read(src/**)", "", chat.Write, "src/a.go", permit.Ask},
		{"read(~/notes/**)", "", chat.Read, "away/todo.md", permit.Allow},
		{"read(../notes)", "", chat.Read, "../notes", permit.Allow},
		{"read(~/**)", "", chat.Read, "../.ssh/id_ed25519", permit.Ask},
		{"read(**)", "", chat.Read, ".env", permit.Ask},
		{"read(.env)", "", chat.Read, ".env", permit.Allow},
		{"read(certs/*.key)", "", chat.Read, "certs/server.key", permit.Allow},
		{"edit(**)", "edit(*.go)", chat.Write, "src/deep/b.go", permit.Deny},
		{"edit(**)", "read(data/)", chat.Write, "data/seed.sql", permit.Deny},
		{"", "read(inner/**)", chat.Read, "src/deep/b.go", permit.Deny},
		{"", "read(.env)", chat.Read, "innocent.txt", permit.Deny},
		{"", "edit(**)", chat.Read, "main.go", permit.Allow},
		{"mcp(files_*)", "", chat.External, "files_write", permit.Allow},
		{"mcp(files_*)", "mcp(*_write)", chat.External, "files_write", permit.Deny},
	} {
		policy := f.policy(chat.ModeAsk, bubblewrap)
		policy.Allow, policy.Deny = []string{c.allow}, []string{c.deny}
		if got := policy.Judge(f.request(c.effect, c.name)); got.Decision != c.want {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestAlwaysCoversOnlyThatPath(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"app/[id]/page.tsx", "*.go", "{a,b}", "~/x", "a (1).txt", "../notes/[a]*"} {
		policy := f.policy(chat.ModeAsk, bubblewrap)
		policy.Allow = policy.Judge(f.request(chat.Write, name)).Rules
		if got := policy.Judge(f.request(chat.Write, name)); got.Decision != permit.Allow {
			t.Errorf("%q with %q: %+v", name, policy.Allow, got)
		}
		for _, other := range []string{"main.go", "a", "app/i/page.tsx", "../x", "../notes/ab"} {
			if policy.Judge(f.request(chat.Write, other)).Decision != permit.Ask {
				t.Errorf("%q covers %q", policy.Allow, other)
			}
		}
	}
}

func TestWithheld(t *testing.T) {
	policy := permit.Policy{Project: "/h/.ssh/app", Home: "/h", Private: []string{"/h/data"}, Allow: []string{"read(test.key)"}, Deny: []string{"read(*.sql)"}}
	withheld := policy.Withheld()
	for path, want := range map[string]bool{
		"/h/.ssh/app/main.go": false, "/h/.ssh/app/test.key": false, "/h/.ssh/app/.env": true, "/h/.ssh/app/a/b.sql": true,
		"/h/data/log": true, "/h/.kube/config": true, "/h/notes": false,
	} {
		if withheld(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

func TestSecret(t *testing.T) {
	for name := range strings.FieldsSeq(".env a/.ENV .env.local .env~ prod.env .envrc id_rsa id_ed25519_work tls.key a.pem .netrc /h/.ssh/config .aws/credentials secrets.yaml") {
		if !permit.Secret(name) {
			t.Errorf("%s is secret", name)
		}
	}
	for name := range strings.FieldsSeq(".env.example env.go environment.yml id_rsa.pub id_rsa.go keys.py secrets.go monkey cacert.pem .env/lib/a.txt") {
		if permit.Secret(name) {
			t.Errorf("%s is not secret", name)
		}
	}
}

func TestCheckRule(t *testing.T) {
	for rule, problem := range map[string]string{
		"go test": "does not start with", "write(x)": "does not start with", "bash": "needs a pattern", "bash()": "needs a pattern",
		"bash(x": "needs a pattern", "edit([a)": "unclosed", "bash(a\nb)": "one line",
	} {
		if err := permit.CheckRule(rule); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%q: %v", rule, err)
		}
	}
}
