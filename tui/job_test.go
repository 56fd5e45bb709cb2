package tui

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
)

var configure = command.Send{Op: agent.Reconfigure{}}

func startup(run func(context.Context, chat.Dialogue) error) Options {
	return Options{Startup: command.Job{Title: "Checking the server", Run: func(ctx context.Context, user chat.Dialogue) (command.Outcome, error) {
		return configure, run(ctx, user)
	}}}
}

func TestQuickSilentStartupLeavesNoTrace(t *testing.T) {
	onScreen(t, startup(func(_ context.Context, user chat.Dialogue) error {
		user.Progress("Asking", 0, 0)
		time.Sleep(quietFor / 2)
		return nil
	}), func(s *screen) {
		before := s.text()
		s.hides("Checking", "Asking")
		s.wait(time.Second)
		s.sent(configure.Op)
		if s.text() != before {
			s.t.Fatalf("the screen changed:\n%s", s.text())
		}
	})
}

func TestStartupAsksAndDownloads(t *testing.T) {
	onScreen(t, startup(func(ctx context.Context, user chat.Dialogue) error {
		user.Say("No model is installed.")
		if !user.Confirm(ctx, "Download tiny?", "2 GB") {
			return errors.New("declined")
		}
		user.Progress("Downloading tiny", 5e8, 2e9)
		time.Sleep(time.Minute)
		return nil
	}), func(s *screen) {
		s.wait(flushWait)
		s.shows("No model is installed.", "Download tiny?", "2 GB")
		s.press("y")
		s.wait(time.Second)
		s.shows("Downloading tiny", "25%", "500.0 MB of 2.0 GB")
		s.enterLine("hello")
		s.wait(time.Minute)
		s.sent(agent.Submit{Text: "hello"}, configure.Op)
		s.hides("Downloading")
	})
}

func TestStartupIsCancelledAndTriedAgain(t *testing.T) {
	tries := 0
	onScreen(t, startup(func(ctx context.Context, _ chat.Dialogue) error {
		switch tries++; tries {
		case 1:
			<-ctx.Done()
			return ctx.Err()
		case 2:
			return errors.New("the server is down")
		}
		return nil
	}), func(s *screen) {
		s.wait(time.Second)
		s.shows("Checking the server")
		s.press("esc")
		s.shows("Cancelled", "try again")
		s.press("enter")
		s.shows("the server is down")
		s.enterLine("hello")
		s.sent(agent.Submit{Text: "hello"}, configure.Op)
	})
}

func TestOutcomesAndLinesKeepTheirOrder(t *testing.T) {
	slow := command.Command{Names: []string{"slow"}, Run: func(context.Context, string) (command.Outcome, error) {
		time.Sleep(time.Second)
		return command.All{
			command.Job{Run: func(context.Context, chat.Dialogue) (command.Outcome, error) {
				time.Sleep(time.Second)
				return command.Send{Op: agent.Retry{}}, nil
			}},
			command.All{command.Send{Op: agent.Redo{}}, command.Show{Title: "Report", Text: "a   b"}},
		}, nil
	}}
	onScreen(t, Options{Commands: testCommands(slow)}, func(s *screen) {
		s.enterLine("/slow")
		s.enterLine("/clear")
		s.enterLine("hello")
		s.sent()
		s.wait(3 * time.Second)
		s.sent(agent.Open{}, agent.Submit{Text: "hello"}, agent.Retry{}, agent.Redo{})
		s.shows("Report", "a   b")
	})
}

func TestCommandsThatMustWaitForTheTurn(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.TurnStarted{})
		s.press("ctrl+l")
		s.sent()
		s.shows("/clear has to wait")
		s.press("f1")
		s.shows("/quit, /exit, ctrl+d", "Leave", "Keys")
		s.press("end")
		s.shows("ctrl+z")
		s.write("typing closes it")
		s.shows("› typing closes it")
	})
}

func sessionsCommand(n int) command.Command {
	pick := command.Pick{Title: "Conversations"}
	for i := range n {
		pick.Items = append(pick.Items, command.Item{
			Label: fmt.Sprintf("fix bug %d in the parser", i), Detail: fmt.Sprintf("id%d", i), Current: i == n/2,
			Choose: func(context.Context) (command.Outcome, error) {
				return command.Send{Op: agent.Open{ID: fmt.Sprint(i)}}, nil
			},
		})
	}
	return command.Command{Names: []string{"sessions"}, Help: "Open a conversation", Run: returning(pick)}
}

func TestPaletteAndPicker(t *testing.T) {
	onScreen(t, Options{Commands: testCommands(sessionsCommand(2000))}, func(s *screen) {
		s.press("ctrl+p")
		s.enterLine("conversation")
		s.shows("Conversations", "› fix bug 1000 in the parser (current)", "1001 of 2000")
		s.enterLine("zzz")
		s.shows("Nothing matches")
		s.press("ctrl+u")
		s.write("PARSER id199")
		s.press("down", "enter")
		s.sent(agent.Open{ID: "1990"})
		s.enterLine("/sessions")
		s.enterLine("fxbg1234")
		s.sent(agent.Open{ID: "1234"})
	})
}
