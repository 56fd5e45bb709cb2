package render

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// lexerIndex maps names, aliases and extensions to lexers. Chroma's own look-up takes milliseconds to miss.
var lexerIndex = sync.OnceValue(func() map[string]chroma.Lexer {
	index := map[string]chroma.Lexer{}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			if extension := strings.ToLower(strings.TrimPrefix(pattern, "*.")); index[extension] == nil {
				index[extension] = lexer
			}
		}
	}
	for _, name := range lexers.Names(true) {
		index[strings.ToLower(name)] = lexers.Get(name)
	}
	return index
})

// lexerFor returns the lexer for a fence's info string, such as "go", "rust,ignore" or "src/app.py", or nil.
func lexerFor(info string) chroma.Lexer {
	name := strings.ToLower(strings.TrimSpace(info))
	if end := strings.IndexAny(name, " ,:{"); end >= 0 {
		name = name[:end]
	}
	if name == "" {
		return nil
	}
	if lexer := lexerIndex()[name]; lexer != nil {
		return lexer
	}
	return lexerIndex()[strings.TrimPrefix(path.Ext(name), ".")]
}

// span is a kind of comment or string that can run over lines.
type span struct{ open, end string }

var spans = []span{{"/*", "*/"}, {`"""`, `"""`}, {"'''", "'''"}, {"`", "`"}, {"<!--", "-->"}}

func (s span) leftOpen(code string) bool {
	if s.open == s.end {
		return strings.Count(code, s.open)%2 == 1
	}
	return strings.LastIndex(code, s.open) > strings.LastIndex(code, s.end)
}

// syntax is what colouring a line needs to know of the lines before it.
type syntax struct {
	lexer  chroma.Lexer
	within span
}

// sourceLine is a line with its syntax: as it starts when plain, and as it ends when styled.
type sourceLine struct {
	text string
	syntax
}

// highlighter colours code line by line. Chroma cannot resume, so a span that is open is opened again before each line.
type highlighter struct {
	pens map[chroma.TokenType]Pen
	// memo spares the lexer the lines of a finished reply that it saw in the stream.
	memo map[sourceLine]sourceLine
}

func newHighlighter(theme Theme) highlighter {
	h := highlighter{pens: map[chroma.TokenType]Pen{}, memo: map[sourceLine]sourceLine{}}
	for color, types := range map[hue][]chroma.TokenType{
		violet: {chroma.Keyword, chroma.OperatorWord, chroma.CommentPreproc, chroma.NameDecorator},
		accent: {chroma.KeywordType, chroma.NameClass, chroma.NameBuiltin},
		blue:   {chroma.NameFunction, chroma.NameTag, chroma.GenericHeading, chroma.GenericSubheading},
		amber:  {chroma.LiteralNumber, chroma.KeywordConstant, chroma.NameAttribute, chroma.LiteralStringEscape},
		green:  {chroma.LiteralString, chroma.GenericInserted},
		red:    {chroma.GenericDeleted},
		muted:  {chroma.Comment, chroma.GenericPrompt},
	} {
		for _, t := range types {
			h.pens[t] = theme.pen(color)
		}
	}
	return h
}

func (h highlighter) line(text string, before syntax) (styled string, after syntax) {
	const remembered = 1024
	key := sourceLine{text, before}
	result, known := h.memo[key]
	if !known {
		if len(h.memo) == remembered {
			clear(h.memo)
		}
		result = h.lex(text, before)
		key.text = strings.Clone(text) // a slice would keep the whole reply alive
		h.memo[key] = result
	}
	return result.text, result.syntax
}

func (h highlighter) lex(text string, s syntax) sourceLine {
	code, skip := s.within.open+text+"\n", len(s.within.open)
	// A span is open if the lexer, given its end on the next line, takes the newline and that end for one thing.
	for _, candidate := range spans {
		if !candidate.leftOpen(code) {
			continue
		}
		tokens := tokenise(s.lexer, code+candidate.end)
		atNewline, atEnd := familyAt(tokens, len(code)-1), familyAt(tokens, len(code))
		if atNewline == atEnd && (atEnd == chroma.Comment || atEnd == chroma.Literal) {
			return sourceLine{h.paint(tokens, skip, text), syntax{s.lexer, candidate}}
		}
	}
	return sourceLine{h.paint(tokenise(s.lexer, code), skip, text), syntax{lexer: s.lexer}}
}

func tokenise(lexer chroma.Lexer, code string) []chroma.Token {
	tokens, _ := chroma.Tokenise(lexer, nil, code) // without tokens the line stays plain
	return tokens
}

func familyAt(tokens []chroma.Token, offset int) chroma.TokenType {
	for _, token := range tokens {
		if offset -= len(token.Value); offset < 0 {
			return token.Type.Category()
		}
	}
	return chroma.None
}

// paint colours text, which starts skip bytes into the tokens. It takes only lengths from them, so no lexer can alter it.
func (h highlighter) paint(tokens []chroma.Token, skip int, text string) string {
	var out strings.Builder
	for _, token := range tokens {
		piece := token.Value[min(skip, len(token.Value)):]
		skip = max(0, skip-len(token.Value))
		if piece = piece[:min(len(piece), len(text))]; !strings.HasPrefix(text, piece) {
			break
		}
		out.WriteString(cmp.Or(h.pens[token.Type], h.pens[token.Type.SubCategory()], h.pens[token.Type.Category()]).On(piece))
		text = text[len(piece):]
	}
	return out.String() + text
}
