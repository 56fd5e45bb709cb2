package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"heddle/agent"
	"heddle/internal/eval"
	"heddle/tools"
	"heddle/tools/sandbox"
)

// evalFlags are the flags of `heddle eval`.
type evalFlags struct {
	set, tasks, agent, keep string
	repeat                  int
	timeout                 seconds
	json                    bool
}

func evalCommand(f *flags) *cobra.Command {
	e := &evalFlags{timeout: seconds(eval.DefaultTimeout)}
	cmd := &cobra.Command{
		Use:   "eval [flags] [FILTER...]",
		Short: "Measure how many small tasks a model finishes",
		Long: "Measure how many small tasks a model finishes. Each runs in a throwaway folder and is judged by a check\n" +
			"that the model never sees. A FILTER is a kind (create, fix, rename, find, config, add, run, ask), a language\n" +
			"(go, python, javascript, text) or part of a task's name.",
		Example:           "  heddle eval --model qwen3:8b\n  heddle eval --set tuning --keep transcripts fix rename",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              f.wired(e.run),
	}
	set := cmd.Flags()
	set.StringVar(&e.set, "set", "", "run one set: `tuning|heldout`, or a subfolder of --tasks")
	set.StringVar(&e.tasks, "tasks", "", "run your own tasks from this `folder`")
	set.IntVar(&e.repeat, "repeat", 1, "run each task this many `times`")
	set.Var(&e.timeout, "timeout", "the time for each task, such as 90 or 5m")
	set.StringVar(&e.keep, "keep", "", "save a transcript of each task in this `folder`")
	set.StringVar(&e.agent, "agent", "", "measure another agent: a shell `command` that finds the request in $"+eval.PromptVariable)
	set.BoolVar(&e.json, "json", false, "print the results as JSON")
	return cmd
}

func (e *evalFlags) run(cmd *cobra.Command, w *wiring, filters []string) error {
	ctx := cmd.Context()
	if e.repeat < 1 {
		return usage(errors.New("--repeat must be at least 1"))
	}
	tasks, err := e.load(filters)
	if err != nil {
		return usage(err)
	}
	options := eval.Options{Tasks: tasks, Repeat: e.repeat, Timeout: time.Duration(e.timeout), Keep: e.keep, Progress: cmd.ErrOrStderr()}
	if options.Confinement, err = w.confinement(); err != nil {
		return err
	}
	if options.Agent, options.Solver, err = e.solver(ctx, w); err != nil {
		return err
	}
	report, err := eval.Run(ctx, options)
	switch {
	case len(report.Results) == 0:
		return err
	case e.json:
		return errors.Join(err, report.WriteJSON(cmd.OutOrStdout()))
	}
	return errors.Join(err, report.WriteTable(cmd.OutOrStdout()))
}

func (e *evalFlags) load(filters []string) ([]eval.Task, error) {
	load := eval.Builtin
	if e.tasks != "" {
		load = func() ([]eval.Task, error) { return eval.Load(e.tasks) }
	}
	tasks, err := load()
	if err != nil {
		return nil, err
	}
	return eval.Select(tasks, e.set, filters)
}

// confinement keeps the checks in the sandbox wherever there is one, even with --unconfined.
func (w *wiring) confinement() (eval.Confinement, error) {
	box := sandbox.New(sandbox.Settings{Project: w.config.Sources.Project})
	defer box.Close()
	none := box.Name() == sandbox.None
	if none && !w.flags.unconfined {
		return eval.Confinement{}, usage(errors.New("eval runs whatever the model writes, and there is no sandbox here (`heddle doctor` says why); " +
			"install bubblewrap, or pass --unconfined inside a container"))
	}
	return eval.Confinement{Private: w.config.Folders.Private(), Hidden: w.config.KeyVariables(), Off: none}, nil
}

func (e *evalFlags) solver(ctx context.Context, w *wiring) (name string, _ eval.Solver, _ error) {
	if e.agent != "" {
		remark("The other agent runs outside Heddle's sandbox, with your rights.")
		return e.agent, eval.Command(e.agent), nil
	}
	settings, err := w.ready(ctx)
	return "Heddle on " + settings.Model, eval.Heddle(func(job eval.Job) agent.Environment {
		builtin := tools.Builtin(job.Project, w.config.KeyVariables()...)
		return w.environment(job.Project, job.State, func() []tools.Tool { return builtin })
	}, settings), err
}

// seconds is a flag that takes a positive duration, in which a bare number means seconds.
type seconds time.Duration

func (s *seconds) String() string { return time.Duration(*s).String() }
func (s *seconds) Type() string   { return "duration" }

func (s *seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 {
		return errors.New("give a time above zero, such as 90 or 5m")
	}
	*s = seconds(length)
	return nil
}
