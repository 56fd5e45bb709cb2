package tools

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"heddle/internal/chat"
)

const maxImageSize = 10 << 20

// IsImage reports whether a path names a kind of picture that vision models read.
func IsImage(path string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(filepath.Ext(path)))
}

// Image returns the tool that attaches a picture which the user mentions. Models are not offered it.
func Image(project string) Tool {
	return define(chat.ReadFile, "Attach a picture", newWorkspace(project).image, needed("path"))
}

func (w *workspace) image(ctx context.Context, args readArgs, _ Input) (Action, error) {
	at, err := w.existing(ctx, args.Path)
	if err != nil {
		return Action{}, err
	}
	if at.info.Size() > maxImageSize {
		return Action{}, fmt.Errorf("%s is over %d MB. Scale it down first", args.Path, maxImageSize>>20)
	}
	return reading(at, func(context.Context) chat.Result {
		file, _, err := at.open()
		if err != nil {
			return errorResult(err)
		}
		defer file.Close()
		data, err := io.ReadAll(io.LimitReader(file, maxImageSize))
		if err != nil {
			return errorResult(at.explain(err))
		}
		return chat.Result{Status: chat.OK, Text: "The picture is attached.", Summary: "picture", Images: [][]byte{data}}
	}), nil
}
