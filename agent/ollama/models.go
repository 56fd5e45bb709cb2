package ollama

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"heddle/internal/chat"
	"heddle/internal/endpoint"
)

// Describe returns what the server knows about a model. It leaves Bytes at 0; List has it.
func (c *Client) Describe(ctx context.Context, name string) (chat.Model, error) {
	shown, err := c.api.Show(ctx, &api.ShowRequest{Model: name})
	if err != nil {
		return chat.Model{}, c.explain(ctx, err, name)
	}
	facts := c.facts(name, shown.RemoteHost, shown.Details, shown.Capabilities)
	architecture, _ := shown.ModelInfo["general.architecture"].(string)
	if window, ok := shown.ModelInfo[architecture+".context_length"].(float64); ok {
		facts.TrainedWindow = int(window)
	}
	if count, ok := shown.ModelInfo["general.parameter_count"].(float64); ok {
		facts.Parameters = int64(count)
	}
	facts.OwnWindow = ownWindow(shown.Parameters)
	return facts, nil
}

// List returns the installed models. Older servers list neither capabilities nor windows; Describe has those.
func (c *Client) List(ctx context.Context) ([]endpoint.Listing, error) {
	list, err := c.api.List(ctx)
	if err != nil {
		return nil, c.explain(ctx, err, "")
	}
	models := make([]endpoint.Listing, len(list.Models))
	for i, listed := range list.Models {
		models[i].Model = c.facts(listed.Name, listed.RemoteHost, listed.Details, listed.Capabilities)
		models[i].Bytes, models[i].Cloud = listed.Size, inCloud(listed.Name, listed.RemoteHost)
	}
	return models, nil
}

// Residence says whether the model is in memory, and how.
func (c *Client) Residence(ctx context.Context, name string) (chat.Residence, error) {
	running, err := c.api.ListRunning(ctx)
	if err != nil {
		return chat.Residence{}, c.explain(ctx, err, "")
	}
	for _, loaded := range running.Models {
		if SameModel(loaded.Name, name) {
			return chat.Residence{Loaded: true, Window: loaded.ContextLength, Bytes: loaded.Size, GPUBytes: loaded.SizeVRAM}, nil
		}
	}
	return chat.Residence{}, nil
}

// SameModel reports whether two names mean one model, as "Qwen3" and "library/qwen3:latest" do.
func SameModel(a, b string) bool {
	return model.ParseName(a).EqualFold(model.ParseName(b))
}

func (c *Client) facts(name, remoteHost string, details api.ModelDetails, capabilities []model.Capability) chat.Model {
	return chat.Model{
		Name:          name,
		Host:          c.server.URL.String(),
		Remote:        c.Remote() || inCloud(name, remoteHost),
		Parameters:    parameterCount(details.ParameterSize),
		TrainedWindow: details.ContextLength,
		Completion:    len(capabilities) == 0 || slices.Contains(capabilities, model.CapabilityCompletion),
		Tools:         slices.Contains(capabilities, model.CapabilityTools),
		Thinking:      slices.Contains(capabilities, model.CapabilityThinking),
		Vision:        slices.Contains(capabilities, model.CapabilityVision),
	}
}

func inCloud(name, remoteHost string) bool { return remoteHost != "" || CloudName(name) }

// CloudName reports whether a model is named like those that an Ollama passes on to its cloud.
func CloudName(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}

// parameterCount reads a size such as "30.5B", or returns 0.
func parameterCount(size string) int64 {
	for unit, scale := range map[string]float64{"K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12} {
		if digits, ok := strings.CutSuffix(size, unit); ok {
			count, _ := strconv.ParseFloat(digits, 64)
			return int64(count * scale)
		}
	}
	return 0
}

// ownWindow finds num_ctx among a Modelfile's parameters, where a large number is printed like 1.048576e+06.
func ownWindow(parameters string) int {
	for line := range strings.Lines(parameters) {
		if words := strings.Fields(line); len(words) == 2 && words[0] == "num_ctx" {
			window, _ := strconv.ParseFloat(words[1], 64)
			return max(0, int(window))
		}
	}
	return 0
}
