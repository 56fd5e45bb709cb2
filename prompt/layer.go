package prompt

import (
	"strings"
	"time"
)

// The sources of layers, besides a model's config, which is named by its pattern.
const (
	fromHeddle  = "built in"
	fromConfig  = "systemPrompt"
	fromProject = "AGENTS.md"
	automatic   = "automatic"
)

// Base is the default base prompt. Every token of it is read on every cold start, so it is terse.
const Base = `You are Heddle, a coding agent. Act through tools instead of describing.
Read before editing and quote exactly. Prefer small edits and relative paths. Build or test after a change; claim only success you saw. After a tool error, change approach.
Asked to create or save a file, write it; put code in chat only when asked to show it.
Keep replies short; close by listing edits and checks run.`

// plainBase stands in for Base in a request that offers no tools.
const plainBase = `You are Heddle, a coding assistant. Answer briefly, from this conversation and what you know. Never invent file contents, output or changes.`

// Layer is one part of a system prompt.
type Layer struct {
	// Name says what the layer is, and Source where it came from.
	Name, Source, Text string
}

// Hint tells the model of a command that the user can type. With no Text, only its name is listed.
type Hint struct{ Command, Text string }

// layer returns one layer, or none for blank text.
func layer(name, source, text string) []Layer {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return []Layer{{name, source, text}}
}

func join(layers []Layer) string {
	texts := make([]string, len(layers))
	for i, l := range layers {
		texts[i] = l.Text
	}
	return strings.Join(texts, "\n\n")
}

func providerNote(provider string) string {
	if provider != "" {
		provider = " under " + provider
	}
	return "You run locally on the user's machine" + provider + "; their data stays there."
}

// whereAndWhen leaves out the time of day, which would change the prompt on every turn.
func whereAndWhen(folder, platform string, now time.Time) string {
	var lines []string
	if folder != "" {
		lines = append(lines, "Working folder: "+folder)
	}
	if platform != "" {
		lines = append(lines, "OS: "+platform)
	}
	if !now.IsZero() {
		lines = append(lines, "Today: "+now.Format("Monday 2006-01-02"))
	}
	return strings.Join(lines, "\n")
}

func commandHints(hints []Hint) string {
	if len(hints) == 0 {
		return ""
	}
	var explained, named []string
	for _, hint := range hints {
		name := "/" + strings.TrimPrefix(hint.Command, "/")
		if hint.Text == "" {
			named = append(named, name)
		} else {
			explained = append(explained, name+" "+hint.Text)
		}
	}
	if len(named) > 0 {
		explained = append(explained, strings.Join(named, " "))
	}
	return "The user can type these commands; you cannot run them. Offer one when useful:\n" + strings.Join(explained, "\n")
}

func projectInstructions(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "Project instructions (AGENTS.md):\n" + text
}
