package repair

import (
	"slices"
	"strings"
)

// xmlCall reads a call whose tag names the tool, as <function=bash>, <invoke name="bash"> and <bash> do.
func (p *parser) xmlCall(marked bool) (drafts []draft, err error) {
	bare := p.startsLine() || marked
	open, ok := p.tag()
	if !ok || open.closing || open.special {
		return nil, nil
	}
	name := open.label
	if name == "" || !open.wraps() {
		if name = open.name; !p.tools.distinct(name) && (!marked || open.wraps()) {
			return nil, nil
		}
	}
	args := object(open.attributes...)
	if open.empty {
		return []draft{{name, args}}, nil
	}
	start := p.pos
	p.skipSpace()
	var body value
	switch {
	case p.sees("{", "```"):
		body, err = p.argumentObject()
	case p.sees("<") || p.atEnd() && bare:
		body, err = p.elements(name, open.name)
	default:
		if p.pos = start; !bare {
			return nil, nil
		}
		return p.textBody(name, open)
	}
	if err == nil {
		p.try(func() bool { p.skipSpace(); return p.take("</" + open.name + ">") })
	}
	return []draft{{name, object(append(args.members, body.members...)...)}}, err
}

// textBody reads the one unnamed argument of a call like <bash>ls</bash>.
func (p *parser) textBody(name string, open tag) ([]draft, error) {
	// Stopping at the next tag of either kind keeps a run of opening tags linear.
	end := strings.Index(p.rest(), "<"+open.name)
	if end < 0 {
		end = len(p.rest())
	}
	text, _, found := strings.Cut(p.rest()[:end], "</"+open.name+">")
	if !found {
		p.wasted += end
		p.starved = p.starved || end == len(p.rest()) && end < enoughToTell
		return nil, nil
	}
	p.pos += len(text) + len("</>") + len(open.name)
	return []draft{{name, object(append(open.attributes, member{value: elementText(text)})...)}}, nil
}

// elements reads arguments up to, but without, the tag that ends the call. Without that tag more might have followed.
func (p *parser) elements(tool, parent string) (value, error) {
	args := object()
	for {
		p.skipSpace()
		start := p.pos
		open, ok := p.tag()
		switch {
		case !ok:
			return args, p.fault()
		case open.closing && open.name == parent || open.endsCall():
			p.pos = start
			return args, nil
		case open.closing:
			return args, errBroken
		}
		m, err := p.element(open, tool, parent)
		if args.members = append(args.members, m); err != nil {
			return args, err
		}
	}
}

// element reads <parameter=k>v</parameter>, <arg_key>k</arg_key><arg_value>v</arg_value> or <k>v</k>.
func (p *parser) element(open tag, tool, parent string) (member, error) {
	key := open.label
	switch {
	case open.word == "argkey":
		text, _ := p.until("</" + open.name + ">") // a cut shows in the missing tag below
		key = strings.TrimSpace(text)
		p.skipSpace()
		var ok bool
		if open, ok = p.tag(); !ok {
			return member{key: key}, p.fault()
		}
	case key == "":
		key = open.name
	}
	if open.empty {
		return member{key, elementText("")}, nil
	}
	text, err := p.content(open, tool, parent)
	return member{key, elementText(text)}, err
}

// content finds the end of an element, whose text is not escaped and may itself hold such markup.
func (p *parser) content(open tag, tool, parent string) (string, error) {
	start, depth, nested := p.pos, 0, false
	for {
		if _, err := p.until("<"); err != nil {
			return "", err
		}
		p.pos--
		at := p.pos
		t, ok := p.tag()
		same := ok && t.name == open.name
		switch before := p.previous(at); {
		case !ok:
			p.pos++
		case same && t.closing && depth > 0:
			depth--
		case same && t.closing && p.seesSiblingOrEnd(parent):
			return p.text[start:at], nil
		case !nested && open.label != "" && before == '\n' && p.impliesEnd(t, open, tool):
			p.pos = at
			return p.text[start:at], nil
		case same && !t.closing && !t.empty && (before == '\n' || before == '>'):
			depth++
		case t.opensCall():
			nested = true
		}
	}
}

func (p *parser) seesSiblingOrEnd(parent string) bool {
	return p.ahead(func() bool {
		p.skipSpace()
		t, ok := p.tag()
		return ok && (!t.closing || t.name == parent || t.endsCall())
	})
}

// impliesEnd reports whether t shows that the model left out the closing tag of open: it starts another argument of
// the tool, or it ends both the call and the reply.
func (p *parser) impliesEnd(t, open tag, tool string) bool {
	if t.closing && t.word == "function" {
		return p.ahead(func() bool { p.skipSpace(); p.take("</tool_call>"); p.skipSpace(); return p.atEnd() })
	}
	spec, _ := p.tools.resolve(tool)
	return t.name == open.name && t.label != open.label && !holdsFileText(open.label) && slices.Contains(paramNames(spec), t.label)
}

// elementText drops one newline from each end, which belongs to the markup.
func elementText(text string) value {
	newline := "\n"
	if strings.HasPrefix(text, "\r\n") {
		newline = "\r\n"
	}
	text = strings.TrimSuffix(strings.TrimPrefix(text, newline), newline)
	if inner, ok := strings.CutPrefix(text, "<![CDATA["); ok && strings.Index(inner, "]]>") == len(inner)-len("]]>") {
		text = strings.TrimSuffix(inner, "]]>")
	}
	return value{kind: untyped, text: text}
}

// parseElements reads a text that is nothing but elements.
func parseElements(text string) (value, error) {
	p := parser{cursor: cursor{text: text + "</tool>"}}
	args, err := p.elements("", "")
	if err == nil && p.pos != len(text) {
		err = errBroken
	}
	return args, err
}
