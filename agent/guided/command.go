package guided

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

const commandAttempts = 3

var (
	// misuse matches the output of a command that was written wrongly, as opposed to one that found a fault.
	misuse = words.Matcher(`(?i)command not found|no such file|usage:|can't open file|cannot find module|syntax error|unexpected|missing script` +
		`|permission denied|no go files|not in std|are required|invalid option|unrecognized|is a directory|no rule to make|argv\[`)
	printsOutput = words.Matcher(`(?i)\b(print|output|show|tell|report|display)`)
	repeats      = words.Matcher(`(?i)\b(re-?run|again)\b|\b(it|they) (\w+ )?pass`)
	// takesInput captures what an order hands to a program.
	takesInput   = words.Pattern(`(?is)\b(?:on|with|for|against|using|passing|argument|flag)\b(.*)`)
	onlyLaunches = english.StartsWith(`run|running|re-?run|execute|try|launch|invoke|start|kick off|fire|give|use|check|verify|confirm|ensure|make sure|see|test|call|do|look|produce|refresh|(?:re-?)?(?:generate|build)`)
	readsInput   = words.Matcher(`(?i)arg[sv]|argparse|\bflag\.|stdin|fileinput|click|getopt|\binput\(|\bread |"\$\{?[1@*]|=\$\{?[1@*]|^ *\$1| \$1\b`)
	pointsBack   = words.Matcher(`(?i)^\W*(\S+ ){1,4}(it|that|this|them|again)\b`)
	anotherRun   = words.Pattern(`(?i)\b(then|again|and (with|on|for))\b`)
	counts       = words.Matcher(`(?i)(^\W*|\b(and|then|to) )count\b`)
	flag         = words.Matcher(`^--?[a-zA-Z]`)
	preamble     = words.Pattern(`(?i)^[^:,"` + "`" + `]+[:,] (?:so |please )?(run )`)
	takesAll     = words.Matcher(`(?i)^ (me|us|(the )?(whole|entire) \w+|every(thing|one))\W*$`)
	nextCommand  = words.Pattern(`&&|\|\||; `)
	eachOne      = words.Matcher(`(?i)\b(each|both|every)\b`)
	argument     = words.Pattern("`[^`\n]+`|\"[^\"\n]+\"|[\\w./=-]*[\\w/]")
)

// runStep runs what a step asks for: the commands that it spells out or implies, else one that the model writes.
func (s *solver) runStep(st step) error {
	if len(s.runs) == 0 && s.request.has(english.Asking) {
		s.beforeRuns = s.project.snapshot()
	}
	st.order = preamble().ReplaceAllString(st.order, "$1")
	commands := s.knownCommands(st)
	for _, command := range commands {
		if _, err := s.perform(command); err != nil {
			return err
		}
	}
	typed := len(s.spelledCommands(s.request.text)) > 0
	for attempt := range commandAttempts {
		last := s.lastRun()
		if len(commands) > 0 && (!last.failed || !misuse(last.output) || typed && !takesInput().MatchString(st.order)) {
			break
		}
		command, err := s.writeCommand(st, attempt)
		if err != nil {
			return err
		}
		if command == "" || slices.Contains(commands, command) {
			continue
		}
		s.runs = slices.DeleteFunc(s.runs, func(r *run) bool { return slices.Contains(commands, r.command) })
		commands = append(commands, command)
		if _, err := s.perform(command); err != nil {
			return err
		}
	}
	if len(commands) == 0 {
		s.giveUp("The model could not come up with a command. Type one after `!` to run it yourself.")
		return nil
	}
	return s.redraft()
}

// redraft writes the last file anew for as long as the command that tries it fails, or its program prints nothing.
func (s *solver) redraft() error {
	g, first := s.goal, s.lastRun()
	works := func(r *run) bool {
		silent := source.Blank(r.output) && g.before == "" && strings.Contains(r.command, g.path) && printsOutput(s.request.text)
		return !r.failed && !silent
	}
	if g == nil || s.failed || works(first) {
		return nil
	}
	passed, err := s.pursue(g, func(string) (bool, error) {
		ran, err := s.perform(first.command)
		return works(ran), err
	})
	if !passed {
		s.runs[len(s.runs)-1], s.failed = first, true
	}
	return err
}

func (s *solver) knownCommands(st step) []string {
	if commands := s.spelledCommands(st.order); len(commands) > 0 {
		return commands
	}
	if commands := s.spelledCommands(st.text); len(commands) > 0 && pointsBack(st.order) {
		return commands[len(commands)-1:]
	}
	if last := s.lastRun(); last != nil && repeats(st.order) {
		return []string{last.command}
	}
	if command := s.documentedCommand(st); command != "" {
		return []string{command}
	}
	if words.Has(st.order, "coverage") && s.project.has("go.mod") {
		return []string{"go test -cover ./..."}
	}
	script := s.script(st)
	if len(st.files) == 0 && len(s.changed) == 0 && english.AboutTests(st.text) && refersToIt(st.order) && !aProgram(st.text) {
		script = "" // "it" is the test, and not the project's one program
	}
	switch {
	case english.AboutTests(st.order) && (script == "" || source.TestPath(script)), script == "" && english.AboutTests(st.text) && refersToIt(st.order):
		if command := s.testCommand(); command != "" {
			return []string{command}
		}
		return nil
	case english.AboutBuild(st.order) && s.project.has("go.mod") && (script == "" || source.LanguageOf(script) == source.Go):
		return []string{"go vet ./..."}
	case script == "" || !onlyLaunches(st.order) && !hasProgram(st.order) || words.Has(st.order, "dry") || counts(st.order):
		return nil
	}
	return s.launches(st, script)
}

