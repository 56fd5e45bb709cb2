package agent

import (
	"slices"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/prompt"
	"heddle/session"
)

// item is one message of the context, before a dialect puts it on the wire.
type item struct {
	chat.Message
	id int
	// typed marks the user's own words, and recap the summary.
	typed, recap bool
	// request is the user's request that the summary carries word for word.
	request string
	// joins marks a message that came in mid-turn, and makes little sense without the step before it.
	joins bool
	// call is the call that a result answers. A result in the User role is one that the model did not ask for.
	call *chat.Call
	view *chat.View
}

// cuts are the latest prune and compaction.
type cuts struct {
	pruned     int
	compaction *session.Compaction
}

func (a *Agent) cuts() cuts {
	var found cuts
	for _, record := range slices.Backward(a.history.Records()) {
		if found.compaction != nil && record.ID < found.compaction.Before {
			break
		}
		switch entry := record.Entry.(type) {
		case session.Prune:
			found.pruned = max(found.pruned, entry.Before)
		case session.Compaction:
			if found.compaction == nil {
				found.compaction = &entry
			}
		}
	}
	return found
}

// context is what the model knows of the conversation.
func (a *Agent) context() []item { return contextOf(a.history.Records(), a.cuts()) }

func contextOf(records []session.Record, cut cuts) []item {
	var items []item
	planning := false
	if c := cut.compaction; c != nil {
		kept := since(records, c.Before)
		last := lastOf(records[:len(records)-len(kept)], func(message session.Message) bool { return message.Role == chat.User })
		records, planning = kept, last.Planning
		text := paragraphs(prompt.Recap(c.Summary, c.Request, c.Files), prompt.PlanningNote(false, planning))
		items = append(items, item{Message: chat.Message{Role: chat.User, Text: text}, recap: true, request: c.Request})
	}
	var open []chat.Call
	for _, record := range records {
		old := record.ID < cut.pruned
		switch entry := record.Entry.(type) {
		case session.Message:
			if entry.Unsent {
				continue
			}
			next := messageItem(entry, old)
			if next.typed {
				next.Text = paragraphs(next.Text, prompt.PlanningNote(planning, entry.Planning))
			}
			if entry.Role == chat.User {
				planning = entry.Planning
			}
			next.id, open = record.ID, next.Calls
			items = append(items, next)
		case session.ToolResult:
			call := entry.Call
			if call == nil && len(open) == 0 {
				continue
			}
			if call == nil {
				call, open = &open[0], open[1:]
			}
			next := resultItem(entry, call, old)
			next.id = record.ID
			items = append(items, next)
		}
	}
	return items
}

func messageItem(entry session.Message, old bool) item {
	message := entry.Message
	if old {
		message.Thinking, message.Calls = "", nil
		for _, call := range entry.Calls {
			message.Calls = append(message.Calls, window.StubCall(call))
		}
	}
	return item{Message: message, typed: entry.Role == chat.User && !entry.Aside, joins: entry.Aside || entry.Steering}
}

func resultItem(entry session.ToolResult, call *chat.Call, old bool) item {
	result := entry.Result
	if old {
		result = chat.Result{Text: window.Stub(result)}
	}
	message := chat.Message{Role: chat.Tool, Text: result.Text, CallID: entry.CallID, ToolName: entry.Name}
	if entry.Call != nil {
		message = chat.Message{Role: chat.User, Text: prompt.Report(*call, result.Text), Images: result.Images}
	}
	return item{Message: message, call: call, view: result.View}
}

func viewsOf(items []item) []chat.View {
	var views []chat.View
	for _, item := range items {
		if item.view != nil {
			views = append(views, *item.view)
		}
	}
	return views
}

// joined merges neighbours of one role, which some templates reject and others merge with loss.
func joined(messages []chat.Message) []chat.Message {
	out := make([]chat.Message, 0, len(messages))
	for _, message := range messages {
		if message.Role == chat.Assistant && message.Text == "" && len(message.Calls) == 0 {
			continue
		}
		if len(out) == 0 || message.Role == chat.Tool || out[len(out)-1].Role != message.Role {
			out = append(out, message)
			continue
		}
		last := &out[len(out)-1]
		last.Text = paragraphs(last.Text, message.Text)
		last.Thinking = paragraphs(last.Thinking, message.Thinking)
		last.Calls = slices.Concat(last.Calls, message.Calls)
		last.Images = slices.Concat(last.Images, message.Images)
	}
	return out
}

// bridged puts a reply between each tool result and a user message that follows it.
func bridged(messages []chat.Message) []chat.Message {
	out := make([]chat.Message, 0, len(messages))
	for i, message := range messages {
		if i > 0 && message.Role == chat.User && messages[i-1].Role == chat.Tool {
			out = append(out, chat.Message{Role: chat.Assistant, Text: prompt.Bridge})
		}
		out = append(out, message)
	}
	return out
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
