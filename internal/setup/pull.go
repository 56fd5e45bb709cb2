package setup

import (
	"context"
	"errors"
	"fmt"

	"heddle/agent/ollama"
	"heddle/internal/chat"
)

// recommendation is a model from Ollama's library. Memory is what it takes with the window that Heddle gives it.
type recommendation struct {
	name             string
	download, memory int64
	window           int
	thinks           bool
	note             string
}

// recommendations run from the ablest to the smallest. The sizes are approximate.
var recommendations = []recommendation{
	{"qwen3-coder:30b", 19 * gigabyte, 23 * gigabyte, 262144, false, "made for coding agents, and quick for its size"},
	{"gpt-oss:20b", 14 * gigabyte, 16 * gigabyte, 131072, true, "reasons well"},
	{"qwen3.5:9b", 6600 * megabyte, 11 * gigabyte, 262144, true, "a good all-rounder"},
	{"qwen3.5:4b", 3400 * megabyte, 6 * gigabyte, 262144, true, "for small tasks"},
	{"qwen3:1.7b", 1400 * megabyte, 2600 * megabyte, 40960, true, "for very small tasks"},
}

// recommended returns the models that fit, or the smallest when none does. For another machine it returns them all.
func (j *job) recommended() []Choice {
	var choices []Choice
	for i, r := range recommendations {
		if j.server.Remote() || j.fits(r.memory) || i == len(recommendations)-1 {
			model := chat.Model{Name: r.name, Bytes: r.download, TrainedWindow: r.window, Tools: true, Thinking: r.thinks}
			choices = append(choices, Choice{Model: model, Note: r.note})
		}
	}
	return choices
}

func (j *job) pull(ctx context.Context, model string) error {
	err := j.pullFromLibrary(ctx, model)
	if err == nil {
		return nil
	}
	for _, s := range starters {
		if ollama.SameModel(s.name, model) && libraryFailed(err) {
			return j.offerStarter(ctx, s, err)
		}
	}
	if unreachable, ok := errors.AsType[ollama.LibraryError](err); ok {
		unreachable.Fix += fmt.Sprintf(" Without the library, `heddle setup --model %s` gets a weak starter model.", starters[0].name)
	}
	return err
}

func (j *job) pullFromLibrary(ctx context.Context, model string) error {
	err := j.ollama.Pull(ctx, model, j.user.Progress)
	if err == nil {
		j.user.Say("Downloaded " + model + ".")
	}
	return err
}

// libraryFailed judges the pull of a model that is known to exist, so "no such model" is a proxy's answer.
func libraryFailed(err error) bool {
	_, unreachable := errors.AsType[ollama.LibraryError](err)
	return unreachable || chat.FaultOf(err) == chat.ModelMissing
}

// offerFirstModel offers the ablest model that fits, and after a no the next smaller one.
func (j *job) offerFirstModel(ctx context.Context) (string, error) {
	offers, reason := j.recommended(), "It fits this machine's memory"
	if j.server.Remote() {
		offers, reason = offers[len(offers)/2:], "It goes to "+j.address()
	}
	for _, offer := range offers[:min(2, len(offers))] {
		detail := fmt.Sprintf("Ollama has no model yet. %s: %s.\n%s. The download can be cancelled and resumed, and /model offers others.",
			offer.Name, offer.Note, reason)
		if ctx.Err() != nil || !j.user.Confirm(ctx, fmt.Sprintf("Download %s (about %s)?", offer.Name, size(offer.Bytes)), detail) {
			continue
		}
		model, err := offer.Name, j.pullFromLibrary(ctx, offer.Name)
		if libraryFailed(err) {
			model, err = starters[0].name, j.offerStarter(ctx, starters[0], err)
		}
		if err != nil {
			return "", err
		}
		return model, nil
	}
	return "", declined(ctx, &chat.Failure{
		Fault: chat.ModelMissing, Cause: "No model is installed.", Fix: "Pick one with /model, or run `heddle setup --model NAME`.",
	})
}
