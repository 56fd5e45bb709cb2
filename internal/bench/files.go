package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

var (
	search          = measure{name: "search_files (ms)", decimals: 1}
	ripgrep         = measure{name: "The same search by ripgrep (ms)", decimals: 1}
	searchRatio     = measure{name: "search_files / ripgrep", decimals: 2}
	listing         = measure{name: "list_files with a glob (ms)", decimals: 1}
	mention         = measure{name: "First @ completion (ms)", decimals: 1}
	firstCheckpoint = measure{name: "First command, with its checkpoints (ms)", decimals: 1}
	checkpoint      = measure{name: "Later commands, with their checkpoints (ms)", decimals: 1}
	guidedAnswer    = measure{name: "A guided question, exec to exit (ms)", decimals: 0}
	guidedRename    = measure{name: "A guided renaming, exec to exit (ms)", decimals: 0}
	reading         = measure{name: "read_file, near the end (ms)", decimals: 1}
	editing         = measure{name: "edit_file, near the end (ms)", decimals: 1}
)

// timedCall is a tool call, the row that its time goes to, and a text that its result must hold.
type timedCall struct {
	measure
	tool, args, result string
}

// timeCalls has the model make the calls in one headless turn. Each takes the time between two requests to the server.
func (t trial) timeCalls(ctx context.Context, calls []timedCall) error {
	ctx, cancel := context.WithTimeout(ctx, headlessTimeout)
	defer cancel()
	earlier := len(t.server.Requests())
	for _, call := range calls {
		t.server.Add(ollamatest.Call(call.tool, call.args))
	}
	t.server.Add(ollamatest.Say(shortReply))
	output, err := t.ask(ctx, "--json", "--mode", "auto", "--unconfined", "--num-ctx", "131072", "hi").Output()
	results, requests := toolResults(output), t.server.Requests()[earlier:]
	if err != nil || len(results) != len(calls) || len(requests) <= len(calls) {
		return fmt.Errorf("the turn did not go as scripted (%v): %.2000s", err, output) //nolint:errorlint // The error may be nil.
	}
	for i, call := range calls {
		if results[i].Status != chat.OK || !strings.Contains(results[i].Output, call.result) {
			return fmt.Errorf("%s %s gave %s: %.500s", call.tool, call.args, results[i].Status, results[i].Output)
		}
		t.addTime(call.measure, requests[i+1].Time.Sub(requests[i].Time))
	}
	return nil
}

type toolResult struct {
	Type, Output string
	Status       chat.Status
}

func toolResults(output []byte) (results []toolResult) {
	for line := range bytes.Lines(output) {
		var event toolResult
		if json.Unmarshal(line, &event) == nil && event.Type == "tool_result" {
			results = append(results, event)
		}
	}
	return results
}

// sourceFile names the nth file of a tree that has 25 files a folder.
func sourceFile(n int) string { return fmt.Sprintf("pkg%d/part%d/unit%06d.go", n/500, n/25%20, n) }

func (t trial) tree(ctx context.Context) error {
	for n := range t.size {
		text := strings.Join(prose(uint64(n), 400), "") + fmt.Sprintf("\nfunc Handler%06d() {}\n", n)
		if err := writeFile(filepath.Join(t.project, sourceFile(n)), text); err != nil {
			return err
		}
	}
	pattern := func(i int) string { return fmt.Sprintf("func Handler%06d", t.size-1-i) }
	calls := []timedCall{{firstCheckpoint, chat.Bash, `{"command":"echo first > notes.txt"}`, ""}}
	for i := range t.repeat {
		name := filepath.Base(sourceFile(t.size - 1 - i))
		calls = append(calls,
			timedCall{search, chat.SearchFiles, fmt.Sprintf(`{"pattern":%q}`, pattern(i)), name},
			timedCall{listing, chat.ListFiles, fmt.Sprintf(`{"pattern":"**/%s"}`, name), name},
			timedCall{checkpoint, chat.Bash, fmt.Sprintf(`{"command":"echo %d >> notes.txt"}`, i), ""})
	}
	if err := t.timeCalls(ctx, calls); err != nil {
		return err
	}
	if err := t.timeRipgrep(ctx, pattern); err != nil {
		return err
	}
	last := filepath.Base(sourceFile(t.size - 1))
	if err := t.timeKeys(ctx, mention, "see ", "@"+strings.TrimSuffix(last, ".go"), last); err != nil {
		return err
	}
	return t.timeGuided(ctx)
}

// timeGuided has the guided dialect find the tree's last functions by itself.
func (t trial) timeGuided(ctx context.Context) error {
	if err := writeFile(filepath.Join(t.home, ".config", "heddle", "config.yaml"), "toolCalls: guided\n"); err != nil {
		return err
	}
	for i := range t.repeat {
		name, file := fmt.Sprintf("Handler%06d", t.size-1-i), sourceFile(t.size-1-i)
		t.server.Add(ollamatest.Say("It is in " + file))
		for _, job := range []struct {
			measure
			request string
		}{{guidedAnswer, "Which file defines " + name + "?"}, {guidedRename, "Rename " + name + " to New" + name}} {
			start := time.Now()
			output, err := t.ask(ctx, "--mode", "edits", job.request).Output()
			if err != nil || !bytes.Contains(output, []byte(file)) {
				return fmt.Errorf("%q did not lead to %s (%v): %.500s", job.request, file, err, output) //nolint:errorlint // The error may be nil.
			}
			t.addTime(job.measure, time.Since(start))
		}
	}
	return nil
}

func (t trial) timeRipgrep(ctx context.Context, pattern func(int) string) error {
	if _, err := exec.LookPath("rg"); err != nil {
		progress("rg is not on PATH")
		return nil
	}
	for i := range t.repeat {
		rg := exec.CommandContext(ctx, "rg", "--line-number", pattern(i), ".")
		rg.Dir, rg.Env = t.project, t.environment()
		start := time.Now()
		if output, err := rg.CombinedOutput(); err != nil {
			return fmt.Errorf("rg: %w: %s", err, output)
		}
		t.addTime(ripgrep, time.Since(start))
	}
	own, _ := t.median(search)
	theirs, _ := t.median(ripgrep)
	t.add(searchRatio, own/theirs)
	return nil
}

func (t trial) file(ctx context.Context) error {
	line := func(n int) string { return fmt.Sprintf("entry %07d holds the value that it was given", n) }
	lines := t.size * 1_000_000 / (len(line(0)) + 1)
	var text strings.Builder
	for n := range lines {
		text.WriteString(line(n+1) + "\n")
	}
	if err := writeFile(filepath.Join(t.project, "large.txt"), text.String()); err != nil {
		return err
	}
	var calls []timedCall
	for i := range t.repeat {
		n := lines - 20*(i+1)
		calls = append(calls,
			timedCall{reading, chat.ReadFile, fmt.Sprintf(`{"path":"large.txt","offset":%d,"limit":10}`, n), line(n)},
			timedCall{editing, chat.EditFile, fmt.Sprintf(`{"path":"large.txt","old_string":%q,"new_string":"changed %d"}`, line(n), i), ""})
	}
	return t.timeCalls(ctx, calls)
}
