package permit

import (
	"slices"
	"strings"
	"sync"

	"heddle/internal/chat"
)

const (
	// maxReasons keeps a question readable when a command raises many doubts.
	maxReasons = 3
	// maxRules is the most that one "always" may add.
	maxRules = 8
	// maxVisits bounds the folder entries that one review looks at.
	maxVisits = 200_000
	// ignoreCheckCost is how many visits it counts for to ask whether git ignores a file.
	ignoreCheckCost = 50
)

// review gathers what speaks against one call.
type review struct {
	Policy
	allow, deny []rule
	sandbox     Guarantees
	credentials func() []string

	refusal string
	doubts  []doubt
	changes bool
	// lifted is set when the call needs something that a sandbox would block.
	lifted bool
	visits int
}

// doubt is a reason to ask, with the rule that would settle it, if any.
type doubt struct{ reason, rule string }

func (p Policy) newReview() *review {
	return &review{
		Policy: p, allow: p.parseRules(p.Allow, false), deny: p.parseRules(p.Deny, true),
		credentials: sync.OnceValue(func() []string { return Credentials(p.Home) }),
	}
}

func (r *review) ask(reason, rule string) { r.doubts = append(r.doubts, doubt{reason, rule}) }

func (r *review) refuse(reason string) {
	if r.refusal == "" {
		r.refusal = reason
	}
}

// change notes that the call is not read-only.
func (r *review) change(planRefusal string) {
	r.changes = true
	if r.Mode == chat.ModePlan {
		r.refuse(planRefusal)
	}
}

func (r *review) external(tool string) {
	matches := func(u rule) bool { return u.kind == mcpRule && wildcard(u.pattern, tool) }
	if i := slices.IndexFunc(r.deny, matches); i >= 0 {
		r.refuse(r.deny[i].refusal())
	}
	if !slices.ContainsFunc(r.allow, matches) {
		r.ask(tool+" is an external tool, which no sandbox confines", mcpRule.with(escapeStars(tool)))
	}
}

func (r *review) verdict() Verdict {
	if r.refusal != "" {
		return Verdict{Decision: Deny, Reason: r.refusal}
	}
	verdict := Verdict{Decision: Allow, Confine: r.sandbox.Writes, ReadOnly: !r.changes}
	if len(r.doubts) == 0 {
		return verdict
	}
	var reasons, rules []string
	for _, d := range r.doubts {
		if len(reasons) < maxReasons && !slices.Contains(reasons, d.reason) {
			reasons = append(reasons, d.reason)
		}
		if len(rules) <= maxRules && !slices.Contains(rules, d.rule) {
			rules = append(rules, d.rule)
		}
	}
	verdict.Decision, verdict.Reason = Ask, strings.Join(reasons, "; ")
	if len(rules) <= maxRules && !slices.ContainsFunc(rules, func(u string) bool { return CheckRule(u) != nil }) {
		verdict.Rules = rules
	}
	return verdict
}
