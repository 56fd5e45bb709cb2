package repair

import "strings"

const maxTag = 512

// tag is an XML tag, a special token such as <|tool_call|>, or a bracketed one such as [TOOL_CALLS].
type tag struct {
	// name is as written, and word is the name folded, without a namespace.
	name, word string
	// label is the x of <function=x> or of <invoke name="x">.
	label      string
	attributes []member
	closing    bool
	empty      bool
	special    bool
}

// tag reads a tag, if one comes next.
func (c *cursor) tag() (t tag, ok bool) {
	if b := c.peek(); b != '<' && b != '[' {
		return t, false
	}
	window := cursor{text: c.text[:min(len(c.text), c.pos+maxTag)], pos: c.pos}
	if t, ok = window.readTag(); ok {
		c.pos = window.pos
	} else if window.starved && len(window.text) == len(c.text) {
		c.starved = true
	}
	return t, ok
}

// peekTag returns the tag that comes next, or the zero tag.
func (c *cursor) peekTag() tag {
	start := c.pos
	t, ok := c.tag()
	if c.pos = start; !ok {
		return tag{}
	}
	return t
}

func (c *cursor) readTag() (t tag, ok bool) {
	if c.take("[") {
		t.closing, t.special = c.take("/"), true
		t.name = c.skip("ABCDEFGHIJKLMNOPQRSTUVWXYZ_")
		t.word = fold(t.name)
		return t, c.take("]") && (t.wraps() || t.startsResult() || among(t.word, "args callid"))
	}
	c.take("<")
	t.closing = c.take("/")
	t.name = c.run(func(b byte) bool { return isName(b) || b == '|' || b == ':' || b >= 0x80 })
	if t.name == "|" && c.take("/") {
		t.closing, t.name = true, c.run(func(b byte) bool { return isName(b) || b == '|' })
	}
	t.word = strings.TrimPrefix(fold(t.name[strings.LastIndexByte(t.name, ':')+1:]), "dsml")
	t.special = strings.ContainsAny(t.name, "|｜") && !strings.Contains(t.name, "DSML")
	if c.take("=") {
		t.label = c.attributeValue()
	}
	for c.skip(" ") != "" && isLetter(c.peek()) {
		key := c.run(isName)
		if !c.take("=") {
			return t, false
		}
		if text := c.attributeValue(); t.label == "" && among(key, "name key tool") {
			t.label = text
		} else {
			t.attributes = append(t.attributes, member{key, value{kind: untyped, text: text}})
		}
	}
	t.empty = c.take("/")
	return t, c.take(">") && t.word != ""
}

func (c *cursor) attributeValue() string {
	for _, quote := range []string{`"`, `'`} {
		if c.take(quote) {
			text, _ := c.until(quote) // a cut leaves the tag without its end
			return text
		}
	}
	return c.run(isName)
}

// wraps reports whether the tag is one of those that models put around or within their calls.
func (t tag) wraps() bool {
	for _, stem := range []string{"toolcall", "functioncall", "tooluse", "toolrequest"} {
		if strings.Contains(t.word, stem) {
			return true
		}
	}
	return among(t.word, "tool tools toolcode toolsep function invoke pythontag pythonstart pythonend usetool usemcptool") ||
		t.special && among(t.word, "startaction endaction actionstart actionend plugin startofplugin endofplugin toolsprefix toolssuffix")
}

// ends reports whether the tag closes something.
func (t tag) ends() bool {
	return t.closing || t.special && (strings.HasPrefix(t.word, "end") || strings.HasSuffix(t.word, "end") ||
		strings.HasSuffix(t.word, "suffix") || t.name == "tool_call|" || among(t.word, "call return eomid eotid")) ||
		strings.HasPrefix(t.name, "end_")
}

func (t tag) opensCall() bool { return t.wraps() && !t.ends() }
func (t tag) endsCall() bool  { return t.ends() && (t.wraps() || !t.closing || t.name == "s") }

// startsResult reports whether the tag opens a tool's result or another's turn, which a model can only have made up.
func (t tag) startsResult() bool {
	for _, stem := range []string{"toolres", "tooloutput", "functionres", "functionoutput"} {
		if strings.Contains(t.word, stem) {
			return true
		}
	}
	return among(t.word, "observation result output response imstart startheaderid")
}
