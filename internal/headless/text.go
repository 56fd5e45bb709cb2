package headless

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"heddle/agent"
	"heddle/internal/chat"
	"heddle/internal/termtext"
)

// lineLength is the most characters of a call's arguments or result that a progress line shows.
const lineLength = 200

// textPrinter writes the final answer to out and everything else to log.
type textPrinter struct {
	out, log io.Writer
	// said is the latest reply. Only what follows it tells whether it is progress or the answer.
	said string
}

func (p *textPrinter) event(event agent.Event) error {
	switch event := event.(type) {
	case agent.Replied:
		p.flush()
		p.said = event.Text
	case agent.CallStarted:
		p.flush()
		say(p.log, fmt.Sprintf("> %s %s", oneLine(event.Call.Name), oneLine(string(event.Call.Args))))
	case agent.CallEnded:
		say(p.log, "  "+describe(event.Result))
	case agent.Activity:
		if event.Phase == agent.Retrying || event.Phase == agent.Compacting {
			say(p.log, strings.TrimSpace(string(event.Phase)+" "+event.Detail))
		}
	case agent.Compacted:
		say(p.log, fmt.Sprintf("compacted the context from %d to %d tokens", event.Before, event.After))
	case agent.Notice:
		say(p.log, event.Text)
	}
	return nil
}

func (p *textPrinter) flush() {
	say(p.log, p.said)
	p.said = ""
}

func (p *textPrinter) done(end agent.TurnEnded) error {
	if strings.TrimSpace(p.said) != strings.TrimSpace(end.Answer) {
		p.flush()
	}
	var err error
	if answer := strings.TrimRight(termtext.Clean(end.Answer), "\n"); answer != "" {
		_, err = fmt.Fprintln(p.out, answer)
	}
	sayEnding(p.log, end)
	return err
}

func describe(result chat.Result) string {
	detail := result.Summary
	if result.Status != chat.OK {
		detail = result.Text
	}
	return strings.TrimSuffix(string(result.Status)+": "+oneLine(cmp.Or(detail, result.Summary)), ": ")
}

func oneLine(text string) string {
	start := fmt.Sprintf("%.*s", lineLength, text)
	if len(start) < len(text) {
		start += "…"
	}
	return strings.Join(strings.Fields(start), " ")
}

func sayEnding(log io.Writer, end agent.TurnEnded) {
	if end.Ending != agent.Finished {
		say(log, "heddle: "+cmp.Or(end.Problem, string(end.Ending)))
	}
}

// say writes untrusted text as a line of progress, which a run can do without.
func say(log io.Writer, text string) {
	if text = strings.TrimRight(termtext.Clean(text), " \n"); text != "" {
		_, _ = fmt.Fprintln(log, text)
	}
}
