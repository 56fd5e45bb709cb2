package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
	"heddle/internal/setup"
	"heddle/prompt"
	"heddle/tools"
)

func promptCommand(f *flags) *cobra.Command {
	var models bool
	cmd := &cobra.Command{
		Use:   "prompt",
		Short: "Print the system prompt that would be sent",
		Long:  "Print the system prompt that would be sent. Its layers, their sources and their cost go to stderr.",
		Args:  cobra.NoArgs,
		RunE: f.wired(func(cmd *cobra.Command, w *wiring, _ []string) error {
			if models {
				return show(cmd, describeModelConfigs(prompt.NewRegistry(w.config.Settings.Models...).List()))
			}
			return w.showPrompt(cmd)
		}),
	}
	cmd.Flags().BoolVar(&models, "models", false, "list the registered model configs instead")
	return cmd
}

func (w *wiring) showPrompt(cmd *cobra.Command) error {
	model, project := w.modelOrGuess(cmd.Context()), w.config.Sources.Project
	offered := tools.Builtin(project)
	plan, notice := agent.Compose(agent.Environment{Project: project, Hints: command.Hints()}, w.config.Settings, model, offered)
	if err := show(cmd, plan.System); err != nil {
		return err
	}
	var specs []chat.ToolSpec
	for _, tool := range offered {
		specs = append(specs, tool.Spec())
	}
	remark("\n" + command.PromptCosts(plan, specs))
	remark(notice)
	if len(w.config.MCP) > 0 {
		remark("The tools of MCP servers are left out, since this command starts nothing; /prompt includes them.")
	}
	return nil
}

// modelOrGuess describes the model without starting a server. The prompt is worth showing even when none answers.
func (w *wiring) modelOrGuess(ctx context.Context) chat.Model {
	guess := chat.Model{Completion: true, Tools: true}
	err := w.findModel(ctx, func(options setup.Options) (chat.Model, error) {
		server, err := setup.Connect(options.Endpoint, options.Transport)
		if err == nil {
			guess.Name, guess.Remote = options.Model, server.Remote()
			_, err = server.List(ctx)
		}
		if err != nil {
			return chat.Model{}, err
		}
		return setup.Ready(ctx, options, remark)
	})
	if err != nil {
		remark(fmt.Sprintf("Assuming a model with native tool calls, because the server did not describe one. %v", err))
		return guess
	}
	return w.model
}

func describeModelConfigs(configs []prompt.ModelConfig) string {
	rows := [][]string{{"Pattern", "From", "Tool calls", "Description", "Options"}}
	for _, config := range configs {
		from := "your config"
		if config.Builtin {
			from = "built in"
		}
		rows = append(rows, []string{
			config.Pattern, from, cmp.Or(string(config.Dialect), "automatic"), config.Description, string(chat.JSON(config.Options)),
		})
	}
	return command.Columns(rows)
}