// documentedCommand is the command that a Markdown file gives, if a step points to one, or the make target or npm script that it names.
func (s *solver) documentedCommand(st step) string {
	named, _ := s.project.named(st.text)
	for _, f := range s.open(named) {
		if f.Language() != source.Markdown || takesInput().MatchString(st.order) {
			continue
		}
		if hits := source.Rank([]*source.File{f}, st.text); len(hits) > 0 {
			line := hits[0].BestLine(source.WithoutNames(st.text, []*source.File{f}))
			commands := s.spelledCommands(s.markCommands(source.Join(f.Lines[line:max(hits[0].End, line+1)])))
			if at := slices.IndexFunc(commands, routine); at >= 0 {
				return commands[at]
			}
		}
	}
	for _, target := range s.makeTargets() {
		justAdded := s.goal != nil && s.goal.path == "Makefile" && !strings.Contains(s.goal.before, target+":")
		if justAdded || words.Has(st.text, target+" target") {
			return "make " + target
		}
	}
	name := s.npmScriptIn(st.text)
	if name != "" && (npmScript(st.text) || len(named) == 0 && words.Has(st.order, name) && !english.AboutTests(st.order) && !takesInput().MatchString(st.order)) {
		return "npm run " + shellWord(name)
	}
	return ""
}

// npmScriptIn is the script of package.json, other than the tests, whose name is among a text's words.
func (s *solver) npmScriptIn(text string) string {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(s.textOf("package.json")), &manifest) // a malformed one has no scripts
	said := words.Listen(text)
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		if name != "test" && said.Names(name) {
			return name
		}
	}
	return ""
}

// launches starts a script, and any other that the order joins to it, with the arguments that the order spells out.
// It returns nothing when they are only described.
func (s *solver) launches(st step, script string) []string {
	input := takesInput().FindStringSubmatch(strings.Replace(st.order, path.Base(script), "", 1))
	if quotes := words.Quotes(st.order); len(quotes) == 1 && input != nil && !strings.Contains(input[1], quotes[0]) && !s.project.namesFile(quotes[0]) {
		input[1] = `"` + quotes[0] + `"` // as in: look "ember" up with the tool
	}
	if call := s.callCommand(script, st.order); call != "" {
		return []string{call}
	}
	if input == nil {
		commands := []string{s.launcher(script)}
		named, _ := s.project.named(st.order)
		for _, other := range named {
			if launcher := s.launcher(other); launcher != "" {
				commands = words.AppendNew(commands, launcher)
			}
		}
		return commands
	}
	if !readsInput(s.textOf(script)) || takesAll(input[1]) {
		return []string{s.launcher(script)}
	}
	var commands []string
	parts := slices.DeleteFunc(anotherRun().Split(input[1], -1), func(part string) bool { return len(words.Keywords(part)) == 0 })
	for _, part := range parts {
		arguments := s.literalArguments(part, s.textOf(script))
		if len(arguments) == 0 {
			arguments = s.describedArgument(part, len(parts) > 1)
		}
		if len(arguments) > 0 && !eachOne(st.order) {
			arguments = []string{strings.Join(arguments, " ")}
		}
		for _, argument := range arguments {
			commands = words.AppendNew(commands, s.launcher(script)+" "+argument)
		}
	}
	return commands
}

func (s *solver) writeCommand(st step, attempt int) (string, error) {
	const longestCommand, glimpse = 80, 200
	start, script := "", s.script(st)
	if script != "" && onlyLaunches(st.order) && !counts(st.order) {
		start = s.launcher(script)
	}
	var excerpts []prompt.Excerpt
	named, _ := s.project.named(st.text)
	if script == "" && len(named) == 0 {
		for _, f := range source.FilesOf(source.Rank(s.programs(), st.order)) {
			if len(named) < mostPlaces-1 {
				named = append(named, f.Path)
			}
		}
	}
	for _, f := range s.open(words.AppendNew(named, script)) {
		b := f.Whole()
		if s.launcher(f.Path) == "" && f.Language() != source.Markdown {
			b.End = min(b.End, shape)
		}
		excerpts = append(excerpts, s.excerpt(s.within(b, "argv args usage flag", glimpse)))
	}
	failure := ""
	if last := s.lastRun(); last != nil && last.failed {
		failure = prompt.Failure(last.command, s.clipOutput(last.output, glimpse))
	}
	text, cut, err := s.ask(Question{
		Messages: prompt.WriteCommand(s.project.listing(), excerpts, strings.TrimSpace(s.request.text), failure, start),
		Stop:     []string{"\n"}, Tokens: longestCommand, Attempt: attempt,
	})
	if cut {
		return "", err
	}
	if start != "" { // only the program's arguments were asked for
		text = nextCommand().Split(text, 2)[0]
	}
	if slices.ContainsFunc(s.request.clauses, func(c clause) bool { return savesOutput(c.Text) }) {
		text, _, _ = strings.Cut(text, " >") // that is a step of its own
	}
	return s.withPython(strings.Trim(strings.TrimPrefix(start+text, "$ "), " `")), err
}
