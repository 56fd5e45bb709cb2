package eval

import (
	"path/filepath"
	"strings"
	"testing"

	"heddle/agent"
	"heddle/agent/ollama"
	"heddle/internal/chat"
	"heddle/internal/ollamatest"
	"heddle/session"
	"heddle/session/checkpoint"
	"heddle/tools"
)

func heddleOn(server *ollamatest.Server) Solver {
	return Heddle(func(job Job) agent.Environment {
		builtin := tools.Builtin(job.Project)
		return agent.Environment{
			Project: job.Project, Mode: chat.ModeAsk,
			Connect:     func(at chat.Endpoint) (agent.Provider, error) { return ollama.New(at, nil) },
			Tools:       func() []tools.Tool { return builtin },
			Sessions:    session.NewStore(job.State, job.Project),
			Checkpoints: checkpoint.Open(filepath.Join(job.State, "checkpoints"), job.Project),
		}
	}, agent.Settings{Endpoint: server.Endpoint(), Model: ollamatest.ModelName, Check: "false"})
}

func TestHeddleIsCountedAndWrittenDown(t *testing.T) {
	server := ollamatest.Start(t,
		ollamatest.Say(`{"name":"read_file","arguments":{"path":"app.conf"}}`),
		ollamatest.Call(chat.EditFile, `{"path":"app.conf","old_string":"port 1","new_string":"port 9"}`),
		ollamatest.Say("The port is now 9."))
	result, transcript := try(t, parsed(t, sample), heddleOn(server))
	tokens := 0
	for _, request := range server.Requests() {
		tokens += request.Tokens
		if strings.Contains(string(request.Body), "cat want") {
			t.Error("the model saw the check")
		}
	}
	if result.Outcome != Solved || result.Strays != nil || result.Caches != nil ||
		result.Steps != 3 || result.Calls != 2 || result.Repairs == 0 || result.PromptTokens != tokens || result.OutputTokens == 0 {
		t.Errorf("%+v, %+v", result, result.Effort)
	}
	rest := transcript
	for _, want := range []string{
		"request 1", "---- system", "Set the port to 9", `"arguments"`, "---- call read_file (mended", "# keep me",
		"request 2", "---- call edit_file", "---- result ok", "request 3", "== answer\nThe port is now 9.", "+port 9",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, transcript)
		}
	}
}

func TestAServerThatCannotServeEndsTheRun(t *testing.T) {
	server := ollamatest.Start(t, ollamatest.Fail(404, "model 'scripted:latest' not found"))
	report, err := Run(t.Context(), testOptions(heddleOn(server), parsed(t, question), parsed(t, question)))
	if chat.FaultOf(err) != chat.ModelMissing || len(report.Results) != 0 {
		t.Errorf("%+v, %v", report, err)
	}
}
