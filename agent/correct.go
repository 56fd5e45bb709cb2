package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"heddle/agent/guard"
	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/session"
)

// How often a turn hands each kind of fault back to the model.
const (
	maxCorrections = 2
	maxNudges      = 2
	maxChecks      = 2
)

// Reasons for which Heddle itself ends a stream.
var (
	errOverthinking = errors.New("the model thought past its limit")
	errRunaway      = errors.New("the model kept repeating itself")
)

// correct deals with a reply that cannot stand. It returns nil when the model gets another try.
func (a *Agent) correct(t *turn, got reply, err error) error {
	got.Message.Calls = nil
	giveUp := stop{Failed, "The model keeps writing tool calls that cannot be read. Try toolCalls: strict in the config, or a larger model."}
	const cutNotice = "A call was cut off by the reply limit"
	var nudge, notice string
	switch fault := chat.FaultOf(err); {
	case !t.thinkingOff && (errors.Is(err, errOverthinking) || got.Cut && got.empty() && got.Message.Thinking != ""):
		t.thinkingOff = true
		a.discard(got.Message, true)
		if a.swallowed(got) { // the thought was short, and a long call took the rest
			a.nudge(prompt.NudgeCut, cutNotice)
		} else {
			a.notify("The model thought past its limit, so it is asked again with thinking off.")
		}
		return nil
	case fault == chat.Repetition || errors.Is(err, errRunaway):
		nudge, notice = prompt.NudgeRunaway, "The reply kept repeating itself"
		giveUp = stop{Looped, "The model keeps repeating itself. Rephrase the request, or try a larger model."}
	case fault == chat.MalformedCall:
		nudge, notice = prompt.NudgeLostCall("Your tool call could not be parsed.", a.setup.specs), "The server could not read the model's call"
	case err != nil:
		a.discard(got.Message, true)
		return err
	case got.Cut && !a.cutInCall(got):
		t.answer = got.Message.Text
		limited := a.limited(got)
		a.say(session.Message{Message: got.Message, Partial: true, Count: got.count})
		return limited
	case got.Cut:
		nudge, notice, giveUp = prompt.NudgeCut, cutNotice, a.limited(got)
	case got.problem != "":
		nudge, notice = got.problem, "The model wrote a call that cannot run"
	default:
		nudge, notice = prompt.NudgeLostCall("Your reply arrived empty.", a.setup.specs), "The reply was empty"
		giveUp = stop{Failed, "The model keeps giving empty replies. Rephrase the request, or try another model."}
	}
	a.discard(got.Message, err != nil || got.Cut)
	if t.corrections++; t.corrections > maxCorrections {
		return giveUp
	}
	a.nudge(nudge, notice)
	return nil
}

// swallowed reports whether most of a reply's tokens never arrived, as happens to a call that is not whole.
func (a *Agent) swallowed(got reply) bool { return got.Usage.Output > 2*a.weighMessage(got.Message) }

// cutInCall reports whether a reply was cut while it wrote a call rather than an answer.
func (a *Agent) cutInCall(got reply) bool {
	text := got.Message.Text
	preamble := strings.TrimRight(text, ".:!。：\n") != text && a.swallowed(got)
	return got.empty() || got.problem != "" || preamble || guard.Announces(text)
}

// limited ends a turn whose reply was cut, naming the limit that cut it.
func (a *Agent) limited(got reply) stop {
	if a.ranOutOfWindow(got) {
		return stop{Limited, fmt.Sprintf("The reply ran into the end of the window of %d tokens. Say \"continue\", or raise num_ctx.", a.setup.budget())}
	}
	return stop{Limited, "The reply reached its length limit. Say \"continue\", or raise options.num_predict."}
}

func (a *Agent) nudge(text, notice string) {
	a.notify("%s; asking again.", notice)
	a.aside(text)
}

// conclude decides whether a reply without calls ends the turn.
func (a *Agent) conclude(ctx context.Context, t *turn, got reply) (done bool, err error) {
	if text, notice := a.unfinished(t, got); text != "" && t.nudges < maxNudges {
		t.nudges++
		a.nudge(text, notice)
		return false, nil
	} else if text != "" && !t.changed {
		a.warn("No file was changed in this turn.")
	}
	if t.shortfall != nil {
		return true, t.shortfall
	}
	if a.settings.Check == "" || !t.unchecked {
		return true, nil
	}
	result := a.runOwn(ctx, t, a.commandCall(a.settings.Check, byConfig))
	t.unchecked = false
	if result.Status != chat.Failed || ctx.Err() != nil {
		return true, ctx.Err()
	}
	if t.checks++; t.checks > maxChecks {
		a.warn("The check still fails: " + a.settings.Check)
		return true, nil
	}
	t.unchecked, t.checkFailure = true, result.Text
	a.nudge(prompt.NudgeCheck, "The check failed")
	return false, nil
}

// unfinished returns a nudge when the model talked about work that it has not done.
func (a *Agent) unfinished(t *turn, got reply) (nudge, notice string) {
	switch {
	case a.planning() || a.setup.plan.Dialect == chat.Guided:
	case got.unsure && t.nudges == 0 && !guard.MayWantCallShown(t.request) && !strings.HasSuffix(t.answer, "?"):
		return prompt.NudgeUnsure, "The model showed a call without making it"
	case guard.Announces(t.answer):
		return prompt.NudgeAct, "The model announced a step without taking it"
	case !t.changed && guard.WantsChange(t.request) && (!t.tried && guard.Describes(t.answer) || !t.acted && guard.Claims(t.answer)):
		return prompt.NudgeUnchanged(a.setup.specs), "The model described a change without making it"
	}
	return "", ""
}
