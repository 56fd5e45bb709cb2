//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"heddle/internal/chat"
	"heddle/internal/e2e/terminal"
	"heddle/internal/ollamatest"
)

func TestKillAt200RandomMomentsLosesNoFinishedMessage(t *testing.T) {
	t.Parallel()
	const conversations, kills = 8, 25
	for seed := range uint64(conversations) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { killRepeatedly(t, rand.New(rand.NewPCG(seed, 0)), kills) })
	}
}

func killRepeatedly(t *testing.T, random *rand.Rand, kills int) {
	var replies atomic.Int64
	w := newWorldWith(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		var step ollamatest.Step
		n := replies.Add(1)
		if request.Last().Role == chat.User {
			step = writeFile(fmt.Sprintf("file%d.txt", n), "x")
		}
		step.Chunks, step.Rate = []string{"Reply ", fmt.Sprint(n), "."}, 1000
		return step
	}})
	run := func(message string) *process {
		return w.start(w.command("run", "--continue", "--json", "--mode", "edits", "--model", ollamatest.ModelName, message))
	}
	start := time.Now()
	run("Message 0.").exits(0)
	span := time.Since(start)

	var finished []string
	for i := range kills {
		p := run(fmt.Sprintf("Message %d.", i+1))
		time.Sleep(time.Duration(random.Float64() * float64(span)))
		_ = p.Process.Kill()
		_ = p.Wait()
		w.lacks(p.stderr.String(), "damaged", "another Heddle")
		printed := p.stdout.String()
		printed = printed[:strings.LastIndexByte(printed, '\n')+1]
		for _, message := range w.events(printed, "message") {
			finished = append(finished, message.Text)
		}
		for _, result := range w.events(printed, "tool_result") {
			finished = append(finished, result.Output)
		}
	}
	for _, request := range w.server.Requests() {
		finished = append(finished, request.Last().Text)
	}

	run("The last message.").exits(0)
	last, open := w.lastRequest(), 0
	w.has(last.Prompt(), finished...)
	for _, message := range last.Messages {
		if message.Role == chat.Tool {
			open--
		} else if open != 0 {
			t.Fatalf("a call has no result in:\n%s", last.Prompt())
		}
		open += len(message.Calls)
	}
}

// state is something that Heddle can be in the middle of.
type state struct {
	// step is the model's answer, and reached waits until that has led to the state. What it returns follows the exit.
	step    func(*ollamatest.Stall) ollamatest.Step
	reached func(*world, *ollamatest.Stall) (afterwards func())
}

func stalled(w *world, stall *ollamatest.Stall) func() {
	w.await("the request arrives", stall.Reached())
	return func() {}
}

func busyStates() map[string]state {
	return map[string]state{
		"loading":   {func(s *ollamatest.Stall) ollamatest.Step { return ollamatest.Step{Text: "Late.", Before: s} }, stalled},
		"streaming": {func(s *ollamatest.Stall) ollamatest.Step { return ollamatest.Step{Text: "Half", After: s} }, stalled},
		"reconnecting": {
			func(s *ollamatest.Stall) ollamatest.Step { return ollamatest.Step{Text: "Half", After: s} },
			func(w *world, stall *ollamatest.Stall) func() {
				stalled(w, stall)
				w.server.Stop()
				w.eventually("the partial reply is logged", func() bool { return strings.Contains(w.readLog(), "Half") })
				return func() { w.check(w.server.Restart()) }
			},
		},
		"running": {
			func(*ollamatest.Stall) ollamatest.Step { return bash("trap '' INT TERM HUP; " + lingering) },
			func(w *world, _ *ollamatest.Stall) func() { return w.child() },
		},
	}
}

func forEachSignal(t *testing.T, name string, test func(*testing.T, syscall.Signal)) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(name+"/"+signal.String(), func(t *testing.T) { test(t, signal) })
	}
}

