package prompt

import (
	"fmt"
	"strings"

	"heddle/internal/chat"
)

// What Heddle says to a model in mid-conversation. These are appended, so that the cached prefix survives.
const (
	NudgeAct     = "You said what you would do but called no tool. Do it now with a tool call, or give your final answer."
	NudgeCut     = "Your reply reached the length limit and was dropped. Work in smaller steps: write a long file in parts, and change a file with small edits."
	NudgeRunaway = "Your reply kept repeating itself and was dropped. Continue with one short step."
	NudgeUnsure  = "The call in your reply was taken for an example and did not run. If you meant it, make the call; otherwise give your final answer."
	NudgeCheck   = "The project's check failed. Fix the cause."
	NudgeLoop    = "Warning: this exact call keeps giving the same result. Do something different, or stop and tell the user what blocks you."
	PlanningOn   = "(Plan mode: read and propose, but change nothing.)"
	PlanningOff  = "(Plan mode is over: you may make changes.)"
)

// PlanningNote tells the model that plan mode is on, or that it has just ended. Otherwise it is empty.
func PlanningNote(was, is bool) string {
	switch {
	case is:
		return PlanningOn
	case was:
		return PlanningOff
	}
	return ""
}

// Bridge is the reply put between a tool's result and a user's message, for templates that allow no such pair.
const Bridge = "(Results received.)"

// NudgeUnchanged answers a reply that prints or claims a change that was never made.
func NudgeUnchanged(tools []chat.ToolSpec) string {
	return "No file has changed: text in a reply changes nothing. Make the change with a tool call, or say why none is needed. " + reminder(tools)
}

// NudgeLostCall answers an empty reply, which is what a server gives for a call that it could not read.
func NudgeLostCall(cause string, tools []chat.ToolSpec) string {
	return fmt.Sprintf("%s If you meant to call a tool, call it again with its exact name and valid arguments; otherwise answer in words. %s",
		cause, reminder(tools))
}

func reminder(tools []chat.ToolSpec) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return "Your tools: " + strings.Join(names, ", ") + "."
}

// Report words a call and its result as prose, for a request in which tool messages have no place.
func Report(call chat.Call, output string) string {
	return fmt.Sprintf("Result of %s %s:\n%s", call.Name, call.Args, output)
}
