package guided

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/internal/termtext"
	"heddle/prompt"
)

var (
	aboutLayoutOfFiles = words.Matcher(`(?i)\b(structure|layout|overview|(list|what|which) (the |all )?files (are|exist|do we have|in))\b`)
	asksWhere          = words.Matcher(`(?i)\b(where(\?|['’]s| is| are| do| does| we| the| that)|(which|what|the) (\w+ )?(files?|modules?|scripts?|places?)|locate)`)
	asksNumber         = words.Matcher(`(?i)\b(the number|that number|what number|(which|what) (port|version))\b`)
	asksToExplain      = words.Matcher(`(?i)\b(why|explain|describe|summari[sz]e|walk|overview|difference)\b|\b(do|work|mean|for)\W*$`)
	aboutSession       = words.Matcher(`(?i)\b(are you|you (just )?(did|do|said|change[d]?)\b|your name|(who|where|folder|directory) am i|i (just )?(said|asked)|today|what (day|date|year|time) is|the date\W*$|(working|current) (folder|directory|date)|operating system)`)
	declines           = words.Matcher(`(?i)\bI (don.t|do not|have not) (have access|been (provided|given))\b`)
	digits             = words.Pattern(`\d+`)
	// fact matches what an answer can only have copied or made up: a number, a file name or a quoted literal.
	fact = words.Pattern("\\B--\\w[\\w-]*|\\d{2,}|[\\w./-]*\\w[./][a-z][\\w./-]*\\w|\"[^\"\\s]+\"")
)

// answer puts a question together with its evidence: a command's output if one ran, else the likely files.
func (s *solver) answer() (Closing, error) {
	question := s.request.all()
	if last := s.lastRun(); s.guessedRun && last != nil && misuse(last.output) {
		s.runs = nil // the command was a bad guess, and the files may still tell
	}
	closing := Closing{Question: question.text, Report: s.account(), Failed: s.failed}
	if len(s.runs) > 0 {
		return s.answerFromRuns(question, closing)
	}
	if aboutSession(question.text) && len(question.files) == 0 {
		return closing, nil // the system prompt and the conversation hold the answer
	}
	if list := s.callers(question); list != "" {
		return Closing{Report: s.account(list)}, nil
	}
	matches := s.matches(question)
	if result, err := s.evaluate(question.text, matches); result != "" || err != nil {
		return Closing{Report: s.account(result)}, err
	}
	shown := s.evidence(question.text, matches)
	var excerpts []prompt.Excerpt
	var mustName []string
	for _, b := range shown {
		if err := s.read(b); err != nil {
			return Closing{}, err
		}
		excerpt := s.excerpt(b)
		if rows := cmp.Or(b.Row(), b.File.Extremes(question.text), b.Labelled(question.text)); rows != "" {
			excerpt.Text = rows
		} else if line, alone := b.SoleLine(question.text); alone && b.File.Language() == source.Text && b.File.IsList() {
			excerpt.Text = line.Text()
		}
		if slices.Contains(excerpts, excerpt) {
			continue
		}
		if excerpts = append(excerpts, excerpt); asksWhere(question.text) && len(question.files) == 0 {
			mustName = append(mustName, path.Base(b.File.Path))
		}
	}
	listing := ""
	if aboutLayoutOfFiles(question.text) {
		listing = s.project.listing()
	}
	if len(excerpts) > 0 || listing != "" {
		closing.Question = prompt.AnswerFromFiles(listing, excerpts, question.text)
		closing.Grounded = grounded(mustName, asksNumber(question.text))
	}
	if len(matches) > 0 && (!asksToExplain(question.text) || matches[0].File.IsProse()) {
		closing.Sources = func(answer string) string { return source.Cite(shown, question.text, answer) }
	}
	if len(excerpts) > 0 && len(excerpts) <= len(matches) {
		closing.Narrower = prompt.AnswerFromFiles(listing, excerpts[:1], question.text)
		if len(mustName) > 0 {
			closing.Opening = prompt.FoundIn(excerpts[0].Path)
		}
	}
	return closing, nil
}

