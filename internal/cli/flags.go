package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"heddle/internal/chat"
	"heddle/internal/config"
	"heddle/internal/setup"
	"heddle/internal/termtext"
)

const completionLimit = 3 * time.Second

// flags are those that every command takes.
type flags struct {
	config.Flags
	unconfined bool
	debug      string
}

func (f *flags) register(root *cobra.Command) {
	set := root.PersistentFlags()
	set.StringVarP(&f.Model, "model", "m", "", "the model's `name` (default: the best one installed)")
	set.StringVar(&f.Host, "host", "", "the model server's `address`")
	set.IntVar(&f.NumCtx, "num-ctx", 0, "the context window, in `tokens`")
	set.StringVar(&f.Profile, "profile", "", "the `name` of a profile in the config")
	set.StringVar((*string)(&f.Mode), "mode", "", "the permission `mode`: plan, ask, edits or auto")
	set.BoolVar(&f.unconfined, "unconfined", false, "let auto mode run commands without a sandbox; meant for containers")
	set.StringVar(&f.debug, "debug", "", "log the requests to the model server in a `file`")

	var modes []string
	for _, mode := range chat.Modes {
		modes = append(modes, string(mode))
	}
	// Registering fails only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("mode", cobra.FixedCompletions(modes, cobra.ShellCompDirectiveNoFileComp))
	_ = root.RegisterFlagCompletionFunc("profile", completeProfile)
	_ = root.RegisterFlagCompletionFunc("model", f.completeModel)
	_ = root.RegisterFlagCompletionFunc("host", cobra.NoFileCompletions)
	_ = root.RegisterFlagCompletionFunc("num-ctx", cobra.NoFileCompletions)
}

// completeModel offers the server's models. It starts nothing, and does not keep the shell waiting.
func (f *flags) completeModel(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	cfg, err := f.load()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if server, err := setup.Connect(cfg.Settings.Endpoint, nil); err == nil {
		ctx, cancel := context.WithTimeout(cmd.Context(), completionLimit)
		defer cancel()
		models, _ := server.List(ctx)
		for _, model := range models {
			if model.Completion {
				names = append(names, termtext.Clean(model.Name))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeProfile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	cfg, err := new(flags).load()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return cfg.Profiles(), cobra.ShellCompDirectiveNoFileComp
}

// load reads the config of the working folder.
func (f *flags) load() (*config.Config, error) {
	sources, err := f.sources()
	if err != nil {
		return nil, err
	}
	cfg, err := config.Load(sources)
	return cfg, usage(err)
}

func (f *flags) sources() (config.Sources, error) {
	project, err := workingFolder()
	return config.Sources{Project: project, Flags: f.Flags, Getenv: os.Getenv}, err
}

func workingFolder() (string, error) {
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the working folder: %w", err)
	}
	return folder, nil
}
