package tools

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"heddle/internal/chat"
)

const (
	maxListed = 200
	// maxOutlineDepth is the depth from which a tree that is too large is folded up.
	maxOutlineDepth = 8
)

type listArgs struct{ Path, Pattern string }

func (w *workspace) list(ctx context.Context, args listArgs, in Input) (Action, error) {
	if strings.Trim(args.Pattern, "*/") == "" || args.Pattern == "." {
		args.Pattern = ""
	}
	s, err := w.selectTree(ctx, args.Path, args.Pattern)
	if err != nil {
		return Action{}, err
	}
	if !s.at.info.IsDir() {
		return telling(s.at, chat.Result{Status: chat.OK, Text: oneLine(s.at.name), Summary: "1 file"}), nil
	}
	return reading(s.at, func(ctx context.Context) chat.Result {
		root, _, err := s.at.enter()
		if err != nil {
			return errorResult(err)
		}
		defer root.Close()
		paths, partial, err := s.paths(ctx, func(fs.DirEntry) bool { return true })
		if err != nil {
			return errorResult(err)
		}
		return s.listing(leaves(paths), partial, in.Budget-noteRoom)
	}), nil
}

// leaves drops each folder that the next path shows anyway.
func leaves(sorted []string) (kept []string) {
	for i, path := range sorted {
		if !strings.HasSuffix(path, "/") || i+1 == len(sorted) || !strings.HasPrefix(sorted[i+1], path) {
			kept = append(kept, path)
		}
	}
	return kept
}

func (s selection) listing(paths []string, partial bool, room int) chat.Result {
	lines := s.outline(paths, -1)
	fits := func() int { return min(maxListed, fitting(lines, room)) }
	// Matches are what was asked for, so only a plain listing is folded.
	for depth := maxOutlineDepth; s.glob == "" && depth > 0 && fits() < len(lines); depth-- {
		lines = s.outline(paths, depth)
	}
	if shown := fits(); shown < len(lines) {
		lines = append(lines[:shown], "[More not shown, of "+count(len(paths), "file", "files")+". Narrow the path or pattern.]")
	}
	if partial {
		lines = append(lines, partialNote())
	}
	return chat.Result{Status: chat.OK, Text: cmp.Or(strings.Join(lines, "\n"), "No files found."), Summary: count(len(paths), "file", "files")}
}

// outline lists the paths, with the folders at a positive depth folded into counts. It stops once that is too long.
func (s selection) outline(paths []string, depth int) (lines []string) {
	for i := 0; i < len(paths) && len(lines) <= maxListed; {
		line, next := paths[i], i+1
		if names := strings.SplitAfterN(line, "/", depth+1); depth > 0 && len(names) > depth {
			folder := strings.Join(names[:depth], "")
			for next < len(paths) && strings.HasPrefix(paths[next], folder) {
				next++
			}
			if next > i+1 {
				line = fmt.Sprintf("%s (%d files)", folder, next-i)
			}
		}
		lines, i = append(lines, oneLine(s.prefix+line)), next
	}
	return lines
}
