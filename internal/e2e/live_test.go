//go:build unix && live

package e2e

import (
	"os"
	"strings"
	"testing"

	"heddle/internal/e2e/terminal"
)

// liveModel is too small to solve anything, so these tests are about mechanics alone.
const liveModel = "smollm2:135m"

func newLiveWorld(t *testing.T) *world {
	t.Helper()
	host := os.Getenv("HEDDLE_LIVE_HOST")
	if host == "" {
		t.Fatalf("set HEDDLE_LIVE_HOST to an Ollama that has %s", liveModel)
	}
	w := newMachine(t, host)
	w.write(userConfig, "model: "+liveModel+"\nmaxSteps: 4\noptions: {temperature: 0, seed: 1, num_predict: 64}\n")
	return w
}

// liveRun accepts any ending that the model can cause.
func (w *world) liveRun(args ...string) string {
	w.Helper()
	p := w.start(w.command(append([]string{"run", "--json"}, args...)...))
	_ = p.Wait()
	stdout := p.stdout.String()
	if done := w.events(stdout, "done"); len(done) != 1 || len(w.events(stdout, "count")) == 0 {
		w.Fatalf("the model never answered:\n%s\n%s", stdout, &p.stderr)
	}
	return stdout
}

func TestLiveRunIsCountedAndContinued(t *testing.T) {
	w := newLiveWorld(t)
	first := w.liveRun("What is the capital of France?")
	usage := w.events(first, "usage")
	if last := usage[len(usage)-1]; last.Window != 2048 || last.Used == 0 || last.Used > last.Window {
		t.Errorf("the gauge shows %d/%d", last.Used, last.Window)
	}
	w.liveRun("--continue", "And of Spain?")
	list, _ := w.heddle(0, "sessions")
	page, _ := w.heddle(0, "sessions", "export", strings.Fields(list)[0])
	w.has(page, "France", "Spain")
}

func TestLiveServerNamesAMissingModel(t *testing.T) {
	w := newLiveWorld(t)
	_, stderr := w.heddle(1, "run", "--model", "heddle-absent:1b", "hi")
	w.has(stderr, "heddle-absent:1b", "heddle setup")
}

func TestLiveDoctorFindsTheServerAndModel(t *testing.T) {
	w := newLiveWorld(t)
	p := w.start(w.command("doctor"))
	_ = p.Wait() // The model may well fail the tool call.
	w.has(p.stdout.String(), "Ollama", liveModel, "2048")
}

func TestLiveScreenIsInterruptedAndResumed(t *testing.T) {
	w := newLiveWorld(t)
	s := w.launch(w.command(), 100, 30)
	s.sees(liveModel, "/2048")
	s.enter("Tell me a long story about a loom.", "esc stop")
	s.press(terminal.Escape)
	s.idle()
	s.enter("/tokens", "Remaining")
	s.quit()
	w.launch(w.command(), 100, 30).sees("Tell me a long story about a loom.")
}
