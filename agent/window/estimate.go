// Package window is the arithmetic of a context window: it estimates tokens, calibrates the estimate on a
// server's counts, shares out budgets and decides where to cut. It does no I/O.
package window

import (
	"strings"
	"unicode/utf8"

	"heddle/internal/chat"
)

// Estimate guesses the tokens of a text without knowing the model.
func Estimate(text string) int {
	size := Text(text)
	return size.Plain + size.Wide
}

// EstimateTools guesses the tokens of native tool schemas.
func EstimateTools(tools []chat.ToolSpec) int {
	const envelope = 14
	total := 0
	for _, tool := range tools {
		total += envelope + Estimate(tool.Name+" "+tool.Description) + Estimate(string(tool.Schema()))
	}
	return total
}

// Measure sizes a whole prompt.
func Measure(messages []chat.Message, tools []chat.ToolSpec) chat.Size {
	size := chat.Size{Plain: EstimateTools(tools)}
	past := false
	for i := len(messages) - 1; i >= 0; i-- {
		message := messages[i]
		past = past || message.Role == chat.User
		if past {
			size.PastThought += Estimate(message.Thinking)
			message.Thinking = ""
		}
		size = Sum(size, Message(message))
	}
	return size
}

// Message sizes one message, with its thinking.
func Message(message chat.Message) chat.Size {
	const callEnvelope = 14
	size := Sum(Text(message.Text), Text(message.Thinking))
	for _, call := range message.Calls {
		size = Sum(size, Text(string(call.Args)))
		size.Plain += callEnvelope
	}
	size.Messages, size.Pictures = 1, len(message.Images)
	return size
}

// Sum adds two sizes.
func Sum(a, b chat.Size) chat.Size {
	return chat.Size{
		Plain: a.Plain + b.Plain, Wide: a.Wide + b.Wide,
		PastThought: a.PastThought + b.PastThought, Messages: a.Messages + b.Messages, Pictures: a.Pictures + b.Pictures,
	}
}

// Text sizes a text the way byte-pair tokenizers split it: into words, digits, runs of signs and indentation.
func Text(text string) chat.Size {
	var plain, wideBytes int // plain is in hundredths of a token
	for i := 0; i < len(text); {
		class, start := classOf(text[i]), i
		for i++; i < len(text) && continues(class, text[i-1], text[i]); {
			i++
		}
		length := i - start
		switch class {
		case letter:
			plain += 100 + 22*max(length-7, 0)
		case digit:
			plain += 100 * length
		case sign:
			plain += 100 + 30*(length-1)
		case space:
			if length > 1 || text[start] != ' ' || (i < len(text) && classOf(text[i]) == digit) {
				plain += 100 + 6*(length-1)
			}
		case wide:
			wideBytes += length
		}
	}
	return chat.Size{Plain: (plain + 99) / 100, Wide: (wideBytes + 2) / 3}
}

type class int

const (
	letter class = iota
	digit
	sign
	space
	wide
)

func classOf(b byte) class {
	switch {
	case b >= utf8.RuneSelf:
		return wide
	case b|0x20 >= 'a' && b|0x20 <= 'z':
		return letter
	case b >= '0' && b <= '9':
		return digit
	case b <= ' ':
		return space
	}
	return sign
}

// continues reports whether b extends a run. A capital after a small letter starts a new word.
func continues(run class, previous, b byte) bool {
	return classOf(b) == run && (run != letter || previous < 'a' || b >= 'a')
}

// Clip shortens a text to about a share of its length, keeping both ends.
func Clip(text string, share float64) string {
	if share >= 1 {
		return text
	}
	half := int(float64(len(text)) * max(share, 0) / 2)
	return strings.ToValidUTF8(text[:half]+"\n[... cut to fit the context window ...]\n"+text[len(text)-half:], "")
}
