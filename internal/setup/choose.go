package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// best prefers a model that fits in memory, then one with tools, then the abler.
// It describes no more models than it must.
func (j *job) best(ctx context.Context) (chat.Model, error) {
	listed, err := j.server.List(ctx)
	if err != nil {
		return chat.Model{}, err
	}
	listed = slices.DeleteFunc(listed, func(m endpoint.Listing) bool { return m.Cloud || !m.Completion })
	if j.ollama == nil && j.server.Remote() && len(listed) > 1 {
		return chat.Model{}, &chat.Failure{
			Fault: chat.ModelMissing, Cause: "The server offers several models, which may cost money.", Fix: "Name one with --model or /model.",
		}
	}
	j.rank(listed)
	return j.firstUsable(ctx, listed)
}

// firstUsable passes over a model that the server cannot read. A server that breaks off says nothing about its
// models, so that is an error and no reason to settle for a weaker one or to offer a download.
func (j *job) firstUsable(ctx context.Context, ranked []endpoint.Listing) (chat.Model, error) {
	var toolless *chat.Model
	var unreadable error
	for _, candidate := range ranked {
		if toolless != nil && !j.holds(candidate) {
			break
		}
		model, err := j.server.Describe(ctx, candidate.Name)
		switch fault := chat.FaultOf(err); {
		case ctx.Err() != nil:
			return chat.Model{}, ctx.Err()
		case fault == chat.Unreachable || fault == chat.Interrupted:
			return chat.Model{}, err
		case err != nil:
			unreadable = err
		case !model.Completion:
		case model.Tools:
			return model, nil
		case toolless == nil:
			toolless = &model
		}
	}
	if toolless == nil {
		return chat.Model{}, cmp.Or(unreadable, j.noModel())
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
