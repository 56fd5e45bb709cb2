package agent

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heddle/agent/window"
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

// maxListedFiles bounds the list of changed files in a summary.
const maxListedFiles = 40

// makeRoom compacts the context when the next request needs it: by pruning if that is enough, else by a summary.
func (a *Agent) makeRoom(ctx context.Context, t *turn, level pressure) error {
	items, budget, start := a.context(), a.setup.budget(), time.Now()
	used := a.measure(items)
	if level == asNeeded && used < budget.Full() {
		return ctx.Err()
	}
	a.showGauge() // so that its warning comes first
	before := a.cutPoint(items, level)
	cut := a.cuts()
	cut.pruned = max(cut.pruned, before)
	pruned := contextOf(a.history.Records(), cut)
	older := itemsBefore(pruned, before)
	after := a.measureAfresh(pruned)
	switch {
	case after <= budget.Relieved() && after < a.measureAfresh(items):
		a.record(session.Prune{Before: before})
		a.compacted("", used, start)
	case slices.ContainsFunc(older, func(item item) bool { return !item.recap && item.id != a.currentTurn().ID }):
		summary, err := a.summarise(ctx, older, "")
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			a.warn(fmt.Sprintf("The summary failed (%v), so the conversation goes on with less context: only your requests and the recent turns.", err))
			summary = a.digest(older)
		}
		a.replaceOlder(before, summary, t.request)
		a.compacted(summary, used, start)
	}
	if used = a.measure(a.context()); used >= int(budget) {
		if level < utmost {
			return a.makeRoom(ctx, t, utmost)
		}
		return fmt.Errorf("the request needs about %d tokens and the window holds %d: raise num_ctx, or shorten the message or the system prompt", used, budget)
	}
	return nil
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
	cut := a.cuts()
	cut.pruned = before
	older := itemsBefore(contextOf(a.history.Records(), cut), before)
	if !slices.ContainsFunc(older, func(item item) bool { return !item.recap }) {
		return errors.New("there is nothing to compact yet")
	}
	used := a.measure(items)
	summary, err := a.summarise(ctx, older, focus)
	if err != nil {
		return fmt.Errorf("the summary failed, and nothing was changed: %w", err)
	}
	a.logSetup()
	a.replaceOlder(before, summary, a.currentTurn().Text)
	a.compacted(summary, used, start)
	return nil
}

// cutPoint returns the ID of the first record that stays verbatim.
func (a *Agent) cutPoint(items []item, level pressure) int {
	items = slices.DeleteFunc(slices.Clone(items), func(item item) bool { return item.recap })
	sizes := make([]window.Item, len(items))
	for i, item := range items {
		sizes[i] = window.Item{Tokens: a.weighMessage(item.Message), Attached: item.call != nil}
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

// replaceOlder logs a summary in one entry, with what must survive it word for word.
func (a *Agent) replaceOlder(before int, summary, request string) {
	entry := session.Compaction{Before: before, Summary: summary, Files: a.changedFiles()}
	if a.currentTurn().ID < before {
		entry.Request = request
	}
	a.record(entry)
}

func (a *Agent) compacted(summary string, before int, start time.Time) {
	a.meter.Rebase()
	a.emit(Compacted{Summary: summary, Before: before, After: a.measure(a.context()), Elapsed: time.Since(start)})
	a.showGauge()
}

// changedFiles lists the most recently changed files, within a small share of the window.
func (a *Agent) changedFiles() []string {
	var files []string
	room := a.setup.budget().Summary() / 2
	for _, change := range slices.Backward(changesIn(a.history.Records())) {
		name := filepath.ToSlash(strings.TrimPrefix(change.Path, a.env.Project+string(filepath.Separator)))
		if slices.Contains(files, name) || change.After.Mode.IsDir() || change.Before.Mode.IsDir() {
			continue
		}
		if room -= a.weigh(name) + 1; room < 0 || len(files) == maxListedFiles {
			return append(files, "and more")
		}
		files = append(files, name)
	}
	return files
}
