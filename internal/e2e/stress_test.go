//go:build unix && stress

package e2e

import (
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

// The full sizes.
const (
	floodBytes    = 1 << 30
	longTaskCalls = 300
)

// converse takes the turns from one number up to another.
func (s *screen) converse(from, to int) {
	for turn := from; turn < to; turn++ {
		s.chat(fmt.Sprintf("n%d.", turn), fmt.Sprintf("Re:n%d.", turn))
	}
}

// goroutines ends the process with the signal on which Go lists them, and counts them.
func (s *screen) goroutines() int {
	s.w.Helper()
	shown := len(s.Output())
	s.w.check(s.process.Signal(syscall.SIGQUIT))
	_, err := s.Wait()
	s.w.check(err)
	return strings.Count(string(s.Output()[shown:]), "\ngoroutine ")
}

func TestAThousandTurnsKeepMemoryAndGoroutinesFlat(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is read from /proc")
	}
	// The history is held whole, so some growth is due. A goroutine or two may be on their way out.
	const spareMiB, spareGoroutines = 24, 5
	asked := ""
	w := newWorldWith(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		switch last := request.Last(); {
		case request.Unstreamed:
			return say("Numbers were exchanged.")
		case last.Role == chat.User:
			asked = last.Text[strings.LastIndex(last.Text, "n"):]
			if strings.HasSuffix(asked, "0.") {
				return bash("echo " + asked + " > turn.txt")
			}
		}
		return say(varied(200, " ") + "\n\nRe:" + asked)
	}})
	flags := append([]string{"--new", "--num-ctx", "4096"}, unconfined...)
	s := w.open(flags...)
	s.converse(0, 20)
	few := s.goroutines()

	s = w.open(flags...)
	s.converse(0, 100)
	early := s.memoryMiB("VmRSS")
	s.converse(100, 1000)
	late := s.memoryMiB("VmRSS")
	s.stayedSmall()
	many := s.goroutines()
	t.Logf("%d MiB after 100 turns and %d after 1,000; %d goroutines after 20 turns and %d after 1,000", early, late, few, many)
	if late > early+spareMiB || few == 0 || many > few+spareGoroutines {
		t.Error("that is not flat")
	}
}
