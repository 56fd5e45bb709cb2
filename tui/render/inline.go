package render

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"heddle/internal/termtext"
)

// inlineParser knows no HTML and no link definitions, so that Vec<String> stays text and nothing can be hidden.
var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(emphasisParser{parser.NewEmphasisParser()}, 4),
			util.Prioritized(extension.NewStrikethroughParser(), 5),
		))
})

// emphasisParser leaves double underscores alone: in talk of code they are __init__.py, not bold.
type emphasisParser struct{ parser.InlineParser }

func (p emphasisParser) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); bytes.HasPrefix(line, []byte("__")) || line[0] == '_' && block.PrecendingCharacter() == '_' {
		return nil
	}
	return p.InlineParser.Parse(parent, block, context)
}

// inline styles the text of one block.
func (m *Markdown) inline(block string, base style) string {
	if !strings.ContainsAny(block, "*_`[<~&\\") {
		return m.theme.penFor(base).On(block)
	}
	w := inlineWriter{theme: m.theme, source: []byte(block)}
	w.children(inlineParser().Parse(text.NewReader(w.source)), base)
	return w.out.String()
}

// inlineWriter turns parsed text into spans that each set the whole of their style.
type inlineWriter struct {
	theme  Theme
	source []byte
	out    strings.Builder
}

func (w *inlineWriter) write(span string, s style) { w.out.WriteString(w.theme.penFor(s).On(span)) }

func (w *inlineWriter) children(parent ast.Node, s style) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.node(node, s)
	}
}

func (w *inlineWriter) node(node ast.Node, s style) {
	switch n := node.(type) {
	case *ast.Text:
		w.text(n, s)
	case *ast.CodeSpan:
		w.code(n, s)
	case *ast.Emphasis:
		s.italic, s.bold = s.italic || n.Level == 1, s.bold || n.Level > 1
		w.children(n, s)
	case *extended.Strikethrough:
		s.struck = true
		w.children(n, s)
	case *ast.AutoLink:
		w.write(string(n.Label(w.source)), s.asAddress())
	case *ast.Link:
		w.link(n, n.Destination, s, accent)
	case *ast.Image:
		w.write("Image:", s.in(muted))
		if n.HasChildren() {
			w.write(" ", s)
		}
		w.link(n, n.Destination, s, muted)
	default:
		w.children(n, s)
	}
}

func (w *inlineWriter) text(leaf *ast.Text, s style) {
	content := string(leaf.Value(w.source))
	if !leaf.IsRaw() {
		content = unescape(content)
	}
	w.write(content, s)
	if leaf.SoftLineBreak() || leaf.HardLineBreak() {
		w.out.WriteByte('\n')
	}
}

func (w *inlineWriter) code(span *ast.CodeSpan, s style) {
	quote := ""
	if w.theme.NoColor {
		quote = "`"
	}
	w.write(quote, s)
	w.children(span, s.in(amber))
	w.write(quote, s)
}

// link shows the address after the label, and is never a hyperlink, which could lead elsewhere.
func (w *inlineWriter) link(node ast.Node, destination []byte, s style, color hue) {
	w.children(node, s.in(color))
	label, isText := node.FirstChild().(*ast.Text)
	repeated := isText && bytes.Equal(label.Value(w.source), destination)
	switch address := unescape(string(destination)); {
	case address == "" || repeated:
	case strings.Contains(address, "://"):
		w.write(" ", s)
		w.write(address, s.asAddress())
	default:
		w.write(" ("+address+")", s)
	}
}

var escapeOrEntity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`) })

// unescape resolves backslash escapes and entities, but not those such as &#27; that stand for nothing visible.
func unescape(content string) string {
	if !strings.ContainsAny(content, `\&`) {
		return content
	}
	return escapeOrEntity().ReplaceAllStringFunc(content, func(written string) string {
		if written[0] == '\\' {
			return written[1:]
		}
		if meaning := html.UnescapeString(written); meaning == termtext.Visible(meaning) && !strings.ContainsAny(meaning, "\t\n") {
			return meaning
		}
		return written
	})
}
