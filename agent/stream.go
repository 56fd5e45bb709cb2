package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"heddle/agent/guard"
	"heddle/agent/repair"
	"heddle/agent/window"
	"heddle/internal/chat"
)

// visibility says what the user sees of a reply while it streams.
type visibility int

const (
	visible visibility = iota
	// hidden shows only the thinking of a reply that is on its way to a call.
	hidden
	// silent leaves the screen to the caller.
	silent
)

const (
	gaugeInterval = 250 * time.Millisecond
	// silence is how long a reply may pause before it is taken to be a call, which servers hold back until it is whole.
	silence = 2 * time.Second
	// runawayStride is how many bytes arrive between looks for repeated text.
	runawayStride = 256
)

// stream makes one attempt at a request and keeps the user informed of its progress.
func (a *Agent) stream(ctx context.Context, request chat.Request, show visibility) (got chat.Reply, err error) {
	streaming, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	size := window.Measure(request.Messages, request.Tools)
	predicted := a.meter.Tokens(size)
	if show == silent { // a summary shares nothing with the prompt last counted
		predicted = a.meter.Weigh(size)
	}
	p := &progress{
		emit: a.emit, cancel: cancel, show: show, gate: repair.NewGate(a.setup.specs), mayCall: len(request.Tools) > 0,
		gauge: Gauge{Used: predicted, Window: int(a.setup.budget())}, maxThinking: a.maxThinking(request),
	}
	if a.abandoned.running() {
		p.waitingFor = "the server may first finish the interrupted one"
	}
	p.begin()
	provider, watch := a.setup.provider, a.env.Interactive && show != silent
	a.await(func() {
		var watcher sync.WaitGroup
		defer watcher.Wait()
		defer cancel(nil)
		if watch {
			watcher.Go(func() { p.watch(streaming, provider, request.Model) })
		}
		got, err = provider.Chat(streaming, request, p.receive)
	})
	a.abandoned = prefill{}
	if cause := context.Cause(streaming); errors.Is(cause, errRunaway) || errors.Is(cause, errOverthinking) {
		return got, cause
	}
	if ctx.Err() != nil {
		if p.tokens == 0 {
			a.abandoned = a.setup.prefill(a.meter.Unread(size))
		}
		return got, ctx.Err()
	}
	if err == nil {
		a.emit(Counted{Usage: got.Usage, Predicted: predicted})
		if got.Writing > 0 && got.Usage.Output > 1 {
			a.speed = float64(got.Usage.Output) / got.Writing.Seconds()
		}
		a.inspect(ctx)
	}
	return got, err
}

// maxThinking leaves a quarter of the reply for the answer. With thinking off already, there is nothing to fall back on.
func (a *Agent) maxThinking(request chat.Request) int {
	if request.Think == chat.ThinkOff {
		return 0
	}
	return cmp.Or(a.settings.MaxThinking, *a.setup.plan.Options.NumPredict*3/4)
}

// progress turns the pieces of one reply into events.
type progress struct {
	emit        func(Event)
	cancel      context.CancelCauseFunc
	show        visibility
	gate        *repair.Gate
	mayCall     bool
	maxThinking int
	waitingFor  string

	mu                  sync.Mutex
	activity            Activity
	gauge               Gauge
	written             strings.Builder
	tokens, thought     int
	first, last, gauged time.Time
}

func (p *progress) begin() {
	p.last = time.Now()
	p.enter(Reading, p.waitingFor)
}

func (p *progress) enter(phase Phase, detail string) {
	if next := (Activity{Phase: phase, Detail: detail}); next != p.activity && p.show != silent {
		p.activity = next
		p.emit(next)
	}
}

func (p *progress) receive(delta chat.Delta) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last = time.Now(); p.tokens == 0 {
		p.first = p.last
	}
	piece := delta.Thinking + delta.Text
	tokens := max(window.Estimate(piece), 1)
	p.tokens += tokens
	p.written.WriteString(piece)
	if length := p.written.Len(); length/runawayStride != (length-len(piece))/runawayStride && guard.Runaway(p.written.String()) {
		p.cancel(errRunaway)
	}
	passed := p.gate.Pass(delta.Text)
	passed.Thinking = delta.Thinking + passed.Thinking
	switch {
	case passed.Thinking != "":
		p.enter(Thinking, "")
		if p.thought += tokens; p.maxThinking > 0 && p.thought > p.maxThinking {
			p.cancel(errOverthinking)
		}
	case p.show == hidden || (p.gate.Holding() && p.activity.Phase != Writing):
		p.enter(Calling, "")
	case passed.Text != "":
		p.enter(Writing, "")
	}
	if p.show != visible {
		passed.Text = ""
	}
	if p.show != silent {
		if passed != (chat.Delta{}) {
			p.emit(Streamed{Delta: passed})
		}
		p.showGauge()
	}
}

func (p *progress) showGauge() {
	if p.last.Sub(p.gauged) < gaugeInterval {
		return
	}
	p.gauged = p.last
	gauge := p.gauge
	gauge.Used = min(gauge.Used+p.tokens, gauge.Window)
	if elapsed := p.last.Sub(p.first); elapsed >= gaugeInterval {
		gauge.Speed = float64(p.tokens) / elapsed.Seconds()
	}
	p.emit(gauge)
}

// watch names what a silent server is doing, since loading, reading and writing a call look alike on the wire.
func (p *progress) watch(ctx context.Context, provider Provider, model string) {
	const interval = 400 * time.Millisecond
	loaded := false
	for tick := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if !loaded {
			residence, err := provider.Residence(ctx, model)
			loaded = err != nil || residence.Loaded
		}
		p.mu.Lock()
		quiet := time.Since(p.last) > silence
		switch {
		case p.tokens > 0:
			if loaded = true; (quiet && p.mayCall) || p.gate.Holding() {
				p.enter(Calling, "")
			}
		case !loaded:
			p.last = time.Now()
			p.enter(Loading, "")
		case quiet && p.mayCall:
			p.enter(Reading, cmp.Or(p.waitingFor, "or writing a call"))
		default:
			p.enter(Reading, p.waitingFor)
		}
		p.mu.Unlock()
	}
}