func TestASignalEndsARunCleanlyInEveryState(t *testing.T) {
	t.Parallel()
	for name, state := range busyStates() {
		forEachSignal(t, name, func(t *testing.T, signal syscall.Signal) {
			stall := ollamatest.NewStall()
			w := newWorld(t, state.step(stall), say("Back."))
			p := w.start(w.command(runUnconfined("--json", "the task")...))
			afterwards := state.reached(w, stall)
			w.check(p.Process.Signal(signal))
			stdout, _ := p.exits(130)
			w.has(w.events(stdout, "done")[0].Reason, "interrupted")
			afterwards()
			w.heddle(0, "run", "--continue", "go on")
			w.has(w.lastRequest().Prompt(), "the task")
		})
	}
}

func TestASignalEndsTheScreenCleanlyInEveryState(t *testing.T) {
	t.Parallel()
	for name, state := range busyStates() {
		forEachSignal(t, name, func(t *testing.T, signal syscall.Signal) {
			stall := ollamatest.NewStall()
			w := newWorld(t, state.step(stall))
			s := w.open(unconfined...)
			s.enter("the task")
			afterwards := state.reached(w, stall)
			w.check(s.process.Signal(signal))
			s.exits(130)
			afterwards()
			w.open().sees("the task")
		})
	}
	for name, waiting := range map[string]struct{ keys, shows string }{
		"idle":    {"draft", "draft"},
		"asking":  {"the task" + terminal.Enter, "Waiting for you"},
		"picking": {terminal.Ctrl('p'), "Commands"},
	} {
		forEachSignal(t, name, func(t *testing.T, signal syscall.Signal) {
			w := newWorld(t, bash("touch never.txt"))
			s := w.open()
			s.press(waiting.keys)
			s.sees(waiting.shows)
			w.check(s.process.Signal(signal))
			s.exits(130)
			w.wantFile("never.txt", absent)
		})
	}
	forEachSignal(t, "compacting", func(t *testing.T, signal syscall.Signal) {
		stall := ollamatest.NewStall()
		w := newWorld(t, say("Answer one."), ollamatest.Step{Text: "Late.", Before: stall}, say("Back."))
		s := w.open()
		s.chat("the task", "Answer one.")
		s.enter("/compact")
		stalled(w, stall)
		w.check(s.process.Signal(signal))
		s.exits(130)
		w.heddle(0, "run", "--continue", "go on")
		w.has(w.lastRequest().Prompt(), "the task", "Answer one.")
	})
	forEachSignal(t, "starting", func(t *testing.T, signal syscall.Signal) {
		w := newWorld(t)
		s := w.launch(w.command("--host", silentServer(t)), 80, 24)
		s.sees("Heddle")
		w.check(s.process.Signal(signal))
		s.exits(130)
	})
}

func TestQuittingDuringACommandLeavesNoChild(t *testing.T) {
	w := newWorld(t, bash(lingering))
	s := w.open(unconfined...)
	s.enter("run it")
	gone := w.child()
	s.quit()
	gone()
}

func TestAReaderThatLeavesEndsTheRunAndItsChild(t *testing.T) {
	first := bash("sleep 600 & echo $! > child.pid; wait")
	first.Before = ollamatest.NewStall()
	w := newWorld(t, first)
	cmd := w.command(runUnconfined("--json", "run it")...)
	reader, err := cmd.StdoutPipe()
	w.check(err)
	w.check(cmd.Start())
	w.await("the request arrives", first.Before.Reached())
	w.check(reader.Close())
	first.Before.Release()
	_ = cmd.Wait()
	if !cmd.ProcessState.Exited() || cmd.ProcessState.Success() {
		t.Errorf("it ended with %s", cmd.ProcessState)
	}
	if strings.HasSuffix(w.read("child.pid"), "\n") {
		w.child()()
	}
}

func TestClosingTheWindowLeavesNoChild(t *testing.T) {
	w := newWorld(t, bash(lingering))
	s := w.open(unconfined...)
	s.enter("run it")
	gone := w.child()
	w.check(s.HangUp())
	gone()
	_, err := s.Wait()
	w.check(err)
	w.open().sees("run it")
}
