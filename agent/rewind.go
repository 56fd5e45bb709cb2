package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"heddle/internal/chat"
	"heddle/internal/termtext"
	"heddle/session"
	"heddle/session/checkpoint"
)

func changesIn(records []session.Record) []checkpoint.Change {
	var changes []checkpoint.Change
	for _, record := range records {
		if entry, ok := record.Entry.(session.Checkpoint); ok {
			changes = append(changes, entry.Changes...)
		}
	}
	return changes
}

// requestOf returns the user's words in a turn: its message and any that steered it.
func (a *Agent) requestOf(turn Turn) (text string) {
	for _, record := range since(a.history.Records(), turn.ID) {
		if _, opens := turnAt(record); opens && record.ID != turn.ID {
			break
		}
		if message, ok := record.Entry.(session.Message); ok && message.Role == chat.User && !message.Aside {
			text = paragraphs(text, message.Text)
		}
	}
	return text
}

// rewind takes back a turn and all later ones, and hands its message back to the input.
func (a *Agent) rewind(ctx context.Context, id int) error {
	turns := a.turns()
	at := len(turns) - 1
	if id != 0 {
		at = slices.IndexFunc(turns, func(turn Turn) bool { return turn.ID == id })
	}
	if at < 0 {
		return errors.New("there is nothing to undo")
	}
	title := "Undo the last turn?"
	if count := len(turns) - at; count > 1 {
		title = fmt.Sprintf("Undo the last %d turns?", count)
	}
	request := a.requestOf(turns[at])
	done, err := a.takeBack(ctx, turns[at], title, true)
	if done {
		a.emit(Returned{Text: request})
	}
	return err
}

func (a *Agent) retry(ctx context.Context, t *turn) error {
	last := a.currentTurn()
	if last.ID == 0 || strings.HasPrefix(last.Text, shellPrefix) {
		return errors.New("there is no message to send again")
	}
	if err := a.prepare(ctx); err != nil {
		return err
	}
	request := a.requestOf(last)
	if done, err := a.takeBack(ctx, last, "Undo the last turn's changes and try again?", false); !done {
		return err
	}
	return a.answer(ctx, t, request)
}

func (a *Agent) takeBack(ctx context.Context, from Turn, title string, alwaysAsk bool) (done bool, err error) {
	const quoted = 200
	changes := changesIn(since(a.history.Records(), from.ID))
	question := Question{Title: title, Reason: "Back to before: " + termtext.Head(from.Text, quoted)}
	if len(from.Text) > quoted {
		question.Reason += "…"
	}
	return a.travel(ctx, a.env.Checkpoints.Undo, changes, session.Rewind{To: from.ID}, question, alwaysAsk)
}

func (a *Agent) redo(ctx context.Context) error {
	undone := a.history.Undone()
	if len(undone) == 0 {
		return errors.New("there is nothing to redo")
	}
	_, err := a.travel(ctx, a.env.Checkpoints.Redo, changesIn(undone), session.Redo{}, Question{Title: "Redo what was undone?"}, true)
	return err
}

// travel previews a move through the history and, on a yes, makes it in the files and then in the log.
func (a *Agent) travel(
	ctx context.Context, planner func([]checkpoint.Change) (checkpoint.Plan, error), changes []checkpoint.Change,
	move session.Entry, question Question, alwaysAsk bool,
) (done bool, err error) {
	var plan checkpoint.Plan
	a.await(func() { plan, err = planner(changes) })
	if err != nil {
		return false, err
	}
	question.Detail, question.Diff = plan.Summary, plan.Diff
	asks := alwaysAsk || len(changes) > 0
	if asks && a.ask(ctx, question).Answer == No {
		return false, ctx.Err()
	}
	a.await(func() { err = plan.Apply() })
	if err != nil {
		return false, err
	}
	a.record(move)
	a.showConversation()
	if asks {
		verb := "Undone. "
		if _, forward := move.(session.Redo); forward {
			verb = "Redone. "
		}
		a.emit(Notice{Text: verb + plan.Outcome, Warning: len(plan.Skipped) > 0})
	}
	return true, nil
}
