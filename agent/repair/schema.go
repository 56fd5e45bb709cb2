package repair

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"heddle/internal/chat"
)

// schema is the part of JSON Schema that decides types. The rest is left for the tool to check.
type schema struct {
	Type       kinds             `json:"type"`
	Enum       []json.RawMessage `json:"enum"`
	Items      *schema           `json:"items"`
	Properties map[string]schema `json:"properties"`
	Required   []string          `json:"required"`
	AnyOf      []schema          `json:"anyOf"`
	OneOf      []schema          `json:"oneOf"`
}

// kinds is a schema's "type": one name or a list.
type kinds []kind

func (k *kinds) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]kind)(k))
}

func schemaOf(param chat.Param) schema {
	var s schema
	if json.Unmarshal(param.Schema, &s) != nil {
		s = schema{}
	}
	if s.Type == nil && param.Type != "" {
		s.Type = kinds{kind(param.Type)}
	}
	return s
}

// choices returns the schemas, of at most one type each, of which a value must meet one.
func (s schema) choices() []schema {
	var choices []schema
	for _, k := range s.Type {
		single := s
		single.Type = kinds{k}
		choices = append(choices, single)
	}
	if choices == nil {
		for _, alternative := range slices.Concat(s.AnyOf, s.OneOf) {
			choices = append(choices, alternative.choices()...)
		}
	}
	if choices == nil {
		return []schema{s}
	}
	return choices
}

func (s schema) allows(k kind) bool {
	return slices.ContainsFunc(s.choices(), func(choice schema) bool { return slices.Contains(choice.Type, k) })
}

// meansAbsent reports whether v is a model's way to leave an optional argument out.
func (s schema) meansAbsent(v value) bool {
	if v.kind == nullKind {
		return !s.allows(nullKind)
	}
	text := strings.ToLower(strings.TrimSpace(v.text))
	return v.isText() && s.Type != nil && !s.allows(stringKind) && (text == "" || among(text, "null none"))
}

// fit returns v as the schema wants it. A value that already has an allowed type keeps it.
func (s schema) fit(v value) (value, error) {
	choices := s.choices()
	if v.kind == untyped && (s.allows(stringKind) || choices[0].Type == nil && !startsStructure(v.text)) {
		v.kind = stringKind
	}
	var converted []value
	var failure error
	for _, choice := range choices {
		switch fitted, err := choice.fitOne(v); {
		case err != nil:
			failure = cmp.Or(failure, err)
		case fitted.kind == v.kind:
			return fitted, nil
		default:
			converted = append(converted, fitted)
		}
	}
	if converted == nil {
		return v, failure
	}
	return converted[0], nil
}

func startsStructure(text string) bool {
	v, err := parseValue(text)
	return err == nil && v.members != nil
}

func (s schema) fitOne(v value) (value, error) {
	if s.Type == nil && v.kind == untyped {
		return parseValue(v.text)
	}
	if s.Type != nil {
		var ok bool
		if v, ok = convert(v, s.Type[0]); !ok {
			return v, fmt.Errorf("must be of type %s", s.Type[0])
		}
	}
	if v.kind == arrayKind || v.kind == objectKind {
		return s.fitMembers(v)
	}
	return s.fitEnum(v)
}

func (s schema) fitMembers(v value) (value, error) {
	v.members = slices.Clone(v.members)
	for i, m := range v.members {
		inner, described := s.Properties[m.key]
		if v.kind == arrayKind && s.Items != nil {
			inner, described = *s.Items, true
		}
		if !described || m.kind == nullKind {
			continue
		}
		var err error
		if v.members[i].value, err = inner.fit(m.value); err != nil {
			if v.kind == arrayKind {
				return v, fmt.Errorf("item %d %w", i+1, err)
			}
			return v, fmt.Errorf("member %q %w", m.key, err)
		}
	}
	for _, key := range s.Required {
		if v.kind == objectKind && !v.has(key) {
			return v, fmt.Errorf("lacks %q", key)
		}
	}
	return v, nil
}

func (s schema) fitEnum(v value) (value, error) {
	if s.Enum == nil || v.kind != stringKind {
		return v, nil
	}
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, raw := range s.Enum {
			if option, err := parseValue(string(raw)); err == nil && equal(option.text, v.text) {
				return option, nil
			}
		}
	}
	return v, fmt.Errorf("must be one of %s", chat.JSON(s.Enum))
}

// convert changes a value's type where that loses nothing.
func convert(v value, want kind) (value, bool) {
	switch {
	case v.kind == want:
		return v, true
	case want == stringKind:
		return textOf(v.text), v.kind == untyped || v.kind == numberKind
	case want == integerKind:
		if v.kind == numberKind && !strings.ContainsAny(v.text, ".eE") {
			return v, true
		}
		n, ok := whole(v)
		return integer(n), ok
	case want == booleanKind:
		word := strings.ToLower(strings.TrimSpace(v.text))
		return value{kind: booleanKind, text: strconv.FormatBool(among(word, "true yes 1"))}, among(word, "true yes 1 false no 0")
	}
	if parsed, err := parseValue(v.text); v.isText() && err == nil && parsed.kind == want {
		return parsed, true
	}
	// A lone item stands for a list of one, but a broken list is no item.
	return value{kind: arrayKind, members: []member{{value: v}}},
		want == arrayKind && v.kind != nullKind && !strings.HasPrefix(strings.TrimSpace(v.text), "[")
}

// whole reads a whole number, quoted or not.
func whole(v value) (int64, bool) {
	const exactLimit = 1 << 53
	f, err := strconv.ParseFloat(strings.TrimSpace(v.text), 64)
	return int64(f), err == nil && f == math.Trunc(f) && math.Abs(f) < exactLimit
}
