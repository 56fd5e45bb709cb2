package source

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/words"
)

// Parameter is one of a function's. Only Go's have a type, and only the others' may be optional.
type Parameter struct {
	Name, Type string
	Optional   bool
}

var parameterParts = words.Pattern(`^\s*(\w+)(?: ([\w.*\[\]]+))?\s*(?::[^=]+)?(=.*)?$`)

// Parameters reads them from the first line of a function. It returns none if one is more than a name, a type and a default.
func (b Block) Parameters() (parameters []Parameter) {
	_, list, _ := strings.Cut(b.Head(), "(")
	list, _, closed := strings.Cut(list, ")")
	if !closed {
		return nil
	}
	shared := "" // in Go, "a, b int" gives both the type
	for _, part := range slices.Backward(strings.Split(list, ",")) {
		m := parameterParts().FindStringSubmatch(part)
		if m == nil {
			return nil
		}
		shared = cmp.Or(m[2], shared)
		parameters = slices.Insert(parameters, 0, Parameter{Name: m[1], Type: shared, Optional: m[3] != ""})
	}
	return parameters
}

// Head is the line that begins a block's definition, or empty.
func (b Block) Head() string {
	if at := slices.IndexFunc(b.Lines(), func(line string) bool { return DefinedBy(line) != "" }); at >= 0 {
		return b.Lines()[at]
	}
	return ""
}

// Arguments writes the members of a JSON object as the arguments of a call. Since they can only be data, a model may choose them.
func Arguments(language string, parameters []Parameter, object string) (arguments string, ok bool) {
	var values map[string]any
	decoder := json.NewDecoder(strings.NewReader(object))
	if decoder.UseNumber(); decoder.Decode(&values) != nil {
		return "", false
	}
	var literals []string
	for _, parameter := range parameters {
		value, given := values[parameter.Name]
		if !given {
			return strings.Join(literals, ", "), parameter.Optional
		}
		literals = append(literals, literal(language, parameter.Type, value))
	}
	return strings.Join(literals, ", "), true
}

var identifier = words.Matcher(`^\w+$`)

func literal(language, goType string, value any) string {
	var items []string
	switch value := value.(type) {
	case string:
		return strconv.Quote(value)
	case []any:
		for _, item := range value {
			items = append(items, literal(language, strings.TrimPrefix(goType, "[]"), item))
		}
		if language != Go {
			return "[" + strings.Join(items, ", ") + "]"
		}
	case map[string]any:
		_, itemType, isMap := strings.Cut(goType, "]")
		for _, key := range slices.Sorted(maps.Keys(value)) {
			item := literal(language, itemType, value[key])
			if language != Go || isMap || !identifier(key) {
				key = strconv.Quote(key)
			}
			items = append(items, key+": "+item)
		}
	default:
		text := fmt.Sprint(value)
		return cmp.Or(map[[2]string]string{
			{Python, "true"}: "True", {Python, "false"}: "False", {Python, "<nil>"}: "None", {JavaScript, "<nil>"}: "null", {Go, "<nil>"}: "nil",
		}[[2]string{language, text}], text)
	}
	if pointed, isPointer := strings.CutPrefix(goType, "*"); isPointer {
		goType = "&" + pointed
	}
	return goType + "{" + strings.Join(items, ", ") + "}"
}
