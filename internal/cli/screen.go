package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"heddle/agent"
	"heddle/internal/command"
	"heddle/internal/tree"
	"heddle/tui"
)

// mentionLimit is the most files that an @ mention completes to.
const mentionLimit = 100_000

func screenCommand(f *flags) *cobra.Command {
	var fresh bool
	cmd := &cobra.Command{
		Use:   "heddle",
		Short: "A coding agent for models that run on your own machine",
		Long: "Heddle is a coding agent for models that run on your own machine.\n" +
			"Without a command it opens the screen and restores this folder's last conversation.",
		RunE: f.wired(func(cmd *cobra.Command, w *wiring, _ []string) error {
			if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
				return usage(errors.New(`the screen needs a terminal; in a pipe or a script, use: heddle run "PROMPT"`))
			}
			return w.showScreen(cmd.Context(), fresh)
		}),
	}
	cmd.Flags().BoolVar(&fresh, "new", false, "start a fresh conversation")
	return cmd
}

func (w *wiring) showScreen(ctx context.Context, fresh bool) (err error) {
	env := w.ownEnvironment()
	env.Interactive = true
	worker := agent.New(env)
	worker.Send(agent.Open{Latest: !fresh})
	running, stop := context.WithCancel(ctx)
	crashed := make(chan error, 1)
	go func() { crashed <- survive(func() { worker.Run(running) }) }()
	defer func() {
		stop()
		// The screen is gone, so a last warning, such as that of a log left unsaved, goes to stderr.
		for event := range worker.Events() {
			if notice, ok := event.(agent.Notice); ok && notice.Warning {
				remark(notice.Text)
			}
		}
		err = errors.Join(err, <-crashed)
	}()

	services := &command.Services{Agent: worker, Sessions: env.Sessions, Toolbox: w.toolbox, Server: w.server}
	commands, startup := command.New(services), command.All{services.Start(w.config)}
	if problems := commands.AddCustom(w.config.Folders.Config, env.Project); problems != nil {
		startup = append(startup, command.Show{Title: "Commands left out", Text: errors.Join(problems...).Error()})
	}
	return tui.Run(ctx, tui.Options{
		Agent: worker, Commands: commands, Startup: startup,
		Project: env.Project, Version: buildVersion(), History: w.config.History(),
		Files: func(ctx context.Context) ([]string, error) {
			paths, _, err := tree.Files(ctx, env.Project, mentionLimit)
			return paths, err
		},
	})
}

// survive turns a panic into an error, so that the screen can restore the terminal before it is reported.
func survive(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	work()
	return nil
}
