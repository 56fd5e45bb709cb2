package agent

import (
	"context"
	"strings"

	"heddle/agent/guard"
	"heddle/agent/repair"
	"heddle/internal/chat"
	"heddle/prompt"
)

// A dialect is how a model is told of tools and how its reply becomes calls.
type dialect interface {
	// request puts a context on the wire. The gauge, compaction and warm-up measure this request.
	request(items []item) chat.Request
	// reply gets the model's next reply in a turn.
	reply(ctx context.Context, t *turn) (reply, error)
}

func newDialect(a *Agent, name chat.Dialect) dialect {
	switch name {
	case chat.Strict:
		return strict{a}
	case chat.Guided:
		return steered{a}
	default:
		return native{a}
	}
}

// native uses the server's own tool calls.
type native struct{ *Agent }

func (d native) request(items []item) chat.Request {
	request := d.wire(d.setup.plan.System, items, true, func(item item) chat.Message { return item.Message })
	request.Tools = d.setup.specs
	if d.setup.alternating {
		request.Messages = bridged(request.Messages)
	}
	return request
}

func (d native) reply(ctx context.Context, t *turn) (reply, error) {
	got, err := d.converse(ctx, t, d.request(d.context()), visible)
	if err != nil || len(got.Message.Calls) > 0 {
		return got, err
	}
	declined := got.unknownTool && t.corrections > 0
	speechless := got.empty() && !got.Cut && t.corrections >= maxCorrections
	// After an attempt that came to nothing, saying that the tools will not do is the right answer.
	if declined || speechless || (!t.tried && guard.RefusesForTools(got.Message.Text)) {
		return d.answerPlainly(ctx, t, got)
	}
	return got, nil
}

// strict holds the model to one line of JSON or the word FALLBACK.
type strict struct{ *Agent }

func (d strict) request(items []item) chat.Request {
	request := d.wire(d.setup.plan.System, items, true, func(item item) chat.Message {
		message := asProse(item)
		if len(item.Calls) > 0 {
			lines := make([]string, len(item.Calls))
			for i, call := range item.Calls {
				lines[i] = prompt.ContractCall(call)
			}
			message.Text = strings.Join(lines, "\n")
		}
		return message
	})
	request.Format = prompt.ContractFormat(d.setup.specs)
	return request
}

func (d strict) reply(ctx context.Context, t *turn) (reply, error) {
	got, err := d.converse(ctx, t, d.request(d.context()), hidden)
	if err != nil {
		got.Message.Text = ""
		return got, err
	}
	for i, call := range got.Message.Calls {
		// Under the contract, text is a call's proper form.
		got.Message.Calls[i].Repairs = repair.WithoutTextMark(call.Repairs)
	}
	text := strings.TrimLeft(got.Message.Text, " \n\"'`*")
	if len(got.Message.Calls) > 0 || got.problem != "" || (text != "" && !strings.HasPrefix(text, prompt.Fallback)) {
		return got, nil
	}
	return d.answerPlainly(ctx, t, got)
}

// answerPlainly asks again with no tools in sight, which weak models need before they will just answer.
func (a *Agent) answerPlainly(ctx context.Context, t *turn, replaced reply) (reply, error) {
	a.emit(Replied{})
	got, err := a.generate(ctx, t, a.wire(a.setup.plan.Plain, a.context(), false, asProse), visible)
	// The answer joins the conversation's own prompt, which only the request before this one counted.
	got.count = replaced.count
	got.count.Output = got.Usage.Output
	return got, err
}

// asProse words an item without tool calls or the Tool role.
func asProse(item item) chat.Message {
	message := item.Message
	if message.Role == chat.Tool {
		return chat.Message{Role: chat.User, Text: prompt.Report(*item.call, item.Text)}
	}
	message.Calls = nil
	return message
}

// wire builds a request from a system prompt and a context, wording each item as a dialect needs.
func (a *Agent) wire(system string, items []item, toolsOn bool, word func(item) chat.Message) chat.Request {
	messages := make([]chat.Message, 0, len(items)+1)
	messages = append(messages, chat.Message{Role: chat.System, Text: system})
	for _, item := range items {
		if item.typed {
			item.Text = a.setup.plan.UserMessage(item.Text, toolsOn)
		}
		if !a.setup.model.Vision {
			item.Images = nil // they were attached for another model
		}
		messages = append(messages, word(item))
	}
	return a.newRequest(joined(messages))
}
