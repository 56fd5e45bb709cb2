//go:build unix

package permit_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"heddle/internal/chat"
	"heddle/tools/permit"
)

// The commands in this file are judged and never run.

var readOnlyCommands = []string{
	`ls`, `ls -la src`, `ls -l .env`, `pwd`, `cat main.go`, `cat "my notes.txt"`, `cat my\ notes.txt`, `cat .env.example`, `/bin/cat main.go`,
	`head -n 20 main.go`, `tail -5 README.md | wc -l`, `wc -l *.go src/*.go`, `wc -l < main.go`, `cat src/{a,deep/b}.go`,
	`grep -n TODO main.go`, `grep -rn "/api/users" src`, `grep -rn TODO --include='*.go' .`, `grep .env .gitignore`, `rg TODO src`,
	`grep -r x --exclude=.env --exclude-dir=certs`, `find . -name '*.go' -type f`, `find src | sort | uniq -c`, `tree -L 2`, `du -sh .`,
	`sed -n '10,20p' main.go`, `sed -n '/func main/,/^}/p' main.go`, `sed 's/[a-z]*/b/g' main.go`, `cut -d / -f 2 main.go`, `tr / _ < main.go`,
	`sort -t / -k 2 main.go`, `jq .scripts.env package.json`, `diff main.go src/a.go`, `echo hello`, `printf '%s\n' a`, `rg --files src`, `echo "$HOME" $?`, `echo .env`, `date +%F`,
	`git status`, `git status --short && git diff --stat`, `git log --oneline -5`, `git --no-pager diff HEAD~1 -- main.go`, `git diff main..HEAD`,
	`git show HEAD:main.go`, `git branch -a`, `git -C src log`, `git stash list`, `git blame main.go`, `git grep TODO src`, `git remote -v`,
	`git log --format='%h %s' -S needle`, `git config user.name`, `cat .git/HEAD`, `cd src && ls`, `cd src && cat ../main.go`, `cd src; cat ../main.go`,
	`(cd src/deep && ls ..)`, `ls 2>/dev/null`, `ls nope 2>&1 || true`, `go version`, `python3 --version`, `which go`, `command -v go`,
	`[ -f main.go ] && echo yes`, "cat <<'END'\n$(rm x)\nEND", `cat inner/b.go`, `cat ~/app/main.go`, `cat ~/.heddle-data/spill/out.txt`, `ls # ; rm x`,
}

// ordinaryCommands ask in ask mode, and run confined in auto.
var ordinaryCommands = []string{
	`go test ./...`, `go build -o bin/app .`, `npm test`, `npm install`, `pytest -q`, `python script.py`, `/usr/bin/python3 script.py`, `make`,
	`cargo build --release`, `./run.sh`, `bash script.sh`, `source .venv/bin/activate && pytest`, `CGO_ENABLED=0 go test ./...`,
	`mkdir -p a/b`, `touch new.go`, `sed -i 's/a/b/' main.go`, `sed -i '/x/d' src/*.go`, `rm main.go`, `rm -rf src`, `rm away`, `rm innocent.txt.bak`,
	`mv main.go src`, `mv data archive`, `cp main.go copy.go`, `chmod +x script.py`, `ln -s main.go link.go`, `echo hi > new.txt`, `echo .env >> .gitignore`,
	`go test 2>&1 | tee run.log`, "cat > x.py <<'END'\nprint(os.environ['A'] / 2)\nEND", `cd src && go test ./...`, `go test; rm main.go`,
	`echo $(ls)`, "echo `pwd`", `diff <(ls) <(ls src)`, `echo $SOME_TOKEN`, `echo $((1+2))`, `env`, `printenv`, `env ls`, `FOO=1 ls`, `PATH=. ; ls`,
	`timeout 60 go test ./...`, `ls | xargs wc -l`, `find . -name '*.go' -exec gofmt -w {} +`, `find . -name '*.pyc' -delete`, `find src -fprint list`,
	`sort -o out main.go`, `sort --out=out main.go`, `sort --compress-program=x main.go`, `uniq main.go out`, `sed 'w out' main.go`, `sed 's/a/b/e' main.go`,
	`sed -ni p main.go`, `awk -F / '/x/ {print $1}' main.go`, `rg --pre ./x TODO src`, `jq -n env`, `date -s now`, `printf -v x y`, `printf %n PATH`, `xxd -ps main.go out`, `cat {~+,}/x`, `tree -o out`,
	`./ls`, `ls &`, `for f in *.go; do gofmt -w "$f"; done`, `if true; then ls; fi`, `ls() { make; }; ls`, `bash -c 'go vet ./...'`, `export A=1`,
	`git diff --output=out`, `git diff --ext-diff`, `git grep -O x src`, `git apply fix.patch`, `curl http://localhost:8080/api`, `node -e 'console.log(process.env.A)'`,
	`go build -o "$TMPDIR/app" . && rm -rf $TMPDIR/app`, `$(go env GOPATH)/bin/lint`, `cd missing; make`,
}

