package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/command"
)

// largePaste is the size from which reading a paste leaves garbage worth giving back.
const largePaste = 1 << 20

// keyName names a key press. It is empty for a paste, so that no paste is ever taken for a key.
func keyName(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return key.String()
	}
	return ""
}

// typed routes a key or a paste to whatever has the keyboard.
func (m *model) typed(msg tea.Msg) tea.Cmd {
	key := keyName(msg)
	quitArmed := m.quitArmed
	m.quitArmed, m.flashed = false, ""
	m.deselect()

	switch q := m.questions.first(); {
	case key == "ctrl+z":
		return tea.Suspend
	case q != nil && q.armed:
		return m.typedInQuestion(q, msg)
	case m.dialog != nil:
		return tea.Batch(m.awaitQuiet(typingWait), m.typedInDialog(msg))
	case key == "ctrl+c":
		return m.cancel(quitArmed)
	default:
		return tea.Batch(m.awaitQuiet(typingWait), m.typedInChat(msg))
	}
}

func (m *model) typedInQuestion(q *question, msg tea.Msg) tea.Cmd {
	switch key := keyName(msg); {
	case key == "esc" && q.reason != nil:
		q.reason = nil
		return nil
	case key == "esc" || key == "ctrl+c":
		if q.job != nil {
			q.job.cancel()
		} else {
			m.send(agent.Interrupt{})
		}
	case key == "shift+tab":
		m.nextMode()
		return nil
	case !q.update(msg):
		return nil
	}
	return m.dropQuestions(func(other *question) bool { return other == q })
}

func (m *model) typedInDialog(msg tea.Msg) tea.Cmd {
	if key := keyName(msg); key == "esc" || key == "ctrl+c" {
		m.dialog = nil
		return nil
	}
	result, done := m.dialog.update(msg)
	if done {
		m.dialog = nil
	}
	return m.handle(result)
}

func (m *model) typedInChat(msg tea.Msg) tea.Cmd {
	key := keyName(msg)
	if m.pane.focused && m.pane.key(key, len(m.chat.calls)) || m.completion.key(key, &m.input) {
		return nil
	}
	if cmd, ok := m.shortcut(key); ok {
		return cmd
	}
	m.pane.leave()
	return m.edit(msg)
}

// shortcut handles the keys that do not edit the input.
func (m *model) shortcut(key string) (tea.Cmd, bool) {
	// With text in the input these keys edit it, as they do in a shell.
	if editing := key == "ctrl+d" || key == "home" || key == "end"; editing && !m.input.empty() {
		return nil, false
	}
	commands := m.options.Commands.List()
	if bound := slices.IndexFunc(commands, func(c command.Command) bool { return key != "" && c.Key == key }); bound >= 0 {
		return m.runCommand(commands[bound], ""), true
	}
	switch key {
	case "esc":
		if !m.stop() {
			m.chat.follow = true
		}
	case "shift+tab":
		m.nextMode()
	case "tab":
		m.pane.focused = true
	case "f2", "ctrl+b":
		m.pane.toggle(m.layout.paneWidth > 0)
	case "ctrl+o":
		m.chat.toggleFolds()
	case "ctrl+p":
		m.dialog = commandPalette(commands)
	case "ctrl+r":
		m.dialog = m.history.picker()
	case "ctrl+g":
		return editInEditor(m.input.text()), true
	default:
		return nil, m.chat.scrollKey(key)
	}
	return nil, true
}

func (m *model) edit(msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch key := keyName(msg); {
	case key == "enter":
		cmd = m.submit()
	case key == "/" && m.input.returned:
		// Added to the message that /undo gave back, "/redo" would be sent to the model and end the chance to redo.
		m.history.remember(m.input.take())
		cmd = m.flash("Your message is in the history: clear the input and press up")
	case key == "up" && m.input.empty() && len(m.status.queued) > 0:
		m.send(agent.TakeBack{})
	case key == "up" && m.input.onFirstRow():
		m.history.recall(&m.input, 1)
		return nil // a menu would take the arrows away from the history
	case key == "down" && m.input.onLastRow():
		m.history.recall(&m.input, -1)
		return nil
	}
	switch msg := msg.(type) {
	case tea.PasteMsg:
		m.input.paste(msg.Content)
		if len(msg.Content) > largePaste {
			cmd = releaseMemory
		}
	case tea.KeyPressMsg:
		cmd = tea.Batch(cmd, m.input.key(msg))
	}
	return tea.Batch(cmd, m.complete())
}

// stop interrupts the turn or, without one, cancels the jobs. It reports whether there was anything to stop.
func (m *model) stop() bool {
	stopped := m.status.stoppable()
	if stopped {
		m.send(agent.Interrupt{})
	}
	if !m.status.busy && m.jobs.cancel() {
		stopped = true
	}
	return stopped
}

// cancel is Ctrl+C: it stops work, or else clears the input, and quits when it is pressed again.
func (m *model) cancel(again bool) tea.Cmd {
	if again {
		return tea.Quit
	}
	if m.stop() {
		return nil
	}
	m.history.remember(m.input.take())
	m.completion.close()
	m.pane.leave()
	m.quitArmed = true
	return m.flash("Press ctrl+c again to quit")
}

func (m *model) nextMode() {
	// The mode is shown at once, so that quick presses each count.
	m.status.mode = chat.Modes[cycle(slices.Index(chat.Modes, m.status.mode), 1, len(chat.Modes))]
	m.send(agent.SetMode{Mode: m.status.mode})
}
