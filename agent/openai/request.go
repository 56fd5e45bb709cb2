package openai

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"net/http"
	"slices"

	api "github.com/sashabaranov/go-openai"

	"heddle/internal/chat"
)

// extras are fields that the library cannot send: it leaves a 0 out, and it lacks those that local servers add.
type extras struct {
	// MaxTokens is the older name of the cap, and the only one that every server knows.
	MaxTokens int `json:"max_tokens,omitempty"`

	Temperature      *float64 `json:"temperature,omitempty"`
	TopP             *float64 `json:"top_p,omitempty"`
	PresencePenalty  *float64 `json:"presence_penalty,omitempty"`
	FrequencyPenalty *float64 `json:"frequency_penalty,omitempty"`

	TopK              *int     `json:"top_k,omitempty"`
	MinP              *float64 `json:"min_p,omitempty"`
	TypicalP          *float64 `json:"typical_p,omitempty"`
	RepeatLastN       *int     `json:"repeat_last_n,omitempty"`
	RepeatPenalty     *float64 `json:"repeat_penalty,omitempty"`
	RepetitionPenalty *float64 `json:"repetition_penalty,omitempty"`

	ContinueFinalMessage bool  `json:"continue_final_message,omitempty"`
	AddGenerationPrompt  *bool `json:"add_generation_prompt,omitempty"`
}

func (c *Client) encode(request chat.Request) (api.ChatCompletionRequest, extras) {
	options := request.Options
	// Hosted APIs refuse fields that they do not know.
	lenient := c.product.Load() != unknown || !c.Remote()
	body := api.ChatCompletionRequest{
		Model: request.Model, Stop: options.Stop, Seed: options.Seed, StreamOptions: &api.StreamOptions{IncludeUsage: true},
	}
	more := extras{
		Temperature: options.Temperature, TopP: options.TopP,
		PresencePenalty: options.PresencePenalty, FrequencyPenalty: options.FrequencyPenalty,
	}
	if options.NumPredict != nil {
		more.MaxTokens = max(0, *options.NumPredict)
	}
	// OpenAI's reasoning models name the cap differently, and take no sampling settings, by which the library tells them.
	if api.NewReasoningValidator().Validate(api.ChatCompletionRequest{Model: request.Model, Temperature: 0.5}) != nil {
		body.MaxCompletionTokens, body.Stop, more = more.MaxTokens, nil, extras{}
	}
	if lenient {
		more.TopK, more.MinP, more.TypicalP = options.TopK, options.MinP, options.TypicalP
		more.RepeatLastN, more.RepeatPenalty = options.RepeatLastN, options.RepeatPenalty
		if request.Think != "" {
			body.ChatTemplateKwargs = map[string]any{"enable_thinking": request.Think != chat.ThinkOff}
		}
	}
	if request.Think != chat.ThinkOn && request.Think != chat.ThinkOff {
		body.ReasoningEffort = string(request.Think)
	}
	if c.product.Load() == vLLM {
		more.RepetitionPenalty = options.RepeatPenalty
		if begun(request) != "" {
			more.ContinueFinalMessage, more.AddGenerationPrompt = true, new(false)
		}
	}
	if request.Format != nil {
		body.ResponseFormat = &api.ChatCompletionResponseFormat{
			Type:       api.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &api.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: request.Format},
		}
	}
	for _, spec := range request.Tools {
		function := api.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Schema()}
		body.Tools = append(body.Tools, api.Tool{Type: api.ToolTypeFunction, Function: &function})
	}
	for _, message := range request.Messages {
		body.Messages = append(body.Messages, encodeMessage(message, lenient))
	}
	return body, more
}

// begun returns the start of the reply, when the request has one for the model to continue.
func begun(request chat.Request) string {
	if n := len(request.Messages); n > 0 && request.Messages[n-1].Role == chat.Assistant {
		return request.Messages[n-1].Text
	}
	return ""
}

func encodeMessage(message chat.Message, withThinking bool) api.ChatCompletionMessage {
	out := api.ChatCompletionMessage{Role: string(message.Role), Content: message.Text, ToolCallID: message.CallID}
	if withThinking {
		out.ReasoningContent = message.Thinking
	}
	for _, call := range message.Calls {
		function := api.FunctionCall{Name: call.Name, Arguments: cmp.Or(string(call.Args), "{}")}
		out.ToolCalls = append(out.ToolCalls, api.ToolCall{ID: call.ID, Type: api.ToolTypeFunction, Function: function})
	}
	// The library leaves empty content out, and servers refuse a message that has neither content nor calls.
	if out.Content == "" && out.ToolCalls == nil {
		out.Content = " "
	}
	if len(message.Images) > 0 {
		out.Content, out.MultiContent = "", []api.ChatMessagePart{{Type: api.ChatMessagePartTypeText, Text: out.Content}}
	}
	for _, image := range message.Images {
		out.MultiContent = append(out.MultiContent, encodeImage(image))
	}
	return out
}

func encodeImage(image []byte) api.ChatMessagePart {
	address := "data:" + http.DetectContentType(image) + ";base64," + base64.StdEncoding.EncodeToString(image)
	return api.ChatMessagePart{Type: api.ChatMessagePartTypeImageURL, ImageURL: &api.ChatMessageImageURL{URL: address}}
}

// extender adds extras to the JSON object that the library is about to post.
type extender struct {
	client *http.Client
	extras extras
}

func (e extender) Do(request *http.Request) (*http.Response, error) {
	if e.extras == (extras{}) {
		return e.client.Do(request)
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	body = slices.Concat(bytes.TrimSuffix(chat.JSON(e.extras), []byte("}")), []byte(","), body[1:])
	extended, err := http.NewRequestWithContext(request.Context(), request.Method, request.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	extended.Header = request.Header
	return e.client.Do(extended)
}
