package agent

import (
	"context"
	"slices"
	"strings"

	"heddle/internal/chat"
	"heddle/tools"
	"heddle/tools/permit"
)

func (a *Agent) policy() permit.Policy {
	policy := permit.Policy{Mode: a.mode, Unconfined: a.env.Unconfined, Readable: []string{a.log.SpillDir()}}
	if a.settings != nil {
		policy.Allow, policy.Deny = a.settings.Allow, a.settings.Deny
	}
	if a.env.Rules != nil {
		policy.Allow = slices.Concat(policy.Allow, a.env.Rules.List())
	}
	return a.sandbox.Equip(policy)
}

// permit decides about a prepared call, asking the user where the policy says to. A refusal is worded for the model.
func (a *Agent) permit(ctx context.Context, call pending, action tools.Action) (verdict permit.Verdict, refusal string) {
	if call.origin == byUser {
		return permit.Verdict{Decision: permit.Allow}, ""
	}
	policy := a.policy()
	a.await(func() {
		verdict = policy.Judge(permit.Request{Effect: action.Effect, Tool: call.Name, Paths: action.Paths, Command: action.Command})
	})
	switch {
	case verdict.Decision == permit.Deny:
		return verdict, "Refused: " + verdict.Reason
	case verdict.Decision == permit.Allow, call.origin == byConfig:
		return verdict, ""
	case !a.env.Interactive:
		return verdict, "Not allowed, and no user is here to ask: " + verdict.Reason
	}
	question := questionFor(call, action)
	question.Reason, question.ForCall = verdict.Reason, true
	if a.mode == chat.ModeAuto && action.Effect == chat.Exec && !verdict.Confine {
		question.Title = "Run this command without the sandbox?"
	}
	if a.env.Rules != nil {
		question.Always = strings.Join(verdict.Rules, ", ")
	}
	switch decision := a.ask(ctx, question); {
	case ctx.Err() != nil:
		return verdict, interruptedText
	case decision.Answer == No && decision.Reason != "":
		return verdict, "The user said no: " + decision.Reason
	case decision.Answer == No:
		return verdict, "The user said no. Do not try this again; ask what they want instead."
	case decision.Answer == Always && question.Always != "":
		a.remember(verdict.Rules)
	}
	return verdict, ""
}

func (a *Agent) remember(rules []string) {
	for _, rule := range rules {
		if err := a.env.Rules.Add(rule); err != nil {
			a.warn("The permission was not remembered: " + err.Error())
		}
	}
}

func questionFor(call pending, action tools.Action) Question {
	paths := strings.Join(action.Paths, "\n")
	switch action.Effect {
	case chat.Exec:
		return Question{Title: "Run this command?", Detail: action.Command}
	case chat.Write:
		return Question{Title: "Make this change?", Detail: paths, Diff: action.Preview}
	case chat.Read:
		return Question{Title: "Let the model read this?", Detail: paths}
	default:
		return Question{Title: "Call " + call.Name + "?", Detail: string(call.Args)}
	}
}
