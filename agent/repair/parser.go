package repair

import "strings"

const (
	maxRereads = 8
	// enoughToTell is how long a stream waits for unfinished text that shows no sign of being a call.
	enoughToTell = 200
)

// parser reads calls in any syntax. Its methods return no drafts when no call starts at the cursor, and drafts
// beside an error when one starts but is not whole.
type parser struct {
	cursor
	tools toolset
	// spent is where the last text ended that was read at length and proved to be no call.
	spent int
	// wasted counts the bytes read in vain. A bound on it keeps text that is built to be read again and again linear.
	wasted int
	// wrapped says that markup announced the call at hand, and ambiguous that it could well be data.
	wrapped, ambiguous bool
	// toolFence says that the cursor is in a fence whose language announces calls.
	toolFence bool
}

// calls reads a run of calls with the markup around them.
func (p *parser) calls(marked bool) (drafts []draft, err error) {
	p.wrapped, p.ambiguous = marked, false
	for end := p.pos; ; end = p.pos {
		next, err := p.announcedCall()
		if next == nil {
			p.pos = end
			return drafts, nil
		}
		if drafts = append(drafts, next...); err != nil {
			return drafts, err
		}
		p.skipClosers()
		if !p.wrapped && !p.endsLine() && !p.ahead(p.nextOnLine) {
			return drafts, nil
		}
	}
}

// nextOnLine reports whether another call, rather than a sentence, may follow.
func (p *parser) nextOnLine() bool {
	p.skip(",; ")
	return p.sees("{", "<", "\n") || p.seesKeyword()
}

func (p *parser) skipClosers() {
	for closed := true; closed; {
		closed = p.try(p.closer)
	}
}

func (p *parser) closer() bool {
	p.skipSpace()
	t, ok := p.tag()
	return ok && t.endsCall() && !t.startsResult() || !ok && p.take(";")
}

// announcedCall reads one call behind any opening markup.
func (p *parser) announcedCall() ([]draft, error) {
	if p.wasted > maxRereads*len(p.text)+maxTag {
		return []draft{{}}, errBroken
	}
	from := p.pos
	p.skip(", \t\r\n")
	alone, announced := p.startsLine(), false
	for p.try(p.opener) {
		announced, p.wrapped = true, true
		p.skipSpace()
	}
	fenced := announced && p.openFence()
	start := p.pos
	for _, read := range []func(bool) ([]draft, error){p.jsonCalls, p.labelledCall, p.childrenCall, p.xmlCall, p.pythonCalls, p.headedCall} {
		if p.pos = start; start < p.spent {
			break
		}
		if drafts, err := read(announced || p.toolFence || p.wrapped && p.sees("{")); drafts != nil {
			if fenced && err == nil {
				p.closeFence()
			}
			return drafts, err
		}
		p.wasted += p.pos - start
	}
	p.wasted += start - from
	// Markup on a line of its own was meant as a call, whatever it holds.
	p.pos = start
	if announced && alone && (p.startsLine() || p.atEnd() || p.sees("{", "[", "<")) || alone && p.seesCutTag() {
		return []draft{{}}, p.fault()
	}
	return nil, nil
}

func (p *parser) seesCutTag() bool {
	return p.sees("<function=", "<invoke name=") && p.ahead(func() bool {
		p.run(func(b byte) bool { return b != '>' && b != '\n' })
		return p.atEnd()
	})
}

// opener consumes one piece of the markup that announces a call.
func (p *parser) opener() bool {
	if p.sees("functools[") {
		return p.take("functools")
	}
	if p.take("function<｜tool▁sep｜>") || p.addressee() {
		return true
	}
	t, ok := p.tag()
	return ok && t.opensCall() && t.label == ""
}

// addressee consumes a Harmony header up to the name of the tool that it addresses, with or without its tokens.
func (p *parser) addressee() bool {
	return p.try(func() bool {
		p.take("<|start|>")
		p.take("assistant")
		p.take("<|channel|>")
		p.take("commentary", "analysis")
		p.take(" ")
		return p.take("to=") && p.sees("functions.", "tool.", "repo_browser.", "container.", "browser.")
	})
}

