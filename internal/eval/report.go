package eval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"heddle/internal/termtext"
)

// Outcome is how an attempt ended.
type Outcome string

// The outcomes. A task is skipped when a program that it needs is missing.
const (
	Solved  Outcome = "solved"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// Result is the judged outcome of one attempt.
type Result struct {
	Task     string  `json:"task"`
	Set      string  `json:"set,omitempty"`
	Kind     string  `json:"kind,omitempty"`
	Language string  `json:"language,omitempty"`
	Several  bool    `json:"several,omitempty"`
	Round    int     `json:"round"`
	Outcome  Outcome `json:"outcome"`
	// Reason says why the task failed or was skipped, and Problem why the agent gave up.
	Reason  string `json:"reason,omitempty"`
	Problem string `json:"problem,omitempty"`
	// TimedOut says that the agent was stopped. What it had done by then is still judged.
	TimedOut bool    `json:"timedOut,omitempty"`
	Seconds  float64 `json:"seconds"`
	*Effort
	// Strays are new files that nobody asked for. Caches are new folders of tools' own data, which do not count.
	Strays []string `json:"strays,omitempty"`
	Caches []string `json:"caches,omitempty"`
}

func (r Result) verdict() string {
	text := string(r.Outcome)
	if r.Reason != "" {
		text += ": " + oneLine(r.Reason)
	}
	if r.TimedOut {
		text += " (out of time)"
	} else if r.Problem != "" {
		text += " (gave up)"
	}
	return text
}

// Total sums the results of one set, or of one kind or language.
type Total struct {
	Name string `json:"name"`
	// Ran leaves out the attempts that were skipped.
	Ran      int     `json:"ran"`
	Solved   int     `json:"solved"`
	Skipped  int     `json:"skipped"`
	TimedOut int     `json:"timedOut"`
	Strays   int     `json:"strays"`
	Seconds  float64 `json:"seconds"`
	*Effort
}

func (t *Total) add(r Result) {
	if r.Outcome == Skipped {
		t.Skipped++
		return
	}
	t.Ran++
	if r.Outcome == Solved {
		t.Solved++
	}
	if r.TimedOut {
		t.TimedOut++
	}
	t.Strays += len(r.Strays)
	t.Seconds = math.Round((t.Seconds+r.Seconds)*10) / 10
	if r.Effort != nil {
		t.Effort = cmp.Or(t.Effort, &Effort{})
		t.Steps += r.Steps
		t.Calls += r.Calls
		t.PromptTokens += r.PromptTokens
		t.OutputTokens += r.OutputTokens
		t.Repairs += r.Repairs
	}
}

func (t *Total) verdict() string {
	text := fmt.Sprintf("%d of %d solved", t.Solved, t.Ran)
	if t.Ran > 0 {
		text += fmt.Sprintf(" (%.0f%%)", 100*float64(t.Solved)/float64(t.Ran))
	}
	if t.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", t.Skipped)
	}
	return text
}

// Report holds the results of a run.
type Report struct {
	Agent   string   `json:"agent"`
	Results []Result `json:"results"`
}

// totals sums the results by a field, leaving out those in which it is empty.
func (r Report) totals(field func(Result) string) []Total {
	totals := []Total{}
	for _, result := range r.Results {
		name := field(result)
		if name == "" {
			continue
		}
		i := slices.IndexFunc(totals, func(t Total) bool { return t.Name == name })
		if i < 0 {
			i, totals = len(totals), append(totals, Total{Name: name})
		}
		totals[i].add(result)
	}
	return totals
}

type summary struct {
	Kinds     []Total `json:"kinds"`
	Languages []Total `json:"languages"`
	Sets      []Total `json:"sets"`
	All       Total   `json:"all"`
}

func (r Report) summary() summary {
	all := Total{Name: "all"}
	for _, result := range r.Results {
		all.add(result)
	}
	return summary{
		Kinds:     r.totals(func(r Result) string { return r.Kind }),
		Languages: r.totals(func(r Result) string { return r.Language }),
		Sets:      r.totals(func(r Result) string { return r.Set }),
		All:       all,
	}
}

// WriteJSON writes the results and their totals as one object.
func (r Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Report
		summary
	}{r, r.summary()})
}

// WriteTable writes a row for each attempt, then the totals by kind, by language and by set.
func (r Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name, verdict string, effort *Effort, strays int, seconds float64) {
		counts := "-\t-\t-"
		if effort != nil {
			counts = fmt.Sprintf("%d\t%d\t%d", effort.Steps, effort.PromptTokens+effort.OutputTokens, effort.Repairs)
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%.1f\t%s\n", oneLine(name), counts, strays, seconds, verdict)
	}
	fmt.Fprintf(table, "%s\n\nTask\tSteps\tTokens\tRepairs\tStrays\tSeconds\tResult\n", oneLine(r.Agent))
	for _, result := range r.Results {
		row(result.Task, result.verdict(), result.Effort, len(result.Strays), result.Seconds)
	}
	sums := r.summary()
	for _, group := range [][]Total{sums.Kinds, sums.Languages, sums.Sets} {
		if len(group) < 2 {
			continue
		}
		fmt.Fprintln(table, "\t\t\t\t\t\t")
		for _, total := range group {
			row(total.Name, total.verdict(), total.Effort, total.Strays, total.Seconds)
		}
	}
	fmt.Fprintln(table, "\t\t\t\t\t\t")
	row(sums.All.Name, sums.All.verdict(), sums.All.Effort, sums.All.Strays, sums.All.Seconds)
	return table.Flush()
}

func oneLine(text string) string { return strings.Join(strings.Fields(termtext.Clean(text)), " ") }
