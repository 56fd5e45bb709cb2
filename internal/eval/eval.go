// Package eval measures how many small, everyday tasks an agent finishes. Each runs in a throwaway folder and is
// judged by a check that the agent never sees.
package eval

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"
)

// DefaultTimeout is how long an agent may work on a task unless the user says otherwise.
const DefaultTimeout = 120 * time.Second

// Job is all that an agent is told of a task.
type Job struct {
	// Project holds the task's files. State is an empty folder outside it, for the agent's own data.
	Project, State string
	Request        string
}

// Effort is the work that an attempt took. It is known only of Heddle.
type Effort struct {
	// Steps counts requests to the model, and Repairs the things mended in its calls and edits.
	Steps        int `json:"steps"`
	Calls        int `json:"calls"`
	PromptTokens int `json:"promptTokens"`
	OutputTokens int `json:"outputTokens"`
	Repairs      int `json:"repairs"`
}

// Attempt is an agent's account of its work on a job.
type Attempt struct {
	Answer string
	// Problem says why the agent gave up, if it did.
	Problem    string
	Transcript string
	Effort     *Effort
}

// Solver is an agent. It stops when ctx ends. An error means that it cannot work at all, and ends the run.
type Solver func(ctx context.Context, job Job) (Attempt, error)

// Options describe a run.
type Options struct {
	Tasks []Task
	// Agent names the Solver in the report.
	Agent       string
	Solver      Solver
	Confinement Confinement
	// Repeat is how often each task runs, and Timeout how long the agent has each time.
	Repeat  int
	Timeout time.Duration
	// Keep, if set, is the folder that gets a transcript of each attempt.
	Keep string
	// Progress gets a line for each attempt.
	Progress io.Writer
}

// Run gives each task to the agent and judges the outcome. Beside an error it returns the results so far.
func Run(ctx context.Context, options Options) (Report, error) {
	report := Report{Agent: options.Agent, Results: []Result{}}
	if options.Keep != "" {
		if err := os.MkdirAll(options.Keep, 0o755); err != nil {
			return report, fmt.Errorf("cannot keep transcripts: %w", err)
		}
	}
	space, err := newWorkspace()
	if err != nil {
		return report, fmt.Errorf("cannot make a folder for the tasks: %w", err)
	}
	defer removeAll(space.root) //nolint:errcheck // It is in the system's temporary folder.
	total := options.Repeat * len(options.Tasks)
	// Whole rounds follow each other, so that no repeat finds its own prompt in the server's cache.
	for n := range total {
		task := &options.Tasks[n%len(options.Tasks)]
		fmt.Fprintf(options.Progress, "[%d/%d] %s ... ", n+1, total, oneLine(task.id()))
		result, err := runTask(ctx, options, space, task, n/len(options.Tasks)+1)
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		if err != nil {
			fmt.Fprintln(options.Progress, "stopped")
			return report, err
		}
		fmt.Fprintf(options.Progress, "%s, %.0f s\n", result.verdict(), result.Seconds)
		report.Results = append(report.Results, result)
	}
	return report, nil
}

func runTask(ctx context.Context, options Options, space workspace, task *Task, round int) (Result, error) {
	result := Result{Task: task.Name, Set: task.Set, Kind: task.Kind, Language: task.Language, Several: task.Several, Round: round}
	if missing := task.missing(); len(missing) > 0 {
		result.Outcome, result.Reason = Skipped, "needs "+strings.Join(missing, " and ")
		return result, nil
	}
	if err := space.reset(ctx, task.Files); err != nil {
		return result, fmt.Errorf("cannot set up %s: %w", task.id(), err)
	}
	limited, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	start := time.Now()
	attempt, err := options.Solver(limited, Job{Project: space.project(), State: space.state(), Request: task.Request})
	if err != nil || ctx.Err() != nil {
		return result, err
	}
	result.Seconds = math.Round(time.Since(start).Seconds()*10) / 10
	result.TimedOut, result.Problem, result.Effort = limited.Err() != nil, attempt.Problem, attempt.Effort

	var changes string
	if options.Keep != "" {
		changes = diff(task, space.project()) // Before the check adds its own files.
	}
	judged, err := judge(ctx, task, space.project(), attempt.Answer, options.Confinement)
	if err != nil {
		return result, err
	}
	result.Outcome, result.Reason, result.Strays, result.Caches = Solved, judged.failure, judged.strays, judged.caches
	if judged.failure != "" {
		result.Outcome = Failed
	}
	if options.Keep != "" {
		err = keep(options.Keep, task, result, attempt, changes, judged.detail)
	}
	return result, err
}
