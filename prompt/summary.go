package prompt

import (
	"fmt"
	"strings"

	"heddle/internal/chat"
)

// Summarise asks for notes on one piece of a transcript, folding in the notes on the pieces before it.
// It carries no identity, command or tool, so that the model reports on the work instead of resuming it.
func Summarise(earlier, transcript, focus string, words int) []chat.Message {
	var text strings.Builder
	if earlier != "" {
		fmt.Fprintf(&text, "Notes so far:\n%s\n\n", earlier)
	}
	fmt.Fprintf(&text, "Transcript:\n%s\n\n", transcript)
	fmt.Fprintf(&text, "Summarise all of the above in at most %d words: the user's goal, what was learned, what was settled and what remains. "+
		"Keep exact file names, identifiers and values.", words)
	if focus != "" {
		text.WriteString(" Give most room to: " + focus)
	}
	return []chat.Message{
		{Role: chat.System, Text: "You write brief, factual summaries of conversations."},
		{Role: chat.User, Text: text.String()},
	}
}

// Recap is the text that stands in for the summarised turns.
func Recap(summary, request string, files []string) string {
	text := "Previous conversation summary:\n" + summary
	if len(files) > 0 {
		text += "\n\nFiles changed so far: " + strings.Join(files, ", ")
	}
	if request != "" {
		text += "\n\nThe user's latest request up to here:\n" + request
	}
	return text
}
