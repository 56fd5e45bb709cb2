package guided

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"heddle/prompt"
)

var (
	addsDefinition = matcher("(?i)\\b(add|write|implement|create|define|need|needs|want|give|put|append|extend)\\b.*?(\\b(an?|new|the)( [\\w`.()-]+){0,3} (function|func|method|helper|class|test)\\b|\\ban? `?[\\w.]+\\()")
	addsName       = pattern("(?i)\\b(?:add|write|implement|define|need) (?:an? )?(?:new )?`?(\\w+)")
	notAFunction   = matcher(`(?i)\b(field|param\w*|argument|key|option|flag|constant|variable|property|attribute|setting|entry|import)\b|\bto the (\w+ )?(list|map|dict\w*|struct|array|set|config\w*|object)\b`)
	wantsMore      = matcher(`(?i)\b(add|give|needs?|lacks?|missing|want|had|have|new|write|implement|create)\b`)
	callWords      = matcher(`(?i)\b(use|uses|using|call|calls|calling|with|via|through|raise|throw|return|of)\W+$`)
	exportList     = pattern(`(?s)(?m:^)(module\.exports = |export )\{(.*?)(,?\s*)\}`)
	closingLine    = matcher(`^(if __name__|module\.exports\b|export (default|\{))`)
	describingWord = wordSet(`helper utility small simple little unit test public private static exported go python js javascript another second short`)
)

// model picks what the model sees of a file that it adds to: all of a short one, else the closest definition.
func (s *solver) model(st step, f *file, name string) block {
	if s.host.Tokens(f.text) <= smallFile {
		return f.whole()
	}
	isFunction := func(b block) bool {
		return b.name != "" && b.name != "__init__" && b.name != "constructor" && !slices.ContainsFunc(b.lines(), classLine().MatchString)
	}
	functions := slices.DeleteFunc(f.blocks(), func(b block) bool { return !isFunction(b) })
	if len(functions) == 0 {
		return s.within(f.whole(), st.text, smallFile)
	}
	// A namesake is the best example; two in a row show what varies.
	at := slices.IndexFunc(functions, func(b block) bool {
		return slices.ContainsFunc(partPattern().FindAllString(name, -1), func(part string) bool { return len(part) > 2 && stems(b.name)[stem(part)] })
	})
	if hits := rank([]*file{f}, withoutNames(st.text, []*file{f})); at < 0 && len(hits) > 0 {
		at = slices.IndexFunc(hits, func(h hit) bool { return isFunction(h.block) })
		at = slices.Index(functions, hits[max(at, 0)].block)
	}
	example := functions[max(at, 0)]
	if next := max(at, 0) + 1; next < len(functions) {
		if pair := (block{file: f, start: example.start, end: functions[next].end}); s.host.Tokens(pair.text()) <= smallFile/2 {
			return pair
		}
	}
	return s.within(example, st.text, smallFile)
}

// inserter has the model write only the new definition, and puts that where it belongs.
func (s *solver) inserter(example block, st step, name string) drafter {
	const longestDefinition = 300
	f := example.file
	class, method := owner(f, st.text)
	shown := []prompt.Excerpt{s.excerpt(example)}
	if example.end-example.start < len(f.lines) {
		shown[0].Text = s.preamble(f, class, example, st.text) + shown[0].Text
	}
	if f.isTest() {
		for _, h := range rank(slices.DeleteFunc(s.project.searchable(), (*file).isTest), s.request.text) {
			shown = append([]prompt.Excerpt{s.excerpt(s.within(h.block, st.text, smallFile))}, shown...)
			break
		}
	}
	return func(attempt int) (string, error) {
		messages := prompt.AddDefinition(s.Custom, shown, st.wording(f), strings.TrimSpace(opening(f, name, class, method)+parameters(f, name, st.text, method)))
		text, err := s.fenced(messages, longestDefinition, attempt)
		if text == "" {
			return "", err
		}
		return insert(f, class, newFile(f.path, text), name), nil
	}
}

// preamble is the type, constructor and shared values that a new definition may need to know of.
func (s *solver) preamble(f *file, class, example block, request string) string {
	var text string
	for _, b := range f.blocks() {
		relevant := b.name != "" && (b.name == class.name || hasWord(request, b.name) && codeLike("x"+b.name)) ||
			class.name != "" && (b.name == "__init__" || b.name == "constructor") && b.start >= class.start && b.end <= class.end ||
			b.name == "" && b.start < example.start && slices.ContainsFunc(assignment().FindAllStringSubmatch(b.text(), -1), func(match []string) bool {
				return codeLike(match[1]) && hasWord(example.text()+request, match[1])
			})
		if relevant && (b.start < example.start || b.start >= example.end) && s.host.Tokens(text+b.text()) <= smallFile {
			text += b.text() + "\n"
		}
	}
	return text
}

var classLine = pattern(`^(?:export )?(?:default )?class (\w+)|^type (\w+) `)

// owner finds the class that a new method belongs to. The block runs to the end of the class.
func owner(f *file, request string) (class block, found bool) {
	wantsMethod := hasWord(strings.ToLower(request), "method") || f.isTest()
	for i, line := range f.lines {
		match := classLine().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := cmp.Or(match[1:]...)
		named := hasWord(request, name) && (wantsMethod || f.language() != golang && !hasWord(strings.ToLower(request), "function"))
		if named || wantsMethod && !found {
			end := i + 1
			for end < len(f.lines) && (blank(f.lines[end]) || indentOf(f.lines[end]) != "") {
				end++
			}
			class, found = block{file: f, start: i, end: i + len(trimBlank(f.lines[i:end])), name: name}, true
		}
	}
	return class, found
}