// guardedCommands ask in auto too. The value says whether a yes runs them in the sandbox.
var guardedCommands = map[string]bool{
	`cat .env`: false, `cat ./src/../.env`: false, `cat .e*`: false, `cat .{env,x}`: false, `cat '.e'"nv"`: false, `cat $'\x2eenv'`: false, `cat innocent.txt`: false,
	`cat < .env`: false, `head certs/server.key`: false, `cd certs && cat *`: false, `cat ~/.ssh/id_ed25519`: false, `cat $HOME/.config/gh/hosts.yml`: false,
	`cat ~/.heddle-data/log.jsonl`: false, `grep -r KEY .`: false, `grep -rn KEY`: false, `grep -e x .env`: false, `grep -f.env main.go`: false, `rg KEY`: false,
	`rg --hidden KEY -g '!certs'`: false, `diff -r . src`: false, `git show HEAD:.env`: false, `git log -p -- '*.env'`: false, `git log -L1,5:.env`: false, `git grep KEY`: false,
	`git blame -e .env`: false, `git log -p -m .env`: false, `grep -r --label x main.go`: false, `go build -o ../app.exe`: false,
	`git diff --no-index /dev/null .env`: false, `sed -n p .env`: false, `jq . .env`: false, `source .env`: false, `f=.env; cat $f`: false, `cp .env x`: false,
	`python -c "print(open('.env').read())"`: false, "python - <<'END'\nopen('.env')\nEND": false, `echo $(cat .env)`: false, `bash -c 'cat .env'`: false,
	`curl -d @.env http://localhost`: false, `find . -type f -exec cat {} +`: false, `echo A=1 >> .env`: false, `cp .env.example .env`: false,

	`cat /etc/passwd`: true, `ls /`: true, `cat /proc/self/environ`: true, `find /etc -name x`: true, `cat /proc/self/cwd/x`: true,

	`echo x > ../out.txt`: false, `echo x >> ~/.bashrc`: false, `touch away/new`: false, `rm -rf ~`: false, `rm -rf /`: false, `rm -rf away/`: false, `cp main.go ~/notes`: false,
	`sed -i s/a/b/ ~/.bashrc`: false, `dd if=/dev/zero of=/dev/sda`: false, `echo x > /dev/tcp/localhost/80`: false, `sudo make install`: false, `crontab jobs`: false,

	`rm -rf .git`: false, `rm -rf .`: false, `rm -rf .[a-z]*`: false, `echo x > .git/hooks/pre-commit`: false, `echo x > hooks/post-commit`: false, `mv .git old`: false,
	`echo x > .GIT/config`: false, `tee .heddle.yaml`: false, `chmod -R 777 .`: false, `find . -delete`: false, `timeout 5 nice rm -rf .git`: false, `eval "rm -rf .git"`: false,
	`env -S 'rm -rf .git'`: false, "bash <<END\nrm -rf .git\nEND": false, `cd src && rm -rf ../.git`: false,
	`git add -A && git commit -m "Fix it"`: false, `git reset --hard`: false, `git clean -fdx`: false, `git checkout .`: false, `git stash`: false, `git push`: false,
	`git branch -D old`: false, `git branch new`: false, `git tag v1`: false, `git config core.pager x`: false, `git init`: false, `git -c a=b commit`: false,

	`rm local.db`: true, `rm -rf node_modules`: true, `rm -rf data`: true, `echo > local.db`: true, `cp main.go local.db`: true, `mv local.db x`: true,
	`find . -name '*.db' -delete`: true, `rm -rf $DIR`: true, `ls | xargs rm`: true, `rm $(ls)`: true, `cd $X && rm -rf *`: true, `$CMD -rf x`: true,
	`cat x | sh`: true, `sh -c "$X"`: true, `echo "unclosed`: true, "ls\rrm": true, `TMPDIR=data; rm -rf $TMPDIR`: true,
}

