package tui

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"heddle/internal/termtext"
)

const (
	// paneFromWidth is the narrowest screen on which the pane appears unasked.
	paneFromWidth = 100
	// splitFromWidth is the narrowest screen that chat and pane can share.
	splitFromWidth = 70
	// widestPane caps the pane beside the chat.
	widestPane = 90
	// argumentLines is how much of a long argument shows when a diff repeats it.
	argumentLines = 3
)

// visibility is the user's choice about the pane.
type visibility int

const (
	whenRoomy visibility = iota
	alwaysShown
	neverShown
)

// pane lists the tool calls, and shows one of them in full: the newest, unless the user is browsing.
type pane struct {
	visibility    visibility
	focused, wide bool
	// browsed is the call that the user chose, counted from 1, or 0 for the newest.
	browsed int
	detail  scroller
	// current is the call in detail, and wasRunning its state when it was put there.
	current    *call
	wasRunning bool
	// firstListed and listed are the calls in view, for the mouse.
	firstListed, listed int
}

// width is the pane's share of a screen: none, a column or all of it.
func (p *pane) width(screen, calls int) int {
	shown := p.visibility == alwaysShown || p.visibility == whenRoomy && calls > 0 && screen >= paneFromWidth
	switch {
	case !shown && !p.focused:
		return 0
	case screen < splitFromWidth, p.focused && p.wide:
		return screen
	case !shown && screen < paneFromWidth: // opened by Tab where it has no column of its own
		return screen
	default:
		return min(screen*2/5, widestPane)
	}
}

func (p *pane) toggle(shown bool) {
	p.visibility = alwaysShown
	if shown {
		p.visibility = neverShown
		p.leave()
	}
}

func (p *pane) leave() { p.focused, p.wide, p.browsed = false, false, 0 }

func (p *pane) chosen(calls int) int {
	if p.browsed == 0 || p.browsed > calls {
		return calls - 1
	}
	return p.browsed - 1
}

// key handles a key while the pane has the focus, and reports whether it was one of the pane's.
func (p *pane) key(key string, calls int) bool {
	switch key {
	case "up":
		p.browsed = max(p.chosen(calls), 1)
	case "down":
		p.browsed = min(p.chosen(calls)+2, calls)
	case "enter":
		p.wide = !p.wide
	case "tab", "esc":
		p.leave()
	default:
		return p.detail.scrollKey(key)
	}
	return true
}

func (p *pane) hints() []hint {
	size := hint{"enter", "widen"}
	if p.wide {
		size.does = "narrow"
	}
	return []hint{{"esc", "back"}, {"↑↓", "choose a call"}, {"pgup/pgdn", "scroll"}, size, {"f2", "hide"}}
}

// detailTop is the row at which the chosen call's detail starts.
func (p *pane) detailTop() int { return p.listed + 2 }

// click chooses the call listed in a row.
func (p *pane) click(row int) {
	if row >= 1 && row <= p.listed {
		p.focused, p.browsed = true, p.firstListed+row
	}
}

// refresh notes that a call may have changed.
func (p *pane) refresh() { p.detail.drawings = nil }

func (p *pane) rows(l *look, calls []*call, width, height int, now time.Time) []string {
	title := (l.Muted + bold).On("Tools")
	if p.focused {
		title = (l.Accent + bold).On("› Tools")
	}
	if len(calls) == 0 {
		p.current, p.listed = nil, 0
		p.detail.show()
		return []string{title, l.Muted.On(cut("No tool calls yet.", width))}
	}
	chosen := p.chosen(len(calls))
	p.listed = min(len(calls), max(height/4, 1))
	p.firstListed = windowStart(chosen, len(calls), p.listed)
	rows := []string{spread(title, l.Muted.On(count(len(calls), "call")), width)}
	for i, c := range calls[p.firstListed:][:p.listed] {
		rows = append(rows, listedCall(l, c, p.firstListed+i == chosen, width, now))
	}

	p.setCurrent(calls[chosen])
	p.detail.resize(l, width, height-p.detailTop())
	detail := p.detail.rows()
	rule := l.rule(width)
	if more := p.detail.more(); more != "" {
		rule = spread(l.rule(width-ansi.StringWidth(more)-1), l.Muted.On(more), width)
	}
	return append(append(rows, rule), detail...)
}

func (p *pane) setCurrent(c *call) {
	if c != p.current {
		p.detail.show(&drawn{c.detail})
		p.detail.follow = c.running()
	} else if p.wasRunning && !c.running() && c.result.Diff != "" {
		// The end of output matters most, but a diff is read from its top.
		p.detail.follow, p.detail.top = false, place{}
	}
	p.current, p.wasRunning = c, c.running()
}

func listedCall(l *look, c *call, chosen bool, width int, now time.Time) string {
	name, elapsed := oneLine(c.Name), took(c.elapsed)
	if chosen {
		name = (l.Accent + bold).On(name)
	}
	if c.running() {
		elapsed = clock(now.Sub(c.started))
	}
	return spread(c.mark(l)+" "+name+" "+l.Muted.On(oneLine(c.subject())), c.withRepairs(l, elapsed), width)
}

// detail lays out everything about a call.
func (c *call) detail(on *canvas) []string {
	lines := []string{cut(bold.On(oneLine(c.Name))+"  "+on.Muted.On(c.outcome()), on.width)}
	for _, repair := range c.repairs() {
		lines = append(lines, on.Warn.OnEach(wrapped("repaired: "+repair, on.width))...)
	}
	limit := unfoldedLines
	if c.result.Diff != "" {
		limit = argumentLines
	}
	for _, a := range c.arguments() {
		lines = append(lines, a.lines(on, limit)...)
	}
	output := c.result.Text
	if c.running() {
		output = c.output
	}
	return paragraphs(lines, c.diffLines(on), on.wrappedExcerpt(output, unfoldedLines, on.width, ""))
}

// lines puts a short value beside its name, and a long one below it.
func (a argument) lines(on *canvas, limit int) []string {
	label := on.Muted.On(oneLine(a.name) + ":")
	start, omitted := excerpt(a.value, limit)
	value := on.noted(wrapped(termtext.Visible(start), on.width-2), omitted, on.width-2)
	if len(value) == 1 && len(a.name)+len(start)+2 <= on.width && strings.TrimSpace(start) == start {
		return []string{cut(label+" "+value[0], on.width)}
	}
	lines := []string{cut(label, on.width)}
	for _, line := range value {
		lines = append(lines, "  "+line)
	}
	return lines
}
