// Package repair recovers tool calls that a model wrote as text, and mends the names and arguments of any call.
// It is pure. An example, a quotation or a call that was cut off never runs, and no string is ever completed.
package repair

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"heddle/internal/chat"
)

// maxCalls is far more than a model writes in one reply, unless it is stuck repeating itself.
const maxCalls = 100

// Found is what a reply's text holds.
type Found struct {
	// Calls are mended and valid, and have no IDs.
	Calls []chat.Call
	// Text is the prose, without calls, their markup or thinking.
	Text     string
	Thinking string
	// Problem tells the model of a broken, cut-off or unknown call. Calls is then empty.
	Problem string
	// Unknown says that the Problem is an unknown tool.
	Unknown bool
	// Unsure says that there is a whole, valid call which the prose suggests was not meant.
	// Calls is then empty, and Text still holds the call.
	Unsure bool
}

// Recover finds the calls in the text of a whole reply.
func Recover(content string, tools []chat.ToolSpec) Found {
	r := split(content, tools)
	if r.stillThinking && len(r.attempts) == 0 && strings.TrimSpace(r.prose[0]) == "" {
		if found, ok := recoverFromThought(r.thinking, tools); ok {
			return found
		}
	}
	found := r.decide()
	found.Thinking = strings.TrimSpace(r.thinking)
	return found
}

// recoverFromThought takes the calls that end a thinking block which was never closed. Earlier ones are drafts.
func recoverFromThought(thinking string, tools []chat.ToolSpec) (Found, bool) {
	r := split(thinking, tools)
	last := len(r.attempts) - 1
	if last < 0 || strings.TrimSpace(r.prose[last+1]) != "" {
		return Found{}, false
	}
	r.attempts, r.prose = r.attempts[last:], r.prose[last:]
	found := r.decide()
	found.Text, found.Thinking = "", strings.TrimSpace(r.text[:r.attempts[0].start])
	return found, found.Calls != nil || found.Problem != ""
}

// reply is a reply taken apart. Attempt i stands between prose i and prose i+1.
type reply struct {
	text          string
	tools         toolset
	prose         []string
	attempts      []piece
	invented      string
	thinking      string
	stillThinking bool
}

func split(content string, tools []chat.ToolSpec) reply {
	s := newScanner(strings.TrimPrefix(content, "\ufeff"), tools)
	r := reply{text: s.text, tools: s.tools}
	var said, thinking strings.Builder
	for answer := 0; !s.atEnd(); {
		switch p := s.next(); p.role {
		case prose:
			said.WriteString(s.text[p.start:p.end])
		case thought:
			thinking.WriteString(s.text[p.start:p.end])
			answer = p.end
		case thoughtEnd:
			thinking.WriteString(s.text[answer:p.start])
			answer, r.prose, r.attempts = p.end, nil, nil
			said.Reset()
		case result:
			r.invented = s.text[p.start:]
		case attempt:
			r.prose, r.attempts = append(r.prose, said.String()), append(r.attempts, p)
			said.Reset()
		case markup:
		}
	}
	r.prose = append(r.prose, said.String())
	r.thinking, r.stillThinking = thinking.String(), s.thoughtClosers != nil
	return r
}

// decide runs all the calls that are meant, or none.
func (r reply) decide() Found {
	count := 0
	for _, a := range r.attempts {
		count += len(a.drafts)
	}
	if count > maxCalls {
		return Found{Text: strings.TrimSpace(r.prose[0]), Problem: fmt.Sprintf("no tool call ran: a reply may hold at most %d. Send a few at a time", maxCalls)}
	}
	var found Found
	var text strings.Builder
	verdicts := r.verdicts()
	for i, a := range r.attempts {
		text.WriteString(r.prose[i])
		calls, err := r.callsOf(i)
		if verdicts[i] != meant {
			text.WriteString(r.text[a.start:a.end])
			found.Unsure = found.Unsure || verdicts[i] == doubted && err == nil
			continue
		}
		if found.Calls = append(found.Calls, calls...); err != nil && found.Problem == "" {
			found.Problem, found.Unknown = err.Error(), errors.Is(err, ErrUnknownTool)
		}
	}
	text.WriteString(r.prose[len(r.attempts)])
	if slices.Contains(verdicts, meant) {
		found.Unsure = false
	} else {
		text.WriteString(r.invented)
	}
	if found.Problem != "" {
		found.Calls = nil
	}
	found.Text = strings.TrimRight(strings.TrimLeft(text.String(), "\r\n"), " \t\r\n")
	return found
}

// verdicts judges each attempt. Those with no prose between them share a verdict.
func (r reply) verdicts() []verdict {
	verdicts := make([]verdict, len(r.attempts))
	strongestDoubt := form(-1)
	for first := 0; first < len(verdicts); {
		weakest := r.attempts[first].form
		last := first + 1
		for ; last < len(verdicts) && strings.TrimSpace(r.prose[last]) == ""; last++ {
			weakest = min(weakest, r.attempts[last].form)
		}
		after := r.prose[last]
		if weakest == markedForm && hasDebris(after) {
			after = ""
		}
		v := framing{before: r.prose[first], after: after, form: weakest, continued: last < len(verdicts)}.judge()
		if v == doubted {
			strongestDoubt = max(strongestDoubt, weakest)
		}
		for ; first < last; first++ {
			verdicts[first] = v
		}
	}
	// Beside a doubted call, another runs only if it is written in a way that sets it apart.
	for i, a := range r.attempts {
		if verdicts[i] == meant && a.form <= strongestDoubt {
			verdicts[i] = doubted
		}
	}
	return verdicts
}

// debris is the end of a call, left over because something in one of its strings looked like the end.
var debris = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^["']|["']\s*\}\s*\}\s*(</\w+>\s*)?$|</[^<>\s]*(parameter|arg_value|content|_string)>`)
})

func hasDebris(after string) bool { return after != "" && debris().MatchString(after) }

func (r reply) callsOf(i int) ([]chat.Call, error) {
	a := r.attempts[i]
	err := a.err
	if err == nil && hasDebris(r.prose[i+1]) {
		err = errBroken
	}
	if err != nil {
		return nil, unreadable(err)
	}
	calls := make([]chat.Call, len(a.drafts))
	for j, d := range a.drafts {
		if calls[j], err = r.tools.mend(d); err != nil {
			return nil, err
		}
		calls[j].Repairs = slices.Insert(calls[j].Repairs, 0, textMark)
	}
	return calls, nil
}

func unreadable(cause error) error {
	advice := "Send it again as valid JSON, escaping the quotes within strings"
	if errors.Is(cause, errCut) {
		advice = "Send the whole call again; if it was long, do the work in smaller calls"
	}
	return fmt.Errorf("the tool call did not run: %w. %s", cause, advice)
}

// textMark is the repair that Recover records on every call.
const textMark = "written as text"

// WithoutTextMark returns a recovered call's other repairs, for dialects in which text is the proper form of a call.
func WithoutTextMark(repairs []string) []string {
	if len(repairs) == 0 || repairs[0] != textMark {
		return repairs
	}
	return append([]string(nil), repairs[1:]...)
}
