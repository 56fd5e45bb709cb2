package cli

import (
	"bufio"
	"os"

	"github.com/spf13/cobra"

	"heddle/internal/chat"
	"heddle/internal/setup"
)

func setupCommand(f *flags) *cobra.Command {
	user := &console{out: os.Stderr}
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Get Ollama running and a model installed",
		Args:  cobra.NoArgs,
		RunE: f.wired(func(cmd *cobra.Command, w *wiring, _ []string) error {
			ctx := cmd.Context()
			user.in, user.redraws = bufio.NewReader(os.Stdin), isTerminal(os.Stderr)
			err := w.findModel(ctx, func(options setup.Options) (chat.Model, error) { return setup.Ensure(ctx, options, user) })
			user.endProgress()
			if err != nil {
				return err
			}
			return show(cmd, "Ready: "+w.model.Name+" at "+w.model.Host)
		}),
	}
	cmd.Flags().BoolVarP(&user.yes, "yes", "y", false, "install and download without asking")
	return cmd
}

func doctorCommand(f *flags) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the server, model, sandbox and config",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A broken config is a finding here, so the doctor loads it.
			sources, err := f.sources()
			if err != nil {
				return err
			}
			w := &wiring{flags: f, toolbox: &toolbox{}}
			if err := w.openDebugLog(); err != nil {
				return err
			}
			defer w.close()
			if !w.server.Doctor(cmd.Context(), sources, func(finding string) { err = show(cmd, finding) }) {
				return exit{code: exitFailed}
			}
			return err
		},
	}
}
