package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"heddle/agent/repair"
	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/session"
)

// reply is a model's reply, with calls that were written as text recovered.
type reply struct {
	chat.Reply
	// problem tells the model what is wrong with a call that it wrote as text.
	problem     string
	unknownTool bool
	// unsure says that the text holds a whole call which its prose seems to disown.
	unsure bool
	count  *session.Count
}

func (r reply) empty() bool {
	return strings.TrimSpace(r.Message.Text) == "" && len(r.Message.Calls) == 0
}

func (r reply) broken() bool {
	return len(r.Message.Calls) == 0 && (r.Cut || r.empty() || r.problem != "")
}

// nextReply gets a reply from the dialect, making room before it and whenever the server finds too little.
func (a *Agent) nextReply(ctx context.Context, t *turn) (reply, error) {
	for level := asNeeded; ; level++ {
		if err := a.makeRoom(ctx, level); err != nil {
			return reply{}, err
		}
		got, err := a.setup.dialect.reply(ctx, t)
		if a.adapt(err) {
			got, err = a.setup.dialect.reply(ctx, t)
		}
		cramped := chat.FaultOf(err) == chat.Overflow || (a.ranOutOfWindow(got) && a.compactable(a.context()))
		if !cramped || level == utmost {
			return got, err
		}
		a.discard(got.Message, true)
	}
}

// adapt changes how requests are worded when a refusal shows what the model needs, and reports whether it did.
func (a *Agent) adapt(err error) bool {
	s := a.setup
	switch {
	case chat.FaultOf(err) == chat.NoToolSupport && s.model.Tools:
		model := s.model
		model.Tools = false
		a.adopt(s.provider, model)
		a.logSetup()
	case chat.FaultOf(err) == chat.OutOfOrder && !s.alternating:
		s.alternating = true
	default:
		return false
	}
	return true
}

// ranOutOfWindow tells a reply cut by the window from one cut by num_predict; the server calls both "length".
func (a *Agent) ranOutOfWindow(got reply) bool {
	if !got.Cut || len(got.Message.Calls) > 0 {
		return false
	}
	// Some servers count too little, or not at all.
	read, written := max(got.Usage.Prompt, a.measure(a.context())), cmp.Or(got.Usage.Output, a.weighMessage(got.Message))
	limit := *a.setup.plan.Options.NumPredict
	return (limit <= 0 || written < limit) && read+written >= a.setup.budget().Full()
}

// converse sends the conversation's own request, whose counts calibrate the gauge.
func (a *Agent) converse(ctx context.Context, t *turn, request chat.Request, show visibility) (reply, error) {
	size := window.Measure(request.Messages, request.Tools)
	got, err := a.generate(ctx, t, request, show)
	if err == nil {
		a.meter.Observe(size, got.Usage.Prompt)
		got.count = &session.Count{Usage: got.Usage, Size: size}
	}
	return got, err
}

// generate sends a request and recovers what the model wrote as text.
func (a *Agent) generate(ctx context.Context, t *turn, request chat.Request, show visibility) (reply, error) {
	if t.thinkingOff {
		request.Think = chat.ThinkOff
	}
	raw, err := a.send(ctx, request, show)
	got := reply{Reply: raw}
	got.Message.Role = chat.Assistant
	if len(raw.Message.Calls) > 0 {
		return got, err
	}
	found := repair.Recover(raw.Message.Text, a.setup.specs)
	got.Message.Text, got.Message.Thinking = found.Text, paragraphs(raw.Message.Thinking, found.Thinking)
	got.Message.Calls, got.problem, got.unknownTool, got.unsure = found.Calls, found.Problem, found.Unknown, found.Unsure
	return got, err
}

// retryDelays are the pauses before each new attempt on a lost connection.
var retryDelays = []time.Duration{
	time.Second / 2, time.Second, 2 * time.Second, 4 * time.Second, 8 * time.Second, 15 * time.Second, 15 * time.Second, 15 * time.Second,
}

// send makes one request, and repeats it visibly when the connection is lost.
func (a *Agent) send(ctx context.Context, request chat.Request, show visibility) (chat.Reply, error) {
	// A server that broke off is probably restarting and worth the whole wait. One that is down, or breaks every time, is not.
	const quickRetries = 3
	a.yieldSlot(ctx, request)
	for attempt, breaks := 0, 0; ctx.Err() == nil; attempt++ {
		got, err := a.stream(ctx, request, show)
		fault := chat.FaultOf(err)
		if fault == chat.Overflow {
			a.meter.Refused(window.Measure(request.Messages, request.Tools), int(a.setup.budget()))
		}
		if fault == chat.Interrupted {
			breaks++
		} else if fault != chat.Unreachable {
			return got, err
		}
		if attempt == len(retryDelays) || breaks > quickRetries || (breaks == 0 && attempt == quickRetries) {
			return got, err
		}
		partial := chat.Message{Role: chat.Assistant, Thinking: got.Message.Thinking}
		if show == visible {
			partial.Text = got.Message.Text
		}
		a.discard(partial, true)
		if attempt == 0 {
			a.warn("The connection to the model server was lost; trying again.")
		}
		delay := retryDelays[attempt]
		a.emit(Activity{Phase: Retrying, Detail: fmt.Sprintf("attempt %d in %s", attempt+2, delay)})
		a.await(func() {
			select {
			case <-ctx.Done():
			case <-time.After(delay):
			}
		})
	}
	return chat.Reply{}, ctx.Err()
}
