//go:build unix

package tui

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/command"
	"heddle/internal/e2e/terminal"
)

type panickingAgent struct{}

func (panickingAgent) Send(agent.Op)              { panic("planted fault") }
func (panickingAgent) Events() <-chan agent.Event { return nil }

// The test runs itself on a terminal, where it shows a screen whose agent, command and file list all panic.
func TestAPanicRestoresTheTerminal(t *testing.T) {
	const onTerminal, reported = "HEDDLE_TEST_ON_TERMINAL", 7
	if os.Getenv(onTerminal) != "" {
		err := Run(t.Context(), Options{
			Agent: panickingAgent{},
			Files: func(context.Context) ([]string, error) { panic("planted fault") },
			Commands: command.NewRegistry(command.Command{
				Names: []string{"fail"}, Run: func(context.Context, string) (command.Outcome, error) { panic("planted fault") },
			}),
		})
		if errors.Is(err, tea.ErrProgramPanic) {
			os.Exit(reported)
		}
		t.Fatal(err)
	}
	for name, keys := range map[string]string{"update": "hi" + terminal.Enter, "command": "/fail" + terminal.Enter, "search": "@"} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.Command(os.Args[0], "-test.run=^TestAPanicRestoresTheTerminal$")
			cmd.Env = []string{onTerminal + "=1", "TERM=xterm-256color"}
			term, err := terminal.Start(cmd, 80, 24)
			if err != nil {
				t.Fatal(err)
			}
			defer term.Close()
			if err := errors.Join(term.WaitFor("Ask anything"), term.Type(keys)); err != nil {
				t.Fatal(err)
			}
			code, err := term.Wait()
			if left := term.Unrestored(); err != nil || code != reported || len(left) > 0 || !strings.Contains(string(term.Output()), "planted fault") {
				t.Errorf("exit %d, %v, not restored: %v\n%s", code, err, left, term.Screen())
			}
		})
	}
}
