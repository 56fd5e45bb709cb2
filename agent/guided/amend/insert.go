package amend

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	exportList  = words.Pattern(`(?s)(?m:^)(module\.exports = |export )\{(.*?)(,?\s*)\}`)
	closingLine = words.Matcher(`^(if __name__|module\.exports\b|export (default|\{))`)
)

// Insert adds the first definition of a reply to a file, with any others that it calls or that the request names.
func Insert(f *source.File, class source.Block, reply *source.File, name, request string) string {
	inClass := class.Name != "" && f.Language() != source.Go
	if inClass {
		reply = source.New(f.Path, source.Join(Reindent(MatchIndent(reply.Lines, f), "", cmp.Or(indentStep(f.Lines), "    "))))
	}
	gap := []string{""}
	if f.Language() == source.Python && !inClass {
		gap = []string{"", ""}
	}
	var added, asked []string
	blocks := reply.Blocks()
	if class, _ := source.Owner(reply, name); class.Name == name && f.GetsClass(name) {
		blocks = []source.Block{class}
	}
	for _, b := range blocks {
		if _, exists := f.Definition(b.Name); b.Name == "" || exists || len(added) > 0 && !words.Has(source.Join(added)+request, b.Name) {
			continue
		}
		lines := ownLines(b)
		if !inClass {
			lines = MatchIndent(lines, f)
		}
		if mark := sharedDecorator(f); mark != "" && !inClass && len(added) == 0 && !slices.Contains(lines, mark) {
			lines = append([]string{mark}, lines...)
		}
		if len(added) == 0 || words.Has(request, b.Name) {
			asked = append(asked, b.Name)
		}
		added = slices.Concat(added, gap, lines)
	}
	if len(added) == 0 {
		return ""
	}
	at := insertionPoint(f, class, inClass, request)
	text := source.Block{File: f, Start: at, End: at}.Replaced(added)
	if f.Language() == source.JavaScript && !inClass && !f.IsTest() {
		for _, name := range asked {
			text = Exported(text, name)
		}
	}
	return text
}

// sharedDecorator is the line that stands above nearly all of a Python file's many functions, or "".
func sharedDecorator(f *source.File) string {
	const fewest = 4
	functions := strings.Count("\n"+f.Text, "\ndef ")
	for _, line := range f.Lines {
		if strings.HasPrefix(line, "@") && functions >= fewest && strings.Count(f.Text, "\n"+line+"\ndef ") >= functions-1 {
			return line
		}
	}
	return ""
}

var landmark = words.Pattern("(?i)\\b(after|below|under|before|above) (?:the )?(?:function |method )?`?(\\w+)")

// insertionPoint is the line before which a definition goes: by the one that the request names, else last in its class or file.
func insertionPoint(f *source.File, class source.Block, inClass bool, request string) int {
	at := slices.IndexFunc(f.Lines, closingLine)
	if at < 0 || strings.HasPrefix(f.Lines[at], "module.exports.") {
		at = len(f.Lines)
	}
	if f.Language() != source.Go && !english.Appends(request) {
		at = min(at, aheadOfUse(f))
	}
	if at = f.IntroStart(at, 0); inClass {
		at = class.End
	}
	for _, match := range landmark().FindAllStringSubmatch(request, -1) {
		b, found := f.Definition(match[2])
		switch side := strings.ToLower(match[1]); {
		case !found || inClass != (source.IndentOf(b.Lines()[0]) != "") || slices.ContainsFunc(b.Lines(), source.ClassLine().MatchString) && f.Language() != source.Go:
		case side != "before" && side != "above":
			at = b.Start + len(ownLines(b))
		case b.Start > 0:
			at = b.Start
		}
	}
	for at > 0 && source.Blank(f.Lines[at-1]) {
		at--
	}
	return at
}

// aheadOfUse is the end of the last definition that is followed by code which uses it on loading, such as a table of functions.
// That code may come to use a new one.
func aheadOfUse(f *source.File) int {
	end := len(f.Lines)
	for _, b := range slices.Backward(f.Blocks()) {
		if b.Name == "" {
			continue
		}
		if words.Has(source.Join(f.Lines[b.End:end]), b.Name) && source.IndentOf(b.Lines()[0]) == "" {
			return b.End
		}
		end = b.Start
	}
	return len(f.Lines)
}

// ownLines cuts a definition off where lines that are not its body follow without a gap.
func ownLines(b source.Block) []string {
	return b.File.Lines[b.Start:min(b.HeadStatement().End, b.End)]
}

// Exported lists a new function wherever a JavaScript module lists its others.
func Exported(text, name string) string {
	span := exportList().FindStringSubmatchIndex(text)
	switch {
	case strings.Contains(text, "export function "+name), words.Has(text, "exports."+name):
		return text
	case span == nil && strings.Contains("\n"+text, "\nexport "):
		return strings.Replace(text, "\nfunction "+name+"(", "\nexport function "+name+"(", 1)
	case span == nil && strings.Contains(text, "exports."):
		return text + "module.exports." + name + " = " + name + ";\n"
	case span == nil || words.Has(text[span[4]:span[5]], name):
		return text
	}
	names, separator := text[span[4]:span[5]], ", "
	if at := strings.LastIndex(names, "\n"); at >= 0 {
		separator = ",\n" + source.IndentOf(names[at+1:])
	} else if source.Blank(names) {
		separator = ""
	}
	return text[:span[5]] + separator + name + text[span[5]:]
}
