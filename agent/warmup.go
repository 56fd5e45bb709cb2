package agent

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"heddle/agent/window"
	"heddle/internal/chat"
)

const (
	// warmUpStub stands where the user's message will go: some templates refuse a prompt without one.
	warmUpStub = "."
	// longPrefill is the prompt size from which reloading a model is quicker than waiting out a stale prefill.
	longPrefill = 2000
	// longestPrefill is how long a cancelled prefill is thought to be running.
	longestPrefill = 3 * time.Minute
)

// prefill is a prompt that a server was given to read.
type prefill struct {
	provider Provider
	model    chat.Model
	tokens   int
	// seen is when the server was last known to be at it.
	seen time.Time
}

func (s *setup) prefill(tokens int) prefill {
	return prefill{provider: s.provider, model: s.model, tokens: tokens, seen: time.Now()}
}

func (p prefill) running() bool { return time.Since(p.seen) < longestPrefill }

// warmUp is a request that loads the model and fills the server's cache while the user types.
type warmUp struct {
	prefill
	request chat.Request
	cancel  context.CancelFunc
	done    chan struct{}
	usage   chat.Usage
	err     error
}

// loads reports whether the warm-up loads the model as a setup needs it.
func (w *warmUp) loads(s *setup) bool {
	return s != nil && w.model == s.model && *w.request.Options.NumCtx == *s.plan.Options.NumCtx
}

func (w *warmUp) finished() <-chan struct{} {
	if w == nil {
		return nil
	}
	return w.done
}

// startWarmUp prefills the conversation as it stands, unless a real request is about to do so.
func (a *Agent) startWarmUp(ctx context.Context) {
	if !a.env.Interactive || a.setup == nil || a.setup.model.Remote || len(a.queued)+len(a.deferred) > 0 || ctx.Err() != nil {
		return
	}
	items := append(a.context(), item{Message: chat.Message{Role: chat.User, Text: warmUpStub}})
	// A guided step does not read the history, and a full one is about to be compacted.
	if a.setup.plan.Dialect == chat.Guided || a.measure(items) >= a.setup.budget().Full() {
		items = items[len(items)-1:]
	}
	request := a.setup.dialect.request(items)
	request.Options, request.Format = request.Options.With(chat.Options{NumPredict: new(1)}), nil
	if a.warmUp != nil && a.warmUp.loads(a.setup) && extends(request, a.warmUp.request) {
		return
	}
	a.freeSlot(ctx)
	ctx, cancel := context.WithCancel(ctx)
	w := &warmUp{prefill: a.setup.prefill(a.measure(items)), request: request, cancel: cancel, done: make(chan struct{})}
	a.warmUp = w
	a.emit(Activity{Phase: Warming})
	go func() {
		defer close(w.done)
		w.err = caught(func() error {
			got, err := w.provider.Chat(ctx, request, func(chat.Delta) {})
			w.usage = got.Usage
			return err
		})
	}()
}

// finishWarmUp takes in a warm-up's count. Its errors are left to the real request to report.
func (a *Agent) finishWarmUp(ctx context.Context) {
	w := a.warmUp
	a.stopWarmUp()
	if w.err == nil && w.loads(a.setup) {
		a.abandoned = prefill{}
		a.meter.Observe(window.Measure(w.request.Messages, w.request.Tools), w.usage.Prompt)
		a.inspect(ctx)
		a.showGauge()
	}
	if a.cancel == nil {
		a.emit(Activity{Phase: Idle})
	}
}

func (a *Agent) stopWarmUp() {
	if w := a.warmUp; w != nil {
		w.cancel()
		<-w.done
		a.warmUp = nil
	}
}

// yieldSlot lets a real request have the server: after a warm-up that it builds on, or instead of any other.
func (a *Agent) yieldSlot(ctx context.Context, request chat.Request) {
	w := a.warmUp
	if w == nil {
		return
	}
	// Cancelling would abandon a load that the request needs too, so a short warm-up of the same model is waited out.
	if !w.loads(a.setup) || (w.tokens >= longPrefill && !extends(request, w.request)) {
		a.freeSlot(ctx)
		return
	}
	a.emit(Activity{Phase: Reading, Detail: "finishing the warm-up"})
	a.await(func() {
		select {
		case <-w.done:
		case <-ctx.Done():
		}
	})
	if ctx.Err() == nil {
		a.finishWarmUp(ctx)
	}
}

// freeSlot gives up on a stale prefill. Some servers read a cancelled prompt to its end unless the model is unloaded.
func (a *Agent) freeSlot(ctx context.Context) {
	stale := a.abandoned
	a.abandoned = prefill{}
	if w := a.warmUp; w != nil {
		if a.stopWarmUp(); errors.Is(w.err, context.Canceled) {
			stale = w.prefill
			stale.seen = time.Now()
		}
	}
	if stale.running() && stale.tokens >= longPrefill && !stale.model.Remote {
		// Failing to unload costs only time.
		a.briefly(ctx, func(ctx context.Context) { _ = stale.provider.Unload(ctx, stale.model.Name) })
	}
}

// extends reports whether a request begins with everything that a warm-up reads.
func extends(request, warm chat.Request) bool {
	last := len(warm.Messages) - 1
	if len(request.Messages) <= last || !strings.HasPrefix(request.Messages[last].Text, strings.TrimSuffix(warm.Messages[last].Text, warmUpStub)) {
		return false
	}
	return request.Think == warm.Think && bytes.Equal(chat.JSON(request.Tools), chat.JSON(warm.Tools)) &&
		slices.EqualFunc(request.Messages[:last], warm.Messages[:last], func(a, b chat.Message) bool { return a.Text == b.Text })
}
