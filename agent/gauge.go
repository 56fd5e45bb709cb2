package agent

import (
	"heddle/agent/window"
	"heddle/internal/chat"
)

// measure predicts the tokens of the request that would carry a context.
func (a *Agent) measure(items []item) int { return a.measureWith(a.meter, items) }

// measureAfresh is measure for a context that does not extend the last request.
func (a *Agent) measureAfresh(items []item) int {
	meter := a.meter
	meter.Rebase()
	return a.measureWith(meter, items)
}

func (a *Agent) measureWith(meter window.Meter, items []item) int {
	request := a.setup.dialect.request(items)
	return meter.Tokens(window.Measure(request.Messages, request.Tools))
}

func (a *Agent) weigh(text string) int { return a.meter.Weigh(window.Text(text)) }

func (a *Agent) weighMessage(message chat.Message) int { return a.meter.Weigh(window.Message(message)) }

func (a *Agent) showGauge() {
	if a.setup == nil || a.log == nil {
		return
	}
	used, budget := a.measure(a.context()), a.setup.budget()
	a.emit(Gauge{Used: used, Window: int(budget), Speed: a.speed})
	switch {
	case used >= budget.Warning():
		a.warnOnce("full", "Context nearly full. Older turns are compacted at 90%; /compact does it now.")
	case a.cancel == nil: // a long turn fills the window many times, and one warning will do
		a.warnOnce("full", "")
	}
}
