package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"heddle/internal/termtext"
)

// writeClipboard uses the system's clipboard tool. Tests replace it.
var writeClipboard = clipboard.WriteAll

// copyText fills the clipboard both ways, since neither can tell whether it reached the user: the terminal's
// works over SSH, and the system's where the terminal has none.
func (m *model) copyText(copied string) tea.Cmd {
	copied = termtext.Clean(copied)
	return tea.Batch(m.flash("Copied "+countLines(copied)), tea.SetClipboard(copied), func() tea.Msg {
		_ = writeClipboard(copied)
		return nil
	})
}

func (m *model) copyReply(code bool) tea.Cmd {
	pick, missing := strings.TrimSpace, "There is no reply to copy yet."
	if code {
		pick, missing = lastCodeBlock, "No reply has a code block to copy."
	}
	if found := m.chat.latest(pick); found != "" {
		return m.copyText(found)
	}
	m.chat.say(remark, missing)
	return nil
}

func lastCodeBlock(markdown string) string {
	source := []byte(markdown)
	var code []byte
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && (node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock) {
			code = nil
			for i := range node.Lines().Len() {
				line := node.Lines().At(i)
				code = append(code, line.Value(source)...)
			}
		}
		return ast.WalkContinue, nil
	})
	return string(code)
}