// opening begins the definition for the model, which keeps it from copying the file instead.
func opening(f *file, name string, class block, method bool) string {
	switch {
	case f.isTest() && f.language() == golang && name == "":
		return "func Test"
	case f.isTest() && f.language() == python && name == "":
		return "def test"
	case f.language() == golang && method:
		pointer := "*"
		if name == "String" || name == "Error" { // or values would not meet the interface
			pointer = ""
		}
		receiver := pattern(`func \(\w+ \*?` + class.name + `\)`)().FindString(f.text)
		return strings.TrimSpace(cmp.Or(receiver, "func ("+strings.ToLower(class.name[:1])+" "+pointer+class.name+")") + " " + name)
	case f.language() == golang:
		return strings.TrimSpace("func " + name)
	case f.language() == python:
		return strings.TrimSpace("def " + name)
	case method, f.language() == shell:
		return name
	case name != "" && strings.Contains("\n"+f.text, "\nexports.") && !strings.Contains(f.text, "\nfunction "):
		return "exports." + name + " = function "
	case strings.Contains(f.text, "\nexport function") || strings.HasPrefix(f.text, "export function"):
		return strings.TrimSpace("export function " + name)
	}
	return strings.TrimSpace("function " + name)
}

var plainParameters = pattern(`^\(((?:\*?\w+(?: ?= ?[^,()]+)?(?:, ?)?)*)\)`)

// parameters continues an opening with the signature that the request gives, so that the model cannot vary it.
func parameters(f *file, name, request string, method bool) string {
	_, after, found := strings.Cut(request, name+"(")
	match := plainParameters().FindStringSubmatch("(" + after)
	list, _, _ := strings.Cut(after, ")")
	switch {
	case name == "":
		return ""
	case f.language() == golang && found && (list == "" || typedParameter(list)):
		return "(" + list + ")"
	case f.language() == golang || f.language() == shell:
		return ""
	case f.language() == python && method && !strings.HasPrefix(list, "self"):
		if match == nil || !found || list == "" || !unicode.IsLetter(rune(list[0])) {
			return "(self"
		}
		return "(self, " + list + ")"
	case found && match != nil && list != "" && !unicode.IsDigit(rune(list[0])):
		return match[0]
	}
	return ""
}

var typedParameter = matcher(`^([a-z][\w, .*\[\]]*, ?)?[a-z]\w* [\w.*\[\]]+$`)

// insert adds the first definition of a reply to a file, with any new helpers that it calls.
func insert(f *file, class block, reply *file, name string) string {
	inClass := class.name != "" && f.language() != golang
	if inClass {
		reply = newFile(f.path, joinLines(reindent(matchIndent(reply.lines, f), "", cmp.Or(indentStep(f.lines), "    "))))
	}
	gap := []string{""}
	if f.language() == python && !inClass {
		gap = []string{"", ""}
	}
	var added []string
	for _, b := range reply.blocks() {
		if _, exists := f.definition(b.name); b.name == "" || exists || len(added) > 0 && !hasWord(joinLines(added), b.name) {
			continue
		}
		lines := ownLines(b)
		if !inClass {
			lines = matchIndent(lines, f)
		}
		added, name = slices.Concat(added, gap, lines), cmp.Or(name, b.name)
	}
	if len(added) == 0 {
		return ""
	}
	at := class.end
	if !inClass {
		if at = slices.IndexFunc(f.lines, closingLine); at < 0 || strings.HasPrefix(f.lines[at], "module.exports.") {
			at = len(f.lines)
		}
		for at = f.introStart(at, 0); at > 0 && blank(f.lines[at-1]); {
			at--
		}
	}
	text := block{file: f, start: at, end: at}.replaced(added)
	if f.language() == javascript && !inClass && !f.isTest() {
		return exported(text, name)
	}
	return text
}

// ownLines cuts a definition off where lines that are not its body follow without a gap.
func ownLines(b block) []string {
	lines := b.lines()
	head := slices.IndexFunc(lines, func(line string) bool { return definedBy(line) != "" })
	for i := head + 1; i < len(lines); i++ {
		if trimmed := strings.TrimSpace(lines[i]); trimmed != "" && len(indentOf(lines[i])) <= len(indentOf(lines[head])) {
			if trimmed[0] == '}' {
				return lines[:i+1]
			} else if trimmed[0] != ')' {
				return trimBlank(lines[:i])
			}
		}
	}
	return lines
}

// exported lists a new function wherever a JavaScript module lists its others.
func exported(text, name string) string {
	span := exportList().FindStringSubmatchIndex(text)
	switch {
	case strings.Contains(text, "export function "+name), hasWord(text, "exports."+name):
		return text
	case span == nil && strings.Contains(text, "exports."):
		return text + "module.exports." + name + " = " + name + ";\n"
	case span == nil || hasWord(text[span[4]:span[5]], name):
		return text
	}
	names, separator := text[span[4]:span[5]], ", "
	if at := strings.LastIndex(names, "\n"); at >= 0 {
		separator = ",\n" + indentOf(names[at+1:])
	} else if blank(names) {
		separator = ""
	}
	return text[:span[5]] + separator + name + text[span[5]:]
}
