package window

// Budget is a window's size in tokens. Every limit is a share of it, so that all sizes behave alike.
type Budget int

func (b Budget) percent(share int) int { return int(b) * share / 100 }

// Warning is where the user is told that the context is nearly full.
func (b Budget) Warning() int { return b.percent(80) }

// Full is where compaction starts.
func (b Budget) Full() int { return b.percent(90) }

// Relieved is what pruning must get down to. Anything higher would soon cost another re-read of the whole prompt.
func (b Budget) Relieved() int { return b.percent(65) }

// Recent is how much of the newest history compaction leaves verbatim.
func (b Budget) Recent() int { return b.percent(20) }

// Summary is the longest summary.
func (b Budget) Summary() int { return min(b.percent(12), 1500) }

// ShortestSummary is what is left of a summary that gives way to a very long request.
func (b Budget) ShortestSummary() int { return b.Summary() / 4 }

// SummaryPiece is the most transcript that one summary request reads.
func (b Budget) SummaryPiece() int { return b.percent(55) }

// Instructions is the most that a project's AGENTS.md may take.
func (b Budget) Instructions() int { return b.percent(15) }

// Message is the longest user message, given the tokens that every request carries.
func (b Budget) Message(fixed int) int { return max(b.percent(85)-fixed, 0) }

// Result is the longest result for each of several calls, given the tokens that compaction cannot remove.
func (b Budget) Result(fixed, calls int) int {
	const least = 100
	room := (b.Full() - fixed - b.Summary()) * 2 / 3
	return max(min(b.percent(25), room/calls), least)
}

// Bytes is how much ordinary code or prose makes a number of tokens.
func Bytes(tokens int) int { return tokens * 3 }

// Evidence is the most file text in one guided question, which must leave room for its rewrite.
func (b Budget) Evidence(fixed int) int { return max(b.percent(85)-fixed, 0) * 2 / 5 }
