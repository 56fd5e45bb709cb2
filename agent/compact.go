package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/session"
)

// pressure is how hard makeRoom tries. Each level is used once a step, so compaction cannot loop.
type pressure int

const (
	asNeeded pressure = iota
	// forced follows a request that the server refused, or a reply that ran out of window.
	forced
	// utmost keeps nothing verbatim but the user's request.
	utmost
)

// makeRoom compacts the context when the next request needs it, as hard as it takes to fit.
func (a *Agent) makeRoom(ctx context.Context, level pressure) error {
	budget := a.setup.budget()
	used := func() int { return a.measure(a.context()) }
	if level == asNeeded && used() < budget.Full() {
		return ctx.Err()
	}
	a.showGauge() // so that its warning comes first
	freed, err := a.compact(ctx, level)
	if err == nil && level < utmost && (used() >= int(budget) || (level == forced && !freed)) {
		var more bool
		more, err = a.compact(ctx, utmost)
		freed = freed || more
	}
	// After a refusal the estimate errs high on purpose, so the server gets to judge the smaller request.
	if err != nil || used() < int(budget) || (level > asNeeded && freed) {
		return err
	}
	return fmt.Errorf("the request needs about %d tokens and the window holds %d: raise num_ctx, or shorten the message or the system prompt", used(), budget)
}

// compact frees room by pruning if that is enough, and else by a summary.
func (a *Agent) compact(ctx context.Context, level pressure) (freed bool, err error) {
	items, start := a.context(), time.Now()
	used, before := a.measure(items), a.cutPoint(items, level)
	if !a.compactable(itemsBefore(items, before)) {
		// The window is fuller than the sizes of its parts suggest, so the earlier turns go, however short they look.
		before = max(before, a.currentTurn().ID)
	}
	pruned := a.prunedBefore(before)
	if after := a.measureAfresh(pruned); after <= a.setup.budget().Relieved() && after < a.measureAfresh(items) {
		a.record(session.Prune{Before: before})
		a.compacted("", used, start)
		return true, nil
	}
	older := itemsBefore(pruned, before)
	if !a.compactable(older) {
		return level == utmost && a.shortenSummary(), nil
	}
	summary, err := a.summarise(ctx, older, "")
	// Without a server the conversation cannot go on with less context either.
	if ctx.Err() != nil || chat.FaultOf(err) == chat.Unreachable {
		return false, cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		a.warn(fmt.Sprintf("The summary failed (%v), so the conversation goes on with less context: only your requests and the recent turns.", err))
		summary = a.digest(older)
	}
	a.compacted(a.replaceOlder(before, summary), used, start)
	return true, nil
}

// compactable reports whether items hold anything besides the summary and the message that is being answered.
func (a *Agent) compactable(items []item) bool {
	current := a.currentTurn().ID
	return slices.ContainsFunc(items, func(item item) bool { return !item.recap && item.id != current })
}

// prunedBefore is the context as it would be after a prune.
func (a *Agent) prunedBefore(id int) []item {
	cut := a.cuts()
	cut.pruned = max(cut.pruned, id)
	return contextOf(a.history.Records(), cut)
}

// compactOnRequest serves /compact. Unlike automatic compaction, it changes nothing when it fails.
func (a *Agent) compactOnRequest(ctx context.Context, focus string) error {
	if err := a.prepare(ctx); err != nil {
		return err
	}
	items, start := a.context(), time.Now()
	// The user asked, so even a short conversation gives up all but its last turn.
	before := max(a.cutPoint(items, asNeeded), a.currentTurn().ID)
	if len(a.turns()) == 1 && before == a.currentTurn().ID {
		before = a.cutPoint(items, utmost)
	}
	older := itemsBefore(a.prunedBefore(before), before)
	if !slices.ContainsFunc(older, func(item item) bool { return !item.recap }) {
		return errors.New("there is nothing to compact yet")
	}
	used := a.measure(items)
	summary, err := a.summarise(ctx, older, focus)
	if err != nil {
		return fmt.Errorf("the summary failed, and nothing was changed: %w", err)
	}
	a.logSetup()
	a.compacted(a.replaceOlder(before, summary), used, start)
	return nil
}

// cutPoint returns the ID of the first record that stays verbatim.
func (a *Agent) cutPoint(items []item, level pressure) int {
	items = slices.DeleteFunc(slices.Clone(items), func(item item) bool { return item.recap })
	sizes := make([]window.Item, len(items))
	for i, item := range items {
		sizes[i] = window.Item{Tokens: a.weighMessage(item.Message), Attached: item.call != nil || item.joins}
	}
	budget := a.setup.budget()
	most := budget.Warning() - a.measureAfresh(nil) - budget.Summary()
	if start := window.Tail(sizes, budget.Recent(), most); start < len(items) && level != utmost {
		return items[start].id
	}
	records := a.history.Records()
	if len(records) == 0 {
		return 0
	}
	return records[len(records)-1].ID + 1
}

func itemsBefore(items []item, id int) []item {
	if end := slices.IndexFunc(items, func(item item) bool { return item.id >= id }); end >= 0 {
		return items[:end]
	}
	return items
}

func (a *Agent) compacted(summary string, before int, start time.Time) {
	a.meter.Rebase()
	a.emit(Compacted{Summary: summary, Before: before, After: a.measure(a.context()), Elapsed: time.Since(start)})
	a.showGauge()
}
