package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"heddle/agent/ollama"
	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// choose returns the model that was asked for, or else the best installed one.
func (j *job) choose(ctx context.Context) (chat.Model, error) {
	if j.Model == "" {
		return j.best(ctx)
	}
	model, err := j.server.Describe(ctx, j.Model)
	if err == nil && !model.Completion {
		return chat.Model{}, &chat.Failure{Cause: j.Model + " cannot chat.", Fix: "Pick another with --model or /model."}
	}
	return model, err
}

// best prefers a model that fits in memory, then one with tools, then the abler. It describes no more models than it must.
func (j *job) best(ctx context.Context) (chat.Model, error) {
	listed, err := j.server.List(ctx)
	if err != nil {
		return chat.Model{}, err
	}
	listed = slices.DeleteFunc(listed, func(m endpoint.Listing) bool { return m.Cloud || !m.Completion })
	if j.ollama == nil && j.server.Remote() && len(listed) > 1 {
		return chat.Model{}, &chat.Failure{Fault: chat.ModelMissing, Cause: "The server offers several models, which may cost money.", Fix: "Name one with --model or /model."}
	}
	j.rank(listed)
	var toolless *chat.Model
	for _, candidate := range listed {
		if toolless != nil && !j.holds(candidate) {
			break
		}
		model, err := j.server.Describe(ctx, candidate.Name)
		switch {
		case ctx.Err() != nil:
			return chat.Model{}, ctx.Err()
		case err != nil || !model.Completion:
		case model.Tools:
			return model, nil
		case toolless == nil:
			toolless = &model
		}
	}
	if toolless == nil {
		return chat.Model{}, j.noModel()
	}
	return *toolless, nil
}

func (j *job) noModel() error {
	fix := "Run `heddle setup` to download one."
	if j.ollama == nil {
		fix = "Load one in the server."
	}
	return &chat.Failure{Fault: chat.ModelMissing, Cause: "The server has no model of its own that can chat.", Fix: fix}
}

// holds reports whether a model fits in memory with room for its window. Of another machine nothing is known.
func (j *job) holds(m endpoint.Listing) bool { return m.Remote || j.fits(m.Bytes+m.Bytes/8) }

// rank sorts the models that fit by ability, and after them the others from the smallest.
func (j *job) rank(models []endpoint.Listing) {
	order := func(m endpoint.Listing) float64 {
		if j.holds(m) {
			return -ability(m.Model)
		}
		return float64(m.Bytes)
	}
	slices.SortStableFunc(models, func(a, b endpoint.Listing) int { return cmp.Compare(order(a), order(b)) })
}

// ability is a rough measure: size, counted double in the families that were trained to work as coding agents.
func ability(model chat.Model) float64 {
	size, name := float64(cmp.Or(model.Parameters, model.Bytes)), strings.ToLower(model.Name)
	for _, family := range []string{"qwen3", "devstral", "gpt-oss", "glm-4.7", "gemma4"} {
		if strings.Contains(name, family) {
			size *= 2
			break
		}
	}
	if strings.Contains(name, "coder") {
		size *= 1.25
	}
	return size
}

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

const (
	megabyte = 1_000_000
	gigabyte = 1000 * megabyte
)

func size(bytes int64) string {
	if bytes < gigabyte {
		return fmt.Sprintf("%d MB", bytes/megabyte)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/gigabyte)
}
