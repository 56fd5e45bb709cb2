package tui

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"heddle/agent"
)

var approval = agent.Question{ID: 7, Title: "Run this command?", Reason: "it is not a read-only command", Detail: "go test ./...", Always: "go test", ForCall: true}

func (s *screen) asked(q agent.Question) {
	s.emit(agent.TurnStarted{}, q)
	s.wait(flushWait)
}

func TestAnswers(t *testing.T) {
	confirmation := agent.Question{ID: 7, Title: "Undo?"}
	for name, c := range map[string]struct {
		question agent.Question
		keys     string
		want     agent.Op
	}{
		"once":            {approval, "y", agent.Decide{ID: 7, Answer: agent.Once}},
		"always":          {approval, "a", agent.Decide{ID: 7, Answer: agent.Always}},
		"no":              {approval, "n enter", agent.Decide{ID: 7}},
		"no, with reason": {approval, "n w h y enter", agent.Decide{ID: 7, Reason: "why"}},
		"second thoughts": {approval, "n x esc y", agent.Decide{ID: 7, Answer: agent.Once}},
		"arrows":          {approval, "x down enter", agent.Decide{ID: 7, Answer: agent.Always}},
		"stop":            {approval, "ctrl+c", agent.Interrupt{}},
		"plain no":        {confirmation, "a n", agent.Decide{ID: 7}},
	} {
		t.Run(name, func(t *testing.T) {
			onScreen(t, Options{}, func(s *screen) {
				s.asked(c.question)
				s.shows(c.question.Title)
				s.deliver(tea.PasteMsg{Content: "y"})
				s.press(strings.Fields(c.keys)...)
				s.sent(c.want)
				s.hides(c.question.Title)
			})
		})
	}
}

func TestKeysTypedBeforeAQuestionDoNotAnswerIt(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.emit(agent.TurnStarted{}, approval)
		for _, key := range strings.Split("any way", "") {
			s.press(key)
			s.wait(typingWait / 2)
		}
		s.sent()
		s.shows(approval.Title, "› any way", "Still typing")
		s.wait(typingWait)
		s.press("y")
		s.sent(agent.Decide{ID: 7, Answer: agent.Once})
		s.shows("› any way")
	})
}

func TestAPauseInADraftDoesNotArmAQuestionAtOnce(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.write("wait ")
		s.wait(time.Minute)
		s.asked(approval)
		s.wait(300 * time.Millisecond)
		s.write("and")
		s.sent()
	})
}

func TestAHeldKeyAnswersOneQuestionOnly(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		s.asked(approval)
		s.press("enter")
		s.emit(agent.Question{ID: 8, Title: "And this?"})
		for range 100 {
			s.press("enter")
			s.wait(30 * time.Millisecond)
		}
		s.sent(agent.Decide{ID: 7, Answer: agent.Once})
		s.emit(agent.TurnEnded{})
		s.hides("And this?")
	})
}

func TestApprovalHidesNothing(t *testing.T) {
	onScreen(t, Options{}, func(s *screen) {
		long := approval
		long.Detail = "echo \x1b[8mhidden\r\u202e " + numbered("&& step%d ", 400) + "&& rm -rf x"
		s.asked(long)
		s.shows("␛[8mhidden␍<U+202E>", "↓ more", "y  Yes")
		s.press("end")
		s.shows("-rf x", "↑ more", "y  Yes")
		s.press("y")

		s.asked(agent.Question{Title: "Edit?", Diff: "--- a/x\n+++ b/x\n@@ -0,0 +1,5001 @@\n" + numbered("+row %d\n", 5000) + "+\x1b[2J" + strings.Repeat("w", 200) + "END\n"})
		s.press("end")
		s.shows("row 5000", "␛[2J", "END")
	})
}

func TestAnApprovalNamesAFileOnceUnlessItLeadsElsewhere(t *testing.T) {
	project := filepath.FromSlash("/project")
	for path, kept := range map[string]bool{"/project/sign.go": false, "/project/target.go": true, "/elsewhere/sign.go": true} {
		q := withoutRepeatedPath(agent.Question{Detail: filepath.FromSlash(path), Diff: sampleDiff}, project)
		if (q.Detail != "") != kept {
			t.Errorf("%s gives the detail %q", path, q.Detail)
		}
	}
}
