package guided

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

// model picks what the model sees of a file that it adds to: all of a short one, else the closest definition.
func (s *solver) model(st step, f *source.File, name string) source.Block {
	if s.host.Tokens(f.Text) <= smallFile {
		return f.Whole()
	}
	isFunction := func(b source.Block) bool {
		return b.Name != "" && b.Name != "__init__" && b.Name != "constructor" && !slices.ContainsFunc(b.Lines(), source.ClassLine().MatchString)
	}
	if class, method := source.Owner(f, st.text); method && f.Language() != source.Go && len(class.Lines()) > shortFunction {
		anyFunction := isFunction
		isFunction = func(b source.Block) bool { return anyFunction(b) && class.Start < b.Start && b.Start < class.End }
	}
	if f.GetsClass(name) {
		isFunction = func(b source.Block) bool { return slices.ContainsFunc(b.Lines(), source.ClassLine().MatchString) }
	}
	functions := slices.DeleteFunc(f.Blocks(), func(b source.Block) bool { return !isFunction(b) })
	if len(functions) == 0 {
		return s.within(f.Whole(), st.text, smallFile)
	}
	// A namesake is the best example; two in a row show what varies.
	at := slices.IndexFunc(functions, func(b source.Block) bool {
		return slices.ContainsFunc(words.Parts(name), func(part string) bool { return len(part) > 2 && words.Stems(b.Name)[words.Stem(part)] })
	})
	if hits := source.Rank([]*source.File{f}, source.WithoutNames(st.text, []*source.File{f})); at < 0 && len(hits) > 0 {
		at = slices.IndexFunc(hits, func(h source.Hit) bool { return isFunction(h.Block) })
		at = slices.Index(functions, hits[max(at, 0)].Block)
	}
	example := functions[max(at, 0)]
	if next := max(at, 0) + 1; next < len(functions) {
		if pair := (source.Block{File: f, Start: example.Start, End: functions[next].End}); s.host.Tokens(pair.Text()) <= smallFile/2 {
			return pair
		}
	}
	return s.within(example, st.text, smallFile)
}

// inserter has the model write only the new definition, and puts that where it belongs.
func (s *solver) inserter(example source.Block, st step, name string) drafter {
	const longestDefinition = 300
	f := example.File
	class, method := source.Owner(f, st.text)
	if f.Language() == source.Go && !strings.Contains(st.text, name+"(") && !words.Has(st.text, "function") && f.OnlyMethods() {
		class, method = source.Owner(f, st.text+" method")
	}
	if f.GetsClass(name) {
		class, method = source.Block{}, false
	}
	shown := []prompt.Excerpt{s.excerpt(example)}
	if example.End-example.Start < len(f.Lines) {
		shown[0].Text = s.preamble(f, class, example, st.text) + shown[0].Text
	}
	if f.IsTest() {
		for _, h := range source.Rank(slices.DeleteFunc(s.project.searchable(), (*source.File).IsTest), s.request.text) {
			shown = append([]prompt.Excerpt{s.excerpt(s.within(h.Block, st.text, smallFile))}, shown...)
			break
		}
	}
	brief := amend.Brief(f, name, st.text)
	return func(attempt int) (string, error) {
		messages := prompt.AddDefinition(s.Custom, shown, st.wording(f), brief+strings.TrimSpace(amend.Opening(f, name, class, method)+cmp.Or(amend.Parameters(f, name, st.text, method), amend.UsualParameters(f, name, st.text))))
		text, err := s.fenced(messages, longestDefinition, attempt)
		if text == "" {
			return "", err
		}
		return amend.Insert(f, class, source.New(f.Path, strings.TrimPrefix(text, brief)), name, st.text), nil
	}
}

var isPredicate = words.Matcher(`^(?i:is|has)[A-Z_]`)

// preamble is the type, constructor and shared values that a new definition may need to know of.
func (s *solver) preamble(f *source.File, class, example source.Block, request string) string {
	var text string
	said := words.Listen(request)
	for _, b := range f.Blocks() {
		relevant := b.Name != "" && (b.Name == class.Name || words.Has(request, b.Name) && words.CodeLike("x"+b.Name) || isPredicate(b.Name) && said.Names(b.Name)) ||
			class.Name != "" && (b.Name == "__init__" || b.Name == "constructor") && b.Start >= class.Start && b.End <= class.End ||
			b.Name == "" && b.Start < example.Start && slices.ContainsFunc(source.Assignment().FindAllStringSubmatch(b.Text(), -1), func(match []string) bool {
				return words.CodeLike(match[1]) && words.Has(example.Text()+request, match[1])
			})
		shown := b.Text()
		if table := b.Sampled(); table != "" && words.Has(example.Text()+request, b.Names()[0]) {
			shown, relevant = table, true
		}
		if relevant && (b.Start < example.Start || b.Start >= example.End) && s.host.Tokens(text+shown) <= smallFile {
			text += shown + "\n"
		}
	}
	return text
}
