package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/internal/chat"
	"heddle/prompt"
)

const (
	// shortFile is the number of lines up to which a file is rewritten whole when no part of it stands out.
	shortFile = 30
	// longestRewrite bounds, in tokens, how much other than one definition the model must copy.
	longestRewrite = 220
)

var aboutLinks = matcher(`(?i)\b(links?|paths?)\b`)

// edit changes one file as a step asks.
func (s *solver) edit(st step, f *file) error {
	place := s.place(st, f)
	request := st.wording(f)
	if aboutLinks(st.text) {
		request += s.nearMisses(place.text())
	}
	write := s.rewriter(place, request, "")
	if name, adds := s.newDefinition(st, f); adds {
		place = s.model(st, f, name)
		write = s.inserter(place, st, name)
	} else if sections := f.sections(); len(sections) > 0 && addsSection(st.order) {
		place, write = sections[0], s.sectionWriter(sections, st)
	} else if place.name != "" && removesDefinition(st.order, place.name) {
		write = func(int) (string, error) { return place.removed(), nil }
	} else if list, found := s.list(st, f); found {
		place, write = s.entryWriter(list, st)
	} else if failure, err := s.failingTests(st, place); err != nil {
		return err
	} else if failure != nil {
		return s.repair(st, failure)
	}
	if err := s.read(place); err != nil {
		return err
	}
	return s.settle(&goal{path: f.path, before: f.text, request: st.text, wanted: s.wanted(st, f), write: write})
}

// failingTests returns a run of the tests if they show what is said to be wrong with a function.
func (s *solver) failingTests(st step, place block) (*run, error) {
	covered := func(f *file) bool { return f.isTest() && hasWord(f.text, place.name) }
	if len(s.runs) > 0 || !fixes(st.text) || !slices.ContainsFunc(s.project.searchable(), covered) {
		return nil, nil
	}
	ran, err := s.offer(s.testCommand())
	if ran == nil || !ran.failed || !strings.Contains(strings.ToLower(ran.output), strings.ToLower(place.name)) {
		return nil, err
	}
	return ran, err
}

// place picks the lines to rewrite. The less a tiny model sees, the less it spoils.
func (s *solver) place(st step, f *file) block {
	const standsOut = 1.3
	text := withoutNames(st.earlier+st.text, []*file{f})
	hits := rank([]*file{newFile(path.Ext(f.path), f.text)}, text) // without its name, which every block would match
	place := f.whole()
	short := len(f.lines) <= shortFile && s.host.Tokens(f.text) <= longestRewrite
	switch {
	case len(hits) == 0:
	case !short, f.language() != "json" && (len(hits) == 1 || hits[0].score >= standsOut*hits[1].score) && len(hits[0].lines()) > 1:
		place = hits[0].block
		place.file = f
	}
	if place.name == "" {
		return s.within(place, text, min(longestRewrite, s.evidenceRoom()))
	}
	return s.within(place, text, s.evidenceRoom())
}

// rewriter has the model write a place anew, and keeps of that only what the request accounts for.
func (s *solver) rewriter(place block, request, failure string) drafter {
	request = strings.TrimSpace(request)
	margin := commonIndent(place.lines())
	shown := s.excerpt(place)
	shown.Text = joinLines(reindent(place.lines(), margin, ""))
	bug := failure != "" || place.file.isCode() && (fixes(request) || s.guessed && place.name != "")
	const growth = 120 // tokens
	return func(attempt int) (string, error) {
		messages := prompt.Rewrite(s.Custom, shown, failure+request, bug, attempt)
		if bug && attempt%2 == 1 {
			const longestDiagnosis = 70
			messages = prompt.Diagnose(s.Custom, shown, failure+request)
			diagnosis, _, err := s.host.Ask(Question{Messages: messages, Stop: []string{"\n", "```"}, Tokens: longestDiagnosis, Attempt: attempt})
			if err != nil {
				return "", err
			}
			messages = prompt.Diagnosed(messages, diagnosis, shown)
		}
		text, err := s.fenced(messages, s.host.Tokens(shown.Text)*5/4+growth, attempt)
		if text == "" {
			return "", err
		}
		lines := splitLines(text)
		for _, b := range newFile(place.file.path, text).blocks() {
			// A new function that the request names is an addition, whatever else the model did around it.
			if b.name != "" && hasWord(request, b.name) && !hasWord(place.file.text, b.name) && !hasWord(request, place.name) {
				return insert(place.file, block{}, newFile(b.file.path, b.text()), b.name), nil
			}
		}
		lines = matchIndent(reindent(lines, commonIndent(lines), ""), place.file)
		merged := merge(place, reindent(lines, "", margin), request)
		return unasked(place.file, place.replaced(merged), request), nil
	}
}

