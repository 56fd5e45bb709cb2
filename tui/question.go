package tui

import (
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"heddle/agent"
	"heddle/internal/termtext"
	"heddle/tui/render"
)

// question is an approval, or any other question that waits for the user.
type question struct {
	agent.Question
	// job is the job that asks, or nil for the agent.
	job    *job
	answer func(agent.Answer, string)
	// Until a question is armed, keys go to the input. Each of them starts a new wait.
	visible, armed bool
	wait           int
	body           scroller
	// terse puts the command or diff right below the title, on a screen with few rows.
	terse  bool
	chosen int
	// reason is set once the user has said no and may say why.
	reason *field
}

type answerOption struct {
	key, label string
	answer     agent.Answer
}

func newQuestion(asked agent.Question, answer func(agent.Answer, string)) *question {
	q := &question{Question: asked, answer: answer}
	q.body.show(&drawn{q.bodyLines})
	return q
}

// withoutRepeatedPath drops a detail that only names the file of the project which heads the diff.
func withoutRepeatedPath(q agent.Question, project string) agent.Question {
	name, inside := strings.CutPrefix(q.Detail, project+string(filepath.Separator))
	if _, rest, _ := strings.Cut(q.Diff, "\n"); inside && strings.HasPrefix(rest, "+++ b/"+filepath.ToSlash(name)+"\n") {
		q.Detail = ""
	}
	return q
}

func (q *question) options() []answerOption {
	options := []answerOption{{"y", "Yes", agent.Once}}
	if q.Always != "" {
		options = append(options, answerOption{"a", "Always: " + visibleLine(q.Always), agent.Always})
	}
	if q.ForCall {
		return append(options, answerOption{"n", "No, and say why", agent.No})
	}
	return append(options, answerOption{"n", "No", agent.No})
}

func visibleLine(text string) string { return oneLine(termtext.Visible(text)) }

// update handles a key or a paste, and reports whether the question has been answered.
func (q *question) update(msg tea.Msg) bool {
	key := keyName(msg)
	if q.reason != nil {
		if key == "enter" {
			q.answer(agent.No, strings.TrimSpace(q.reason.Value()))
			return true
		}
		q.reason.edit(msg)
		return false
	}
	options := q.options()
	switch key {
	case "up", "left":
		q.chosen = cycle(q.chosen, -1, len(options))
	case "down", "right", "tab":
		q.chosen = cycle(q.chosen, 1, len(options))
	case "enter":
		return q.choose(options[q.chosen].answer)
	default:
		if i := slices.IndexFunc(options, func(o answerOption) bool { return o.key == strings.ToLower(key) }); i >= 0 {
			return q.choose(options[i].answer)
		}
		q.body.scrollKey(key)
	}
	return false
}

func (q *question) choose(answer agent.Answer) bool {
	if answer == agent.No && q.ForCall {
		q.reason = new(newField())
		return false
	}
	q.answer(answer, "")
	return true
}

// bodyLines hides nothing: no line is cut, and every control character is shown.
func (q *question) bodyLines(c *canvas) []string {
	whole := func(text string) []string { return wrapped(termtext.Visible(text), c.width) }
	title, reason := bold.OnEach(whole(q.Title)), c.Muted.OnEach(whole(q.Reason))
	subject := paragraphs(c.Info.OnEach(whole(strings.TrimSuffix(q.Detail, "\n"))), render.Diff(c.Theme, q.Diff, c.width))
	var rule []string
	if len(q.Always) > c.width-len("› a  Always: ") && q.Always != "" {
		rule = c.Muted.OnEach(whole("Always: " + q.Always))
	}
	if q.terse {
		return slices.Concat(title, subject, reason, rule)
	}
	if len(title) == 1 && len(reason) == 1 && ansi.StringWidth(title[0]+reason[0])+2 <= c.width {
		title, reason = []string{title[0] + "  " + reason[0]}, nil
	}
	return paragraphs(slices.Concat(title, reason), subject, rule)
}

func (q *question) panel(l *look, room space) panel {
	width, height := room.inner()
	p := panel{title: (l.Warn + bold).On("Waiting for you"), border: l.Warn, hints: q.hints()}
	foot := q.optionRows(l, width, height)
	if q.terse != room.bare {
		q.terse = room.bare
		q.body.redrawAll()
	}
	q.body.resize(l, width, height-len(foot))
	p.rows = append(q.body.rows(), foot...)
	if more := q.body.more(); more != "" {
		p.note = l.Warn.On(more + " · pgup/pgdn")
		if len(foot) > 1 {
			p.rows[len(p.rows)-len(foot)] = spread("", l.Warn.On(more), width)
		}
	}
	if q.reason != nil {
		last := len(p.rows) - 1
		p.rows[last], p.cursor = q.reason.row(l, "Tell the model why, or just press enter", width, last)
	}
	return p
}

// optionRows returns the answers below an empty row, or in a single row when room is short.
func (q *question) optionRows(l *look, width, height int) []string {
	if q.reason != nil {
		return make([]string, min(2, max(height-2, 1)))
	}
	rows, short := []string{""}, ""
	for i, o := range q.options() {
		chosen := q.armed && i == q.chosen
		row := l.option(o.key+"  "+o.label, chosen)
		if !q.armed {
			row = l.Muted.On(row)
		}
		rows, short = append(rows, cut(row, width)), short+l.option(o.key, chosen)+" "
	}
	if height < len(rows)+3 {
		return []string{cut(short+q.body.more(), width)}
	}
	return rows
}

func (q *question) hints() []hint {
	switch {
	case !q.armed:
		return []hint{{"Still typing:", "pause for a second to answer"}}
	case q.reason != nil:
		return []hint{{"enter", "refuse"}, {"esc", "back"}}
	case q.Always != "":
		return []hint{{"y", "once"}, {"a", "always"}, {"n", "no"}, {"↑↓ enter", "choose"}, {"esc", "stop"}}
	default:
		return []hint{{"y", "yes"}, {"n", "no"}, {"↑↓ enter", "choose"}, {"esc", "stop"}}
	}
}
