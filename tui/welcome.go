package tui

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

var wordmark = []string{
	"╻ ╻┏━╸╺┳┓╺┳┓╻  ┏━╸",
	"┣━┫┣╸  ┃┃ ┃┃┃  ┣╸ ",
	"╹ ╹┗━╸╺┻┛╺┻┛┗━╸┗━╸",
}

var tips = []hint{
	{"@", "attach a file"},
	{"!", "run a shell command"},
	{"/", "see the commands"},
	{"shift+tab", "choose what runs without asking"},
}

// welcome fills an empty conversation, with as much as there is room for.
func welcome(l *look, options Options, width, height int) []string {
	centred := func(rows ...string) []string {
		widest := 0
		for _, row := range rows {
			widest = max(widest, ansi.StringWidth(row))
		}
		for i, row := range rows {
			rows[i] = cut(spaces((width-widest)/2)+row, width)
		}
		return rows
	}
	folder := oneLine(options.Project)
	if over := ansi.StringWidth(folder) - width; over > 0 {
		folder = ansi.TruncateLeft(folder, over+1, "…")
	}
	var tipRows []string
	for _, tip := range tips {
		tipRows = append(tipRows, spaces(9-len(tip.key))+l.Accent.On(tip.key)+"  "+l.Muted.On(tip.does))
	}
	gap := []string{""}
	name := slices.Concat(centred(bold.On("Heddle")+" "+l.Muted.On(oneLine(options.Version))), centred(l.Muted.On(folder)))
	logo := slices.Concat(centred(l.Accent.OnEach(slices.Clone(wordmark))...), gap, name)
	for _, rows := range [][]string{slices.Concat(logo, gap, gap, centred(tipRows...)), logo, name, name[:1]} {
		if len(rows) <= height {
			return append(make([]string, (height-len(rows)+1)/2), rows...)
		}
	}
	return nil
}
