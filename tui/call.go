package tui

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"heddle/internal/chat"
	"heddle/internal/termtext"
	"heddle/tui/render"
)

// liveOutputBytes is how much of a running command's output is kept. Its result replaces it.
const liveOutputBytes = 8 << 10

// call is a tool call: a line with a fold in the chat, and an item of the tool pane.
type call struct {
	fold
	chat.Call
	// joined says that the block before is a call too, so that no gap is needed.
	joined  bool
	started time.Time
	// waiting says that the user is being asked about the call.
	waiting bool
	// result has no status while the call runs.
	result  chat.Result
	elapsed time.Duration
	output  string
	cleaner termtext.Stream
	parsed  []argument
}

type argument struct{ name, value string }

func (c *call) running() bool { return c.result.Status == "" }

func (c *call) addOutput(piece string) {
	c.output = termtext.Tail(c.output+c.cleaner.Clean(piece), liveOutputBytes)
}

func (c *call) finish(result chat.Result, elapsed time.Duration) {
	c.result, c.elapsed, c.output = result, elapsed, ""
}

func (c *call) repairs() []string { return slices.Concat(c.Repairs, c.result.Repairs) }

func (c *call) arguments() []argument {
	if c.parsed == nil {
		c.parsed = parseArguments(c.Args)
	}
	return c.parsed
}

// parseArguments keeps the model's order and unquotes strings. What is no JSON object is shown as it is.
func parseArguments(args json.RawMessage) (parsed []argument) {
	decoder := json.NewDecoder(bytes.NewReader(args))
	if open, _ := decoder.Token(); open != json.Delim('{') || !json.Valid(args) {
		return []argument{{"arguments", string(args)}}
	}
	for decoder.More() {
		key, _ := decoder.Token()
		var raw json.RawMessage
		_ = decoder.Decode(&raw) // the whole is valid
		name, _ := key.(string)
		value := string(raw)
		_ = json.Unmarshal(raw, &value) // anything but a string stays JSON
		parsed = append(parsed, argument{name, value})
	}
	return parsed
}

// subject is the argument that best says what the call is about.
func (c *call) subject() string {
	arguments := c.arguments()
	for _, name := range []string{"command", "pattern", "path"} {
		if i := slices.IndexFunc(arguments, func(a argument) bool { return a.name == name }); i >= 0 {
			return arguments[i].value
		}
	}
	if len(arguments) == 0 {
		return ""
	}
	return arguments[0].value
}

func (c *call) mark(l *look) string {
	switch c.result.Status {
	case chat.OK:
		return l.Accent.On("✓")
	case chat.Failed:
		return l.Bad.On("✗")
	case chat.Denied:
		return l.Warn.On("⊘")
	default:
		return l.Info.On("●")
	}
}

// outcome says in a few words how the call ended.
func (c *call) outcome() string {
	summary := oneLine(c.result.Summary)
	if c.result.Status == chat.Failed && (summary == "" || summary == string(chat.Failed)) {
		summary = oneLine(c.result.Text)
	}
	switch {
	case c.running() && c.waiting:
		return "waiting"
	case c.running():
		return "running"
	case c.result.Status == chat.OK || summary == string(c.result.Status):
		return summary
	default:
		return dotted(string(c.result.Status), summary)
	}
}

func (c *call) withRepairs(l *look, facts string) string {
	if len(c.repairs()) == 0 {
		return l.Muted.On(facts)
	}
	return dotted(l.Warn.On("repaired"), l.Muted.On(facts))
}

// headline is the call in one row. The subject gives way to the facts after it.
func (c *call) headline(on *canvas) string {
	facts := c.outcome()
	if c.elapsed >= time.Second {
		facts = dotted(facts, took(c.elapsed))
	}
	name, facts := bold.On(oneLine(c.Name)), c.withRepairs(&on.look, facts)
	arrow := ""
	if c.shownText() != "" || c.result.Diff != "" {
		arrow = " " + on.Muted.On(c.arrow(on))
	}
	room := max(on.width-ansi.StringWidth(name+facts+arrow)-3, on.width/3)
	what := strings.TrimSpace(name + " " + cut(oneLine(c.subject()), room))
	return cut(cut(strings.TrimSpace(what+"  "+facts), on.width-ansi.StringWidth(arrow))+arrow, on.width)
}

func (c *call) source() string {
	return strings.Join([]string{c.Name, c.subject(), c.shownText(), c.result.Diff}, "\n")
}

// shownText is the output worth showing: a diff says all that the text of a successful edit does.
func (c *call) shownText() string {
	switch {
	case c.running():
		return c.output
	case c.result.Diff != "" && c.result.Status == chat.OK:
		return ""
	default:
		return c.result.Text
	}
}

func (c *call) diffLines(on *canvas) []string {
	if c.result.Diff == "" {
		return nil
	}
	start, omitted := excerpt(c.result.Diff, unfoldedLines)
	return on.noted(render.Diff(on.Theme, start, on.width), omitted, on.width)
}

func (c *call) draw(on *canvas) drawing {
	lines := []string{c.headline(on)}
	switch {
	case c.open(on):
		lines = append(lines, on.wrappedExcerpt(c.shownText(), unfoldedLines, on.width, "")...)
		lines = append(lines, c.diffLines(on)...)
	case c.running():
		lines = append(lines, on.Muted.OnEach(glimpse(c.output, on.width))...)
	case c.Name == chat.Bash && c.result.Status == chat.Failed:
		// Why a command failed is at the end of its output, before the status that the headline has.
		output := strings.TrimSuffix(c.result.Text, "["+c.result.Summary+"]")
		lines = append(lines, on.Muted.OnEach(glimpse(output, on.width))...)
	}
	return drawing{gap: !c.joined, mark: c.mark(&on.look), gutter: on.Faint.On("│"), lines: lines}
}