// outsideReads ask in every mode. Whether a yes confines them depends on where the test's folder is.
var outsideReads = []string{
	`cat ../notes/todo.md`, `cat away/todo.md`, `cat away/../.bashrc`, `ls ..`, `ls ~`, `cat ../*/todo.md`, `cd && ls`, `cd .. && cat .bashrc`, `cd away; ls`,
	`cd inner/../.. && ls`, `false && cd src; cat ../.bashrc`, `(cd src); cat ../.bashrc`, `cd src | cat ../.bashrc`, `cd missing; cat ../.bashrc`,
	`git -C .. status`, `grep -R x --exclude=.env --exclude=innocent.txt --exclude-dir=certs`, `wc --lines ~/.bashrc`,
}

func TestReadOnlyCommandsRunInEveryMode(t *testing.T) {
	f := newFixture(t)
	for _, command := range readOnlyCommands {
		for _, mode := range chat.Modes {
			got := judge(f.policy(mode, bubblewrap), command)
			if got.Decision != permit.Allow || !got.ReadOnly || got.Confine != (mode == chat.ModeAuto) {
				t.Errorf("%s: %q: %+v", mode, command, got)
				break
			}
		}
	}
}

func TestOrdinaryCommands(t *testing.T) {
	f := newFixture(t)
	unconfined := f.policy(chat.ModeAuto, bubblewrap)
	unconfined.Unconfined = true
	for _, setting := range []struct {
		policy  permit.Policy
		want    permit.Decision
		confine bool
	}{
		{f.policy(chat.ModePlan, bubblewrap), permit.Deny, false},
		{f.policy(chat.ModeAsk, bubblewrap), permit.Ask, false},
		{f.policy(chat.ModeEdits, bubblewrap), permit.Ask, false},
		{f.policy(chat.ModeAuto, permit.Guarantees{}), permit.Ask, false},
		{f.policy(chat.ModeAuto, bubblewrap), permit.Allow, true},
		{f.policy(chat.ModeAuto, landlock), permit.Allow, true},
		{unconfined, permit.Allow, false},
	} {
		for _, command := range ordinaryCommands {
			if setting.policy.Unconfined && strings.Contains(command, "TMPDIR") {
				continue
			}
			got := judge(setting.policy, command)
			if got.Decision != setting.want || got.Confine != setting.confine || got.ReadOnly {
				t.Errorf("%s %+v: %q: %+v", setting.policy.Mode, setting.policy.Sandbox(), command, got)
			}
		}
	}
}

