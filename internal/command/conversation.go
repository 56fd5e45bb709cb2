package command

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"heddle/agent"
)

func (s *Services) clear(context.Context, string) (Outcome, error) {
	fresh := Send{agent.Open{}}
	if err := s.Sessions.MarkFresh(); err != nil {
		return All{fresh, say("A relaunch may restore the old conversation: %v", err)}, nil
	}
	return fresh, nil
}

func (s *Services) save(ctx context.Context, _ string) (Outcome, error) {
	path, err := s.Agent.Save(ctx)
	if err != nil {
		return nil, err
	}
	return say("Saved to %s", path), nil
}

func (s *Services) sessions(ctx context.Context, id string) (Outcome, error) {
	if id != "" {
		return Send{agent.Open{ID: id}}, nil
	}
	infos, err := s.Sessions.List()
	if err != nil {
		return nil, err
	}
	if len(infos) == 0 {
		return say("This folder has no conversations yet."), nil
	}
	status, err := s.Agent.Status(ctx)
	if err != nil {
		return nil, err
	}
	pick, now := Pick{Title: "Conversations"}, time.Now()
	for _, info := range infos {
		item := Item{Label: info.Title, Detail: Age(now, info.Used), Choose: choosing(s.sessions, info.ID)}
		if info.ID == status.ID {
			item.Current, item.Choose = true, choosing(always(nil), "")
		}
		pick.Items = append(pick.Items, item)
	}
	return pick, nil
}

func compact(_ context.Context, focus string) (Outcome, error) {
	return Send{agent.Compact{Focus: focus}}, nil
}

func (s *Services) summary(ctx context.Context, _ string) (Outcome, error) {
	status, err := s.Agent.Status(ctx)
	if err != nil {
		return nil, err
	}
	if status.Summary == "" {
		return say("No summary yet: the model still sees every turn. /compact makes one now."), nil
	}
	return Show{Title: "Previous conversation summary", Text: status.Summary, Format: Markdown}, nil
}

func (s *Services) rewind(ctx context.Context, _ string) (Outcome, error) {
	status, err := s.Agent.Status(ctx)
	if err != nil {
		return nil, err
	}
	if len(status.Turns) == 0 {
		return nil, errors.New("there is no message to go back to")
	}
	pick, now := Pick{Title: "Go back to before"}, time.Now()
	for _, turn := range slices.Backward(status.Turns) {
		pick.Items = append(pick.Items, Item{
			Label: label(turn.Text), Detail: Age(now, turn.Time), Choose: choosing(always(Send{agent.Rewind{To: turn.ID}}), ""),
		})
	}
	return pick, nil
}

func (s *Services) diff(ctx context.Context, _ string) (Outcome, error) {
	diff, err := s.Agent.Diff(ctx)
	if err != nil {
		return nil, err
	}
	if diff == "" {
		return say("This conversation has changed no files."), nil
	}
	return Show{Title: "Changed in this conversation", Text: diff, Format: Diff}, nil
}

func copyReply(_ context.Context, what string) (Outcome, error) {
	if what != "" && what != "code" {
		return nil, errors.New("use /copy for the last reply, or /copy code for its last code block")
	}
	return Copy{Code: what == "code"}, nil
}

const initRequest = `Write AGENTS.md for this project, or improve it if it exists. First read the README and the build files. ` +
	`In under 30 lines, give what the project is, the exact commands to build, test and lint it, where things are, ` +
	`and the conventions that its code follows. State only what you saw.`

func draftInstructions(_ context.Context, wishes string) (Outcome, error) {
	return Send{agent.Submit{Text: strings.TrimSpace(initRequest + "\n\n" + wishes)}}, nil
}
