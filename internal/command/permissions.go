package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"heddle/internal/chat"
)

func (s *Services) permissions(_ context.Context, args string) (Outcome, error) {
	cfg := s.current().config
	remembered := cfg.Rules().List()
	switch action, rule := word(args); {
	case action == "remove" && slices.Contains(remembered, rule):
		return s.forget(rule)
	case action == "remove":
		return nil, fmt.Errorf("no remembered rule reads %q; /permissions lists them", label(rule))
	case action != "":
		return nil, errors.New("use /permissions, or /permissions remove RULE")
	}

	var lines []string
	list := func(heading string, rules []string) {
		if len(rules) > 0 {
			lines = append(lines, heading+":\n  "+strings.Join(rules, "\n  "))
		}
	}
	list("Denied by the config", cfg.Settings.Deny)
	list("Allowed by the config", cfg.Settings.Allow)
	list("Remembered for this folder", remembered)
	if len(remembered) == 0 {
		return Show{Title: "Permissions", Text: strings.Join(append(lines, "Nothing is remembered for this folder."), "\n")}, nil
	}
	pick := Pick{Title: "Forget a remembered rule"}
	for _, rule := range remembered {
		pick.Items = append(pick.Items, Item{Label: rule, Choose: choosing(always(s.confirmForgetting(rule)), "")})
	}
	return All{Show{Title: "Permissions", Text: strings.Join(lines, "\n")}, pick}, nil
}

func (s *Services) confirmForgetting(rule string) Job {
	return Job{Title: "Forgetting a rule", Run: func(ctx context.Context, user chat.Dialogue) (Outcome, error) {
		if !user.Confirm(ctx, "Forget this rule?", rule) {
			return nil, ctx.Err()
		}
		return s.forget(rule)
	}}
}

func (s *Services) forget(rule string) (Outcome, error) {
	if err := s.current().config.Rules().Remove(rule); err != nil {
		return nil, err
	}
	return say("Forgot %s", rule), nil
}