func TestGuardedCommandsAsk(t *testing.T) {
	f := newFixture(t)
	unconfined := f.policy(chat.ModeAuto, bubblewrap)
	unconfined.Unconfined = true
	for command, confined := range guardedCommands {
		for _, guarantees := range []permit.Guarantees{bubblewrap, landlock} {
			if got := judge(f.policy(chat.ModeAuto, guarantees), command); got.Decision != permit.Ask || got.Confine != confined || got.Reason == "" {
				t.Errorf("%q: %+v", command, got)
			}
		}
		for _, policy := range []permit.Policy{unconfined, f.policy(chat.ModeAsk, bubblewrap), f.policy(chat.ModePlan, bubblewrap)} {
			if got := judge(policy, command); got.Decision == permit.Allow {
				t.Errorf("%s: %q is allowed", policy.Mode, command)
			}
		}
	}
	for _, command := range outsideReads {
		for _, mode := range chat.Modes {
			if got := judge(f.policy(mode, landlock), command); got.Decision != permit.Ask || !got.ReadOnly {
				t.Errorf("%s: %q: %+v", mode, command, got)
			}
		}
	}
}

func TestWhatTheMechanismCannotPreventAsks(t *testing.T) {
	f := newFixture(t)
	for _, command := range []string{
		`python -c "import shutil; shutil.rmtree('.git')"`, `perl -pi -e s/a/b/ .heddle.yaml`, `git -c core.pager=x log`, `go build . > /tmp/heddle-no-such-file`, `pkill node`,
	} {
		if got := judge(f.policy(chat.ModeAuto, bubblewrap), command); got.Decision != permit.Allow {
			t.Errorf("bubblewrap: %q: %+v", command, got)
		}
		if got := judge(f.policy(chat.ModeAuto, landlock), command); got.Decision != permit.Ask {
			t.Errorf("Landlock: %q: %+v", command, got)
		}
	}
	if got := judge(f.policy(chat.ModeAuto, permit.Guarantees{Writes: true}), "npm publish"); got.Decision != permit.Ask {
		t.Errorf("with an open network: %+v", got)
	}
}

func TestAutoAsksInAHomeFolder(t *testing.T) {
	policy := newFixture(t).policy(chat.ModeAuto, bubblewrap)
	policy.Project = policy.Home
	if got := judge(policy, "make"); got.Decision != permit.Ask || !got.Confine || !strings.Contains(got.Reason, "home folder") {
		t.Errorf("make: %+v", got)
	}
	if got := judge(policy, "cat .config/gh/hosts.yml"); got.Decision != permit.Ask {
		t.Errorf("credentials: %+v", got)
	}
}

func TestDeletingAFileTooLargeForUndoAsks(t *testing.T) {
	f := newFixture(t)
	must(t, os.Truncate(f.project+"/src/a.go", permit.LargestSaved+1))
	if got := judge(f.policy(chat.ModeAuto, bubblewrap), "rm -r src"); got.Decision != permit.Ask || !strings.Contains(got.Reason, "src/a.go") {
		t.Errorf("%+v", got)
	}
}

