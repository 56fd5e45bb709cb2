package mcp

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"heddle/internal/chat"
)

// Inlining can multiply a schema's size, so it stops at this depth and this many parts.
const (
	maxSchemaDepth = 12
	maxSchemaParts = 1000
)

// limits are the keywords that Ollama drops and a model needs. They move into the description.
var limits = []string{
	"default", "format", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems",
}

// schema is the part of JSON Schema that Ollama passes on to a model.
type schema struct {
	Type        string             `json:"type,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []json.RawMessage  `json:"enum,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

type keywords = map[string]json.RawMessage

// decode gives the zero value for JSON of another shape, such as a boolean for a schema or for "required".
func decode[T any](raw json.RawMessage) (value T) {
	if json.Unmarshal(raw, &value) != nil {
		return *new(T)
	}
	return value
}

// paramsOf normalises a tool's input schema. Required parameters come first, in the server's order.
func paramsOf(input json.RawMessage) (params []chat.Param) {
	top := (&normaliser{root: input}).convert(input, 0)
	// The top must be one object, so alternatives give up their properties as optional ones.
	for _, choice := range top.AnyOf {
		top.merge(&schema{Properties: choice.Properties})
	}
	for _, name := range slices.Concat(top.Required, slices.Sorted(maps.Keys(top.Properties))) {
		property, ok := top.Properties[name]
		if !ok {
			continue
		}
		delete(top.Properties, name)
		param := chat.Param{Name: name, Type: property.Type, Description: property.Description, Required: slices.Contains(top.Required, name)}
		if property.Enum != nil || property.AnyOf != nil || property.Items != nil || property.Properties != nil {
			param.Schema = chat.JSON(property)
		}
		params = append(params, param)
	}
	return params
}

type normaliser struct {
	root json.RawMessage
	// open holds the references that are being inlined.
	open  []string
	parts int
}

func (n *normaliser) convert(raw json.RawMessage, depth int) *schema {
	if n.parts++; n.parts > maxSchemaParts || depth > maxSchemaDepth {
		return &schema{}
	}
	source := decode[keywords](raw)
	s := &schema{Description: tidy(decode[string](source["description"])), Enum: decode[[]json.RawMessage](source["enum"])}
	if constant, ok := source["const"]; ok {
		s.Enum = []json.RawMessage{constant}
	}
	s.Required = decode[[]string](source["required"])
	properties := decode[keywords](source["properties"])
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		s.merge(&schema{Properties: map[string]*schema{name: n.convert(properties[name], depth+1)}})
		if decode[bool](decode[keywords](properties[name])["required"]) {
			s.merge(&schema{Required: []string{name}})
		}
	}
	if items, ok := source["items"]; ok {
		s.Items = n.convert(items, depth+1)
	}
	s.Type = decode[string](source["type"])
	s.choose(n.choices(source, depth))
	for _, part := range decode[[]json.RawMessage](source["allOf"]) {
		s.merge(n.convert(part, depth+1))
	}
	if reference := decode[string](source["$ref"]); reference != "" {
		s.merge(n.inline(reference, depth))
	}
	if s.Type == "array" && s.Items == nil {
		s.Items = &schema{} // some servers refuse an array without it
	}
	s.Description = strings.TrimSpace(s.Description + limitsOf(source))
	return s
}

func (n *normaliser) choices(source keywords, depth int) (choices []*schema) {
	for _, choice := range slices.Concat(decode[[]json.RawMessage](source["anyOf"]), decode[[]json.RawMessage](source["oneOf"])) {
		choices = append(choices, n.convert(choice, depth+1))
	}
	if choices == nil {
		for _, name := range decode[[]string](source["type"]) {
			choices = append(choices, &schema{Type: name})
		}
	}
	return choices
}

// choose drops null, which is how generators spell "optional", and folds a lone alternative into s.
func (s *schema) choose(choices []*schema) {
	if choices = slices.DeleteFunc(choices, func(c *schema) bool { return c.Type == "null" }); len(choices) == 1 {
		s.merge(choices[0])
	} else if len(choices) > 1 {
		s.AnyOf = choices
	}
}

func (n *normaliser) inline(reference string, depth int) *schema {
	pointer, local := strings.CutPrefix(reference, "#")
	if !local || slices.Contains(n.open, reference) {
		return &schema{Type: "object"}
	}
	target := n.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		list := decode[[]json.RawMessage](target)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			target = list[i]
		} else {
			target = decode[keywords](target)[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		}
	}
	n.open = append(n.open, reference)
	defer func() { n.open = n.open[:len(n.open)-1] }()
	return n.convert(target, depth+1)
}

// merge adds what other says and s does not.
func (s *schema) merge(other *schema) {
	s.Type, s.Description, s.Items = cmp.Or(s.Type, other.Type), cmp.Or(s.Description, other.Description), cmp.Or(s.Items, other.Items)
	if s.Enum == nil {
		s.Enum = other.Enum
	}
	if s.AnyOf == nil {
		s.AnyOf = other.AnyOf
	}
	for name, property := range other.Properties {
		if s.Properties == nil {
			s.Properties = map[string]*schema{}
		}
		s.Properties[name] = cmp.Or(s.Properties[name], property)
	}
	for _, name := range other.Required {
		if !slices.Contains(s.Required, name) {
			s.Required = append(s.Required, name)
		}
	}
}

func limitsOf(source keywords) string {
	var notes []string
	for _, keyword := range limits {
		if value, ok := source[keyword]; ok && string(value) != "null" {
			notes = append(notes, keyword+" "+tidy(string(value)))
		}
	}
	if notes == nil {
		return ""
	}
	return " (" + strings.Join(notes, ", ") + ")"
}
