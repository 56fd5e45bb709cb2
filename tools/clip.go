package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heddle/internal/termtext"
)

const (
	maxSpillFile   = 8 << 20
	maxSpillFolder = 64 << 20
	spillPattern   = "output-*.txt"
)

// Clip holds text to the call's budget. It keeps the start and the end, and saves the whole where read_file may read it.
func (in Input) Clip(text string) string {
	budget := usable(in.Budget)
	fits := func(text string) bool { return len(text) <= minBudget || in.Fits == nil || in.Fits(text) }
	if len(text) <= budget && fits(text) {
		return text
	}
	where := ""
	if path, err := spill(in.Spill, head(text, maxSpillFile)); err == nil {
		where = "; read them in " + path
	}
	for budget = min(budget, len(text)); ; budget -= budget / 8 {
		if ends := bothEnds(text, budget, where); budget <= minBudget || fits(ends) {
			return ends
		}
	}
}

func bothEnds(text string, budget int, where string) string {
	room := max(budget-len(where)-len("\n[9999999 lines cut]\n"), minBudget/2)
	// The verdict of a build or test is at the end.
	start, end := head(text, room*2/5), tail(text, room*3/5)
	cut := max(1, strings.Count(text[len(start):len(text)-len(end)], "\n"))
	return fmt.Sprintf("%s\n[%s cut%s]\n%s", strings.TrimSuffix(start, "\n"), count(cut, "line", "lines"), where, end)
}

// head returns at most size bytes from the start of text: whole lines, unless that would waste half of them.
func head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	size = max(0, size)
	if end := strings.LastIndexByte(text[:size], '\n') + 1; end > size/2 {
		return text[:end]
	}
	return termtext.Head(text, size)
}

// tail is head for the end of text.
func tail(text string, size int) string {
	if len(text) <= size {
		return text
	}
	text = termtext.Tail(text, size)
	if start := strings.IndexByte(text, '\n') + 1; start > 0 && start < size/2 {
		return text[start:]
	}
	return text
}

func spill(folder, text string) (path string, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	makeRoom(folder, int64(len(text)))
	file, err := os.CreateTemp(folder, spillPattern)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// makeRoom removes the oldest outputs until the folder can take size bytes more.
func makeRoom(folder string, size int64) {
	entries, _ := os.ReadDir(folder)
	var outputs []os.FileInfo
	for _, entry := range entries {
		ours, _ := filepath.Match(spillPattern, entry.Name())
		if info, err := entry.Info(); ours && err == nil {
			outputs = append(outputs, info)
		}
	}
	slices.SortFunc(outputs, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range outputs {
		if size += info.Size(); size > maxSpillFolder {
			_ = os.Remove(filepath.Join(folder, info.Name()))
		}
	}
}
