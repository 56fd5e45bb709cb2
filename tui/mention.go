package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"
)

// fileMatches is the most paths that the menu offers for a mention.
const fileMatches = 50

// filesFound is the menu for a mention, with the listing that was searched.
type filesFound struct {
	word  string
	files []string
	menu  []suggestion
}

func searchFiles(ctx context.Context, list func(context.Context) ([]string, error), files []string, word string) tea.Cmd {
	return func() tea.Msg {
		if files == nil {
			// A listing that fails part-way still offers what it found, and a path can always be typed out.
			files, _ = list(ctx)
		}
		found := filesFound{word: word, files: files}
		for _, path := range matchingFiles(files, strings.Trim(word[1:], `"`)) {
			found.menu = append(found.menu, suggestion{word: mention(path), label: path})
		}
		return found
	}
}

func matchingFiles(files []string, query string) []string {
	if query == "" {
		return files[:min(len(files), fileMatches)]
	}
	var paths []string
	if slices.Contains(files, query) {
		paths = append(paths, query)
	}
	matches := fuzzy.FindNoSort(query, files)
	slices.SortFunc(matches, func(a, b fuzzy.Match) int { return cmp.Or(b.Score-a.Score, a.Index-b.Index) })
	for _, match := range matches[:min(len(matches), fileMatches)] {
		if match.Str != query {
			paths = append(paths, match.Str)
		}
	}
	return paths
}

func mention(path string) string {
	if strings.ContainsFunc(path, unicode.IsSpace) {
		return `@"` + path + `"`
	}
	return "@" + path
}
