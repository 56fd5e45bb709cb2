package guided

import (
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/internal/chat"
	"heddle/prompt"
)

// shortFunction is the number of lines up to which a failing function may be written afresh.
const shortFunction = 12

// rewriter has the model write a place anew, and keeps of that only what the request accounts for.
func (s *solver) rewriter(place source.Block, request, failure string) drafter {
	const growth = 120 // tokens
	request = strings.TrimSpace(request)
	shown := s.excerpt(place)
	shown.Text = source.Join(amend.Reindent(place.Lines(), amend.CommonIndent(place.Lines()), ""))
	return func(attempt int) (string, error) {
		messages, err := s.rewriteQuestion(place, shown, request, failure, attempt)
		if err != nil {
			return "", err
		}
		text, err := s.fenced(messages, s.host.Tokens(shown.Text)*5/4+growth, attempt)
		if text == "" || text == shown.Path+":\n" {
			return "", err
		}
		return amend.Rewritten(place, text, request), nil
	}
}

// rewriteQuestion words an attempt. For a bug it takes turns: ask plainly, ask for a diagnosis first, hide the faulty body.
func (s *solver) rewriteQuestion(place source.Block, shown prompt.Excerpt, request, failure string, attempt int) ([]chat.Message, error) {
	const styles, longestDiagnosis = 3, 70
	bug := failure != "" || place.File.IsCode() && (english.Fixes(request) || s.guessed && place.Name != "")
	signature := amend.Signature(source.New(shown.Path, shown.Text))
	selfContained := func() bool { return len(place.Lines()) <= shortFunction && len(s.definitionsUsedBy(place)) == 0 }
	switch {
	case bug && attempt%styles == 1:
		messages := prompt.Diagnose(s.Custom, shown, failure+request)
		diagnosis, _, err := s.ask(Question{Messages: messages, Stop: []string{"\n", "```"}, Tokens: longestDiagnosis, Attempt: attempt})
		return prompt.Diagnosed(messages, diagnosis, shown), err
	case failure != "" && attempt%styles == 2 && place.Name != "" && signature != "" && selfContained():
		shown.Text = signature
		return prompt.Afresh(s.Custom, shown, failure), nil
	}
	return prompt.Rewrite(s.Custom, shown, failure+request, bug, attempt), nil
}

// fenced gets the text of a code block that the last message has opened.
func (s *solver) fenced(messages []chat.Message, tokens, attempt int) (string, error) {
	fence, begun := prompt.OpenFence(messages)
	text, cut, err := s.ask(Question{Messages: messages, Stop: []string{"\n" + fence}, Tokens: tokens, Attempt: attempt})
	if cut || err != nil || source.Blank(text) {
		return "", err
	}
	// Not every server continues a begun answer; a model that starts again writes the fence and the opening itself.
	if again, restarted := strings.CutPrefix(strings.TrimLeft(text, "\n"), fence); restarted {
		_, text, _ = strings.Cut(again, "\n")
		begun = ""
	}
	text, _, _ = strings.Cut(begun+text, "\n"+fence)
	if strings.Count("\n"+text, "\n```")%2 == 1 { // it closed a long fence with a short one
		text = text[:strings.LastIndex("\n"+text, "\n```")]
	}
	if text = strings.Trim(strings.TrimSuffix(text, fence), "\n"); source.Blank(text) {
		return "", nil
	}
	return text + "\n", nil
}
