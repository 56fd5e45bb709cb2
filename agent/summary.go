package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"heddle/agent/repair"
	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/prompt"
)

const summaryTemperature = 0.1

// summarise asks the model for notes on older turns, in as many pieces as the window requires.
func (a *Agent) summarise(ctx context.Context, older []item, focus string) (string, error) {
	budget := a.setup.budget()
	notes := a.summary()
	pieces := window.Pieces(transcript(older), budget.SummaryPiece(), a.weigh)
	for i, piece := range pieces {
		detail := ""
		if len(pieces) > 1 {
			detail = fmt.Sprintf("part %d of %d", i+1, len(pieces))
		}
		a.emit(Activity{Phase: Compacting, Detail: detail})
		var err error
		if notes, err = a.takeNotes(ctx, prompt.Summarise(notes, piece, focus, budget.Summary()/2)); err != nil {
			return "", err
		}
	}
	return notes, nil
}

func (a *Agent) takeNotes(ctx context.Context, messages []chat.Message) (string, error) {
	budget, request := a.setup.budget(), a.newRequest(messages)
	request.Options = request.Options.With(chat.Options{Temperature: new(summaryTemperature), NumPredict: new(budget.Summary())})
	request.Think, request.Unstreamed = chat.ThinkOff, true
	got, err := a.send(ctx, request, silent)
	notes := repair.Recover(got.Message.Text, nil)
	if err == nil && got.Cut && strings.TrimSpace(notes.Text) == "" {
		// Some models cannot stop thinking, and need room for that too.
		request.Options.NumPredict = new(budget.Full() - budget.SummaryPiece() - budget.Summary()/2)
		got, err = a.send(ctx, request, silent)
		notes = repair.Recover(got.Message.Text, nil)
	}
	if chat.FaultOf(err) == chat.Overflow {
		a.meter.Rebase() // the refusal was not about the conversation's own prompt
	}
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(notes.Text) == "" {
		return "", errors.New("the model's summary was empty")
	}
	return a.fit(strings.TrimSpace(notes.Text), budget.Summary()*5/4), nil // some servers ignore num_predict
}

// summary is the summary in force, or empty.
func (a *Agent) summary() string {
	if compaction := a.cuts().compaction; compaction != nil {
		return compaction.Summary
	}
	return ""
}

// words returns what the user wrote in an item, which for the summary is the request that it carries.
func (i item) words() string {
	if i.typed {
		return i.Text
	}
	return i.request
}

func transcript(items []item) []string {
	var lines []string
	for _, item := range items {
		switch {
		case item.words() != "":
			lines = append(lines, "User: "+item.words())
		case item.call != nil:
			lines = append(lines, asProse(item).Text)
		case item.Role == chat.Assistant && item.Text != "":
			lines = append(lines, "Assistant: "+item.Text)
		}
	}
	return lines
}

// digest stands in for a summary that failed: the last good one, and the user's own words since.
func (a *Agent) digest(older []item) string {
	const loss = "(The details of the work so far were dropped to make room.)"
	text := strings.TrimSpace(strings.TrimSuffix(a.summary(), loss))
	for _, item := range older {
		if asked := "The user asked: " + item.words(); item.words() != "" && !strings.Contains(text, asked) {
			text = paragraphs(text, asked)
		}
	}
	return a.fit(paragraphs(text, loss), a.setup.budget().Summary())
}

// fit cuts the middle out of a text that exceeds a number of tokens.
func (a *Agent) fit(text string, tokens int) string {
	return window.Clip(text, float64(tokens)/float64(max(a.weigh(text), 1)))
}
