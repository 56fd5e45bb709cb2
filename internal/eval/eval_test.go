package eval

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const question = "request: Which $(colour) is \"it\"?\nkind: ask\nanswer: [teal]\n-- a.txt --\nteal\n"

func TestTasksShareAPathAndNothingElse(t *testing.T) {
	var projects []string
	options := testOptions(func(_ context.Context, job Job) (Attempt, error) {
		projects = append(projects, job.Project)
		for _, dir := range []string{job.Project, job.State} {
			if err := os.Mkdir(dir+"/left", 0o500); err != nil {
				return Attempt{}, err
			}
		}
		return Attempt{Answer: "teal"}, nil
	}, parsed(t, question), parsed(t, question))
	options.Repeat = 2
	report, err := Run(t.Context(), options)
	if err != nil || len(report.Results) != 4 || report.Results[3].Round != 2 || len(slices.Compact(projects)) != 1 {
		t.Fatalf("%+v, %v, in %q", report, err, projects)
	}
	if _, err := os.Stat(projects[0] + "/a.txt"); err == nil {
		t.Error("the project was left behind")
	}
}

func TestAnotherAgentGetsTheRequestVerbatim(t *testing.T) {
	task := parsed(t, "needs: [sh]\n"+question)
	result, transcript := try(t, task, Command(`printf 'asked %s' "$HEDDLE_EVAL_PROMPT" >&2; cat a.txt`))
	if result.Outcome != Solved || result.Effort != nil || !strings.Contains(transcript, "asked "+task.Request) {
		t.Errorf("%+v\n%s", result, transcript)
	}
	if result, _ := try(t, task, Command("cat a.txt >&2")); result.Reason != wrongAnswer {
		t.Errorf("stderr counted as the answer: %+v", result)
	}
	if _, err := Run(t.Context(), testOptions(Command("./no-such-agent"), task)); err == nil || !strings.Contains(err.Error(), "no-such-agent") {
		t.Errorf("a missing agent gave %v", err)
	}
}

func TestAnAgentIsStoppedInTime(t *testing.T) {
	options := testOptions(Command("sleep 3600 & sleep 3600"), parsed(t, "needs: [sh]\n"+question))
	options.Timeout = 50 * time.Millisecond
	report, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if result := report.Results[0]; result.Outcome != Skipped && result.verdict() != "failed: wrong answer (out of time)" {
		t.Errorf("%+v", result)
	}
}

func TestAnInterruptKeepsTheFinishedResults(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	attempts := 0
	options := testOptions(func(context.Context, Job) (Attempt, error) {
		if attempts++; attempts == 2 {
			interrupt()
		}
		return Attempt{Answer: "teal"}, nil
	}, parsed(t, question))
	options.Repeat = 3
	if report, err := Run(ctx, options); !errors.Is(err, context.Canceled) || len(report.Results) != 1 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestAMissingToolchainSkips(t *testing.T) {
	var progress strings.Builder
	options := testOptions(nil, parsed(t, "needs: [no-such-compiler]\n"+question))
	options.Progress = &progress
	if _, err := Run(t.Context(), options); err != nil || progress.String() != "[1/1] sample ... skipped: needs no-such-compiler, 0 s\n" {
		t.Errorf("%q, %v", progress.String(), err)
	}
}

func TestReport(t *testing.T) {
	report := Report{Agent: "tiny", Results: []Result{
		{Task: "one\x1b[2J", Set: "a", Outcome: Solved, Seconds: 1.5, Effort: &Effort{Steps: 2, PromptTokens: 100, OutputTokens: 11, Repairs: 1}},
		{Task: "two", Set: "b", Outcome: Failed, Reason: failedCheck, Seconds: 2, Strays: []string{"x"}, Effort: &Effort{Steps: 3}},
		{Task: "three", Set: "b", Outcome: Skipped, Reason: "needs go"},
	}}
	var table, encoded strings.Builder
	if err := errors.Join(report.WriteTable(&table), report.WriteJSON(&encoded)); err != nil {
		t.Fatal(err)
	}
	const want = `tiny
Task   Steps  Tokens  Repairs  Strays  Seconds  Result
one    2      111     1        0       1.5      solved
two    3      0       0        1       2.0      failed: check failed
three  -      -       -        0       0.0      skipped: needs go
a      2      111     1        0       1.5      1 of 1 solved (100%)
b      3      0       0        1       2.0      0 of 1 solved (0%), 1 skipped
all    5      111     1        1       3.5      1 of 2 solved (50%), 1 skipped`
	rows, _ := wordedLines(strings.Split(table.String(), "\n"))
	if got := strings.Join(rows, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	var decoded struct {
		Report
		All Total
	}
	if err := json.Unmarshal([]byte(encoded.String()), &decoded); err != nil || len(decoded.Results) != 3 || decoded.All.Ran != 2 || decoded.All.Steps != 5 {
		t.Errorf("%v: %s", err, encoded.String())
	}
}
