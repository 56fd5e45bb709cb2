// Package ollamatest is a scripted Ollama on loopback, with the real one's quirks, for tests and benchmarks.
// It also speaks the OpenAI-compatible chat API.
package ollamatest

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"

	"heddle/internal/chat"
)

// Options shape a server. The zero value serves DefaultModel and has an empty script.
type Options struct {
	// Address is where to listen. Empty means a free port of 127.0.0.1.
	Address string
	// Steps answer chat requests in order. Past the last one Respond answers, and without it an error does.
	Steps   []Step
	Respond func(Request) Step
	// WarmUp answers requests with num_predict 1, which use no step. Nil answers at once.
	WarmUp func(Request) Step
	// Models are installed. Nil means DefaultModel alone; an empty slice means none.
	Models []Model
	// Library holds the models that can be pulled. Nil means that the library cannot be reached.
	Library []Model
	// Version defaults to "0.24.0".
	Version string
	// Owner is the owned_by of each model in /v1/models, which tells the products apart. The default is Ollama's.
	Owner string
	// Count returns the tokens in a text. Nil means one for every four bytes.
	Count func(text string) int
	// OmitCached leaves cached tokens out of the prompt's count, as Ollama 0.30.0 does.
	OmitCached bool
	// IgnoreWindow accepts prompts of any size, as the MLX runner does.
	IgnoreWindow bool
}

// Server is a running scripted Ollama. Its methods are safe to call concurrently.
type Server struct {
	// URL is like http://127.0.0.1:41234.
	URL string

	options Options
	mux     *http.ServeMux

	mu       sync.Mutex
	http     *http.Server
	steps    []Step
	models   []Model
	requests []Request
	paths    []string
	arrived  chan struct{}
	loaded   map[string]int
	cached   string
	calls    int
}

// Start runs a server with a script until the test ends.
func Start(t testing.TB, steps ...Step) *Server {
	t.Helper()
	return StartWith(t, Options{Steps: steps})
}

// StartWith runs a server until the test ends.
func StartWith(t testing.TB, options Options) *Server {
	t.Helper()
	server, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	return server
}

// New runs a server until Stop.
func New(options Options) (*Server, error) {
	s := &Server{
		options: options, mux: http.NewServeMux(), arrived: make(chan struct{}),
		steps: slices.Clone(options.Steps), models: slices.Clone(options.Models),
	}
	if options.Models == nil {
		s.models = []Model{DefaultModel()}
	}
	if options.Address == "" {
		s.options.Address = "127.0.0.1:0"
	}
	s.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "Ollama is running") })
	s.mux.HandleFunc("GET /api/version", s.version)
	s.mux.HandleFunc("GET /api/tags", s.tags)
	s.mux.HandleFunc("GET /api/ps", s.running)
	s.mux.HandleFunc("POST /api/show", s.show)
	s.mux.HandleFunc("POST /api/pull", s.pull)
	s.mux.HandleFunc("POST /api/chat", s.chatIn(native{}))
	s.mux.HandleFunc("GET /v1/models", s.compatibleModels)
	s.mux.HandleFunc("POST /v1/chat/completions", s.chatIn(compatible{}))
	if err := s.Restart(); err != nil {
		return nil, err
	}
	s.URL = "http://" + s.options.Address
	return s, nil
}

// Stop closes the port and cuts every connection, as killing the server would.
func (s *Server) Stop() {
	s.mu.Lock()
	running := s.http
	s.http = nil
	s.mu.Unlock()
	if running != nil {
		_ = running.Close()
	}
}

// Restart listens on the same port again, with no model loaded. The script and the records carry on.
func (s *Server) Restart() error {
	s.Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", s.options.Address)
	if err != nil {
		return err
	}
	s.options.Address, s.loaded, s.cached = listener.Addr().String(), map[string]int{}, ""
	running := &http.Server{Handler: http.HandlerFunc(s.serve)}
	s.http = running
	// Closing a server that has not begun to serve would leave its port open for a moment.
	serving := make(chan struct{})
	running.BaseContext = func(net.Listener) context.Context { close(serving); return context.Background() }
	go func() { _ = running.Serve(listener) }()
	<-serving
	return nil
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.paths = append(s.paths, r.URL.Path)
	s.mu.Unlock()
	s.mux.ServeHTTP(w, r)
}

// Endpoint names the server as an Ollama.
func (s *Server) Endpoint() chat.Endpoint { return chat.Endpoint{Provider: chat.Ollama, Host: s.URL} }

// Handle serves one more route, in the pattern syntax of http.ServeMux.
func (s *Server) Handle(pattern string, handler http.HandlerFunc) { s.mux.Handle(pattern, handler) }

// Add appends steps to the script.
func (s *Server) Add(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, steps...)
}

// Remaining returns the number of steps not yet used.
func (s *Server) Remaining() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.steps)
}

// Paths returns the path of every HTTP request so far, of any kind.
func (s *Server) Paths() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.paths)
}

// Requests returns the chat requests of the given kinds so far. With no kind it returns those that were Answered.
func (s *Server) Requests(kinds ...Kind) []Request {
	if len(kinds) == 0 {
		kinds = []Kind{Answered}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !slices.Contains(kinds, r.Kind) })
}

// Refusals counts the requests that were too large for their window.
func (s *Server) Refusals() int { return len(s.Requests(Oversized)) }

// Await is Requests, once there are at least n of them or ctx has ended.
func (s *Server) Await(ctx context.Context, n int, kinds ...Kind) []Request {
	for {
		s.mu.Lock()
		arrived := s.arrived
		s.mu.Unlock()
		if requests := s.Requests(kinds...); len(requests) >= n || ctx.Err() != nil {
			return requests
		}
		select {
		case <-arrived:
		case <-ctx.Done():
		}
	}
}

// object is a JSON object on its way out.
type object = map[string]any

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
