package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/internal/chat"
	"heddle/prompt"
)

const (
	editAttempts = 5
	// shortFile is the number of lines up to which a file is rewritten whole when no part of it stands out.
	shortFile = 30
)

// draft is one attempt at a file's new text.
type draft struct {
	text string
	// missing counts the request's own words and values that the new text lacks.
	missing int
}

// drafter asks the model for a file's whole new text. It returns "" for a reply that is of no use.
type drafter func(attempt int) (string, error)

// edit changes one file as a step asks.
func (s *solver) edit(st step, f *file) error {
	place := s.place(st, f)
	write := s.rewriter(place, st.text, "")
	if name, adds := s.newDefinition(st, f); adds {
		place = s.model(st, f, name)
		write = s.inserter(place, st, name)
	} else if sections := f.sections(); len(sections) > 0 && addsSection().MatchString(st.order) {
		place, write = sections[0], s.sectionWriter(sections, st)
	} else if appends().MatchString(st.order) && !f.isCode() && len(quotes(st.order)) == 1 {
		write = func(int) (string, error) { return appendLine(f, quotes(st.order)[0]), nil }
	}
	if err := s.read(place); err != nil {
		return err
	}
	return s.settle(f.path, f.text, s.wanted(st, f.text), write)
}

// settle takes drafts until one is well formed, holds what the request spelled out, and builds.
func (s *solver) settle(name, before string, wanted []string, write drafter) error {
	var best *draft
	var seen []string
	standing, broke := before, false
	for attempt := range editAttempts {
		text, err := write(attempt)
		if err != nil {
			return err
		}
		next, usable := s.judge(name, before, text, wanted)
		if usable && !slices.Contains(seen, next.text) && (best == nil || next.missing < best.missing) {
			best, seen = &next, append(seen, next.text)
		}
		const patience = 2 // a value that is still missing after this many tries was probably not meant literally
		if best == nil || (best.missing > 0 && attempt < patience) {
			continue
		}
		if err := s.write(name, standing, best.text); err != nil || s.failed {
			return err
		}
		if standing = best.text; !broke && languageOf(name) != golang {
			return nil
		}
		if broke, err = s.breaksBuild(name); err != nil || !broke {
			return err
		}
		best = nil
	}
	if broke {
		s.giveUp("No version of `%s` that the model wrote would build; the last one is in place, and /undo takes it back.", name)
	} else {
		s.giveUp("The model wrote no usable change for `%s`, so it is as it was. Say more exactly what to change, or try a larger model.", name)
	}
	return nil
}

// judge tidies a draft and says whether it can be used at all.
func (s *solver) judge(name, before, text string, wanted []string) (draft, bool) {
	if blank(text) {
		return draft{}, false
	}
	text = s.withImports(name, before, text)
	if text == before || (s.host.Syntax(name, text) != "" && s.host.Syntax(name, before) == "") {
		return draft{}, false
	}
	d := draft{text: text}
	for _, literal := range wanted {
		if len(wordIndexes(text, literal)) <= len(wordIndexes(before, literal)) {
			d.missing++
		}
	}
	return d, true
}

// breaksBuild vets a Go package, and reports whether the complaint is about the file that was written.
func (s *solver) breaksBuild(name string) (bool, error) {
	if !s.project.has("go.mod") || !s.host.Installed("go") {
		return false, nil
	}
	ran, err := s.execute("go vet " + shellWord(packagePath(name)))
	return ran.failed && strings.Contains(ran.output, path.Base(name)+":"), err
}

var (
	appends  = pattern(`(?i)\bappend\b|\b(at|to) the (end|bottom) of (the file|\S+\.\w+)`)
	newValue = pattern(`(?i)\bto (\d[\d.]*)\b`)
	literal  = pattern(`^(\d[\d.]*|[\w-]+([.:/@]+[\w-]+)+)$`)
)

// wanted lists what a request spells out and a file does not hold yet.
func (s *solver) wanted(st step, before string) []string {
	var found []string
	for _, match := range newValue().FindAllStringSubmatch(st.order, -1) {
		found = appendNew(found, strings.TrimRight(match[1], "."))
	}
	if aboutBug().MatchString(st.text) {
		return found // the values in a bug report are examples
	}
	for _, token := range slices.Concat(quotes(st.text), tokenPattern().FindAllString(masked(st.text), -1)) {
		named, fresh := s.project.named(token)
		spelled := codeLike(token) || literal().MatchString(token) || slices.Contains(quotes(st.text), token)
		if spelled && len(named)+len(fresh) == 0 && !hasWord(before, token) && !strings.Contains(token, "(") && token != "e.g" && token != "i.e" {
			found = appendNew(found, token)
		}
	}
	return found
}

// place picks the lines to rewrite. The less a tiny model sees, the less it spoils.
func (s *solver) place(st step, f *file) block {
	const standsOut = 1.3
	text := strings.ReplaceAll(strings.ReplaceAll(st.text, f.path, ""), path.Base(f.path), "")
	nameless := *f
	nameless.path = path.Ext(f.path)
	hits := rank([]*file{&nameless}, text)
	place := f.whole()
	short := len(f.lines) <= shortFile && s.host.Tokens(f.text) <= s.evidenceRoom()
	switch {
	case len(hits) == 0:
	case !short, f.language() != "json" && (len(hits) == 1 || hits[0].score >= standsOut*hits[1].score) && len(hits[0].lines()) > 1:
		place = hits[0].block
		place.file = f
	}
	return s.within(place, text, s.evidenceRoom())
}

// rewriter has the model write a place anew, and keeps of that only what the request accounts for.
func (s *solver) rewriter(place block, request, failure string) drafter {
	request = strings.TrimSpace(request)
	margin := commonIndent(place.lines())
	shown := s.excerpt(place)
	shown.Text = joinLines(reindent(place.lines(), margin, ""))
	const growth = 120 // tokens
	return func(attempt int) (string, error) {
		messages := prompt.Rewrite(s.Custom, shown, request, failure, attempt)
		text, err := s.fenced(messages, s.host.Tokens(shown.Text)*5/4+growth, attempt)
		if text == "" {
			return "", err
		}
		lines := splitLines(text)
		lines = matchIndent(reindent(lines, commonIndent(lines), ""), place.file)
		merged := merge(place, reindent(lines, "", margin), request)
		return place.replaced(merged), nil
	}
}

// fenced gets the text of a code block that the last message has opened.
func (s *solver) fenced(messages []chat.Message, tokens, attempt int) (string, error) {
	fence, begun := prompt.OpenFence(messages)
	text, cut, err := s.host.Ask(Question{Messages: messages, Stop: []string{"\n" + fence}, Tokens: tokens, Attempt: attempt})
	if cut || err != nil {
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

var bullet = pattern(`^\s*[-*] (\[[ x]\] )?`)

// appendLine adds a line that the user dictated, as a list item if the file ends in a list.
func appendLine(f *file, line string) string {
	end := block{file: f, start: len(f.lines), end: len(f.lines)}
	if end.start > 0 && !bullet().MatchString(line) {
		line = strings.Replace(bullet().FindString(f.lines[end.start-1]), "[x]", "[ ]", 1) + line
	}
	return end.replaced([]string{line})
}

// write takes a file from one text to another with the smallest edit that is unambiguous.
func (s *solver) write(name, before, after string) error {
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
	s.project.refresh()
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
