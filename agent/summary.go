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
		request := a.newRequest(prompt.Summarise(notes, piece, focus, budget.Summary()/2))
		request.Options = request.Options.With(chat.Options{Temperature: new(summaryTemperature), NumPredict: new(budget.Summary())})
		request.Think, request.Unstreamed = chat.ThinkOff, true
		got, err := a.send(ctx, request, silent)
		if err != nil {
			return "", err
		}
		if notes = strings.TrimSpace(repair.Recover(got.Message.Text, nil).Text); notes == "" {
			return "", errors.New("the model's summary was empty")
		}
		notes = a.fit(notes, budget.Summary()*5/4) // some servers ignore num_predict
	}
	return notes, nil
}

// summary is the summary in force, or empty.
func (a *Agent) summary() string {
	if compaction := a.cuts().compaction; compaction != nil {
		return compaction.Summary
	}
	return ""
}

func transcript(items []item) []string {
	var lines []string
	for _, item := range items {
		switch {
		case item.recap:
			if _, request, found := strings.Cut(item.Text, prompt.RequestLabel); found {
				lines = append(lines, "User: "+request)
			}
		case item.call != nil:
			lines = append(lines, asProse(item).Text)
		case item.typed:
			lines = append(lines, "User: "+item.Text)
		case item.Role == chat.Assistant && item.Text != "":
			lines = append(lines, "Assistant: "+item.Text)
		}
	}
	return lines
}

// digest stands in for a summary that failed: the last good one, and the user's own words since.
func (a *Agent) digest(older []item) string {
	text := a.summary()
	for _, item := range older {
		if item.typed {
			text = paragraphs(text, "The user asked: "+item.Text)
		}
	}
	return a.fit(paragraphs(text, "(The details of the work so far were dropped to make room.)"), a.setup.budget().Summary())
}

// fit cuts the middle out of a text that exceeds a number of tokens.
func (a *Agent) fit(text string, tokens int) string {
	return window.Clip(text, float64(tokens)/float64(max(a.weigh(text), 1)))
}
