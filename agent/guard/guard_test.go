package guard

import (
	"fmt"
	"strings"
	"testing"

	"heddle/internal/chat"
)

func TestCallsCountsRepeatsAndCycles(t *testing.T) {
	for sequence, want := range map[string]int{"aaaaa": 5, "ababababab": 5, "abcabcabc": 3, "t1t2t3t4t": 1} {
		var calls Calls
		got := 0
		for i, name := range sequence {
			got = calls.Add(chat.Call{Name: string(name)}, chat.Result{Text: fmt.Sprintf("ok 0.%ds", i)})
		}
		if got != want {
			t.Errorf("%s: %d repeats, want %d", sequence, got, want)
		}
	}
}

func TestRunaway(t *testing.T) {
	var table strings.Builder
	for i := range 300 {
		fmt.Fprintf(&table, "| %d | the same long cell in every single row of this table, again |\n", i)
	}
	if Runaway(table.String()) || Runaway(strings.Repeat("=", 200)) {
		t.Error("ordinary text was taken for a runaway")
	}
	for _, passage := range []string{"a", "I will fix it now. ", table.String()[:700]} {
		if !Runaway("Intro. " + strings.Repeat(passage, 6+2500/len(passage))) {
			t.Errorf("missed repeats of %.20q", passage)
		}
	}
}

func TestTalk(t *testing.T) {
	for name, test := range map[string]struct {
		matches func(string) bool
		yes, no []string
	}{
		"wants change": {
			WantsChange,
			[]string{"Fix the bug", "Could you add a test?", "In a.go, rename x", "Write hello.py", "Run it and repair the link", "turn debug off"},
			[]string{
				"How do I add a flag?", "Write a haiku", "Show me how to fix it", "Suggest a fix, but don't change anything",
				"Can you explain the best way to add a flag?", "I wonder how to create a goroutine", "Run the tests and make sure they pass",
				"make test fails, any idea?", "Look at this:\n```\nset -e\n```", "Please suggest a way to rename it",
			},
		},
		"may want a call shown": {MayWantCallShown, []string{"How does a tool call look?", "Quote the log"}, []string{"What does ./report.sh print?", "Fix the JSON"}},
		"announces": {
			Announces,
			[]string{"I'll read main.go.", "Found it. Now let me update the test:", "Next, I will run the tests..."},
			[]string{"Done. Let me know if you need more.", "I'll add tests if you want.", "I'll check it. It passed.", "Shall I run it?", "Understood. I'll use tabs from now on."},
		},
		"describes": {Describes, []string{"I've updated the file.", "```go\nx\n```", "The file has been created."}, []string{"It is already 25.", "Which file?", "It is already there:\n```go\nx\n```"}},
		"refuses": {
			RefusesForTools,
			[]string{"The query cannot be answered with the provided tools.", "I don't have a tool for that."},
			[]string{"The build tools are not installed.", "I cannot find that file."},
		},
	} {
		for _, text := range test.yes {
			if !test.matches(text) {
				t.Errorf("%s: missed %q", name, text)
			}
		}
		for _, text := range test.no {
			if test.matches(text) {
				t.Errorf("%s: wrongly matched %q", name, text)
			}
		}
	}
}
