//go:build unix && stress

package e2e

import (
	"fmt"
	"testing"

	"heddle/internal/ollamatest"
)

// The full sizes.
const (
	floodBytes    = 1 << 30
	longTaskCalls = 300
)

func TestAThousandTurnsStaySmall(t *testing.T) {
	w := newWorldWith(t, ollamatest.Options{Respond: func(request ollamatest.Request) ollamatest.Step {
		if request.Unstreamed {
			return say("Numbers were exchanged.")
		}
		return say(varied(200, " ") + "\n\nRe:" + request.Last().Text)
	}})
	s := w.open("--num-ctx", "4096")
	for turn := range 1000 {
		s.chat(fmt.Sprintf("n%d.", turn), fmt.Sprintf("Re:n%d.", turn))
	}
	s.stayedSmall()
}
