package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
)

// carryOut does what the outcomes ask, in order. Those after a job wait for it.
func (m *model) carryOut(outcomes command.All, from origin) tea.Cmd {
	var cmds []tea.Cmd
	for i, outcome := range outcomes {
		switch o := outcome.(type) {
		case command.All:
			return tea.Batch(append(cmds, m.carryOut(slices.Concat(o, outcomes[i+1:]), from))...)
		case command.Job:
			return tea.Batch(append(cmds, m.startJob(o, from, outcomes[i+1:]))...)
		case command.Send:
			m.send(o.Op)
		case command.Show:
			m.chat.report(o)
		case command.Pick:
			m.dialog = itemPicker(o)
		case command.Copy:
			cmds = append(cmds, m.copyReply(o.Code))
		case command.Screen:
			cmds = append(cmds, m.act(o))
		}
	}
	return tea.Batch(cmds...)
}

func (m *model) send(op agent.Op) {
	switch op.(type) {
	case agent.Submit, agent.Shell:
		m.status.expected = true
	case agent.Interrupt:
		m.status.expected = false
	case agent.Reconfigure:
		m.startupFailed = false
	}
	m.options.Agent.Send(op)
}

func (m *model) act(action command.Screen) tea.Cmd {
	switch action {
	case command.Help:
		m.dialog = newHelp(m.options.Commands.List())
	case command.Find:
		m.dialog = newFinder(&m.chat)
	case command.Quit:
		return tea.Quit
	}
	return nil
}

func itemPicker(pick command.Pick) *picker {
	choices := make([]choice, len(pick.Items))
	for i, item := range pick.Items {
		choices[i] = choice{item.Label, item.Detail, item.Current, item}
	}
	return newPicker(pick.Title, choices)
}

func commandPalette(commands []command.Command) *picker {
	choices := make([]choice, len(commands))
	for i, c := range commands {
		choices[i] = choice{label: "/" + c.Names[0], detail: dotted(c.Help, c.Key), pick: c}
	}
	return newPicker("Commands", choices)
}

// runHandler runs a command's or an item's handler, which may block, as a job.
func (m *model) runHandler(title string, handler func(context.Context) (command.Outcome, error)) tea.Cmd {
	if handler == nil {
		return nil
	}
	m.chat.follow = true
	return m.startJob(command.Job{Title: title, Run: func(ctx context.Context, _ chat.Dialogue) (command.Outcome, error) {
		return handler(ctx)
	}}, fromCommand, nil)
}

// refusal says why a command cannot run now, or is empty.
func (m *model) refusal(c command.Command) string {
	if !m.status.busy || c.MidTurn {
		return ""
	}
	return "/" + c.Names[0] + " has to wait until the turn ends. Esc stops it."
}

func (m *model) runCommand(c command.Command, args string) tea.Cmd {
	if refusal := m.refusal(c); refusal != "" {
		return m.flash(refusal)
	}
	return m.runHandler("/"+c.Names[0], func(ctx context.Context) (command.Outcome, error) { return c.Run(ctx, args) })
}

func (m *model) startUp() tea.Cmd {
	m.startupFailed = false
	return m.carryOut(command.All{m.options.Startup}, fromStartup)
}

func (m *model) retryStartup() tea.Cmd {
	if !m.startupFailed || len(m.jobs) > 0 {
		return nil
	}
	return m.startUp()
}
