//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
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

// memoryMiB reads one of the sizes in the process's status. It needs Linux.
func (s *screen) memoryMiB(field string) int {
	s.w.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Pid))
	s.w.check(err)
	_, value, _ := strings.Cut(string(status), field+":")
	var kib int
	_, err = fmt.Sscan(value, &kib)
	s.w.check(err)
	return kib >> 10
}

// stayedSmall reads the peak from /proc, because the one in an exit status includes the parent's size at the fork.
func (s *screen) stayedSmall() {
	s.w.Helper()
	if runtime.GOOS != "linux" {
		return
	}
	peak := s.memoryMiB("VmHWM")
	s.w.Logf("peak memory: %d MiB", peak)
	if peak > memoryCapMiB {
		s.w.Errorf("that is over %d MiB", memoryCapMiB)
	}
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

func TestHostileFilesFitTheWindowAndLeaveTheScreenWhole(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{"a 1 MB line": "start" + varied(1<<20, ""), "invalid UTF-8": "start \xff\xfe\xc3 end\n"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t,
				ollamatest.Call(chat.ReadFile, `{"path":"odd.txt"}`), ollamatest.Call(chat.SearchFiles, `{"pattern":"start"}`), bash("cat odd.txt"),
				ollamatest.Call(chat.EditFile, `{"path":"odd.txt","old_string":"start","new_string":"begin"}`), say("Handled."))
			w.write("odd.txt", text)
			s := w.open("--mode", "edits")
			s.chat("go", "Handled.")
			for n := 2; n <= 4; n++ {
				w.has(w.request(n).Last().Text, "start")
			}
			if w.read("odd.txt") != "begin"+strings.TrimPrefix(text, "start") || w.server.Refusals() > 0 {
				t.Errorf("%d requests did not fit, and the file starts %.40q", w.server.Refusals(), w.read("odd.txt"))
			}
			s.enter("/diff", "Changed in this conversation")
			s.stayedSmall()
			s.quit()
			w.lacks(string(s.Output()), "\xff")
		})
	}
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

// onAFullDisk runs heddle with files limited to 12 KiB, which fails a write halfway, as a full disk does.
func (w *world) onAFullDisk(args string) (stdout, stderr string) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), "bash", "-c", `ulimit -f 12; exec "$0" `+args, binary)
	cmd.Dir, cmd.Env = w.project, w.env
	return w.start(cmd).exits(0)
}

func TestAFullDiskIsReportedAndDamagesNothing(t *testing.T) {
	w := newWorld(t, say("Saved reply."), say(varied(20_000, " ")), say("Back."))
	w.heddle(0, "run", "first")
	_, stderr := w.onAFullDisk("run --continue second")
	w.has(stderr, "not being saved")
	_, stderr = w.heddle(0, "run", "--continue", "third")
	w.lacks(stderr, "damaged")
	w.has(w.request(3).Prompt(), "first", "Saved reply.", "second")
}

func TestAFullDiskLeavesAnEditedFileWhole(t *testing.T) {
	w := newWorld(t, ollamatest.Call(chat.EditFile, `{"path":"big.txt","old_string":"start","new_string":"begin"}`), say("It failed."))
	text := "start\n" + varied(20_000, "\n")
	w.write("big.txt", text)
	_, stderr := w.onAFullDisk("run --mode edits go")
	w.has(stderr, "cannot be undone")
	w.has(w.request(2).Last().Text, "too large")
	w.wantFile("big.txt", text)
	if files, err := os.ReadDir(w.project); err != nil || len(files) != 1 {
		t.Errorf("the project holds %v, %v", files, err)
	}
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
