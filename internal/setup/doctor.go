package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/repair"
	"heddle/internal/chat"
	"heddle/prompt"
)

// Health is the verdict of one check.
type Health string

// The verdicts. Only Failing should fail the doctor as a whole.
const (
	Healthy Health = "ok"
	Warning Health = "warn"
	Failing Health = "fail"
	Skipped Health = "skip"
)

// Check is one finding of the doctor, with the way out unless it is healthy.
type Check struct {
	Name        string
	Health      Health
	Detail, Fix string
}

// Doctor checks the server, the model, a real tool call, the window and the GPU, and reports each as it ends.
// It starts no program and downloads nothing; the call loads the model. Plan returns how Heddle would run the model.
func Doctor(ctx context.Context, options Options, plan func(chat.Model) prompt.Plan, report func(Check)) {
	pending := []string{"server", "model", "tool call", "window", "gpu"}
	note := func(check Check) {
		check.Name, pending = pending[0], pending[1:]
		report(check)
	}
	defer func() {
		for len(pending) > 0 {
			note(Check{Health: Skipped, Detail: "An earlier check failed."})
		}
	}()
	j, err := begin(options, nil)
	if err != nil {
		note(failed(err))
		return
	}
	server := j.checkServer(ctx)
	note(server)
	if server.Health == Failing {
		return
	}
	model, err := j.resolve(ctx)
	if err != nil {
		note(failed(err))
		return
	}
	note(Check{Health: Healthy, Detail: strings.TrimSuffix(model.Name+" · "+Choice{Model: model, Installed: true}.Detail(), " · ")})
	use := plan(model)
	note(j.checkCall(ctx, model, use))
	residence, err := promptly(ctx, func(ctx context.Context) (chat.Residence, error) { return j.server.Residence(ctx, model.Name) })
	if err != nil {
		note(failed(err))
		return
	}
	note(checkWindow(*use.Options.NumCtx, residence))
	note(checkGPU(residence))
}

func failed(err error) Check {
	if failure, ok := errors.AsType[*chat.Failure](err); ok {
		return Check{Health: Failing, Detail: failure.Cause, Fix: failure.Fix}
	}
	return Check{Health: Failing, Detail: err.Error()}
}

// oldestOllama is the first version known to heed truncate:false and shift:false.
var oldestOllama = []int{0, 12, 6}

func outdated(version string) bool {
	var numbers []int
	release, _, _ := strings.Cut(version, "-")
	for part := range strings.SplitSeq(release, ".") {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	// A build from source calls itself 0.0.0.
	return slices.Max(numbers) > 0 && slices.Compare(numbers, oldestOllama) < 0
}

func (j *job) checkServer(ctx context.Context) Check {
	if j.ollama == nil {
		if _, err := promptly(ctx, j.server.List); err != nil {
			return failed(err)
		}
		return Check{Health: Healthy, Detail: "An OpenAI-compatible server answers."}
	}
	version, err := promptly(ctx, j.ollama.Version)
	if _, installed := j.program(); chat.FaultOf(err) == chat.Unreachable && j.startable() && !installed {
		err = errNotInstalled
	}
	if err != nil {
		return failed(err)
	}
	check := Check{Health: Healthy, Detail: fmt.Sprintf("Ollama %s at %s", version, j.address())}
	if outdated(version) {
		check.Health, check.Detail, check.Fix = Warning, check.Detail+" may drop old messages without a word.", "Update Ollama."
	}
	return check
}

// checkCall has the model call a tool in the way that its dialect would. Nothing is run.
func (j *job) checkCall(ctx context.Context, model chat.Model, use prompt.Plan) Check {
	tools := []chat.ToolSpec{{Name: chat.ReadFile, Description: "Read a file.", Params: []chat.Param{{Name: "path", Type: "string", Required: true}}}}
	request := chat.Request{Model: model.Name, Options: use.Options, Think: use.Think, Tools: tools}
	request.Options.Temperature = new(0.0)
	system := "You act by calling tools."
	if use.Dialect != chat.Native {
		request.Tools, request.Format = nil, prompt.ContractFormat(tools)
		request.Options.NumPredict = new(200)
		system = `To read a file, answer with one line of JSON: {"tool":"read_file","args":{"path":"the file"}}`
	}
	request.Messages = []chat.Message{{Role: chat.System, Text: system}, {Role: chat.User, Text: "Read the file notes.txt."}}
	reply, err := j.server.Chat(ctx, request, nil)
	if err != nil {
		return failed(err)
	}
	calls, manner := reply.Message.Calls, "a native call"
	if len(calls) == 0 {
		calls, manner = repair.Recover(reply.Message.Text, tools).Calls, "a call written as text"
	}
	if !slices.ContainsFunc(calls, func(call chat.Call) bool { _, err := repair.Mend(call, tools); return err == nil }) {
		fix := "Pick a larger model with /model."
		if use.Dialect == chat.Native {
			fix = "Set toolCalls in the config to strict or guided, or pick a larger model with /model."
		}
		said := cmp.Or(strings.TrimSpace(reply.Message.Text), "nothing")
		return Check{Health: Failing, Detail: fmt.Sprintf("Asked to read a file, the model made no valid call. It said %.80q.", said), Fix: fix}
	}
	detail := fmt.Sprintf("The model made %s (dialect %s)", manner, use.Dialect)
	if reply.Writing > 0 && reply.Usage.Output > 0 {
		detail += fmt.Sprintf(" at %.0f tokens/s", float64(reply.Usage.Output)/reply.Writing.Seconds())
	}
	return Check{Health: Healthy, Detail: detail + "."}
}

func checkWindow(asked int, residence chat.Residence) Check {
	const comfortable = 4096
	switch {
	case !residence.Loaded:
		return Check{Health: Skipped, Detail: "The model is not loaded."}
	case residence.Window == 0:
		return Check{
			Health: Warning, Detail: fmt.Sprintf("The server does not tell its window, so Heddle assumes %d tokens.", asked),
			Fix: "Set num_ctx to the true size.",
		}
	case residence.Window < asked:
		return Check{
			Health: Warning, Detail: fmt.Sprintf("Heddle asked for %d tokens, and the model was loaded with %d.", asked, residence.Window),
			Fix: "Lower --num-ctx, or start the server with a larger window.",
		}
	case asked < comfortable:
		return Check{
			Health: Warning, Detail: fmt.Sprintf("%d tokens hold little more than one short file.", asked),
			Fix: "Raise --num-ctx if the model and the memory allow.",
		}
	}
	return Check{Health: Healthy, Detail: fmt.Sprintf("%d tokens", asked)}
}

func checkGPU(residence chat.Residence) Check {
	switch {
	case residence.Bytes == 0:
		return Check{Health: Skipped, Detail: "The server does not tell where the model is."}
	case residence.Spilled():
		share := size(residence.GPUBytes) + " of " + size(residence.Bytes)
		return Check{
			Health: Warning, Detail: "Only " + share + " fit on the GPU, which makes the model much slower.",
			Fix: "Lower --num-ctx, or pick a smaller model with /model.",
		}
	case residence.GPUBytes == 0:
		return Check{Health: Healthy, Detail: fmt.Sprintf("None in use: the model takes %s and runs on the CPU.", size(residence.Bytes))}
	}
	return Check{Health: Healthy, Detail: fmt.Sprintf("All %s are on the GPU.", size(residence.Bytes))}
}
