package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// fields maps the YAML keys of a struct to their types.
func fields(t reflect.Type) map[string]reflect.Type {
	found := make(map[string]reflect.Type)
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
			found[name] = field.Type
			if field.Type.Kind() == reflect.Pointer {
				found[name] = field.Type.Elem()
			}
		}
	}
	return found
}

// member returns the type of a key in a struct or map. Its error says what was probably meant.
func member(t reflect.Type, key string) (reflect.Type, error) {
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	known := fields(t)
	if found, ok := known[key]; ok {
		return found, nil
	}
	names := slices.Sorted(maps.Keys(known))
	for _, parent := range names {
		if known[parent].Kind() != reflect.Struct {
			continue
		}
		for child := range fields(known[parent]) {
			if fold(child) == fold(key) || parent+"."+child == key {
				return nil, fmt.Errorf("unknown key %q; did you mean %q indented under %q?", key, child, parent)
			}
		}
	}
	return nil, fmt.Errorf("unknown key %q; %s", excerpt(key), suggest(key, names))
}

// keyPath splits a dotted key and returns the type of its value. Names, as of profiles, may hold dots themselves.
func keyPath(key string) ([]string, reflect.Type, error) {
	var path []string
	t := reflect.TypeFor[document]()
	for rest := strings.Split(key, "."); len(rest) > 0; {
		if t.Kind() != reflect.Struct && t.Kind() != reflect.Map {
			return nil, nil, fmt.Errorf("%s has no keys under it; set it as a whole", strings.Join(path, "."))
		}
		length := nameLength(t, rest)
		name := strings.Join(rest[:length], ".")
		next, err := member(t, name)
		if err != nil {
			return nil, nil, err
		}
		path, t, rest = append(path, name), next, rest[length:]
	}
	return path, t, nil
}

// nameLength says how many of the dotted parts make up the next key in t.
func nameLength(t reflect.Type, parts []string) int {
	switch {
	case t.Kind() == reflect.Struct:
		return 1
	case t.Elem().Kind() != reflect.Struct:
		return len(parts)
	}
	known := fields(t.Elem())
	return 1 + max(slices.IndexFunc(parts[1:], func(part string) bool { return known[part] != nil }), 0)
}

// suggest names the choice that word resembles, or else all of them.
func suggest(word string, choices []string) string {
	word = fold(excerpt(word))
	best, limit := "", len(word)/3+2
	for _, choice := range choices {
		if apart := distance(word, fold(choice)); apart < limit {
			best, limit = choice, apart
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "choose from " + strings.Join(choices, ", ")
}

// distance counts edits, but takes the right letters in the wrong order for a hit.
func distance(a, b string) int {
	if slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 0
	}
	return levenshtein.ComputeDistance(a, b)
}

// fold hides the differences between camelCase, snake_case and kebab-case.
func fold(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "_", ""), "-", ""))
}

func excerpt(text string) string { return fmt.Sprintf("%.60s", text) }