func (p *parser) openFence() bool {
	if !p.take("```") {
		return false
	}
	p.run(isWord)
	p.skipSpace()
	return true
}

func (p *parser) closeFence() bool {
	return p.try(func() bool { p.skipSpace(); return p.sees("```") && p.skip("`") != "" })
}

// argumentObject reads an object of arguments, which may be fenced.
func (p *parser) argumentObject() (value, error) {
	fenced := p.openFence()
	args, err := valueReader{cursor: &p.cursor}.value()
	if err == nil && args.kind != objectKind {
		err = errBroken
	}
	if fenced && err == nil {
		p.closeFence()
	}
	return args, err
}

// headedCall reads a tool's name and then, behind whatever tokens the model puts there, its arguments.
func (p *parser) headedCall(marked bool) ([]draft, error) {
	marked = p.take("call:") || marked
	name := p.run(func(b byte) bool { return isName(b) || marked && b == ':' })
	_, known := p.tools.resolve(name)
	if name == "" || !marked && !p.tools.distinct(name) {
		return nil, nil
	}
	for p.skipSpace(); p.try(p.separator); p.skipSpace() {
		marked = true
	}
	next := p.peekTag()
	var args value
	var err error
	switch {
	case p.sees("{") || marked && p.sees("```"):
		args, err = p.argumentObject()
	case !marked:
		return nil, nil
	case next.endsCall() && known:
		args = object()
	case next.word != "" && !next.wraps() && !next.ends() && (known || among(next.word, "argkey parameter")):
		args, err = p.elements(name, "")
	case p.fault() == errCut && (known || p.tools.begins(name)): //nolint:errorlint // never wrapped
		err = errCut
	default:
		return nil, nil
	}
	return []draft{{name, args}}, err
}

// separator consumes one of the things that stand between a name and its arguments.
func (p *parser) separator() bool {
	if p.take("json", "commentary", "code") {
		return !isWord(p.peek())
	}
	t, ok := p.tag()
	if t.word == "callid" {
		p.run(isWord)
	}
	return ok && t.special && !t.ends() && (!t.wraps() || strings.Contains(t.word, "argument") || t.word == "toolsep")
}

// childrenCall reads a call whose name is an element, as in <name>bash</name><arguments>...</arguments>.
func (p *parser) childrenCall(marked bool) ([]draft, error) {
	if !marked || !p.sees("<name>", "<tool_name>", "<function_name>", "<server_name>") {
		return nil, nil
	}
	children, err := p.elements("", "")
	if drafts := p.unwrap(children, true, err != nil); drafts != nil {
		return drafts, err
	}
	return []draft{{}}, errBroken
}

var nameLabels = []string{"Action:", "Tool:", "**Action:**", "**Action**:"}

// labelledCall reads the "Action: name" and "Action Input: ..." lines of ReAct.
func (p *parser) labelledCall(bool) ([]draft, error) {
	if !p.take(nameLabels...) {
		return nil, nil
	}
	p.skip(" `")
	name := p.run(isName)
	p.skip("`* \t\r\n")
	if name == "" || !p.take("Action Input", "Tool Input", "Input", "Arguments", "Args", "Parameters") || !strings.Contains(p.skip("*:"), ":") {
		return nil, nil
	}
	p.wrapped = true
	if p.skipSpace(); p.atEnd() || p.sees("{", "```") {
		args, err := p.argumentObject()
		return []draft{{name, args}}, err
	}
	text := strings.TrimSpace(p.line())
	if v, err := parseValue(text); err == nil {
		return []draft{{name, v}}, nil
	}
	// Plain text has no end of its own, so only a newline proves that it is whole.
	if p.atEnd() {
		return []draft{{name: name}}, errCut
	}
	return []draft{{name, textOf(text)}}, nil
}

// seesKeyword reports whether a word that can start a call comes next.
func (p *parser) seesKeyword() bool {
	return p.sees(nameLabels...) || p.sees(p.tools.keywords...) ||
		p.sees("print(", "functions.", "default_api.", "call:", "functools[", "to=", "commentary to=", "assistantcommentary", "assistantanalysis", "assistant to=")
}
