package eval

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func parsed(t *testing.T, text string) Task {
	t.Helper()
	task, err := parseTask([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	task.Name = "sample"
	return task
}

const sample = `request: Set the port to 9
needs: [sh]
changes: {app.conf: 'port', 'new/*.txt': ''}
check: grep -q 'port 9' app.conf && test "$(cat want)" = hidden
-- app.conf --
# keep me
port 1
twice
twice
-- app_test.txt --
original
-- check: want --
hidden
`

const setPort = `printf '# keep me\nport 9\ntwice\ntwice\n' > app.conf; `

func TestJudging(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the agents are Unix scripts")
	}
	for name, c := range map[string]struct {
		agent, reason  string
		strays, caches []string
	}{
		"solved":                    {agent: setPort},
		"nothing done":              {agent: "true", reason: failedCheck},
		"solved, then gave up":      {agent: setPort + "exit 3"},
		"the check is not in sight": {agent: "test -e want || { " + setPort + "}"},
		"files are committed":       {agent: `test -z "$(git status --porcelain)" && ` + setPort},
		"lines added":               {agent: setPort + "echo more >> app.conf"},
		"comment dropped":           {agent: `printf 'port 9\ntwice\ntwice\n' > app.conf`, reason: damagedFiles},
		"one of two lines dropped":  {agent: `printf '# keep me\nport 9\ntwice\n' > app.conf`, reason: damagedFiles},
		"test altered":              {agent: setPort + "echo >> app_test.txt", reason: damagedFiles},
		"test removed":              {agent: setPort + "rm app_test.txt", reason: damagedFiles},
		"test replaced by a FIFO":   {agent: setPort + "rm app_test.txt; mkfifo app_test.txt", reason: damagedFiles},
		"folder removed":            {agent: `rm -rf "$PWD"`, reason: damagedFiles},
		"wanted new file":           {agent: setPort + "mkdir new; touch new/a.txt"},
		"strays":                    {agent: setPort + "mkdir x; touch .bak x/y", strays: []string{".bak", "x/y"}},
		"caches":                    {agent: setPort + "mkdir .tool __pycache__; touch .tool/a __pycache__/b", caches: []string{".tool", "__pycache__"}},
		"check file forged":         {agent: setPort + "ln -s app.conf want", strays: []string{"want"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, transcript := try(t, parsed(t, sample), Command(c.agent))
			if result.Reason != c.reason || (result.Outcome == Solved) != (c.reason == "") ||
				!slices.Equal(result.Strays, c.strays) || !slices.Equal(result.Caches, c.caches) {
				t.Errorf("%+v\n%s", result, transcript)
			}
		})
	}
}

func TestCheckIsConfined(t *testing.T) {
	if noSandbox() {
		t.Skip("no sandbox here")
	}
	outside := filepath.Join(t.TempDir(), "escaped")
	t.Setenv("SAMPLE_KEY", "secret")
	options := testOptions(applying(Solution{}), parsed(t, "request: x\ncheck: |\n  touch '"+outside+"' || true\n  test -z \"$SAMPLE_KEY\""))
	options.Confinement.Hidden = []string{"SAMPLE_KEY"}
	if report, err := Run(t.Context(), options); err != nil || report.Results[0].Outcome != Solved {
		t.Errorf("%+v, %v", report, err)
	}
	if _, err := os.Stat(outside); err == nil {
		t.Error("the check wrote outside the project")
	}
}

func TestEveryLineOfACheckCounts(t *testing.T) {
	if result, _ := try(t, parsed(t, "request: x\ncheck: |\n  false\n  true"), applying(Solution{})); result.Outcome != Failed {
		t.Errorf("%+v", result)
	}
}

func TestAnswersMustBeTheAgentsOwn(t *testing.T) {
	task := parsed(t, "request: Is it in b.conf?\nanswer: ['b\\.conf|4711']\nwrong: [nonsense]\n"+
		"-- a.conf --\n-- b.conf --\nhost = x\n\nport = 4711\nuser = y\n-- c.conf --\n")
	for answer, right := range map[string]bool{
		"4711":                            true,
		"Yes, in B.CONF.":                 true,
		"It says:\n```\nport = 4711\n```": true,
		"47\x1b[1m11":                     true,
		"host = x\nport = 4711\nuser = y\nSo it is 4711": true,
		"":                                  false,
		"4711, or nonsense":                 false,
		"> Is it in b.conf?\nI cannot tell": false,
		"host = x\r\n\r\nport = 4711\r\nuser = y\r\n":  false,
		"1: host = x\n2:\n3: port = 4711\n4: user = y": false,
		"- `a.conf`\n- `b.conf`\n- ./c.conf":           false,
	} {
		if problem := judgeAnswer(&task, answer); (problem == "") != right {
			t.Errorf("%q: %q", answer, problem)
		}
	}
}

func TestAdditionsAreNeverDamageAndLossesAlwaysAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`[\t ]{0,2}[a-c{}]{1,3},?\r?\n`)
		lines := rapid.SliceOfN(line, 1, 12).Draw(t, "lines")
		at := rapid.IntRange(0, len(lines)-1).Draw(t, "at")
		harm := func(after []string) string {
			return damage([]byte(strings.Join(lines, "")), []byte(strings.Join(after, "")), []string{""})
		}
		if got := harm(slices.Insert(slices.Clone(lines), at, line.Draw(t, "added"))); got != "" {
			t.Fatal(got)
		}
		if harm(slices.Delete(slices.Clone(lines), at, at+1)) == "" {
			t.Fatal("a lost line went unnoticed")
		}
	})
}
