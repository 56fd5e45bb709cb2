package tui

import (
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"

	"heddle/agent"
	"heddle/internal/chat"
)

// status is what the agent last said about itself.
type status struct {
	model chat.Model
	mode  chat.Mode
	gauge gauge
	speed float64
	// busy says that a turn is running, and expected that one was asked for and has not been answered yet.
	busy, expected bool
	activity       agent.Activity
	since          time.Time
	queued         []string
}

func (s *status) apply(event agent.Event, now time.Time) {
	switch e := event.(type) {
	case agent.Configured:
		s.model, s.speed = e.Model, 0
	case agent.ModeChanged:
		s.mode = e.Mode
	case agent.Gauge:
		s.gauge = gauge{e.Used, e.Window}
		if e.Speed > 0 {
			s.speed = e.Speed
		}
	case agent.TurnStarted:
		s.busy, s.expected, s.since = true, false, now
	case agent.TurnEnded:
		s.busy, s.expected, s.activity = false, false, agent.Activity{}
	case agent.Activity:
		if e.Phase != s.activity.Phase {
			s.since = now
		}
		s.activity = e
	case agent.Queued:
		s.queued, s.expected = e.Texts, false
	case agent.Returned:
		s.expected = false
	}
}

// stoppable reports whether there is work of the user's that an interrupt would stop.
func (s *status) stoppable() bool { return s.busy || s.expected || len(s.queued) > 0 }

// moving reports whether a spinner is on show. Waiting for the user needs none, and so no timer.
func (s *status) moving() bool {
	return s.activity.Phase != agent.Asking && (s.busy || s.activity.Phase != agent.Idle)
}

// doing says what is happening now, and for how long.
func (s *status) doing(l *look, now time.Time) string {
	phase := string(s.activity.Phase)
	if !s.moving() {
		return l.Warn.On(phase)
	}
	if phase == "" {
		phase = "working"
	}
	return l.spinner(now) + " " + phase + " " + l.Muted.On(dotted(clock(now.Sub(s.since)), oneLine(s.activity.Detail)))
}

// bar is the status bar: mode, model and speed on the left, the gauge on the right.
func (s *status) bar(l *look, width int) string {
	before, name, after := s.modeBadge(l)+" ", oneLine(s.model.Name), ""
	if s.model.Remote {
		before += l.Warn.On("remote") + " "
	}
	if s.speed > 0 && width >= 2*roomyWidth {
		after = l.Muted.On(fmt.Sprintf(" · %.*f tok/s", decimals(s.speed), s.speed))
	}
	// The model's name is what gives way.
	const shortestName = 6
	room := width - ansi.StringWidth(before+after) - 2
	gauge := s.gauge.view(l, room-ansi.StringWidth(name), room-shortestName)
	return spread(before+cut(name, max(room-ansi.StringWidth(gauge), shortestName))+after, gauge, width)
}

func decimals(speed float64) int {
	if speed < 10 {
		return 1
	}
	return 0
}

func (s *status) modeBadge(l *look) string {
	ink := l.Accent
	switch s.mode {
	case "":
		return ""
	case chat.ModePlan:
		ink = l.Info
	case chat.ModeEdits:
		ink = l.Warn
	case chat.ModeAuto:
		ink = l.Bad
	case chat.ModeAsk:
	}
	return (ink + reverse + bold).On(" " + string(s.mode) + " ")
}

// queueRows lists the messages that wait to be sent.
func (s *status) queueRows(l *look, width int) []string {
	const listed = 3
	var rows []string
	if earlier := len(s.queued) - listed; earlier > 0 {
		rows = append(rows, l.Muted.On(fmt.Sprintf(" ↳ %d more queued", earlier)))
	}
	for _, text := range lastRows(s.queued, listed) {
		rows = append(rows, cut(l.Muted.On(" ↳ queued: ")+oneLine(text), width-1))
	}
	return rows
}
