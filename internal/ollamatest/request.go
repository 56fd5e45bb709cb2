package ollamatest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"heddle/internal/chat"
)

// Kind says what the server made of a chat request.
type Kind int

// The kinds of request. Only an Answered one uses a step.
const (
	Answered Kind = iota
	WarmUp
	// Load and Unload have no messages.
	Load
	Unload
	// Oversized did not fit its window and had truncate:false.
	Oversized
	// Rejected named a missing model, or asked for tools or thinking that the model lacks.
	Rejected
)

// Request is a chat request as the server received it.
type Request struct {
	chat.Request
	Kind Kind
	Time time.Time
	// Body is the JSON as it was sent.
	Body   []byte
	Header http.Header
	// Truncate and Shift are as the server takes them, so true when they were left out.
	Truncate, Shift bool
	// Tokens is the size of the whole prompt, of which Cached were a prefix of the one before and its reply.
	Tokens, Cached int
	// Window is the window that the request ran in.
	Window int

	unload, compatible bool
}

// Last returns the last message, or an empty one.
func (r Request) Last() chat.Message {
	if len(r.Messages) == 0 {
		return chat.Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// Prompt renders the request as a chat template would. Its count is Tokens.
func (r Request) Prompt() string {
	var prompt strings.Builder
	for _, tool := range r.Tools {
		fmt.Fprintf(&prompt, `{"type":"function","function":{"name":%q,"description":%q,"parameters":%s}}`+"\n", tool.Name, tool.Description, tool.Schema())
	}
	for _, message := range r.Messages {
		prompt.WriteString(render(message))
	}
	return prompt.String()
}

func render(message chat.Message) string {
	return "<" + string(message.Role) + ">\n" + written(message) + "<end>\n"
}

// written is the part of a message that a model would have to write.
func written(message chat.Message) string {
	parts := []string{message.Thinking, message.Text}
	for _, call := range message.Calls {
		parts = append(parts, fmt.Sprintf(`<call>{"name":%q,"arguments":%s}</call>`, call.Name, call.Args))
	}
	return strings.Join(parts, "")
}

func (s *Server) count(text string) int {
	if s.options.Count != nil {
		return s.options.Count(text)
	}
	return (len(text) + 3) / 4
}

// admit records a request and picks its answer.
func (s *Server) admit(request *Request) Step {
	s.mu.Lock()
	step := s.judge(request)
	scripted := request.Kind == Answered && len(s.steps) > 0
	if scripted {
		step, s.steps = s.steps[0], s.steps[1:]
	}
	s.requests = append(s.requests, *request)
	close(s.arrived)
	s.arrived = make(chan struct{})
	s.mu.Unlock()

	// The callbacks run unlocked, so that they may use the server.
	switch {
	case request.Kind == WarmUp && s.options.WarmUp != nil:
		return s.options.WarmUp(*request)
	case request.Kind != Answered || scripted:
		return step
	case s.options.Respond != nil:
		return s.options.Respond(*request)
	}
	return Fail(http.StatusInternalServerError, "the script has no step left")
}

// judge sets the request's kind and counts, and returns the answer for every kind but Answered.
func (s *Server) judge(request *Request) Step {
	m, ok := find(s.models, request.Model)
	request.Kind = Rejected
	switch {
	case !ok:
		return Fail(http.StatusNotFound, notFound(request.Model))
	case len(request.Tools) > 0 && !slices.Contains(m.Capabilities, "tools"):
		return Fail(http.StatusBadRequest, m.Name+" does not support tools")
	case request.Think != "" && request.Think != chat.ThinkOff && !slices.Contains(m.Capabilities, "thinking"):
		return Fail(http.StatusBadRequest, fmt.Sprintf("%q does not support thinking", m.Name))
	case request.unload:
		request.Kind, s.cached = Unload, ""
		delete(s.loaded, m.Name)
		return Step{}
	}
	s.load(m, request)
	prompt := request.Prompt()
	request.Tokens = s.count(prompt)
	// Through /v1 only a server with a fixed window refuses; Ollama itself truncates.
	refuses := !request.Truncate || (request.compatible && m.OwnWindow > 0)
	if request.Tokens >= request.Window && refuses && !s.options.IgnoreWindow {
		request.Kind = Oversized
		return Fail(http.StatusBadRequest, "the input length exceeds the context length")
	}
	if len(request.Messages) == 0 {
		request.Kind = Load
		return Step{}
	}
	request.Cached = min(s.count(commonPrefix(prompt, s.cached)), request.Tokens-1)
	s.cached = prompt
	if limit := request.Options.NumPredict; limit != nil && *limit == 1 {
		request.Kind = WarmUp
		return Step{Text: "Hi", End: Length}
	}
	request.Kind = Answered
	return Step{}
}

// load picks the window as Ollama does. Another window or model means a reload, which loses the cache.
func (s *Server) load(m Model, request *Request) {
	request.Window = cmp.Or(m.OwnWindow, 4096)
	if asked := request.Options.NumCtx; asked != nil {
		request.Window = max(*asked, 4)
	}
	request.Window = min(request.Window, cmp.Or(m.TrainedWindow, request.Window))
	if s.loaded[m.Name] != request.Window {
		s.loaded, s.cached = map[string]int{m.Name: request.Window}, ""
	}
}

func commonPrefix(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}
