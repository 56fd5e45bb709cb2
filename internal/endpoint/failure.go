package endpoint

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"heddle/internal/chat"
)

// symptom ties the words of a server's error to a fault.
type symptom struct {
	fault      chat.Fault
	phrases    []string
	cause, fix string
}

// symptoms are tried in order. Parser errors come first, because they quote the model, which may have written anything.
var symptoms = []symptom{
	{
		chat.MalformedCall,
		[]string{
			"xml syntax error", "parsing tool call", "parse tool call", "failed to parse json", "failed to parse xml", "failed to parse input",
			"incomplete glm tool call", "empty function name", "invalid tool call", "tool '",
		},
		"The model wrote a tool call that the server could not read", "Try again, or pick another model with /model.",
	},
	{
		chat.OutOfMemory,
		[]string{
			"out of memory", "out of device memory", "more system memory", "malloc failed", "failed to allocate", "unable to allocate", "allocation failed",
			"not enough memory", "insufficient memory", "out_of_device_memory", "outofmemory", "failed to reserve graph", "too large for system memory",
			"memory layout cannot be allocated", "signal: killed",
		},
		"The model does not fit in memory", "Close other programs, lower --num-ctx, or pick a smaller model with /model.",
	},
	{
		chat.Overflow,
		[]string{"context length", "context size", "context window", "context_length_exceeded", "maximum model length"},
		"The conversation does not fit the model's window", "Use /compact or /clear, or start with a larger window.",
	},
	{chat.Repetition, []string{"token repeat limit"}, "The model kept repeating itself", repetitionFix},
	{
		chat.NoToolSupport,
		[]string{"does not support tools", "requires --jinja", "--enable-auto-tool-choice"},
		"The server offers no tool calls for this model", "Set toolCalls in the config to strict, or pick another model with /model.",
	},
	{
		chat.OtherFault,
		[]string{"does not support thinking", "invalid think value", "reasoning_effort", "reasoning effort"},
		"The model does not take this thinking setting", "Change it with /think.",
	},
	{
		chat.OtherFault,
		[]string{"does not support chat", "does not support generate"},
		"This model cannot chat", "Pick another with /model.",
	},
	{
		chat.OtherFault,
		[]string{"image input", "multimodal"},
		"The model cannot read images", "Pick a vision model with /model, or use /undo to take the image back.",
	},
	{
		chat.OtherFault,
		[]string{"requires ollama version", "newer version of ollama", "unknown model architecture"},
		"The server is too old for this model", "Update the server.",
	},
	{
		chat.OtherFault,
		[]string{"invalid json schema", "failed to parse grammar"},
		"The server refused the reply's schema", "Set toolCalls in the config to native, or switch off the MCP tool that was added last.",
	},
	{
		chat.OutOfOrder,
		[]string{"no user query found", "system message must be", "roles must alternate", "unexpected role"},
		"The model's chat template refused the conversation", "Start afresh with /clear, or pick another model with /model.",
	},
	{chat.OtherFault, []string{"no space left", "not enough space"}, "The server's disk is full", "Free some space and try again."},
	{
		chat.Interrupted,
		[]string{"unexpectedly stopped", "while running the model", "process has terminated", "process no longer running"},
		"The model's runner stopped", "Try again. If it keeps stopping, lower --num-ctx and read the server's log.",
	},
}

const (
	repetitionFix = "Try again in other words, or pick another model with /model."
	retryFix      = "Try again. If it keeps happening, read the server's log."
	quoteLimit    = 300
)

// Refused explains an error that the server sent. Status is 0 for one that came inside a stream, and model may be empty.
func (s *Server) Refused(status int, text, model string) *chat.Failure {
	lower, quoted := strings.ToLower(text), s.Quote(cmp.Or(text, http.StatusText(status)))
	failure := func(fault chat.Fault, cause, fix string) *chat.Failure {
		return &chat.Failure{Fault: fault, Cause: fmt.Sprintf("%s (%s).", cause, quoted), Fix: cmp.Or(s.Fixes[fault], fix)}
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return s.unauthorized(quoted)
	case status == http.StatusNotFound && model != "" && strings.Contains(lower, "model"):
		return s.Missing(model)
	}
	for _, known := range symptoms {
		if slices.ContainsFunc(known.phrases, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
			return failure(known.fault, known.cause, known.fix)
		}
	}
	switch status {
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return s.Stranger()
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return failure(chat.Interrupted, s.Name+" is busy or not ready", "Try again in a moment.")
	}
	return failure(chat.OtherFault, s.Name+" reported an error", retryFix)
}

func (s *Server) unauthorized(quoted string) *chat.Failure {
	fix := cmp.Or(s.Fixes[chat.Unauthorized], "Put its API key in an environment variable, and name that variable with apiKeyEnv in the config.")
	if s.key != "" {
		fix = fmt.Sprintf("Check the key in $%s.", s.keyVariable)
	} else if s.keyVariable != "" {
		fix = fmt.Sprintf("Put the API key in $%s, which is empty.", s.keyVariable)
	}
	return &chat.Failure{Fault: chat.Unauthorized, Cause: fmt.Sprintf("%s at %s refused access (%s).", s.Name, s.URL, quoted), Fix: fix}
}

// Missing is the failure for a model that the server lacks.
func (s *Server) Missing(model string) *chat.Failure {
	return &chat.Failure{Fault: chat.ModelMissing, Cause: fmt.Sprintf("%s has no model %q.", s.Name, model), Fix: s.Fixes[chat.ModelMissing]}
}

// Stranger is the failure for an address at which some other program answers.
func (s *Server) Stranger() *chat.Failure {
	return &chat.Failure{Cause: fmt.Sprintf("What answers at %s is not the expected kind of model server.", s.URL), Fix: "Check the host and the provider."}
}

// Repeating is the failure for a reply that the server ended without a word because it repeated one token.
func Repeating() *chat.Failure {
	return &chat.Failure{Fault: chat.Repetition, Cause: "The model kept repeating itself, so the server stopped it.", Fix: repetitionFix}
}

// Broken explains an error of the connection or of reading the answer. Once ctx has ended it returns ctx's error.
func (s *Server) Broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return &chat.Failure{
			Cause: fmt.Sprintf("No secure connection to %s could be made (%s).", s.URL, s.Quote(err.Error())),
			Fix:   "Check the host's scheme and the server's certificate.",
		}
	}
	if network, ok := errors.AsType[*net.OpError](err); ok && (network.Op == "dial" || network.Op == "proxyconnect") {
		failure := &chat.Failure{Fault: chat.Unreachable, Cause: fmt.Sprintf("%s is not running at %s.", s.Name, s.URL), Fix: s.Fixes[chat.Unreachable]}
		if s.Remote() {
			failure.Cause = fmt.Sprintf("%s cannot be reached at %s (%s).", s.Name, s.URL, s.Quote(network.Err.Error()))
			failure.Fix = "Check the host, the network, and that the server listens beyond its own machine."
		}
		return failure
	}
	return &chat.Failure{Fault: chat.Interrupted, Cause: fmt.Sprintf("The answer from %s broke off (%s).", s.URL, s.Quote(err.Error())), Fix: retryFix}
}

// Quote makes a server's words fit for a message: one short line, without the key, which some servers echo.
func (s *Server) Quote(text string) string {
	if s.key != "" {
		text = strings.ReplaceAll(text, s.key, "[key]")
	}
	if len(text) > quoteLimit {
		text = text[:quoteLimit] + "…"
	}
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " "), ".")
}