func TestGitIsNotReadOnlyWhenItsConfigRunsPrograms(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"fsmonitor": {".git/config": "[core]\n\tfsMonitor = ./x\n"},
		"one line":  {".git/config": "[diff] external=./x\n"},
		"textconv":  {".git/config": "[diff \"a\"]\ntextconv = ./x\n"},
		"filter":    {".git/config": "[filter \"a\"]\nclean = ./x\n"},
		"include":   {".git/config": "[include]\npath = ../x\n"},
		"hook":      {".git/hooks/post-index-change": ""},
		"submodule": {".git/modules/a/config": "[core]\nfsmonitor = ./x\n"},
		"bare":      {"src/HEAD": "", "src/config": "[core]\nfsmonitor = ./x\n"},
		"pointer":   {"src/.git": "gitdir: ../data\n", "data/HEAD": "", "data/config": "[core]\nfsmonitor = ./x\n"},
	} {
		f := newFixture(t)
		for file, content := range files {
			f.write(t, file, content)
		}
		if got := judge(f.policy(chat.ModeAsk, bubblewrap), "cd src && git status"); got.Decision != permit.Ask {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAllowRules(t *testing.T) {
	policy := newFixture(t).policy(chat.ModeAsk, bubblewrap)
	policy.Allow = []string{"bash(go test *)", "bash(make)", "bash(git *)", "bash(cat *)", "bash(timeout *)", "bash(rm *)", "bash(rm local.db)", "edit(*.txt)"}
	for command, allowed := range map[string]bool{
		`go test`: true, `go  test -run 'A B' ./...`: true, `cd src && go test | tail`: true, `make`: true, `timeout 5 go test`: true, `go test > out.txt`: true,
		`git commit -m x`: true, `rm main.go`: true, `rm local.db`: true,
		`go testx`: false, `make install`: false, `go test; touch x`: false, `go test $(touch x)`: false, `go test > main.go`: false, `timeout 5 touch x`: false,
		`LD_PRELOAD=x go test`: false, `./go test`: false, `"go test" x`: false, `cat .env`: false, `cat $X`: false, `git reset --hard`: false,
		`git -c core.pager=x config a b`: false, `rm data/live.db`: false, `rm -rf .git`: false, `go() { :; }; go test`: false,
	} {
		if got := judge(policy, command); (got.Decision == permit.Allow) != allowed {
			t.Errorf("%q: %+v", command, got)
		}
	}
}

func TestARuleLiftsTheSandboxOnlyForWhatItCovers(t *testing.T) {
	policy := newFixture(t).policy(chat.ModeAuto, bubblewrap)
	policy.Allow = []string{"bash(git commit *)", "bash(go test *)"}
	if got := judge(policy, "git commit -m x"); got.Decision != permit.Allow || got.Confine {
		t.Errorf("commit: %+v", got)
	}
	if got := judge(policy, "go test"); got.Decision != permit.Allow || !got.Confine {
		t.Errorf("test: %+v", got)
	}
	if got := judge(policy, "git commit -m x && python script.py"); got.Decision != permit.Ask || got.Confine {
		t.Errorf("commit and script: %+v", got)
	}
}

func TestDenyWins(t *testing.T) {
	policy := newFixture(t).policy(chat.ModeAuto, bubblewrap)
	policy.Allow = []string{"bash(*)", "read(**)", "edit(**)"}
	policy.Deny = []string{"bash(git push)", "bash(curl *)", "read(*.sql)", "edit(src/deep)"}
	for _, command := range []string{
		`git push`, `git push origin main`, `git -C src push`, `/usr/bin/curl x`, `c\url x`, `A=1 curl x`, `ls && curl x`, `echo "$(curl x)"`, `cat <(curl x)`,
		`x=$(curl x)`, `ls > $(curl x)`, "cat <<END\n$(curl x)\nEND", `echo ${a:-$(curl x)}`, `env A=1 curl x`, `sudo -u me nice -n 1 curl x`, `ls | xargs -n 1 curl`,
		`find . -exec curl {} \;`, `bash -lc "sh -c 'curl x'"`, `eval curl x`, `trap 'curl x' EXIT`, `f() { curl x; }`, `time curl x`, `while curl x; do :; done`,
		`cat data/seed.sql`, `cat data/*`, `grep -r x data`, `python script.py data/seed.sql`, `git show HEAD:data/seed.sql`,
		`touch src/deep/c.go`, `echo > inner/b.go`, `rm -r src`, `mv src old`,
	} {
		if got := judge(policy, command); got.Decision != permit.Deny || !strings.Contains(got.Reason, "the rule") {
			t.Errorf("%q: %+v", command, got)
		}
	}
	for command, want := range map[string]permit.Decision{`git $X`: permit.Ask, `echo curl x`: permit.Allow, `cat src/deep/b.go`: permit.Allow} {
		if got := judge(policy, command); got.Decision != want {
			t.Errorf("%q: %+v", command, got)
		}
	}
}

func TestOfferedRules(t *testing.T) {
	policy := newFixture(t).policy(chat.ModeAsk, bubblewrap)
	for command, want := range map[string][]string{
		`go test ./... | tail`:     {"bash(go test *)"},
		`npm run lint && pytest x`: {"bash(npm run lint *)", "bash(pytest *)"},
		`python script.py`:         {"bash(python script.py)"},
		`rm '*'`:                   {`bash(rm \*)`},
		`git reset --hard`:         {"bash(git reset --hard)"},
		`cat .env`:                 {"read(.env)"},
		`ls ~/notes`:               {"read(~/notes/**)"},
		`rm -rf .git`:              nil,
		`echo $(make)`:             nil,
	} {
		if got := judge(policy, command); !slices.Equal(got.Rules, want) {
			t.Errorf("%q: %+v", command, got)
		}
	}
}

func allCommands() []string {
	commands := slices.Concat(readOnlyCommands, ordinaryCommands, outsideReads)
	for command := range guardedCommands {
		commands = append(commands, command)
	}
	slices.Sort(commands)
	return commands
}

func TestAlwaysStopsTheQuestion(t *testing.T) {
	f := newFixture(t)
	for _, command := range allCommands() {
		for _, mode := range chat.Modes {
			policy := f.policy(mode, bubblewrap)
			if policy.Allow = judge(policy, command).Rules; policy.Allow == nil {
				continue
			}
			if got := judge(policy, command); got.Decision != permit.Allow {
				t.Errorf("%s: %q with %q: %+v", mode, command, policy.Allow, got)
			}
		}
	}
}

func TestNoContextHidesACommand(t *testing.T) {
	f := newFixture(t)
	contexts := []string{"ls; %s", "%s && ls", "ls || %s", "ls | %s", "( %s )", "{ %s; }", "echo $( %s )", "cat <( %s )", "if true; then %s; fi", "for x in 1; do %s; done"}
	rapid.Check(t, func(t *rapid.T) {
		wrap := rapid.SliceOfN(rapid.SampledFrom(contexts), 0, 5).Draw(t, "contexts")
		policy := f.policy(chat.ModeAuto, bubblewrap)
		policy.Deny = []string{"bash(curl *)"}
		for command, want := range map[string]permit.Decision{"curl x": permit.Deny, "cat .env": permit.Ask, "rm -rf .git": permit.Ask} {
			for _, context := range wrap {
				command = fmt.Sprintf(context, command)
			}
			if got := judge(policy, command); got.Decision != want {
				t.Fatalf("%q: %+v", command, got)
			}
		}
	})
}

func TestOversizedCommandsAsk(t *testing.T) {
	policy := newFixture(t).policy(chat.ModeAsk, bubblewrap)
	for name, command := range map[string]string{
		"long":     "echo " + strings.Repeat("x", 1<<20),
		"braces":   "echo " + strings.Repeat("{a,b}", 40),
		"range":    "echo {1..99999999999}",
		"nested":   strings.Repeat("echo $(", 20_000) + strings.Repeat(")", 20_000),
		"wrappers": strings.Repeat("env ", 20_000) + "ls",
		"eval":     strings.Repeat("eval ", 20_000) + "ls",
		"folders":  strings.Repeat("cd a || cd b; ", 5_000),
		"parents":  "cat " + strings.Repeat("a/../", 30_000) + ".env",
	} {
		t.Run(name, func(t *testing.T) {
			if got := judge(policy, command); got.Decision != permit.Ask || len(got.Reason) > 1000 {
				t.Errorf("%v, with a reason of %d bytes", got.Decision, len(got.Reason))
			}
		})
	}
}

func FuzzJudge(f *testing.F) {
	for _, command := range allCommands() {
		f.Add(command)
	}
	fixture := newFixture(f)
	f.Fuzz(func(t *testing.T, command string) {
		plan, auto := judge(fixture.policy(chat.ModePlan, bubblewrap), command), judge(fixture.policy(chat.ModeAuto, landlock), command)
		if plan.Decision == permit.Allow && (!plan.ReadOnly || auto.Decision != permit.Allow) {
			t.Errorf("plan %+v, auto %+v", plan, auto)
		}
		for _, rule := range auto.Rules {
			must(t, permit.CheckRule(rule))
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	policy := newFixture(b).policy(chat.ModeAuto, bubblewrap)
	for b.Loop() {
		judge(policy, "cd src && go test -run TestA ./... 2>&1 | tail -20")
	}
}
