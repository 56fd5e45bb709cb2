package repair

import (
	"errors"
	"slices"
)

// pythonCalls reads name(key=value, ...) or a list of such calls.
func (p *parser) pythonCalls(marked bool) (drafts []draft, err error) {
	if !p.take("[") {
		return p.pythonCall(marked)
	}
	for {
		p.skipSpace()
		if len(drafts) > 0 && p.take("]") {
			return drafts, nil
		}
		next, err := p.pythonCall(marked || len(drafts) > 0)
		if drafts = append(drafts, next...); err != nil || drafts == nil {
			return drafts, err
		}
		if next == nil {
			return drafts, p.fault()
		}
		p.skip(", \t\r\n")
	}
}

func (p *parser) pythonCall(marked bool) ([]draft, error) {
	printed := p.take("print(")
	p.skipSpace()
	name := p.run(isName)
	if name == "" || !marked && !p.tools.distinct(name) || !p.take("(") {
		return nil, nil
	}
	r := valueReader{cursor: &p.cursor, python: true}
	args, err := r.collection(objectKind, ")", r.argument)
	if err == nil && printed && !p.try(func() bool { p.skipSpace(); return p.take(")") }) {
		err = p.fault()
	}
	// Variables and placeholders make it source code or a signature.
	if !marked && errors.Is(err, errBroken) && !slices.ContainsFunc(args.members, member.isText) {
		p.spent = p.pos
		return nil, nil
	}
	if len(args.members) == 1 && args.members[0].key == "" && args.members[0].kind == objectKind {
		args = args.members[0].value
	}
	return []draft{{name, args}}, err
}

// argument reads key=value, or a positional value, which has no key.
func (r valueReader) argument() (member, error) {
	r.take("**")
	if r.ahead(func() bool { key := r.run(isWord); r.skipSpace(); return key != "" && r.sees("=", ":") }) {
		return r.pair()
	}
	return r.item()
}
