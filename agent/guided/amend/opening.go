package amend

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// Opening begins the definition for the model, which keeps it from copying the file instead.
func Opening(f *source.File, name string, class source.Block, method bool) string {
	switch {
	case f.IsTest() && f.Language() == source.Go && name == "":
		return "func Test"
	case f.IsTest() && f.Language() == source.Python && name == "":
		return "def test"
	case !method && f.GetsClass(name):
		return "class " + name
	case f.Language() == source.Go && method:
		pointer := "*"
		if name == "String" || name == "Error" { // or values would not meet the interface
			pointer = ""
		}
		receiver := words.Pattern(`func \(\w+ \*?` + class.Name + `\)`)().FindString(f.Text)
		return strings.TrimSpace(cmp.Or(receiver, "func ("+strings.ToLower(class.Name[:1])+" "+pointer+class.Name+")") + " " + name)
	case f.Language() == source.Go:
		return strings.TrimSpace("func " + name)
	case f.Language() == source.Python:
		return strings.TrimSpace("def " + name)
	case method, f.Language() == source.Shell:
		return name
	case name != "" && strings.Contains("\n"+f.Text, "\nexports.") && !strings.Contains(f.Text, "\nfunction "):
		return "exports." + name + " = function "
	case strings.Contains(f.Text, "\nexport function") || strings.HasPrefix(f.Text, "export function"):
		return strings.TrimSpace("export function " + name)
	}
	return strings.TrimSpace("function " + name)
}

var plainParameters = words.Pattern(`^\(((?:\*?\w+(?: ?= ?[^,()]+)?(?:, ?)?)*)\)`)

// Parameters continues an opening with the signature that the request gives, so that the model cannot vary it.
func Parameters(f *source.File, name, request string, method bool) string {
	_, after, found := strings.Cut(request, name+"(")
	match := plainParameters().FindStringSubmatch("(" + after)
	list, _, _ := strings.Cut(after, ")")
	switch {
	case name == "" || f.GetsClass(name):
		return ""
	case f.Language() == source.Go && found && (list == "" || typedParameter(list)):
		return "(" + list + ")"
	case f.Language() == source.Go || f.Language() == source.Shell:
		return ""
	case f.Language() == source.Python && method && !strings.HasPrefix(list, "self"):
		if match == nil || !found || list == "" || !unicode.IsLetter(rune(list[0])) {
			return "(self"
		}
		return "(self, " + list + ")"
	case found && match != nil && list != "" && !unicode.IsDigit(rune(list[0])):
		return match[0]
	}
	return ""
}

var (
	parameterList   = words.Pattern(`\([^()]*\)`)
	aboutParameters = words.Matcher(`(?i)\b(takes?|taking|param\w*|arg\w*|given|accepts?|receives?|two|second)\b`)
)

// UsualParameters are those that all of a file's many functions take, for a new one whose request names none.
func UsualParameters(f *source.File, name, request string) string {
	const fewest = 5
	if name == "" || f.IsTest() || strings.Contains(request, name+"(") || aboutParameters(request) || len(f.Types()) > 0 {
		return ""
	}
	var lists []string
	for _, b := range f.Blocks() {
		if b.Name != "" {
			lists = append(lists, parameterList().FindString(b.Head()[strings.Index(b.Head(), b.Name):]))
		}
	}
	if len(lists) < fewest || len(slices.Compact(lists)) > 1 {
		return ""
	}
	return lists[0]
}

var typedParameter = words.Matcher(`^([a-z][\w, .*\[\]]*, ?)?[a-z]\w* [\w.*\[\]]+$`)

// Signature is a function's comment, first line and docstring, or "" if it has no more lines than those.
func Signature(function *source.File) string {
	end := slices.IndexFunc(function.Lines, func(line string) bool { return source.DefinedBy(line) != "" }) + 1
	if end > 0 && end < len(function.Lines) && strings.Count(function.Lines[end], `"""`) == 2 {
		end++
	}
	if end == 0 || end == len(function.Lines) {
		return ""
	}
	return strings.TrimSuffix(source.Join(function.Lines[:end]), "\n")
}

// Brief repeats a request, from where it names the function, as a comment to stand just above the new code. A tiny model
// heeds that far better than the request itself. It is not kept. A test gets none.
func Brief(f *source.File, name, request string) string {
	const fewestWords = 4
	if !f.IsCode() || f.IsTest() || f.Language() == source.Shell {
		return ""
	}
	if at := strings.Index(request, name); at > 0 && len(strings.Fields(request[at:])) >= fewestWords {
		request = request[at:]
	}
	return commentMark[f.Language()] + " " + strings.Join(strings.Fields(request), " ") + "\n"
}
