package tools

import (
	"context"
	"errors"
	"fmt"

	"heddle/internal/chat"
	"heddle/tools/patch"
)

type editArgs struct {
	Path string
	Old  string `json:"old_string"`
	New  string `json:"new_string"`
	All  bool   `json:"replace_all"`
}

func (w *workspace) edit(ctx context.Context, args editArgs, in Input) (Action, error) {
	at, err := w.existing(ctx, args.Path)
	if err != nil && args.Old == "" {
		return w.write(ctx, writeArgs{args.Path, args.New}, in)
	}
	if err != nil {
		return Action{}, err
	}
	old, err := at.load()
	if err != nil {
		return telling(at, errorResult(err)), nil
	}
	base := digestSoon(old.raw)
	edit, err := patch.Apply(old.text, args.Old, args.New, args.All)
	if errors.Is(err, patch.ErrApplied) || err == nil && string(edit.Content) == string(old.text) {
		return telling(at, chat.Result{Status: chat.OK, Text: at.name + " already has this change. Nothing to do.", Summary: "already applied"}), nil
	}
	if err != nil {
		result := errorResult(err)
		result.Text = head(at.name+": "+result.Text, in.Budget)
		return telling(at, result), nil
	}
	c := newChange(ctx, at, old, edit)
	c.base = base
	if edit.Count > 1 {
		return c.action(fmt.Sprintf("Edited %s in %d places.", at.name, edit.Count)), nil
	}
	return c.action(fmt.Sprintf("Edited %s at line %d.", at.name, edit.Line)), nil
}
