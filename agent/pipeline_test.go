package agent

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"heddle/internal/chat"
)

func TestDenseOutputKeepsWholeLinesAndItsSpillFile(t *testing.T) {
	for _, lines := range []int{300, 5000} {
		var dense strings.Builder
		for i := range lines {
			fmt.Fprintf(&dense, "<%09d>\n", i)
		}
		r := start(t, script(call(chat.Bash, `{"command":"cat dense.txt; exit 3"}`), say("ok")), windowOf(8192))
		r.put("dense.txt", dense.String())
		r.chat("show it")
		shape := regexp.MustCompile(`^(?:<\d{9}>\n)+\[\d+ lines cut; read them in (.+)\]\n(?:<\d{9}>\n)+\[exit 3\]$`)
		found := shape.FindStringSubmatch(r.lastRequest().Last().Text)
		if found == nil {
			t.Fatalf("%d lines became:\n%s", lines, r.lastRequest().Last().Text)
		}
		whole, err := os.ReadFile(found[1])
		equal(r, err, nil)
		equal(r, string(whole)+"\n", dense.String())
	}
}

func TestACallsTimeLeavesOutTheWaitForAnAnswer(t *testing.T) {
	blocked := call(chat.Bash, `{"command":"sh fails.sh"}`)
	r := start(t, script(say("Hello."), blocked, say("ok")), interactive(chat.ModeAuto), func(r *rig) { r.env.Unconfined = false })
	r.put("fails.sh", "echo Read-only file system; exit 1")
	r.chat("hi")
	began := time.Now()
	r.Send(Submit{Text: "go"})
	question := next[Question](r)
	if !strings.Contains(question.Title, "without the sandbox") {
		t.Skip("there is no sandbox here")
	}
	const pondering = 300 * time.Millisecond
	time.Sleep(pondering)
	r.Send(Decide{ID: question.ID, Answer: Once})
	if elapsed, most := next[CallEnded](r).Elapsed, time.Since(began)-pondering; elapsed <= 0 || elapsed > most {
		t.Errorf("the call took %v of at most %v", elapsed, most)
	}
}

func TestAnUndoThatChangesNoFilesSaysSo(t *testing.T) {
	r := start(t, script(say("Hello.")), interactive(chat.ModeAsk))
	r.chat("hi")
	r.Send(Rewind{})
	r.decide(Once, "")
	r.end(Finished)
	r.holds(r.notices(), "Undone. No files changed.")
}
