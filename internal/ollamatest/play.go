package ollamatest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"heddle/internal/chat"
)

// protocol is one of the two chat APIs.
type protocol interface {
	decode(body []byte) (Request, error)
	contentType(request Request) string
	// piece, end and failure return what goes on the wire. Only an unstreamed end has a message.
	piece(request Request, message chat.Message) string
	end(request Request, reply chat.Reply, called bool) string
	failure(message string, inStream bool) string
}

func (s *Server) chatIn(wire protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		request, err := wire.decode(body)
		request.Time, request.Body, request.Header = time.Now(), body, r.Header
		var step Step
		if err != nil {
			step = Fail(http.StatusBadRequest, err.Error())
		} else {
			step = s.admit(&request)
		}
		s.play(exchange{w, r.Context().Done(), wire, request}, step)
	}
}

// exchange is one request being answered.
type exchange struct {
	w       http.ResponseWriter
	gone    <-chan struct{}
	wire    protocol
	request Request
}

func (e exchange) send(text string) {
	_, _ = io.WriteString(e.w, text)
	_ = http.NewResponseController(e.w).Flush()
}

func (s *Server) play(e exchange, step Step) {
	if !step.Before.hold(e.gone) {
		return
	}
	if step.Status != 0 || (step.Error != "" && e.request.Unstreamed) {
		e.w.Header().Set("Content-Type", "application/json")
		e.w.WriteHeader(cmp.Or(step.Status, http.StatusInternalServerError))
		e.send(e.wire.failure(step.Error, false))
		return
	}
	e.w.Header().Set("Content-Type", e.wire.contentType(e.request))
	began := time.Now()
	reply := s.reply(e.request, step)
	if !e.request.Unstreamed && !e.stream(step, reply.Message.Calls) {
		return
	}
	if !step.After.hold(e.gone) {
		return
	}
	reply.Writing = max(time.Since(began), time.Millisecond)
	e.finish(step, reply)
}

// stream sends the step's pieces, and reports whether the client stayed.
func (e exchange) stream(step Step, calls []chat.Call) bool {
	if step.Thinking != "" {
		e.send(e.wire.piece(e.request, chat.Message{Thinking: step.Thinking}))
	}
	if step.Text != "" {
		e.send(e.wire.piece(e.request, chat.Message{Text: step.Text}))
	}
	began := time.Now()
	for i, chunk := range step.Chunks {
		if step.Rate > 0 {
			select {
			case <-time.After(time.Until(began.Add(time.Duration(float64(i) / step.Rate * float64(time.Second))))):
			case <-e.gone:
				return false
			}
		}
		e.send(e.wire.piece(e.request, chat.Message{Text: chunk}))
	}
	if len(calls) > 0 {
		e.send(e.wire.piece(e.request, chat.Message{Calls: calls}))
	}
	return true
}

func (e exchange) finish(step Step, reply chat.Reply) {
	called := len(reply.Message.Calls) > 0
	whole := reply.Message
	if !e.request.Unstreamed {
		reply.Message = chat.Message{}
	}
	last := e.wire.end(e.request, reply, called)
	switch {
	case step.Error != "":
		e.send(e.wire.failure(step.Error, true))
	case step.End == Done || step.End == Length:
		e.send(last)
	case step.End == NoDone && e.request.Unstreamed:
		e.send(e.wire.piece(e.request, whole))
	case step.End == Garbage:
		e.send("data: \x00\xff<html>\x1b[2J not json\n\n")
	case step.End == MidLine:
		e.send(last[:20])
		panic(http.ErrAbortHandler)
	case step.End == Drop:
		panic(http.ErrAbortHandler)
	}
}

// reply works out the whole message and its counts.
func (s *Server) reply(request Request, step Step) chat.Reply {
	message := chat.Message{Role: chat.Assistant, Thinking: step.Thinking, Text: step.Text, Calls: slices.Clone(step.Calls)}
	usage := chat.Usage{Prompt: request.Tokens, Output: s.count(written(message)) + len(step.Chunks)}
	message.Text += strings.Join(step.Chunks, "")
	if s.options.OmitCached {
		usage.Prompt -= request.Cached
	}
	if step.Swallowed {
		usage.Output += 25
	}
	if step.End == Length {
		usage.Output = max(1, request.Window-request.Tokens)
		if limit := request.Options.NumPredict; limit != nil && *limit > 0 {
			usage.Output = min(usage.Output, *limit)
		}
	}
	usage.Output = cmp.Or(step.Output, usage.Output)

	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range message.Calls {
		s.calls++
		message.Calls[i].ID = cmp.Or(message.Calls[i].ID, fmt.Sprintf("call_%08d", s.calls))
	}
	if request.Kind == Answered {
		s.cached += render(message)
	}
	return chat.Reply{Message: message, Usage: usage, Cut: step.End == Length}
}
