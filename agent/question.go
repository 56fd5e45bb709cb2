package agent

import "context"

// question is the Question that waits for the user, if any.
type question struct {
	id      int
	decided chan Decide
}

func (q *question) answer(decision Decide) {
	if q.decided != nil && decision.ID == q.id {
		q.decided <- decision
		q.decided = nil
	}
}

// ask waits for the user's decision. With no user, or after an interrupt, the answer is No.
func (a *Agent) ask(ctx context.Context, event Question) (decision Decide) {
	if !a.env.Interactive || ctx.Err() != nil {
		return Decide{}
	}
	decided := make(chan Decide, 1)
	a.question = question{id: a.question.id + 1, decided: decided}
	event.ID = a.question.id
	a.emit(Activity{Phase: Asking})
	a.emit(event)
	a.await(func() {
		select {
		case decision = <-decided:
		case <-ctx.Done():
		}
	})
	a.question.decided = nil
	if ctx.Err() != nil {
		return Decide{}
	}
	return decision
}
