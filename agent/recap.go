package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heddle/session"
)

// maxListedFiles bounds the list of changed files in a summary.
const maxListedFiles = 40

// replaceOlder logs a summary in one entry, with what must survive it word for word, and returns it as logged.
func (a *Agent) replaceOlder(before int, summary string) string {
	entry := session.Compaction{Before: before, Files: a.changedFiles()}
	if current := a.currentTurn(); current.ID < before {
		entry.Request = a.requestOf(current)
	}
	// Beside a very long request the summary gives way, or there would be no room for the reply.
	budget := a.setup.budget()
	room := budget.Full() - a.measureAfresh(contextOf(a.history.Records(), cuts{compaction: &entry}))
	entry.Summary = a.fit(summary, max(room, budget.ShortestSummary()))
	a.record(entry)
	return entry.Summary
}

// shortenSummary is the last resort, for when only the summary stands beside the request.
func (a *Agent) shortenSummary() (freed bool) {
	last, least := a.cuts().compaction, a.setup.budget().ShortestSummary()
	if last == nil || a.weigh(last.Summary) <= 2*least {
		return false
	}
	used := a.measure(a.context())
	a.compacted(a.replaceOlder(last.Before, a.fit(last.Summary, least)), used, time.Now())
	return true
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
