package repair

import (
	"errors"
	"slices"
	"strings"
)

// The folded keys of the objects in which models wrap a call.
const (
	nameKeys     = "tool toolname function functionname recipientname action name"
	argumentKeys = "arguments args parameters params input inputs actioninput toolinput toolargs toolarguments kwargs"
	wrapperKeys  = "toolcalls toolcall functioncall functioncalls function tooluse tooluses calls call tool action"
	labelKeys    = "id type index callid toolcallid servername role"
)

// draft is a call as the model wrote it.
type draft struct {
	name string
	args value
}

// jsonCalls reads a value and returns the calls that it spells, if any.
func (p *parser) jsonCalls(marked bool) ([]draft, error) {
	start := p.pos
	if !p.ahead(func() bool { p.take("["); p.skipSpace(); return p.sees("{") }) {
		return nil, nil
	}
	v, err := valueReader{cursor: &p.cursor}.value()
	drafts := p.unwrap(v, marked, err != nil)
	switch {
	case drafts == nil && marked && err != nil:
		return []draft{{}}, err
	case drafts == nil:
		// A call that is nested in other data is data, so the scan goes on behind it.
		p.spent = p.pos
		if errors.Is(err, errCut) && p.pos-start > enoughToTell {
			p.starved = false
		}
		return nil, nil
	case err == nil:
		p.try(func() bool { p.skipSpace(); return p.skip("}]") != "" })
	}
	return drafts, err
}

// unwrap returns the calls in v. Without markup around it, v must look unmistakably like a call.
func (p *parser) unwrap(v value, marked, partial bool) []draft {
	if v.kind == arrayKind {
		var drafts []draft
		for i, item := range v.members {
			last := partial && i == len(v.members)-1
			inner := p.unwrap(item.value, marked, last)
			if inner == nil && !last {
				return nil
			}
			drafts = append(drafts, inner...)
		}
		return drafts
	}
	isWrapper := v.find(argumentKeys) < 0
	for _, m := range v.members {
		if key := fold(m.key); isWrapper && m.members != nil && among(key, wrapperKeys) {
			return p.unwrap(m.value, marked || strings.HasSuffix(key, "calls") && key != "calls", partial)
		}
	}
	for key := range strings.FieldsSeq(nameKeys) {
		if i := v.find(key); i >= 0 && v.members[i].isText() {
			return p.named(strings.TrimSpace(v.members[i].text), v.without(i), marked || strings.HasPrefix(key, "tool"), partial)
		}
	}
	if len(v.members) == 0 {
		return nil
	}
	first := v.members[0]
	if len(v.members) == 1 && first.kind == objectKind && (marked || p.tools.distinct(first.key)) {
		return p.ifFitting(draft{first.key, first.value}, marked || partial)
	}
	if partial && among(fold(first.key), "tool toolcalls toolname arguments") {
		return []draft{{}}
	}
	return nil
}

// named returns the call of an object that has a name and the other members given.
func (p *parser) named(name string, others value, sure, partial bool) []draft {
	i := others.find(argumentKeys)
	spec, known := p.tools.resolve(name)
	if i < 0 || others.members[i].kind != objectKind && slices.Contains(paramNames(spec), others.members[i].key) {
		if j := others.find("type"); j >= 0 && among(fold(others.members[j].text), "function tool tooluse toolcall functioncall") {
			others = others.without(j)
		}
		flat := draft{name, others}
		switch {
		case sure && (known || len(others.members) == 0 || p.wrapped):
			return []draft{flat}
		case partial && len(others.members) == 0 && p.tools.begins(name):
			return []draft{flat}
		case !p.tools.distinct(name) || others.find("description") >= 0:
			return nil
		}
		// Many a configuration file has a name and a command.
		p.ambiguous = len(others.members) > 0
		return p.ifFitting(flat, !p.ambiguous)
	}
	args := asObject(others.members[i].value)
	if isSchema(args) || !sure && !partial && args.kind != objectKind && (args.kind == arrayKind || !p.tools.distinct(name)) {
		return nil
	}
	strays := slices.DeleteFunc(others.without(i).members, func(m member) bool {
		return among(fold(m.key), labelKeys) || among(fold(m.key), remarkKeys)
	})
	if args.kind == objectKind {
		args.members = slices.Concat(args.members, strays)
	}
	return p.ifFitting(draft{name, args}, sure || partial || len(strays) == 0)
}

func (p *parser) ifFitting(d draft, regardless bool) []draft {
	if !regardless {
		if _, err := p.tools.mend(d); err != nil {
			return nil
		}
	}
	return []draft{d}
}

// isSchema tells a tool's definition from a call of it.
func isSchema(args value) bool {
	i := args.find("type")
	return i >= 0 && args.members[i].text == "object" && args.find("properties") >= 0
}

// asObject decodes arguments that were given as null or as a string of JSON or XML. It leaves anything else alone.
func asObject(args value) value {
	text := strings.TrimSpace(args.text)
	if args.kind == nullKind || args.isText() && text == "" {
		return object()
	}
	parse := parseValue
	if args.kind == untyped && strings.HasPrefix(text, "<") {
		parse = parseElements
	}
	if inner, err := parse(text); args.isText() && err == nil && inner.kind == objectKind {
		return inner
	}
	return args
}