// answerFromRuns shows what the commands printed, and from any other file that the question names, the lines about that.
func (s *solver) answerFromRuns(question step, closing Closing) (Closing, error) {
	var outputs []prompt.Output
	var commands, printed string
	for _, r := range s.runs {
		outputs = append(outputs, prompt.Output{Command: r.command, Text: s.clipOutput(r.output, s.evidenceRoom()/len(s.runs))})
		commands, printed = commands+" "+r.command, printed+outputs[len(outputs)-1].Text+"\n"
	}
	var excerpts []prompt.Excerpt
	for _, f := range s.open(s.filesBehind(commands)) {
		if !f.IsCode() && len(f.Lines) > 0 && len(excerpts) < mostPlaces {
			b := s.within(f.Whole(), printed, smallFile)
			if err := s.read(b); err != nil {
				return Closing{}, err
			}
			if excerpts = append(excerpts, s.excerpt(b)); asksFigure(question.text) { // a tiny model cannot count them
				closing.Report += fmt.Sprintf("\n\n`%s` has %d lines.", f.Path, len(f.Lines))
			}
		}
	}
	if source.Blank(printed) && len(excerpts) == 0 { // with nothing to go on, a tiny model makes something up
		return Closing{Report: closing.Report + " It printed nothing.", Failed: s.failed}, nil
	}
	closing.Question, closing.Grounded = prompt.AnswerFromOutput(outputs, excerpts, question.text), grounded(nil, false)
	return closing, nil
}

var aboutWritten = words.Matcher(`(?i)\b(files?|writes?|generates?|creates?|produces?|result|ended up)\b`)

// filesBehind lists the files that a question about some commands points to: those it names, and those they made.
func (s *solver) filesBehind(commands string) []string {
	var names []string
	for _, c := range slices.Backward(s.request.clauses) {
		if c.Kind == english.Running {
			break
		}
		if c.Kind != english.Asking {
			continue
		}
		names = words.AppendNew(names, slices.DeleteFunc(slices.Clone(c.files), func(name string) bool { return strings.Contains(commands, path.Base(name)) })...)
		if s.beforeRuns != nil && (aboutWritten(c.Text) || source.Blank(s.lastRun().output)) {
			names = words.AppendNew(names, s.project.writtenSince(s.beforeRuns)...)
		}
	}
	return names
}

// grounded returns a test that an answer's facts all come from the evidence, and that it gives
// one of some file names, and a number, where those were asked for.
func grounded(oneOf []string, number bool) func(answer, evidence string) bool {
	return func(answer, evidence string) bool {
		numbers := digits().FindAllString(evidence+" "+words.InDigits(evidence), -1)
		invented := slices.ContainsFunc(fact().FindAllString(words.InDigits(answer), -1), func(found string) bool {
			if digits().FindString(found) == found {
				return !slices.Contains(numbers, found) // 1300 is no evidence for 30
			}
			if bare := strings.Trim(found, `"`); len(bare) > 1 {
				found = strings.TrimRight(bare, ".,")
			}
			return !strings.Contains(strings.ToLower(evidence), strings.ToLower(strings.TrimPrefix(found, "./"))) && found != "e.g" && found != "i.e"
		})
		return !invented && !declines(answer) && (!number || strings.ContainsAny(answer, "0123456789")) && (len(oneOf) == 0 || slices.ContainsFunc(oneOf, func(name string) bool { return strings.Contains(answer, name) }))
	}
}

func (s *solver) excerpt(b source.Block) prompt.Excerpt {
	return prompt.Excerpt{Path: b.File.Path, Language: b.File.Language(), Text: termtext.Head(b.Text(), window.Bytes(2*s.Room))}
}

// read shows in the pane and the log which lines the model is given.
func (s *solver) read(b source.Block) error {
	args := fields("path", b.File.Path)
	if b.End-b.Start < len(b.File.Lines) {
		args = append(args, chat.Field{Name: "offset", Value: []byte(strconv.Itoa(b.Start + 1))}, chat.Field{Name: "limit", Value: []byte(strconv.Itoa(b.End - b.Start))})
	}
	_, err := s.callWith(chat.ReadFile, args)
	return err
}

func (s *solver) open(paths []string) []*source.File {
	var files []*source.File
	for _, name := range paths {
		if f := s.project.file(name); f != nil {
			files = append(files, f)
		}
	}
	return files
}

var outputNoise = words.Matcher(`^\s*(at .*(node:|node_modules)|[-=~^_\s]*$|Node\.js v|npm (warn|notice)|> )`)

// clipOutput drops the lines of a command's output that say nothing, and then its middle if need be.
func (s *solver) clipOutput(output string, tokens int) string {
	output = strings.Join(slices.DeleteFunc(source.Split(output), outputNoise), "\n")
	return window.Clip(output, float64(tokens)/float64(max(s.host.Tokens(output), 1)))
}
