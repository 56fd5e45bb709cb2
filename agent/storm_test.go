package agent

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

// erratic is a model that does all that a model can do, in any order.
func erratic(seed uint64) ollamatest.Options {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 1))
	return ollamatest.Options{Respond: func(ollamatest.Request) ollamatest.Step {
		mu.Lock()
		defer mu.Unlock()
		n := random.IntN(1000)
		read := call(chat.ReadFile, fmt.Sprintf(`{"path":"big.txt","offset":%d}`, n%200+1))
		write := writes(fmt.Sprintf("%d.txt", n), filler(n, 5))
		steps := []ollamatest.Step{
			read, read, write, {Text: "Both.", Thinking: "Hm.", Calls: append(read.Calls, write.Calls...)}, call("nonsense", `{}`),
			say("Done."), say("Done."), say(filler(n, 20)), say("Let me read it."), say("FALLBACK"), say(prose(read)),
			{Swallowed: true}, {Thinking: "Hm."}, {Text: "Cut", End: ollamatest.Length}, {Text: "Lost", End: ollamatest.Drop},
			ollamatest.Fail(500, "no"), ollamatest.Fail(400, "the input length exceeds the context length"),
		}
		return steps[random.IntN(len(steps))]
	}}
}

func prose(step ollamatest.Step) string {
	return fmt.Sprintf(`{"tool":%q,"args":%s}`, step.Calls[0].Name, step.Calls[0].Args)
}

// TestNothingIsLostInAStormOfOps sends random Ops at random moments. The rig checks every request as well.
func TestNothingIsLostInAStormOfOps(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			r := start(t, erratic(seed), interactive(chat.ModeEdits), windowOf(2048<<(seed%2)), speaking([]chat.Dialect{chat.Native, chat.Native, chat.Strict}[seed%3]))
			r.put("big.txt", filler(0, 300))
			ops := []Op{
				Interrupt{}, Interrupt{}, TakeBack{}, Compact{}, Retry{}, Rewind{}, Redo{}, Reconfigure{Settings: r.settings},
				SetMode{Mode: chat.ModePlan}, SetMode{Mode: chat.ModeEdits}, SetMode{Mode: chat.ModeAsk},
			}
			var sent []string
			busy, running := false, ""
			for waiting := 0; len(sent) < 40 || busy || waiting > 0; {
				if len(sent) < 40 && (random.IntN(25) == 0 || (!busy && waiting == 0)) {
					if random.IntN(2) == 0 {
						r.Send(ops[random.IntN(len(ops))])
					}
					sent = append(sent, fmt.Sprintf("<message %d>", len(sent)))
					r.Send(Submit{Text: sent[len(sent)-1]})
				}
				switch event := next[Event](r).(type) {
				case TurnStarted:
					equal(r, busy, false)
					busy = true
				case TurnEnded:
					equal(r, busy && running == "", true)
					r.lacks(event.Problem, "internal error")
					busy = false
				case CallStarted:
					equal(r, running, "")
					running = event.Call.ID
				case CallEnded:
					equal(r, running, event.ID)
					running = ""
				case Question:
					r.Send(Decide{ID: event.ID, Answer: Answer(random.IntN(2))})
				}
				waiting = r.unaccounted(sent)
			}
		})
	}
}

// unaccounted counts the messages that have neither entered the conversation nor come back.
func (r *rig) unaccounted(sent []string) (count int) {
	var seen strings.Builder
	for _, event := range r.seen {
		switch event := event.(type) {
		case UserMessage:
			seen.WriteString(event.Text)
		case Returned:
			seen.WriteString(event.Text)
		}
	}
	for _, text := range sent {
		if !strings.Contains(seen.String(), text) {
			count++
		}
	}
	return count
}
