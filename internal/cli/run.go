package cli

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"heddle/agent"
	"heddle/internal/command"
	"heddle/internal/config"
	"heddle/internal/headless"
)

// pipePatience is how long piped input may take before Heddle says what it is waiting for.
const pipePatience = 3 * time.Second

func runCommand(f *flags) *cobra.Command {
	options := headless.Options{Stdout: os.Stdout, Stderr: os.Stderr}
	cmd := &cobra.Command{
		Use:   "run [flags] PROMPT",
		Short: "Run one turn without the screen",
		Long: "Run one turn without the screen. The answer goes to stdout and progress to stderr. Piped input is\n" +
			"appended to PROMPT. Whatever would ask is denied, so pass --mode edits or --mode auto to let it work.",
		Example: "  heddle run --mode edits \"add a test for Sign\"\n  git diff | heddle run \"review this\"",
		RunE: f.wired(func(cmd *cobra.Command, w *wiring, words []string) error {
			ctx := cmd.Context()
			prompt, err := readPrompt(ctx, w.config, words)
			if err != nil {
				return usage(err)
			}
			options.Prompt = prompt
			ending, err := w.run(ctx, options)
			if err == nil && ending != agent.Finished {
				return exit{code: exitFailed}
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&options.JSON, "json", false, "print events as JSON, one a line")
	cmd.Flags().BoolVarP(&options.Open.Latest, "continue", "c", false, "continue this folder's last conversation")
	return cmd
}

// readPrompt expands a command that only sends a message, such as the user's own, and adds the piped input.
func readPrompt(ctx context.Context, cfg *config.Config, words []string) (string, error) {
	line := strings.Join(words, " ")
	if strings.HasPrefix(line, "/") {
		commands := command.New(nil)
		for _, problem := range commands.AddCustom(cfg.Folders.Config, cfg.Sources.Project) {
			remark(problem.Error())
		}
		var err error
		if line, err = commands.Expand(ctx, line); err != nil {
			return "", err
		}
	}
	// A pipe that a parent process never closes would look like a hang.
	reminder := time.AfterFunc(pipePatience, func() {
		remark("Waiting for the piped input to end. If there is none, add: < " + os.DevNull)
	})
	defer reminder.Stop()
	return headless.Prompt(ctx, line, os.Stdin)
}

func (w *wiring) run(ctx context.Context, options headless.Options) (_ agent.Ending, err error) {
	w.toolbox.Use(w.config)
	if options.Settings, err = w.ready(ctx); err != nil {
		return headless.Fail(ctx, options, err)
	}
	w.awaitServers(ctx)
	return headless.Run(ctx, agent.New(w.ownEnvironment()), options)
}
