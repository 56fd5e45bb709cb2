package tools

import (
	"context"
	"fmt"
	"strings"

	"heddle/internal/chat"
	"heddle/tools/patch"
)

type writeArgs struct{ Path, Content string }

func (w *workspace) write(ctx context.Context, args writeArgs, in Input) (Action, error) {
	at, err := w.writable(ctx, args.Path)
	if err != nil {
		return Action{}, err
	}
	var old textFile
	if at.info != nil {
		if old, err = at.load(); err != nil {
			return telling(at, errorResult(err)), nil
		}
	}
	before := shown(old.text)
	if line, found := patch.Placeholder(before, args.Content); found {
		return telling(at, errorResult(patch.PlaceholderError(line))), nil
	}
	edit := patch.Edit{Content: patch.Rewrite(old.text, args.Content)}
	if at.info != nil && string(edit.Content) == string(old.text) {
		view := wholeView(at, digestOf(old.raw), old.text)
		return telling(at, chat.Result{Status: chat.OK, Text: at.name + " already has this content.", Summary: "unchanged", View: view}), nil
	}
	if strings.TrimSpace(before) != "" && !knownWhole(in.Views, at.path, digestOf(old.raw)) {
		return telling(at, errorResult(fmt.Errorf("%s exists and you have not seen all of its current text. Read it first, or change it with edit_file", at.name))), nil
	}
	if text, repair := patch.Unwrapped(args.Content); repair != "" {
		edit.Guesses = []patch.Edit{{Content: patch.Rewrite(old.text, text), Repair: repair}}
	}
	c := newChange(ctx, at, old, edit)
	verb := "Replaced"
	if at.info == nil {
		verb = "Created"
	}
	return c.action(fmt.Sprintf("%s %s (%s).", verb, at.name, count(countLines(c.edit.Content), "line", "lines"))), nil
}

// writable is locate for a file that may be new.
func (w *workspace) writable(ctx context.Context, argument string) (place, error) {
	if strings.TrimSpace(argument) == "" || strings.HasSuffix(argument, "/") {
		return place{}, fmt.Errorf("path %q names no file. Give a file's name; its folders are made as needed", argument)
	}
	at, err := w.locate(argument)
	switch {
	case err != nil:
		return at, err
	case at.info == nil && oneLine(at.name) != at.name:
		return at, fmt.Errorf("path %q has a line break or control character. Give only the file's name", argument)
	}
	return at, w.refuseInvented(ctx, at)
}