// fenced gets the text of a code block that the last message has opened.
func (s *solver) fenced(messages []chat.Message, tokens, attempt int) (string, error) {
	fence, begun := prompt.OpenFence(messages)
	text, cut, err := s.host.Ask(Question{Messages: messages, Stop: []string{"\n" + fence}, Tokens: tokens, Attempt: attempt})
	if cut || err != nil || blank(text) {
		return "", err
	}
	// Not every server continues a begun answer; a model that starts again writes the fence and the opening itself.
	if again, restarted := strings.CutPrefix(strings.TrimLeft(text, "\n"), fence); restarted {
		_, text, _ = strings.Cut(again, "\n")
		begun = ""
	}
	text, _, _ = strings.Cut(begun+text, "\n"+fence)
	if text = strings.Trim(strings.TrimSuffix(text, fence), "\n"); blank(text) {
		return "", nil
	}
	return text + "\n", nil
}

// replaced returns the file's text with other lines in the block's place.
func (b block) replaced(lines []string) string {
	text := joinLines(slices.Concat(b.file.lines[:b.start], lines, b.file.lines[b.end:]))
	if b.file.text != "" && !strings.HasSuffix(b.file.text, "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	return text
}

// removesDefinition reports whether an order is to delete a whole function, which a model cannot say by rewriting it.
func removesDefinition(order, name string) bool {
	return pattern("(?i)\\b(remove|delete|drop) (the )?((unused|old|dead) )?((function|method|helper) )?`?" + name + "(\\(\\))?`?( (function|method|helper))?( from| in|\\W*$)")().MatchString(order)
}

// removed returns the file's text without the block and the gap before it.
func (b block) removed() string {
	for b.start > 0 && blank(b.file.lines[b.start-1]) {
		b.start--
	}
	return b.replaced(nil)
}

// write gives a file a new text, with the smallest edit that is unambiguous.
func (s *solver) write(name, after string) error {
	before := s.textOf(name)
	if before == after {
		return nil
	}
	if before == "" {
		return s.apply(name, chat.WriteFile, fields("path", name, "content", after))
	}
	old, replacement := smallestEdit(before, after)
	return s.apply(name, chat.EditFile, fields("path", name, "old_string", old, "new_string", replacement))
}

func (s *solver) apply(name, tool string, args []chat.Field) error {
	result, err := s.callWith(tool, args)
	s.project.forget(name)
	if err == nil && result.Status == chat.OK {
		s.changed = appendNew(s.changed, name)
	} else if err == nil {
		s.giveUp("`%s` could not be written: %s", name, result.Text)
	}
	return err
}

func smallestEdit(before, after string) (old, replacement string) {
	a, b := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for step := 1; ; step *= 2 {
		old, replacement = strings.Join(a[head:len(a)-tail], ""), strings.Join(b[head:len(b)-tail], "")
		if head+tail == 0 || (!blank(old) && strings.Index(before, old) == strings.LastIndex(before, old)) {
			return old, replacement
		}
		head, tail = max(head-step, 0), max(tail-step, 0)
	}
}
