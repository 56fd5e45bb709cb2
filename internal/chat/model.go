package chat

import (
	"encoding/json"
	"time"
)

// The kinds of server.
const (
	Ollama = "ollama"
	OpenAI = "openai"
)

// Endpoint names a model server.
type Endpoint struct {
	Provider string
	Host     string
	// KeyVariable is the environment variable that holds the API key. The key itself is never stored.
	KeyVariable string
}

// Model is what a server knows about one of its models.
type Model struct {
	Name string
	// Host is the server's address. Remote is set when the model does not run on this machine.
	Host   string
	Remote bool
	// Bytes and Parameters are the model's size, or 0 when unknown.
	Bytes      int64
	Parameters int64
	// TrainedWindow is the largest window that the model or server allows, or 0 when unknown.
	TrainedWindow int
	// OwnWindow is a window fixed by the user's Modelfile or by the server, or 0.
	OwnWindow                           int
	Completion, Tools, Thinking, Vision bool
}

// Residence describes a model that a server holds in memory.
type Residence struct {
	Loaded bool
	Window int
	// Bytes is the memory that the model takes, of which GPUBytes are on a GPU.
	Bytes, GPUBytes int64
}

// Spilled reports whether the model fits only partly on the GPU.
func (r Residence) Spilled() bool { return r.GPUBytes > 0 && r.GPUBytes < r.Bytes }

// Dialect is how a model is told of tools and how its replies become calls.
type Dialect string

// The dialects. The empty one leaves the choice to the model's config.
const (
	Native Dialect = "native"
	Strict Dialect = "strict"
	Guided Dialect = "guided"
)

// Think is a thinking switch or level: "on", "off", "low", "medium" or "high". Empty leaves it to the model.
type Think string

// The two plain switches.
const (
	ThinkOn  Think = "on"
	ThinkOff Think = "off"
)

// Options are Ollama's model options. A nil field is left to the layer below.
type Options struct {
	NumCtx           *int     `json:"num_ctx,omitempty" yaml:"num_ctx,omitempty"`
	NumPredict       *int     `json:"num_predict,omitempty" yaml:"num_predict,omitempty"`
	Temperature      *float64 `json:"temperature,omitempty" yaml:"temperature,omitempty"`
	TopK             *int     `json:"top_k,omitempty" yaml:"top_k,omitempty"`
	TopP             *float64 `json:"top_p,omitempty" yaml:"top_p,omitempty"`
	MinP             *float64 `json:"min_p,omitempty" yaml:"min_p,omitempty"`
	TypicalP         *float64 `json:"typical_p,omitempty" yaml:"typical_p,omitempty"`
	RepeatLastN      *int     `json:"repeat_last_n,omitempty" yaml:"repeat_last_n,omitempty"`
	RepeatPenalty    *float64 `json:"repeat_penalty,omitempty" yaml:"repeat_penalty,omitempty"`
	PresencePenalty  *float64 `json:"presence_penalty,omitempty" yaml:"presence_penalty,omitempty"`
	FrequencyPenalty *float64 `json:"frequency_penalty,omitempty" yaml:"frequency_penalty,omitempty"`
	Seed             *int     `json:"seed,omitempty" yaml:"seed,omitempty"`
	Stop             []string `json:"stop,omitempty" yaml:"stop,omitempty"`
	NumKeep          *int     `json:"num_keep,omitempty" yaml:"num_keep,omitempty"`
	NumBatch         *int     `json:"num_batch,omitempty" yaml:"num_batch,omitempty"`
	NumGPU           *int     `json:"num_gpu,omitempty" yaml:"num_gpu,omitempty"`
	MainGPU          *int     `json:"main_gpu,omitempty" yaml:"main_gpu,omitempty"`
	NumThread        *int     `json:"num_thread,omitempty" yaml:"num_thread,omitempty"`
	UseMMap          *bool    `json:"use_mmap,omitempty" yaml:"use_mmap,omitempty"`
}

// With returns a copy of o in which every option set in over wins.
func (o Options) With(over Options) Options {
	var merged Options
	for _, layer := range []Options{o, over} {
		// Decoding what was just encoded cannot fail, and it leaves absent options alone.
		_ = json.Unmarshal(JSON(layer), &merged)
	}
	return merged
}

// Request is one request to a model.
type Request struct {
	Model string
	// Messages may end in an Assistant message, which the model then continues.
	Messages []Message
	Tools    []ToolSpec
	Options  Options
	Think    Think
	// Format is a JSON Schema that constrains the reply.
	Format json.RawMessage
	// KeepAlive is how long the server should keep the model loaded; 0 leaves it to the server.
	KeepAlive time.Duration
	// Unstreamed asks for the reply in one piece.
	Unstreamed bool
}

// Delta is a piece of a reply as it streams.
type Delta struct {
	Text, Thinking string
}

// Reply is a model's whole answer or, beside an error, as much as had arrived.
type Reply struct {
	Message Message
	Usage   Usage
	// Cut says that the reply ran into num_predict or the end of the window.
	Cut bool
	// Writing is the time that the server spent generating Usage.Output tokens.
	Writing time.Duration
}
