//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

// memoryCapMiB is well above Heddle's usual size, and well below what holding a flood would take.
const memoryCapMiB = 192

// stayedSmall reads the peak from /proc, because the one in an exit status includes the parent's size at the fork.
func (s *screen) stayedSmall() {
	s.w.Helper()
	if runtime.GOOS != "linux" {
		return
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Pid))
	s.w.check(err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	_, err = fmt.Sscan(peak, &kib)
	s.w.check(err)
	if s.w.Logf("peak memory: %d MiB", kib>>10); kib>>10 > memoryCapMiB {
		s.w.Errorf("that is over %d MiB", memoryCapMiB)
	}
}

// silentServer accepts requests and never answers.
func silentServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAFloodOfOutputFitsTheWindowAndMemory(t *testing.T) {
	w := newWorld(t, bash(fmt.Sprintf("echo first; yes 'a line of output' | head -c %d; echo last", floodBytes)), say("Survived."))
	s := w.open(unconfined...)
	s.chat("flood", "Survived.")
	w.has(w.request(2).Last().Text, "first", "last")
	s.stayedSmall()
	if refusals := w.server.Refusals(); refusals > 0 {
		t.Errorf("%d requests did not fit", refusals)
	}
}

func TestACommandThatNeverStopsPrintingTimesOut(t *testing.T) {
	w := newWorld(t, ollamatest.Call(chat.Bash, `{"command":"yes","timeout":1}`), say("Gave up."))
	s := w.open(unconfined...)
	s.chat("flood", "Gave up.")
	w.has(strings.ToLower(w.request(2).Last().Text), "time")
	s.stayedSmall()
}

// varied is text of a length that no guard against repetition objects to.
func varied(length int, separator string) string {
	var text strings.Builder
	for i := 0; text.Len() < length; i++ {
		fmt.Fprintf(&text, "w%x%s", i*2654435761, separator)
	}
	return text.String()
}

func TestHostileRepliesLeaveTheScreenWhole(t *testing.T) {
	t.Parallel()
	var table strings.Builder
	table.WriteString("| n | square |\n|---|---|\n")
	for i := range 2000 {
		fmt.Fprintf(&table, "| %d | %d |\n", i, i*i)
	}
	for name, text := range map[string]string{
		"a 1 MB line":       varied(1<<20, ""),
		"200 nested quotes": strings.Repeat("> ", 200) + "deep",
		"a 2,000-row table": table.String(),
		"invalid UTF-8":     "bad \xff\xfe\xc3 bytes &#27;[2J",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, ollamatest.Step{Chunks: []string{text, "\n\nThe end."}, Output: 10})
			s := w.open()
			s.chat("go", "The end.")
			s.press("still typing")
			s.sees("still typing", ollamatest.ModelName)
			s.stayedSmall()
		})
	}
}

func TestBinaryOutputOfACommandStaysText(t *testing.T) {
	w := newWorld(t, bash(`printf 'before \377\376 \033]0;owned\007 \033[2J after'`), say("Printed."))
	s := w.open(unconfined...)
	s.chat("print", "Printed.")
	s.quit()
	w.has(w.request(2).Last().Text, "before", "after")
	w.lacks(string(s.Output()), "\x1b]0;owned", "\xff")
}

func TestALargePasteArrivesByteForByteAndA5MBOneIsRefused(t *testing.T) {
	w := newWorld(t, say("Got it."))
	s := w.open()
	code := "func f() {\n" + strings.Repeat("\tif a < b {\t// 注\n\t}\n", 100) + "}"
	w.check(s.Paste(code))
	s.chat("", "Got it.")
	w.has(w.request(1).Last().Text, code)

	w.check(s.Paste(varied(5<<20, " \n")))
	s.enter("", "tokens", "16384 has room")
	s.idle()
	s.sees("Pasted")
	s.stayedSmall()
	if requests := len(w.server.Requests()); requests != 1 {
		t.Errorf("%d requests were sent", requests)
	}
}

