package agent

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heddle/agent/ollama"
	"heddle/internal/chat"
	"heddle/internal/ollamatest"
	"heddle/session"
	"heddle/session/checkpoint"
	"heddle/tools"
	"heddle/tools/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	for i := range retryDelays {
		retryDelays[i] = time.Millisecond
	}
	os.Exit(m.Run())
}

// rig is an agent on a scripted server, in a throwaway project.
type rig struct {
	*testing.T
	*Agent
	server   *ollamatest.Server
	env      Environment
	settings Settings
	seen     []Event
	quit     func()
}

type memoryRules []string

func (r *memoryRules) List() []string        { return *r }
func (r *memoryRules) Add(rule string) error { *r = append(*r, rule); return nil }

func script(steps ...ollamatest.Step) ollamatest.Options { return ollamatest.Options{Steps: steps} }

func interactive(mode chat.Mode) func(*rig) {
	return func(r *rig) { r.env.Interactive, r.env.Mode = true, mode }
}

func windowOf(tokens int) func(*rig) {
	return func(r *rig) { r.settings.Options.NumCtx = &tokens }
}

func speaking(dialect chat.Dialect) func(*rig) { return func(r *rig) { r.settings.Dialect = dialect } }

func start(t *testing.T, options ollamatest.Options, changes ...func(*rig)) *rig {
	t.Helper()
	project, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	data := t.TempDir()
	offered := tools.Builtin(project)
	r := &rig{T: t, server: ollamatest.StartWith(t, options)}
	r.env = Environment{
		Project: project, Mode: chat.ModeAuto, Unconfined: true, Rules: &memoryRules{},
		Connect:  func(endpoint chat.Endpoint) (Provider, error) { return ollama.New(endpoint, nil) },
		Tools:    func() []tools.Tool { return offered },
		Sessions: session.NewStore(data, project), Checkpoints: checkpoint.Open(filepath.Join(data, "checkpoints"), project),
	}
	r.settings = Settings{Endpoint: r.server.Endpoint(), Model: ollamatest.ModelName}
	for _, change := range changes {
		change(r)
	}
	t.Cleanup(r.checkHistories)
	r.launch()
	return r
}

// checkHistories holds every request of every test to what the strictest chat templates accept.
func (r *rig) checkHistories() {
	for _, request := range r.server.Requests(ollamatest.Answered, ollamatest.WarmUp, ollamatest.Oversized) {
		open, previous := 0, chat.Role("")
		for i, message := range request.Messages {
			valid := (message.Role == chat.Tool) == (open > 0) && (message.Role == chat.Tool || message.Role != previous)
			switch message.Role {
			case chat.System:
				valid = i == 0
			case chat.Tool:
				open--
			case chat.Assistant:
				open = len(message.Calls)
				valid = valid && previous != chat.System && (message.Text != "" || open > 0)
			}
			if previous = message.Role; !valid || (open > 0 && i == len(request.Messages)-1) {
				r.Errorf("message %d is out of place in:\n%s", i, request.Prompt())
				return
			}
		}
	}
}

func (r *rig) launch() {
	ctx, cancel := context.WithCancel(r.Context())
	agent := New(r.env)
	r.Agent, r.seen = agent, nil
	r.quit = func() {
		cancel()
		for range agent.Events() { // drained, so that Run can end
		}
	}
	r.Cleanup(r.quit)
	go agent.Run(ctx)
	r.Send(Open{Latest: true})
	r.Send(Reconfigure{Settings: r.settings})
}

func next[E Event](r *rig) E {
	r.Helper()
	for {
		select {
		case event := <-r.Events():
			r.seen = append(r.seen, event)
			if wanted, ok := event.(E); ok {
				return wanted
			}
		case <-time.After(2 * time.Minute):
			r.Fatalf("no %T after %+v", *new(E), r.seen)
		}
	}
}

func all[E Event](r *rig) (events []E) {
	for _, event := range r.seen {
		if wanted, ok := event.(E); ok {
			events = append(events, wanted)
		}
	}
	return events
}

func (r *rig) do(op Op, want Ending) TurnEnded {
	r.Helper()
	r.Send(op)
	return r.end(want)
}

func (r *rig) end(want Ending) TurnEnded {
	r.Helper()
	end := next[TurnEnded](r)
	if end.Ending != want {
		r.Fatalf("turn ended %q (%s), want %q; notices: %+v", end.Ending, end.Problem, want, all[Notice](r))
	}
	return end
}

func (r *rig) chat(text string) TurnEnded { r.Helper(); return r.do(Submit{Text: text}, Finished) }

func (r *rig) decide(answer Answer, reason string) Question {
	r.Helper()
	question := next[Question](r)
	r.Send(Decide{ID: question.ID, Answer: answer, Reason: reason})
	return question
}

func (r *rig) lastRequest() ollamatest.Request {
	requests := r.server.Requests()
	return requests[len(requests)-1]
}

func (r *rig) put(name, text string) {
	r.Helper()
	path := filepath.Join(r.env.Project, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) file(name string) string {
	data, err := os.ReadFile(filepath.Join(r.env.Project, name))
	if err != nil {
		return "missing"
	}
	return string(data)
}

func (r *rig) holds(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func (r *rig) lacks(text, part string) {
	r.Helper()
	if strings.Contains(text, part) {
		r.Fatalf("%q should not be in:\n%s", part, text)
	}
}

func (r *rig) notices() string {
	var text strings.Builder
	for _, notice := range all[Notice](r) {
		text.WriteString(notice.Text + "\n")
	}
	return text.String()
}

func equal[V comparable](r *rig, got, want V) {
	r.Helper()
	if got != want {
		r.Fatalf("got %+v, want %+v", got, want)
	}
}

var (
	say  = ollamatest.Say
	call = ollamatest.Call
)

func writes(name, text string) ollamatest.Step {
	return call(chat.WriteFile, string(chat.JSON(map[string]string{"path": name, "content": text})))
}
