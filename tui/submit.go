package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
)

// line is what the user entered. Only what they typed makes it a command: a pasted script is a message.
type line struct {
	text    string
	literal bool
}

// submit takes the input's text and acts on it.
func (m *model) submit() tea.Cmd {
	m.chat.follow = true
	text := m.input.take()
	if text == "" {
		return m.retryStartup()
	}
	typedFirst := m.input.sent[0]
	m.held = append(m.held, line{text: text, literal: typedFirst != '/' && typedFirst != '!'})
	return tea.Batch(m.history.add(text), m.enterHeld())
}

// enterHeld acts on the lines that were entered, as far as no command is still being worked out.
func (m *model) enterHeld() tea.Cmd {
	var cmds []tea.Cmd
	for len(m.held) > 0 && !m.jobs.has(fromCommand) {
		next := m.held[0]
		m.held = slices.Delete(m.held, 0, 1)
		cmds = append(cmds, m.enter(next))
	}
	return tea.Batch(cmds...)
}

func (m *model) enter(entered line) tea.Cmd {
	if entered.literal {
		return m.sendMessage(entered.text)
	}
	if shell, ok := strings.CutPrefix(entered.text, "!"); ok {
		if shell = strings.TrimSpace(shell); shell == "" {
			return m.flash("Type a command after the !, such as !git status")
		}
		m.send(agent.Shell{Command: shell})
		return nil
	}
	c, args, err := m.options.Commands.Parse(entered.text)
	switch {
	case err != nil:
		m.chat.say(warning, err.Error())
		return nil
	case c == nil:
		return m.sendMessage(entered.text)
	default:
		return m.runCommand(*c, args)
	}
}

func (m *model) sendMessage(text string) tea.Cmd {
	m.send(agent.Submit{Text: text})
	return m.retryStartup()
}