func TestATinyTerminalAndAResizeStormAreSurvived(t *testing.T) {
	reply := ollamatest.Step{Text: "# Title\n\n" + varied(2000, " ") + "\n\nFin.", After: ollamatest.NewStall()}
	w := newWorld(t, bash("ls"), reply)
	s := w.launch(w.command(), 20, 5)
	s.sees("ask")
	s.enter("hi", "Fin.")
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		w.check(s.Resize(1+random.IntN(200), 1+random.IntN(60)))
	}
	reply.After.Release()
	w.check(s.Resize(100, 30))
	s.sees("Fin.", ollamatest.ModelName, "/16384")
	s.idle()
	s.quit()
}

func TestAServerThatBreaksOffIsTriedAgain(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]ollamatest.Ending{"dropped": ollamatest.Drop, "mid-line": ollamatest.MidLine, "garbage": ollamatest.Garbage} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, ollamatest.Step{Text: "The first half", End: ending}, say("The whole answer."))
			stdout, _ := w.heddle(0, "run", "the task")
			w.has(stdout, "The whole answer.")
			w.has(w.request(2).Prompt(), "the task")
		})
	}
}

func TestAKilledServerLosesNothingAndIsFoundAgain(t *testing.T) {
	w := newWorld(t, ollamatest.Step{Text: "The first half", After: ollamatest.NewStall()}, say("The whole answer."))
	s := w.open()
	s.enter("the task", "The first half")
	w.server.Stop()
	s.sees("reconnecting", "The first half")
	w.check(w.server.Restart())
	s.sees("The whole answer.")
}

func TestAnotherProgramAtTheHostGetsAPlainMessage(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		_, _ = reply.Write([]byte("<html>\x1b[2J\xff\x00"))
	}))
	defer server.Close()
	w := newMachine(t, server.URL)
	stdout, stderr := w.heddle(1, "run", "hi")
	w.has(stderr, server.Listener.Addr().String())
	w.lacks(stdout+stderr, "\x1b", "panic")
}

func TestAnUnwritableHomeIsReportedAndWorkGoesOn(t *testing.T) {
	w := newWorld(t, say("Headless works."), say("The screen works."))
	// A file in the folder's place stops root too.
	w.write("~/data", "")
	stdout, stderr := w.heddle(0, "run", "hi")
	w.has(stdout, "Headless works.")
	w.has(stderr, "not being saved")
	s := w.open()
	s.chat("hi", "The screen works.")
	s.sees("not being saved")
	s.quit()
}

func TestAFullDiskIsReportedAndDamagesNothing(t *testing.T) {
	w := newWorld(t, say("Saved reply."), say(varied(20_000, " ")), say("Back."))
	w.heddle(0, "run", "first")
	// A limit on the size of files fails a write halfway, as a full disk does.
	cmd := exec.CommandContext(t.Context(), "bash", "-c", `ulimit -f 12; exec "$0" run --continue second`, binary)
	cmd.Dir, cmd.Env = w.project, w.env
	_, stderr := w.start(cmd).exits(0)
	w.has(stderr, "not being saved")
	_, stderr = w.heddle(0, "run", "--continue", "third")
	w.lacks(stderr, "damaged")
	w.has(w.request(3).Prompt(), "first", "Saved reply.", "second")
}

func TestALongTaskInASmallWindowKeepsTheTask(t *testing.T) {
	calls := 0
	w := newWorldWith(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		if request.Unstreamed {
			return say("Many pages were read.")
		}
		if calls++; calls > longTaskCalls {
			return say("All read.")
		}
		return ollamatest.Call(chat.ReadFile, fmt.Sprintf(`{"path":"big.txt","offset":%d}`, calls*10))
	}})
	w.write("big.txt", varied(200_000, " and more words\n"))
	stdout, _ := w.heddle(0, "run", "--num-ctx", "4096", "find the golden thread")
	w.has(stdout, "All read.")
	w.has(w.lastRequest().Prompt(), "find the golden thread")
	if refusals := w.server.Refusals(); refusals > 1 {
		t.Errorf("%d requests did not fit", refusals)
	}
}
