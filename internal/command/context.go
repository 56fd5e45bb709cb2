package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"heddle/agent"
	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/prompt"
)

// configured returns the agent's status, provided that it has a model.
func (s *Services) configured(ctx context.Context) (agent.Status, error) {
	status, err := s.Agent.Status(ctx)
	if err == nil && status.Model.Name == "" {
		err = errors.New("no model is in use yet: /model picks one, and /doctor looks for the cause")
	}
	return status, err
}

func (s *Services) tokens(ctx context.Context, _ string) (Outcome, error) {
	status, err := s.configured(ctx)
	if err != nil {
		return nil, err
	}
	t := status.Tokens
	row := func(name string, tokens int) []string {
		return []string{name, fmt.Sprintf("%6d", tokens), fmt.Sprintf("%3d%%", 100*tokens/max(t.Window, 1))}
	}
	return Show{Title: "Context of " + status.Model.Name + ", in tokens", Text: Columns([][]string{
		row("Used", t.Used),
		row("  system prompt", t.Prompt),
		row("  tools", t.Tools),
		row("  summary", t.Summary),
		row("  chat", t.Chat),
		row("  tool output", t.Output),
		row("Remaining", max(t.Window-t.Used, 0)),
		{"Limit", fmt.Sprintf("%6d", t.Window)},
		{"Messages", fmt.Sprintf("%6d", t.Messages)},
	})}, nil
}

func (s *Services) prompt(ctx context.Context, _ string) (Outcome, error) {
	status, err := s.configured(ctx)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, layer := range status.Plan.Layers {
		fmt.Fprintf(&text, "── %s (%s)\n%s\n\n", layer.Name, layer.Source, layer.Text)
	}
	return Show{Title: "System prompt of " + status.Model.Name, Text: text.String() + PromptCosts(status.Plan, status.Tools)}, nil
}

// PromptCosts lists a plan's layers with their sources and estimated tokens, and then its settings.
func PromptCosts(plan prompt.Plan, tools []chat.ToolSpec) string {
	rows, total := [][]string{{"Layer", "Source", "Tokens (estimated)"}}, 0
	add := func(name, source string, tokens int) {
		rows, total = append(rows, []string{name, source, fmt.Sprintf("%6d", tokens)}), total+tokens
	}
	for _, layer := range plan.Layers {
		add(layer.Name, layer.Source, window.Estimate(layer.Text))
	}
	if plan.Dialect == chat.Native {
		add(fmt.Sprintf("%d tool schemas", len(tools)), "sent natively", window.EstimateTools(tools))
	}
	add("total", "", total)
	text := fmt.Sprintf("%s\n\nTool calls: %s\nOptions: %s", Columns(rows), plan.Dialect, chat.JSON(plan.Options))
	if len(plan.Applied) > 0 {
		text += "\nModel configs: " + strings.Join(plan.Applied, ", ")
	}
	if plan.Dialect == chat.Guided {
		text += "\nA guided step has a short prompt of its own, without the tools or the contract; --debug FILE logs each one."
	}
	return text
}
