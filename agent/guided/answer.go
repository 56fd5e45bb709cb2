package guided

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/prompt"
)

const (
	// maxEvidence keeps a question quick and a tiny model focused, however large its window.
	maxEvidence = 700
	// smallFile is the size in tokens up to which a file is shown whole.
	smallFile = 260
	// weakMatch is the share of the best score below which a place is left out.
	weakMatch = 0.45
)

var (
	aboutProject       = pattern(`(?i)\b(project|repo|repository|codebase|folder|directory|files|here|this (app|code|program))\b`)
	aboutLayoutOfFiles = pattern(`(?i)\b(structure|layout|overview|(list|what|which) (the |all )?files (are|exist|do we have|in))\b`)
	asksWhere          = pattern(`(?i)\b(where|(which|what) (\w+ )?(files?|modules?|scripts?|places?)|locate)\b`)
)

// answer gathers the evidence for a question: a command's output if one ran, else the likely files.
func (s *solver) answer() (Closing, error) {
	question := s.request.text
	if s.last != nil && blank(s.last.output) { // with nothing to go on, a tiny model makes something up
		return Closing{Report: s.account(s.last.quote() + " It printed nothing."), Failed: s.failed}, nil
	}
	if s.last != nil {
		output := s.clipOutput(s.last.output, s.evidenceRoom())
		return Closing{Question: prompt.AnswerFromOutput(s.last.command, output, question), Report: s.account(s.last.quote()), Failed: s.failed}, nil
	}
	hits := s.evidence()
	excerpts, err := s.excerpts(hits, question)
	closing := Closing{Question: question, Report: s.account(), Failed: s.failed}
	listing := ""
	if aboutProject().MatchString(question) && (len(hits) == 0 || hits[0].score == 0) || aboutLayoutOfFiles().MatchString(question) {
		listing = s.project.listing()
	}
	if len(excerpts) > 0 || listing != "" {
		closing.Question = prompt.AnswerFromFiles(listing, excerpts, question)
	}
	if len(hits) > 0 && asksWhere().MatchString(question) && len(s.request.all().files) == 0 {
		line := hits[0].bestLine(question)
		closing.Report = s.account(fmt.Sprintf("Best match: `%s:%d`", hits[0].file.path, line+1))
	}
	return closing, err
}

func (s *solver) evidenceRoom() int { return min(s.Room, maxEvidence) }

func (s *solver) evidence() []hit {
	whole := s.request.all()
	named := s.open(whole.files)
	if len(named) == 0 && len(s.changed) > 0 {
		named = s.open(s.changed)
	}
	if len(named) == 0 {
		hits := rank(s.project.searchable(), whole.text)
		if readme := s.project.lookUp("README"); len(hits) == 0 && aboutProject().MatchString(whole.text) && s.textOf(readme) != "" {
			return []hit{{block: s.project.file(readme).whole()}}
		}
		return slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.score < weakMatch*hits[0].score })
	}
	hits := rank(named, withoutNames(whole.text, named))
	hits = slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.score < weakMatch*hits[0].score })
	for _, f := range named {
		if !slices.Contains(filesOf(hits), f) && len(f.lines) > 0 {
			hits = append(hits, hit{block: f.whole()})
		}
	}
	return hits
}

// excerpts reads the best places, as many as there is room for, and then what they refer to.
func (s *solver) excerpts(hits []hit, question string) ([]prompt.Excerpt, error) {
	var shown []block
	room := s.evidenceRoom()
	add := func(b block) {
		if s.host.Tokens(b.file.text) <= min(smallFile, room) && !heading().MatchString(b.lines()[0]) {
			b = b.file.whole()
		}
		if len(shown) == 0 {
			b = s.within(b, question, room)
		}
		covered := slices.ContainsFunc(shown, func(other block) bool { return other.file == b.file && other.start < b.end && b.start < other.end })
		if cost := s.host.Tokens(b.text()); !covered && (cost <= room || len(shown) == 0) {
			shown, room = append(shown, b), room-cost
		}
	}
	const mostPlaces = 4
	for _, h := range hits[:min(len(hits), mostPlaces)] {
		add(h.block)
	}
	if len(hits) > 0 {
		for _, b := range s.sources(shown[0]) {
			add(b)
		}
	}
	var excerpts []prompt.Excerpt
	for _, b := range shown {
		if err := s.read(b); err != nil {
			return nil, err
		}
		excerpts = append(excerpts, s.excerpt(b))
	}
	return excerpts, nil
}

var assignment = pattern(`(?m)^\s*(?:(?:export )?(?:const|var|let) |(?:module\.)?exports\.|module\.exports = \{ ?)?"?([A-Za-z_]\w*)"?(?:\s+(?:\w+ )?=|:)\s+[^\s(]`)

// sources finds where the named values and functions that a block uses are defined.
func (s *solver) sources(b block) []block {
	const most = 3
	var found []block
	used := wordPattern().FindAllString(b.text(), -1)
	for _, f := range likeliest(s.project.searchable(), keywords(b.text())) {
		if f.isProse() || f.isTest() || !b.file.isCode() {
			continue
		}
		for _, other := range f.blocks() {
			names := []string{other.name}
			if other.name == "" {
				for _, match := range assignment().FindAllStringSubmatch(other.text(), -1) {
					names = append(names, match[1])
				}
			}
			if other != b && len(found) < most && slices.ContainsFunc(names, func(name string) bool {
				return slices.Contains(used, name) && (codeLike(name) || strings.Contains(b.text(), "."+name) && other.name == "")
			}) {
				found = append(found, other)
			}
		}
	}
	return found
}

// withoutNames takes the names of files out of a text, so that they do not match every part of those files.
func withoutNames(text string, files []*file) string {
	for _, f := range files {
		text = strings.ReplaceAll(strings.ReplaceAll(text, f.path, ""), path.Base(f.path), "")
	}
	return text
}

func (s *solver) excerpt(b block) prompt.Excerpt {
	return prompt.Excerpt{Path: b.file.path, Language: b.file.language(), Text: window.Head(b.text(), window.Bytes(2*s.Room))}
}

// read shows in the pane and the log which lines the model is given.
func (s *solver) read(b block) error {
	args := fields("path", b.file.path)
	if b.end-b.start < len(b.file.lines) {
		args = append(args, chat.Field{Name: "offset", Value: []byte(strconv.Itoa(b.start + 1))}, chat.Field{Name: "limit", Value: []byte(strconv.Itoa(b.end - b.start))})
	}
	_, err := s.callWith(chat.ReadFile, args)
	return err
}

func (s *solver) open(paths []string) []*file {
	var files []*file
	for _, name := range paths {
		if f := s.project.file(name); f != nil {
			files = append(files, f)
		}
	}
	return files
}

var outputNoise = pattern(`^\s*(at .*(node:|node_modules)|[-=~^_\s]*$|Node\.js v|npm (warn|notice)|> )`)

// clipOutput drops the lines of a command's output that say nothing, and then its middle if need be.
func (s *solver) clipOutput(output string, tokens int) string {
	output = strings.Join(slices.DeleteFunc(splitLines(output), outputNoise().MatchString), "\n")
	return window.Clip(output, float64(tokens)/float64(max(s.host.Tokens(output), 1)))
}
