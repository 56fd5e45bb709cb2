package permit

import (
	"slices"
	"strings"
)

// option is one option of a command, such as -n or --lines, with its value if it has one.
type option struct {
	name  string
	value word
}

// is reports whether the option is in a list. GNU programs accept any abbreviation of a long option.
func (o option) is(list string) bool {
	for name := range strings.FieldsSeq(list) {
		if name == o.name || strings.HasPrefix(o.name, "--") && strings.HasPrefix(name, o.name) {
			return true
		}
	}
	return false
}

// arguments are a command's arguments as getopt would sort them.
type arguments struct {
	options  []option
	operands []word
}

// parseArguments sorts arguments, given the options that take a value. With leading set,
// options end at the first operand.
func parseArguments(words []word, valued string, leading bool) arguments {
	var a arguments
	for i := 0; i < len(words); i++ {
		w := words[i]
		switch {
		case w.text == "--":
			a.operands = append(a.operands, words[i+1:]...)
			return a
		case len(w.text) > 1 && w.text[0] == '-':
			if a.addOptions(w, valued) && i+1 < len(words) {
				i++
				a.options[len(a.options)-1].value = words[i]
			}
		case leading:
			a.operands = words[i:]
			return a
		default:
			a.operands = append(a.operands, w)
		}
	}
	return a
}

// addOptions adds a long option or a cluster of short ones, and reports whether the next word is its value.
func (a *arguments) addOptions(w word, valued string) bool {
	if strings.HasPrefix(w.text, "--") {
		name, value, attached := strings.Cut(w.text, "=")
		a.options = append(a.options, option{name, word{value, w.unknown}})
		return !attached && listed(name, valued)
	}
	for i := 1; i < len(w.text); i++ {
		name := "-" + w.text[i:i+1]
		if listed(name, valued) {
			a.options = append(a.options, option{name, word{w.text[i+1:], w.unknown}})
			return i+1 == len(w.text)
		}
		a.options = append(a.options, option{name: name})
	}
	return false
}

func (a arguments) has(list string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return o.is(list) })
}

func (a arguments) values(list string) []word {
	var values []word
	for _, o := range a.options {
		if o.is(list) {
			values = append(values, o.value)
		}
	}
	return values
}

// otherValues returns the values of the options that are not in a list.
func (a arguments) otherValues(list string) []word {
	var values []word
	for _, o := range a.options {
		if o.value.text != "" && !listed(o.name, list) {
			values = append(values, o.value)
		}
	}
	return values
}

// first returns the first operand, or "".
func (a arguments) first() string {
	if len(a.operands) == 0 {
		return ""
	}
	return a.operands[0].text
}

// rest returns the operands after the first.
func (a arguments) rest() []word { return a.operands[min(1, len(a.operands)):] }
