package window

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"heddle/internal/chat"
	"heddle/internal/termtext"
)

// stubBytes is the length up to which a text is cheaper to keep than to replace.
const stubBytes = 160

// Item is one message of a history, as far as cutting is concerned.
type Item struct {
	Tokens int
	// Attached marks a result, or a remark on one, which must stay with the message before it.
	Attached bool
}

// Tail returns the index at which the newest items that fit in keep tokens begin. The last message and its
// results stay even when they exceed keep, as long as they fit in most. It never parts a call from its results.
func Tail(items []Item, keep, most int) int {
	start, total := len(items), 0
	for i, item := range slices.Backward(items) {
		total += item.Tokens
		if total > most || (total > keep && start < len(items)) {
			break
		}
		if !item.Attached {
			start = i
		}
	}
	return start
}

// Stub is the line that stands for an old result.
func Stub(result chat.Result) string {
	if len(result.Text) <= stubBytes {
		return result.Text
	}
	outcome := string(result.Status)
	if result.Summary != "" {
		outcome += ", " + result.Summary
	}
	return fmt.Sprintf("[old output removed: %s]", outcome)
}

// StubCall shortens the file text in an old call's arguments.
func StubCall(call chat.Call) chat.Call {
	var args map[string]json.RawMessage
	if len(call.Args) <= 2*stubBytes || json.Unmarshal(call.Args, &args) != nil {
		return call
	}
	for name, value := range args {
		var text string
		if json.Unmarshal(value, &text) == nil && len(text) > 2*stubBytes {
			// Worded as a placeholder, so that the file tools refuse it if a model imitates it.
			args[name] = chat.JSON(termtext.Head(text, stubBytes/2) + "\n... rest of the text omitted ...")
		}
	}
	call.Args = chat.JSON(args)
	return call
}

// Pieces joins paragraphs into texts of at most limit tokens each, splitting any paragraph that is longer.
func Pieces(paragraphs []string, limit int, tokens func(string) int) []string {
	var pieces, current []string
	used := 0
	for _, paragraph := range paragraphs {
		for paragraph != "" {
			part, cost := paragraph, tokens(paragraph)+1
			for cost > limit && len(part) > 2*utf8.UTFMax {
				part = termtext.Head(part, max(min(len(part)*limit/cost, len(part)-1), utf8.UTFMax))
				cost = tokens(part) + 1
			}
			if used+cost > limit && len(current) > 0 {
				pieces, current, used = append(pieces, strings.Join(current, "\n\n")), nil, 0
			}
			current, used, paragraph = append(current, part), used+cost, paragraph[len(part):]
		}
	}
	if len(current) > 0 {
		pieces = append(pieces, strings.Join(current, "\n\n"))
	}
	return pieces
}
