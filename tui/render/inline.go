package render

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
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

// styler is Glamour, set up for one voice.
type styler struct {
	renderer *glamour.ANSIRenderer
	context  glamour.RenderContext
}

var (
	hyperlink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b]8;[^\a]*\a") })
	entity    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&(#?\w+;)?`) })
)

// inline styles the text of one block. It asks Glamour for the elements only, as its blocks pad every row cell by cell.
func (m *Markdown) inline(block string, v voice) string {
	if v == bodyVoice && !strings.ContainsAny(block, "*_`[<~&\\") {
		return block
	}
	if m.stylers[v] == nil {
		options := glamour.Options{Styles: m.theme.styles(v), InlineTableLinks: true}
		m.stylers[v] = &styler{glamour.NewRenderer(options), glamour.NewRenderContext(options)}
	}
	source := []byte(block)
	paragraph := inlineParser().Parse(text.NewReader(source)).FirstChild()
	if paragraph == nil {
		return ""
	}
	source = disarm(paragraph, source)
	var out strings.Builder
	for node := paragraph.FirstChild(); node != nil; node = node.NextSibling() {
		if err := m.stylers[v].renderer.NewElement(node, source).Renderer.Render(&out, m.stylers[v].context); err != nil {
			return block
		}
	}
	// A link shows its address, and is never a hyperlink that could lead elsewhere.
	if strings.Contains(out.String(), "\x1b]") {
		return hyperlink().ReplaceAllLiteralString(out.String(), "")
	}
	return out.String()
}

// disarm protects the ampersands that Glamour must not decode: those in code, and entities such as &#27; that stand
// for a control character. It points their nodes at escaped copies, which it appends to source.
func disarm(parent ast.Node, source []byte) []byte {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		leaf, isText := node.(*ast.Text)
		if !isText {
			source = disarm(node, spellOut(node, source))
			continue
		}
		content := leaf.Segment.Value(source)
		if !bytes.Contains(content, []byte("&")) {
			continue
		}
		escaped := entity().ReplaceAllStringFunc(string(content), func(reference string) string {
			if parent.Kind() != ast.KindCodeSpan && printable(reference) {
				return reference
			}
			return "&amp;" + reference[1:]
		})
		leaf.Segment = text.NewSegment(len(source), len(source)+len(escaped))
		source = append(source, escaped...)
	}
	return source
}

// printable reports whether a reference is a whole entity for something that can be seen.
func printable(reference string) bool {
	meaning := html.UnescapeString(reference)
	return reference != "&" && meaning == termtext.Visible(meaning) && !strings.ContainsAny(meaning, "\t\n")
}

// spellOut moves a link's relative address into the text after it, since Glamour would show it as an absolute one.
func spellOut(node ast.Node, source []byte) []byte {
	var address *[]byte
	switch link := node.(type) {
	case *ast.Link:
		address = &link.Destination
	case *ast.Image:
		address = &link.Destination
	default:
		return source
	}
	label, isText := node.FirstChild().(*ast.Text)
	repeated := isText && bytes.Equal(label.Segment.Value(source), *address)
	if bytes.Contains(*address, []byte("://")) && !repeated {
		return source
	}
	if start := len(source); !repeated && len(*address) > 0 {
		source = fmt.Appendf(source, " (%s)", *address)
		node.Parent().InsertAfter(node.Parent(), node, ast.NewTextSegment(text.NewSegment(start, len(source))))
	}
	// Glamour shows no address for a link to an anchor, or for an image without one.
	if *address = nil; node.Kind() == ast.KindLink {
		*address = []byte("#")
	}
	return source
}
