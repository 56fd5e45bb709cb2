package agent

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"heddle/internal/chat"
	"heddle/session"
	"heddle/tools"
)

const (
	shellPrefix = "!"
	maxMentions = 20
)

var mentionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s(])@(?:"([^"\n]+)"|(\S+))`)
})

// shell runs the user's own command as a turn of its own, so that it can be undone like any other.
func (a *Agent) shell(ctx context.Context, t *turn, command string) error {
	// The setup says where the conversation was held. A later remote one would stand for consent that nobody gave.
	if a.setup != nil && (a.currentTurn().ID == 0 || !a.setup.model.Remote) {
		a.logSetup()
	}
	a.say(session.Message{Message: chat.Message{Role: chat.User, Text: shellPrefix + command}})
	a.runOwn(ctx, t, a.commandCall(command, byUser))
	return ctx.Err()
}

// attachMentions reads the files that a message names as @path. An @word that names no file is just text.
func (a *Agent) attachMentions(ctx context.Context, t *turn, text string) {
	var calls []pending
	var seen []string
	for _, match := range mentionPattern().FindAllStringSubmatch(text, -1) {
		path, info := a.mentioned(cmp.Or(match[1], match[2]))
		if info == nil || slices.Contains(seen, path) {
			continue
		}
		if seen = append(seen, path); len(seen) > maxMentions {
			a.warn("Only the first 20 mentioned files are attached.")
			break
		}
		call := pending{Call: chat.Call{Name: chat.ReadFile, Args: chat.Object(chat.Field{Name: "path", Value: chat.JSON(path)})}, origin: byMention}
		switch {
		case info.IsDir():
			call.Name, call.tool = chat.ListFiles, a.tool(chat.ListFiles)
		case !tools.IsImage(path):
			call.tool = a.tool(chat.ReadFile)
		case a.setup.model.Vision:
			call.tool = tools.Image(a.env.Project)
		default:
			a.warn(path + " is not attached, because " + a.setup.model.Name + " cannot see images. Pick a vision model with /model.")
			continue
		}
		calls = append(calls, call)
	}
	for _, call := range calls {
		call.tokens = a.resultTokens(len(calls))
		a.runOwn(ctx, t, call)
	}
}

// mentioned finds the file behind a mention, which may have the sentence's punctuation stuck to it.
func (a *Agent) mentioned(word string) (string, os.FileInfo) {
	for _, path := range []string{word, strings.TrimRight(word, ".,;:!?)'\"")} {
		full := path
		if !filepath.IsAbs(path) {
			full = filepath.Join(a.env.Project, path)
		}
		if info, err := os.Stat(full); err == nil && path != "" {
			return path, info
		}
	}
	return "", nil
}
