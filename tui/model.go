package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"heddle/internal/command"
	"heddle/tui/render"
)

const (
	// tickEvery moves spinners and clocks. No tick is pending while nothing moves.
	tickEvery = 200 * time.Millisecond
	flashFor  = 3 * time.Second
)

// dialog takes the place of the input until it is done or the user presses Esc.
type dialog interface {
	// update handles a key or a paste. The root model then handles the result, if there is one.
	update(msg tea.Msg) (result tea.Msg, done bool)
	scroll(rows int)
	panel(l *look, room space) panel
}

// model is the root: it routes messages to the parts, which own their state, and lays them out.
type model struct {
	ctx     context.Context
	options Options

	look       look
	layout     layout
	chat       transcript
	pane       pane
	status     status
	input      input
	burst      burst
	history    history
	completion completion
	dialog     dialog
	questions  questions
	jobs       jobs

	// held are lines that were entered and wait for a command before them.
	held          []line
	startupFailed bool
	// flashed replaces the help line for a moment.
	flashed   string
	flashes   int
	quitArmed bool
	dragging  *scroller

	now, lastBatch time.Time
	ticking        bool
	view           tea.View
}

type (
	tick struct{}
	// flashOver carries the number of the flash that it ends.
	flashOver int
	// problem is a failure to show in the transcript.
	problem string
)

func newModel(ctx context.Context, options Options, noColor bool) *model {
	return &model{
		ctx: ctx, options: options,
		// Dark is a guess until the terminal answers, which the first frame does not wait for.
		look:    newLook(render.Theme{Dark: true, NoColor: noColor}),
		chat:    newTranscript(),
		input:   newInput(),
		history: history{store: options.History},
		view:    tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion},
	}
}

// Init starts what runs beside the first frame.
func (m *model) Init() tea.Cmd {
	m.now = time.Now()
	return tea.Batch(
		listen(m.ctx, m.options.Agent.Events(), time.Time{}), m.startUp(), m.history.load(), tea.RequestBackgroundColor,
	)
}

// Update is the only place where the screen's state changes.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = time.Now()
	if _, ok := msg.(tick); ok {
		m.ticking = false
		if m.now.Sub(m.lastBatch) < streamFrame {
			return m, m.keepTicking() // a stream is repainting already
		}
	}
	gathering, gathered := m.gather(msg)
	if gathered {
		return m, gathering
	}
	cmd := m.handle(msg)
	m.draw()
	if keyName(msg) != "" {
		m.burst.lastKey = time.Now()
	}
	return m, tea.Batch(gathering, cmd, m.keepTicking())
}

// View returns the frame that Update drew.
func (m *model) View() tea.View { return m.view }

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case batch:
		return m.receive(msg)
	case tea.KeyPressMsg, tea.PasteMsg:
		return m.typed(msg)
	case tea.MouseMsg:
		return m.mouse(msg)
	case tea.WindowSizeMsg:
		m.layout.width, m.layout.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.look = newLook(render.Theme{Dark: msg.IsDark(), NoColor: m.look.NoColor})
	case jobNews:
		return m.hearJob(msg.job, msg.news)
	case waitOver:
		return m.endWait(msg)
	case command.Command:
		return m.runCommand(msg, "")
	case command.Item:
		return m.runHandler(msg.Label, msg.Choose)
	case filesFound:
		return m.showFiles(msg)
	case historyLoaded:
		m.history.loaded(msg)
	case recalled:
		m.input.setText(string(msg))
		m.completion.close()
	case problem:
		m.chat.say(failure, string(msg))
	case flashOver:
		if int(msg) == m.flashes {
			m.flashed, m.quitArmed = "", false
		}
	}
	return nil
}

func (m *model) keepTicking() tea.Cmd {
	waitingForUser := len(m.questions) > 0
	if m.ticking || waitingForUser || !m.status.moving() && len(m.jobs) == 0 {
		return nil
	}
	m.ticking = true
	return after(tickEvery, tick{})
}

func (m *model) flash(text string) tea.Cmd {
	m.flashed = text
	m.flashes++
	return after(flashFor, flashOver(m.flashes))
}

func after(wait time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return msg })
}
