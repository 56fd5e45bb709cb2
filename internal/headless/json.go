package headless

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"heddle/agent"
	"heddle/internal/chat"
)

// fields are the members of a line besides its type. A name has one JSON type on every line, so that a reader needs one struct.
type fields map[string]any

// jsonPrinter writes one object a line to out. Notices and failures go to log as well, for whoever is watching.
type jsonPrinter struct {
	out, log io.Writer
	// gauge is the size of the context, and reported the last one written.
	gauge, reported agent.Gauge
	err             error
}

func (p *jsonPrinter) event(event agent.Event) error {
	switch event := event.(type) {
	case agent.Opened:
		p.write("conversation", fields{"id": event.ID})
	case agent.Configured:
		p.write("model", fields{"name": event.Model.Name, "dialect": event.Dialect, "remote": event.Model.Remote})
	case agent.Replied:
		if event.Text != "" || event.Thinking != "" {
			p.write("message", fields{"text": event.Text, "thinking": event.Thinking, "partial": event.Partial})
		}
	case agent.CallStarted:
		p.reportUsage()
		p.call(event)
	case agent.CallEnded:
		p.write("tool_result", fields{
			"id": event.ID, "name": event.Name, "status": event.Result.Status, "output": event.Result.Text,
			"repairs": append([]string{}, event.Result.Repairs...), "seconds": event.Elapsed.Seconds(),
		})
	case agent.Gauge:
		p.gauge = agent.Gauge{Used: event.Used, Window: event.Window}
	case agent.Counted:
		p.write("count", fields{"promptTokens": event.Prompt, "outputTokens": event.Output, "predictedTokens": event.Predicted})
	case agent.Compacted:
		p.write("compaction", fields{"summary": event.Summary, "before": event.Before, "after": event.After, "seconds": event.Elapsed.Seconds()})
	case agent.Notice:
		p.write("notice", fields{"text": event.Text, "warning": event.Warning})
		say(p.log, event.Text)
	}
	return p.err
}

func (p *jsonPrinter) call(event agent.CallStarted) {
	line := fields{"id": event.Call.ID, "name": event.Call.Name}
	if event.Invalid {
		line["text"] = string(event.Call.Args)
		p.write("invalid_call", line)
		return
	}
	line["args"], line["repairs"] = event.Call.Args, append([]string{}, event.Call.Repairs...)
	p.write("tool_call", line)
}

// reportUsage writes the gauge once a step, although it moves with every token.
func (p *jsonPrinter) reportUsage() {
	if p.gauge != p.reported {
		p.reported = p.gauge
		p.write("usage", fields{"used": p.gauge.Used, "window": p.gauge.Window})
	}
}

func (p *jsonPrinter) done(end agent.TurnEnded) error {
	p.reportUsage()
	line := fields{"reason": end.Ending, "text": end.Answer, "seconds": end.Elapsed.Seconds()}
	if end.Problem != "" {
		line["problem"] = end.Problem
	}
	p.write("done", line)
	sayEnding(p.log, end)
	return p.err
}

func (p *jsonPrinter) write(kind string, members fields) {
	if p.err == nil {
		// The type goes first, for people who read along.
		_, p.err = fmt.Fprintf(p.out, "{\"type\":%q,%s\n", kind, inert(chat.JSON(members)[1:]))
	}
}

// inert escapes the control and direction characters that JSON lets through, so that the same value is safe to display.
func inert(encoded json.RawMessage) string {
	var out strings.Builder
	for _, r := range string(encoded) {
		if !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r) {
			out.WriteRune(r)
			continue
		}
		fmt.Fprintf(&out, `\u%04x`, r)
	}
	return out.String()
}
