//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"sync/atomic"
	"testing"

	"heddle/internal/ollamatest"
)

// silentServer accepts requests and never answers.
func silentServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	t.Cleanup(server.Close)
	return server.URL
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

// sabotage stands before the world's server and answers the nth HTTP request, counting from 1, with a fault.
// The channel is closed when that request arrives.
func (w *world) sabotage(nth int64, fault http.HandlerFunc) (host string, struck <-chan struct{}) {
	target, err := url.Parse(w.server.URL)
	w.check(err)
	proxy, reached := httputil.NewSingleHostReverseProxy(target), make(chan struct{})
	var count atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if count.Add(1) != nth {
			proxy.ServeHTTP(reply, request)
			return
		}
		// A server notices that its client has left only once it has read the body.
		_, _ = io.Copy(io.Discard, request.Body)
		close(reached)
		fault(reply, request)
	}))
	w.Cleanup(server.Close)
	return server.URL, reached
}

func TestAServerThatFailsAtAnyRequestLosesNothing(t *testing.T) {
	t.Parallel()
	faults := map[string]http.HandlerFunc{
		"killed":  func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"garbage": func(reply http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(reply, "\x00\xff\x1b[2J{\n") },
		"stalled": func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() },
	}
	points := []struct {
		name string
		// logged says that the turn has begun by then.
		logged bool
	}{{"the list", false}, {"the description", false}, {"the call", true}, {"the loaded window", true}, {"the answer", true}}
	for name, fault := range faults {
		for i, point := range points {
			t.Run(fmt.Sprint(name, " at ", point.name), func(t *testing.T) {
				w := newWorld(t, bash("ls"), say("Done."), say("Done."), say("Done."))
				host, struck := w.sabotage(int64(i+1), fault)
				p := w.start(w.command("run", "--json", "--host", host, "the task"))
				w.await("the fault strikes", struck)
				code := 1
				if name == "stalled" {
					w.check(p.Process.Signal(os.Interrupt))
					code = 130
				} else if point.logged {
					code = 0
				}
				stdout, stderr := p.exits(code)
				w.lacks(stdout+stderr, "\x1b", "panic", "internal error")
				if done := w.events(stdout, "done"); len(done) != 1 {
					t.Fatalf("stdout is %s", stdout)
				}
				if point.logged {
					w.heddle(0, "run", "--continue", "go on")
					w.has(w.lastRequest().Prompt(), "the task")
				} else {
					w.has(stderr, map[int]string{1: host, 130: "interrupted"}[code])
				}
			})
		}
	}
}

func TestAServerThatFailsDuringAWarmUpOrASummaryLosesNothing(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]ollamatest.Ending{"dropped": ollamatest.Drop, "garbage": ollamatest.Garbage} {
		t.Run(name, func(t *testing.T) {
			broken := ollamatest.Step{End: ending}
			w := newWorldWith(t, ollamatest.Options{
				Steps:  []ollamatest.Step{say("Answer one."), broken, say("The user likes twill.")},
				WarmUp: func(ollamatest.Request) ollamatest.Step { return broken },
			})
			s := w.open()
			w.eventually("a warm-up arrives", func() bool { return len(w.server.Requests(ollamatest.WarmUp)) > 0 })
			s.chat("the task", "Answer one.")
			s.chat("/compact", "ompacted")
			s.enter("/summary", "The user likes twill.")
		})
	}
}
