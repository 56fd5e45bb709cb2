package repair

import (
	"encoding/json"
	"slices"
	"strings"

	"heddle/internal/chat"
)

// kind is a JSON Schema type name, or untyped.
type kind string

const (
	nullKind    kind = "null"
	booleanKind kind = "boolean"
	numberKind  kind = "number"
	integerKind kind = "integer"
	stringKind  kind = "string"
	arrayKind   kind = "array"
	objectKind  kind = "object"
	// untyped is the text of an XML element, whose type only the tool's schema can tell.
	untyped kind = "text"
)

const maxDepth = 64

type value struct {
	kind kind
	// text is a string's content or a literal's JSON.
	text string
	// members are an object's or, without keys, an array's.
	members []member
}

type member struct {
	key string
	value
}

func object(members ...member) value { return value{kind: objectKind, members: members} }
func textOf(text string) value       { return value{kind: stringKind, text: text} }

func (v value) isText() bool { return v.kind == stringKind || v.kind == untyped }

// find returns the index of the first member whose folded key is among keys, or -1.
func (v value) find(keys string) int {
	return slices.IndexFunc(v.members, func(m member) bool { return among(fold(m.key), keys) })
}

func (v value) has(key string) bool {
	return slices.ContainsFunc(v.members, func(m member) bool { return m.key == key })
}

func (v value) without(i int) value {
	return object(slices.Concat(v.members[:i], v.members[i+1:])...)
}

func (v value) encode() json.RawMessage {
	switch v.kind {
	case stringKind, untyped:
		return chat.JSON(v.text)
	case arrayKind:
		items := make([]json.RawMessage, len(v.members))
		for i, m := range v.members {
			items[i] = m.encode()
		}
		return chat.JSON(items)
	case objectKind:
		fields := make([]chat.Field, len(v.members))
		for i, m := range v.members {
			fields[i] = chat.Field{Name: m.key, Value: m.encode()}
		}
		return chat.Object(fields...)
	default:
		return json.RawMessage(v.text)
	}
}

// valueReader reads JSON and the things that models write in its place. It forgives punctuation, but never
// guesses where a string ends and never completes what was cut off. Beside an error it returns what it had read.
type valueReader struct {
	*cursor
	python bool
	depth  int
}

// parseValue reads a text that is one value, perhaps with spare closing braces.
func parseValue(text string) (value, error) {
	r := valueReader{cursor: &cursor{text: text}}
	v, err := r.value()
	if r.skip("} \t\r\n"); err == nil && !r.atEnd() {
		err = errBroken
	}
	return v, err
}

func (r valueReader) value() (value, error) {
	r.skipFiller()
	if r.depth++; r.depth > maxDepth {
		return value{}, errBroken
	}
	switch {
	case r.take("{"):
		return r.collection(objectKind, "}", r.pair)
	case r.take("["):
		return r.collection(arrayKind, "]", r.item)
	case r.python && r.take("("):
		return r.collection(arrayKind, ")", r.item)
	}
	if text, found, err := r.quoted(); found {
		return textOf(text), err
	}
	return r.literal()
}

func (r valueReader) literal() (value, error) {
	word := r.run(func(b byte) bool { return isName(b) || b == '+' })
	switch lower := strings.ToLower(word); {
	case lower == "true" || lower == "false":
		return value{kind: booleanKind, text: lower}, nil
	case among(lower, "null none nil undefined"):
		return value{kind: nullKind, text: "null"}, nil
	case json.Valid([]byte(word)):
		return value{kind: numberKind, text: word}, nil
	}
	return value{}, r.fault()
}

func (r valueReader) collection(of kind, closer string, read func() (member, error)) (value, error) {
	v := value{kind: of}
	for separated := true; ; {
		r.skipFiller()
		if r.take(closer) {
			return v, nil
		}
		// The end of the markup proves that the model had finished and only forgot the outermost bracket.
		if r.depth == 1 && len(v.members) > 0 && r.seesEndOfMarkup() {
			return v, nil
		}
		if !separated && (of != objectKind || !r.startsLine()) {
			return v, r.fault()
		}
		m, err := read()
		if m.key != "" || m.kind != "" {
			v.members = append(v.members, m)
		}
		if err != nil {
			return v, err
		}
		r.skipFiller()
		separated = r.take(",")
	}
}

func (r valueReader) seesEndOfMarkup() bool {
	return r.sees("```") || r.peekTag().endsCall()
}

func (r valueReader) item() (member, error) {
	v, err := r.value()
	return member{value: v}, err
}

func (r valueReader) pair() (member, error) {
	key, found, err := r.quoted()
	if !found {
		key = r.run(isName)
	}
	if r.skipSpace(); err != nil || !found && key == "" || !r.take(":", "=>", "=") {
		return member{}, r.fault()
	}
	v, err := r.value()
	return member{key, v}, err
}

// skipFiller skips white space and comments.
func (r valueReader) skipFiller() {
	for r.skipSpace(); ; r.skipSpace() {
		switch {
		case r.take("//", "# "):
			r.line()
		case r.take("/*"):
			_, _ = r.until("*/") // the next read reports the cut
		default:
			return
		}
	}
}
