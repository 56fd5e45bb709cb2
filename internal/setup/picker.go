package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"heddle/agent/ollama"
	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// Choice is one row of the model picker.
type Choice struct {
	chat.Model
	// Installed is false for a recommended model, which Ensure can get.
	Installed bool
	// Note is a few words on what the model is, or what is wrong with it.
	Note string
}

// Detail returns the size, window, capabilities and note as one line.
func (c Choice) Detail() string {
	var parts []string
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	add(!c.Installed, "download")
	add(c.Bytes >= megabyte, size(c.Bytes))
	add(c.TrainedWindow >= 1024, fmt.Sprintf("%dk window", c.TrainedWindow/1024))
	add(c.Tools, "tools")
	add(c.Thinking, "thinking")
	add(c.Vision, "vision")
	add(c.Remote, "remote")
	add(c.Note != "", c.Note)
	return strings.Join(parts, " · ")
}

// Choices lists the server's chat models, the ablest first, and then the recommended ones that fit this machine's memory.
func Choices(ctx context.Context, options Options) ([]Choice, error) {
	j, err := begin(options, nil)
	if err != nil {
		return nil, err
	}
	choices, err := promptly(ctx, j.installed)
	if err != nil || j.ollama == nil {
		return choices, err
	}
	for _, offered := range append(j.recommended(), starters[0].choice()) {
		if !slices.ContainsFunc(choices, func(c Choice) bool { return ollama.SameModel(c.Name, offered.Name) }) {
			offered.Host, offered.Remote, offered.Completion = j.address(), j.server.Remote(), true
			choices = append(choices, offered)
		}
	}
	return choices, nil
}

func (j *job) installed(ctx context.Context) ([]Choice, error) {
	listed, err := j.server.List(ctx)
	if err != nil {
		return nil, err
	}
	j.rank(listed)
	choices := make([]Choice, len(listed))
	var group errgroup.Group
	group.SetLimit(4)
	for i, row := range listed {
		group.Go(func() error {
			choices[i] = j.detailed(ctx, row)
			return ctx.Err()
		})
	}
	err = group.Wait()
	return slices.DeleteFunc(choices, func(c Choice) bool { return !c.Completion }), err
}

func (j *job) detailed(ctx context.Context, row endpoint.Listing) Choice {
	choice := Choice{Model: row.Model, Installed: true}
	switch {
	case row.Cloud:
		// Asking about it could reach the cloud.
		choice.Note = "runs in the cloud"
		return choice
	case j.ollama == nil && row.Remote:
		return choice
	case !j.holds(row):
		choice.Note = "may not fit in memory"
	}
	if model, err := j.server.Describe(ctx, row.Name); err == nil {
		choice.Model, choice.Bytes = model, row.Bytes
	} else {
		choice.Note = "the server cannot read it"
	}
	return choice
}
